"""The `boilerstrip` command. It turns flags into options and settings, and prints."""

import io
import logging
import sys

import click

from ..base.errors import BoilerstripError, UsageError
from .commands import COMMANDS
from .terminal import INTERRUPTED, OneLineHandler, complain


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In our order, and not by the alphabet."""
        return list(self.commands)


@click.group(
    cls=_Group, commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="scrapy-boilerstrip")
def boilerstrip() -> None:
    """Turn a page, a document or a site into Markdown without the boilerplate."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    logging.getLogger("scrapy_boilerstrip").addHandler(OneLineHandler(logging.WARNING))
    try:
        sys.exit(boilerstrip.main(prog_name="boilerstrip", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        complain(error.format_message())
        sys.exit(error.exit_code)
    except click.Abort:
        sys.exit(INTERRUPTED)
    except BoilerstripError as error:
        complain(str(error))
        sys.exit(click.UsageError.exit_code if isinstance(error, UsageError) else 1)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(1)
