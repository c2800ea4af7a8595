"""The flags that several commands share. Each is named for its field of the options."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from ..removals import read_removals

_Command = TypeVar("_Command", bound=Callable[..., Any])

workers = click.option(
    "--workers",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Convert in N worker processes.",
)
_LIMITS = [
    click.option("--max-bytes", type=int, metavar="N", help="Refuse larger pages.  [50 MiB]"),
    click.option("--max-depth", type=int, metavar="N", help="Refuse deeper nesting.  [2000]"),
    click.option("--timeout", type=float, metavar="SECONDS", help="Give up on a page.  [30]"),
    click.option("--strict-encoding", is_flag=True, default=None, help="Refuse invalid bytes."),
]


def _repeated(flag: str, name: str, metavar: str, about: str) -> Callable[[_Command], _Command]:
    return click.option(flag, name, multiple=True, metavar=metavar, help=f"{about} Repeatable.")


def _off(flag: str, name: str, about: str) -> Callable[[_Command], _Command]:
    return click.option(flag, name, flag_value=False, default=None, help=about)


_CONVERSION = [
    click.option(
        "--removals",
        type=Path,
        metavar="FILE",
        callback=lambda _context, _flag, path: path and read_removals(path),
        help="What `boilerstrip learn` wrote.",
    ),
    _repeated("--content", "content_selectors", "CSS", "Take this as the content."),
    _repeated("--remove", "css_selectors_to_remove", "CSS", "Always remove this."),
    _repeated(
        "--remove-link-text", "link_text_content_to_remove", "TEXT", "Drop links with this text."
    ),
    _repeated("--remove-link-href", "link_hrefs_to_remove", "PREFIX", "Drop links that lead here."),
    _repeated(
        "--remove-link-rel", "link_rel_tokens_to_remove", "REL", "Omit this <link> from JSON."
    ),
    click.option(
        "--text-density",
        "use_text_density_filter",
        is_flag=True,
        default=None,
        help="Choose the content by text density.",
    ),
    _off("--no-links", "include_links", "Keep only the text of links."),
    _off("--no-images", "include_images", "Leave images out."),
    click.option("--include-comments", is_flag=True, default=None, help="Keep readers' comments."),
    click.option("--renderer", metavar="NAME", help="markdownify, turbohtml or an import path."),
    *_LIMITS,
]


def limits(command: _Command) -> _Command:
    return _with(_LIMITS, command)


def conversion(command: _Command) -> _Command:
    return _with(_CONVERSION, command)


def given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value not in (None, ())}


def _with(flags: list[Any], command: _Command) -> _Command:
    for flag in reversed(flags):
        command = flag(command)
    return command
