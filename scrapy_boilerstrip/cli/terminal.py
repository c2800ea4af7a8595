"""Messages and progress, on standard error."""

import logging
import re
import shutil
import sys

import click

from ..base.errors import MissingExtraError

INTERRUPTED = 130  # the exit code after Ctrl-C
TERMINATED = 143  # and after SIGTERM
_CLEAR_LINE = "\r\x1b[K"
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_LOGIN_IN_URL = re.compile(r"(?<=://)[^/\s]*@")


def say(message: str) -> None:
    click.echo((_CLEAR_LINE if sys.stderr.isatty() else "") + _one_line(message), err=True)


def complain(message: str, kind: str = "error") -> None:
    say(f"boilerstrip: {kind}: {message}")


def about(page: str, problem: object) -> str:
    is_named = str(problem).startswith("cannot read")
    return str(problem) if is_named else f"{page}: {problem}"


def show_progress(message: str) -> None:
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns - 1
        click.echo(_CLEAR_LINE + _one_line(message)[:width], err=True, nl=False)


def clear_progress() -> None:
    show_progress("")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Complaints:
    """Names each page that fails, but says only once that an extra is missing."""

    def __init__(self) -> None:
        self._has_named_extra = False

    def add(self, page: str, problem: object) -> None:
        lacks_extra = isinstance(problem, MissingExtraError)
        if not (lacks_extra and self._has_named_extra):
            complain(about(page, problem))
        self._has_named_extra |= lacks_extra


class OneLineHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage(), record.levelname.lower())


def printable(line: str) -> str:
    """A server's words must not be able to send control codes to the terminal."""
    return _CONTROL.sub(" ", line)


def _one_line(message: str) -> str:
    """Likewise, and without a URL's login."""
    message = _LOGIN_IN_URL.sub("", message)
    return "".join(character if character.isprintable() else " " for character in message)
