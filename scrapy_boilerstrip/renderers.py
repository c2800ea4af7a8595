"""Finds the function that turns clean HTML into Markdown."""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any, TypeAlias

from . import checks
from .errors import OptionError

Renderer: TypeAlias = Callable[[str], str]

# Found by import path, as a user's own renderer is, so that each is loaded only if it is used.
_BUILT_IN = {
    "markdownify": "scrapy_boilerstrip.markdown.direct:render",
    "turbohtml": "scrapy_boilerstrip.markdown.turbo:render",
}


def find_renderer(choice: str | Renderer) -> Renderer:
    found: Any = _by_name(choice) if isinstance(choice, str) else choice
    if isinstance(found, type) and hasattr(found, "convert_soup"):  # a markdownify converter
        found = found()
    if not callable(found):
        allowed = '"markdownify", "turbohtml", a callable or its import path'
        raise checks.refusal("renderer", allowed, choice)
    renderer: Renderer = found
    return renderer


def _by_name(name: str) -> object:
    if name == "turbohtml" and not _is_installed(name):
        raise OptionError(
            'renderer "turbohtml" needs the "fast" extra: pip install "scrapy-boilerstrip[fast]"'
        )
    path = _BUILT_IN.get(name, name)
    return checks.imported("renderer", path) if "." in path or ":" in path else None


@cache
def _is_installed(package: str) -> bool:
    return find_spec(package) is not None
