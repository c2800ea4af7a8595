"""The options of `learn` and `convert`, checked when they are made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from . import checks
from .favors import FAVORS, Favor
from .removals import Removals

# libxml2 silently drops the rest of a document at 2,048 levels, so the limit must trip first.
DEEPEST = 2040
MIB = 1024 * 1024
SELECTOR_OPTIONS = ("css_selectors_to_remove", "css_selectors_to_keep", "content_selectors")
_LINK_OPTIONS = ("link_text_content_to_remove", "link_hrefs_to_remove", "link_rel_tokens_to_remove")
Renderer: TypeAlias = Callable[[str], str]

# Found by import path, as a user's own renderer is, so that each is loaded only if it is used.
_RENDERERS = {
    "markdownify": "scrapy_boilerstrip.engine.markdown.direct:render",
    "turbohtml": "scrapy_boilerstrip.engine.markdown.turbo:render",
}


@dataclass(frozen=True, kw_only=True)
class PageOptions:
    """How any page is read."""

    max_bytes: int = 50 * MIB
    max_memory: int = 2_000_000_000
    max_depth: int = 2000
    timeout: float | None = 30.0
    strict_encoding: bool = False

    def __post_init__(self) -> None:
        checks.whole_number("max_bytes", self.max_bytes, 1)
        checks.whole_number("max_memory", self.max_memory, 1)
        checks.whole_number("max_depth", self.max_depth, 1, DEEPEST)
        if self.timeout is not None:
            checks.seconds("timeout", self.timeout)
        checks.flags(self)


@dataclass(frozen=True, kw_only=True)
class LearnOptions(PageOptions):
    """What `learn` accepts as boilerplate; see docs/api.md."""

    boilerplate_patterns: Sequence[str] | None = None
    max_selector_matches_per_page: int = 20
    min_selector_average_stable_ratio: float = 0.6
    min_selector_per_page_stable_ratio: float = 0.35
    min_snippet_text_length: int = 40
    max_snippet_text_length: int = 240

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.boilerplate_patterns is not None:
            checks.freeze(self, checks.strings, "boilerplate_patterns")
        checks.whole_number("max_selector_matches_per_page", self.max_selector_matches_per_page, 1)
        for name in ("min_selector_average_stable_ratio", "min_selector_per_page_stable_ratio"):
            checks.ratio(name, getattr(self, name))
        checks.whole_number("min_snippet_text_length", self.min_snippet_text_length, 0)
        checks.whole_number("max_snippet_text_length", self.max_snippet_text_length, 0)
        if self.min_snippet_text_length > self.max_snippet_text_length:
            allowed = f"at most max_snippet_text_length ({self.max_snippet_text_length})"
            raise checks.refusal("min_snippet_text_length", allowed, self.min_snippet_text_length)


@dataclass(frozen=True, kw_only=True)
class ConvertOptions(PageOptions):
    """What `convert` keeps and how it writes it; see docs/api.md."""

    removals: Removals | None = None
    css_selectors_to_remove: Sequence[str] = ()
    content_selectors: Sequence[str] = ()
    link_text_content_to_remove: Sequence[str] = ()
    link_hrefs_to_remove: Sequence[str] = ()
    link_rel_tokens_to_remove: Sequence[str] = ()
    use_text_density_filter: bool = False
    include_links: bool = True
    include_images: bool = True
    include_comments: bool = False
    css_selectors_to_keep: Sequence[str] = ()
    renderer: str | Renderer = "markdownify"
    favor: Favor = "balanced"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.removals, Removals | None):
            raise checks.refusal("removals", "a Removals or None", self.removals)
        checks.freeze(self, checks.selectors, *SELECTOR_OPTIONS)
        checks.freeze(self, checks.strings, *_LINK_OPTIONS)
        find_renderer(self.renderer)
        if self.favor not in FAVORS:
            raise checks.refusal("favor", " or ".join(map(repr, FAVORS)), self.favor)


_Options = TypeVar("_Options", LearnOptions, ConvertOptions)


def given_or_default(options: _Options | None, kind: type[_Options]) -> _Options:
    if options is None:
        return kind()
    if not isinstance(options, kind):
        raise checks.refusal("options", f"a {kind.__name__} or None", options)
    return options


def find_renderer(choice: str | Renderer) -> Renderer:
    """The function that turns clean HTML into Markdown."""
    found: Any = _renderer_named(choice) if isinstance(choice, str) else choice
    if isinstance(found, type) and hasattr(found, "convert_soup"):  # a markdownify converter
        found = found()
    if not callable(found):
        allowed = '"markdownify", "turbohtml", a callable or its import path'
        raise checks.refusal("renderer", allowed, choice)
    renderer: Renderer = found
    return renderer


def _renderer_named(name: str) -> object:
    if name == "turbohtml":
        checks.extra("fast", "turbohtml", needed_by='renderer "turbohtml"')
    path = _RENDERERS.get(name, name)
    return checks.imported("renderer", path) if "." in path or ":" in path else None
