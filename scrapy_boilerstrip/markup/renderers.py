"""Finds the function that turns clean HTML into Markdown."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

from .. import checks
from ..errors import OptionError
from .converter import MarkdownConverter
from .escaping import ready_for_markdown

Renderer: TypeAlias = Callable[[str], str]


def find_renderer(choice: str | Renderer) -> Renderer:
    found: Any = _by_name(choice) if isinstance(choice, str) else choice
    if isinstance(found, type) and issubclass(found, MarkdownConverter):
        found = found()
    if not callable(found):
        allowed = '"markdownify", "turbohtml", a callable or its import path'
        raise checks.refusal("renderer", allowed, choice)
    renderer: Renderer = found
    return renderer


def _by_name(name: str) -> object:
    if name == "markdownify":
        return _markdownify()
    if name == "turbohtml":
        return _turbohtml()
    return checks.imported("renderer", name) if "." in name or ":" in name else None


@cache
def _markdownify() -> Renderer:
    return MarkdownConverter()


@cache
def _turbohtml() -> Renderer:
    try:
        from turbohtml import Markdown, parse
    except ImportError:
        raise OptionError(
            'renderer "turbohtml" needs the "fast" extra: pip install "scrapy-boilerstrip[fast]"'
        ) from None
    style = Markdown(
        escaping=Markdown.Escaping(mode="none", asterisks=False, underscores=False),
        links=Markdown.Links(autolink=False),
        # Its own would escape the alt text a second time.
        converters={"img": lambda image, _: f"![{image.attrs['alt']}]({image.attrs['src']})"},
    )

    def render(html: str) -> str:
        ready = ready_for_markdown(html)
        # Left to itself, it writes HTML for emphasis beside any non-ASCII letter.
        for tag, delimiter in (("strong", "**"), ("em", "*"), ("del", "~~")):
            ready = ready.replace(f"<{tag}>", delimiter).replace(f"</{tag}>", delimiter)
        return parse(ready, positions=False).to_markdown(style)

    return render
