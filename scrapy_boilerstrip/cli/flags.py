"""The flags that several commands share. Each is named for its field of the options."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

from ..base.favors import FAVORS
from ..output.formats import PAGE_FORMATS, SITE_OUTPUTS

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def repeated(flag: str, name: str, metavar: str, about: str, **more: Any) -> Decorator:
    about += " Repeatable."
    return click.option(*flag.split(), name, multiple=True, metavar=metavar, help=about, **more)


def switch(flag: str, about: str, *name: str) -> Decorator:
    return click.option(flag, *name, is_flag=True, default=None, help=about)


def number(flag: str, about: str, least: int | None = None) -> Decorator:
    kind = click.INT if least is None else click.IntRange(least)
    return click.option(flag, type=kind, metavar="N", help=about)


def file(flag: str, about: str) -> Decorator:
    return click.option(flag, type=Path, metavar="FILE", help=about)


def several(*flags: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, flag: flag(inner), reversed(flags), command)


def off(flag: str, name: str, about: str) -> Decorator:
    return click.option(flag, name, flag_value=False, default=None, help=about)


workers = number("--workers", "Convert in N worker processes.", least=0)
output_file = click.option(
    "-o", "--output", metavar="FILE", help="Where to write.  [standard output]"
)
limits = several(
    number("--max-bytes", "Refuse larger pages.  [50 MiB]"),
    number("--max-memory", "Refuse pages that would take more bytes of memory.  [2 GB]"),
    number("--max-depth", "Refuse deeper nesting.  [2000]"),
    click.option("--timeout", type=float, metavar="SECONDS", help="Give up on a page.  [30]"),
    switch("--strict-encoding", "Refuse invalid bytes."),
)
conversion = several(
    file("--removals", "What `boilerstrip learn` wrote."),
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
    switch("--text-density", "Choose the content by text density.", "use_text_density_filter"),
    off("--no-links", "include_links", "Keep only the text of links."),
    off("--no-images", "include_images", "Leave images out."),
    switch("--include-comments", "Keep readers' comments."),
    click.option(
        "--favor",
        type=click.Choice(FAVORS, case_sensitive=False),
        help="In doubt, drop (precision) or keep (recall).  [balanced]",
    ),
    click.option("--renderer", metavar="NAME", help="markdownify, turbohtml or an import path."),
    limits,
)
chunks_and_metadata = several(
    switch("--chunks", "Write chunks for search and RAG, as JSON Lines."),
    number("--chunk-size", "In characters.  [1500]"),
    number("--chunk-overlap", "In characters.  [0]"),
    switch("--metadata", "Add the headline, author, dates, site name, JSON-LD and hash."),
    repeated("--field", "fields", "NAME", "Add a field, such as fetched or detected_lang."),
)
page_output = several(
    click.option("-o", "--output", metavar="OUT", help="A file or a folder.  [standard output]"),
    click.option(
        "-f",
        "--format",
        "kind",
        type=click.Choice(list(PAGE_FORMATS), case_sensitive=False),
        help="[from the suffix of OUT, else markdown]",
    ),
    chunks_and_metadata,
)
browser = several(
    switch("--browser", "Render in Chromium the sites that need JavaScript."),
    switch("--browser-always", "Render every page in Chromium."),
)
documents = switch("--documents", "Also take PDFs, office files, EPUBs, Markdown and plain text.")
prefer_markdown = switch("--prefer-markdown", "Ask for the site's own Markdown, and take it.")
login = several(
    repeated("--header", "headers", "'NAME: VALUE'", "Send this to the URL's own host."),
    repeated("--cookie", "cookies", "NAME=VALUE", "Send this to the URL's own host."),
    repeated("--header-file", "header_files", "FILE", "Headers, one to a line.", type=Path),
    repeated("--cookie-file", "cookie_files", "FILE", "Cookies, or a cookies.txt.", type=Path),
    switch("--insecure", "Do not verify the server's certificate."),
)
site_output = several(
    click.option(
        "-o", "--output", required=True, metavar="OUT", help=f"{SITE_OUTPUTS.capitalize()}."
    ),
    switch("--absolute-links", "Do not point links to the local files."),
    switch("--llms-full", "Also write all pages into llms-full.txt."),
    chunks_and_metadata,
    click.option(
        "--store", metavar="PLACE", help="A folder or a redis:// URL for what is learned."
    ),
    repeated("-s --set", "settings", "NAME=VALUE", "A Scrapy or BOILERSTRIP_* setting."),
)
