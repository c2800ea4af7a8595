"""The flags that several commands share. Each is named for its field of the options."""

from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

import click

from ..removals import read_removals

_Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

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


def repeated(flag: str, name: str, metavar: str, about: str, **more: Any) -> _Decorator:
    return click.option(
        flag, name, multiple=True, metavar=metavar, help=f"{about} Repeatable.", **more
    )


def switch(flag: str, about: str) -> _Decorator:
    return click.option(flag, is_flag=True, default=None, help=about)


def file(flag: str, about: str) -> _Decorator:
    return click.option(flag, type=Path, metavar="FILE", help=about)


def several(flags: Sequence[_Decorator]) -> _Decorator:
    return lambda command: reduce(lambda inner, flag: flag(inner), reversed(flags), command)


def _off(flag: str, name: str, about: str) -> _Decorator:
    return click.option(flag, name, flag_value=False, default=None, help=about)


_CONVERSION = [
    click.option(
        "--removals",
        type=Path,
        metavar="FILE",
        callback=lambda _context, _flag, path: path and read_removals(path),
        help="What `boilerstrip learn` wrote.",
    ),
    repeated("--content", "content_selectors", "CSS", "Take this as the content."),
    repeated("--remove", "css_selectors_to_remove", "CSS", "Always remove this."),
    repeated("--keep", "css_selectors_to_keep", "CSS", "Always keep this."),
    repeated(
        "--remove-link-text", "link_text_content_to_remove", "TEXT", "Drop links with this text."
    ),
    repeated("--remove-link-href", "link_hrefs_to_remove", "PREFIX", "Drop links that lead here."),
    repeated(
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


_CHUNKS = [
    switch("--chunks", "Write chunks for search and RAG, as JSON Lines."),
    click.option("--chunk-size", type=int, metavar="N", help="In characters.  [1500]"),
    click.option("--chunk-overlap", type=int, metavar="N", help="In characters.  [0]"),
    switch("--metadata", "Add the headline, author, dates, site name, JSON-LD and hash."),
]
LOGIN_FLAGS = ("headers", "cookies", "header_files", "cookie_files")

limits = several(_LIMITS)
conversion = several(_CONVERSION)
chunks_and_metadata = several(_CHUNKS)
login = several(
    [
        repeated("--header", "headers", "'NAME: VALUE'", "Send this to the URL's own host."),
        repeated("--cookie", "cookies", "NAME=VALUE", "Send this to the URL's own host."),
        repeated("--header-file", "header_files", "FILE", "Headers, one to a line.", type=Path),
        repeated("--cookie-file", "cookie_files", "FILE", "Cookies, or a cookies.txt.", type=Path),
        switch("--insecure", "Do not verify the server's certificate."),
    ]
)
site_output = several(
    [
        click.option(
            "-o",
            "--output",
            required=True,
            type=Path,
            metavar="OUT",
            help="A folder, a .md file or a .jsonl file.",
        ),
        switch("--absolute-links", "Do not point links to the local files."),
        switch("--llms-full", "Also write all pages into llms-full.txt."),
        *_CHUNKS,
        click.option(
            "--store", metavar="PLACE", help="A folder or a redis:// URL for what is learned."
        ),
        click.option(
            "-s",
            "--set",
            "settings",
            multiple=True,
            metavar="NAME=VALUE",
            help="A Scrapy or BOILERSTRIP_* setting. Repeatable.",
        ),
    ]
)


def given(flags: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value not in (None, ())}
