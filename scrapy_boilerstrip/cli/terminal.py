"""Messages and progress, on standard error."""

import logging
import re
import shutil
import sys

import click

INTERRUPTED = 130  # the exit code after Ctrl-C
_CLEAR_LINE = "\r\x1b[K"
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


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class OneLineHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage(), record.levelname.lower())


def _one_line(message: str) -> str:
    """A server's words must not be able to send control codes to the terminal."""
    message = _LOGIN_IN_URL.sub("", message)
    return "".join(character if character.isprintable() else " " for character in message)
