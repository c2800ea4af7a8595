"""Builds a page's nodes, without what the user's options name and what a browser would not show."""

from typing import NamedTuple

from ...base.options import ConvertOptions
from ..display import open_page, show
from ..display.tags import shown_tag
from ..page import Node, Page
from ..page.building import EarlyVerdict, Folds, build
from ..page.source import Source
from .requested import (
    Requested,
    drop_links,
    drop_removed,
    drop_requested,
    matches_of,
    outermost,
    requested_content,
)


class Opened(NamedTuple):
    page: Page
    protected: list[Node]  # the matches of `css_selectors_to_keep`
    requested: Requested | None


def open_with_options(
    source: Source, options: ConvertOptions, skip: EarlyVerdict | None, folds: Folds | None
) -> Opened:
    if options.css_selectors_to_keep:  # a match could lie in any region, so all need nodes
        folds = None
    page = open_page(source, options.max_depth, skip, folds)
    drop_requested(page, options)
    protected = outermost(
        node for css in options.css_selectors_to_keep for node in matches_of(page, css)
    )
    requested = requested_content(page, options.content_selectors)
    show(page, keep=[*protected, *(requested.matches if requested else ())])
    drop_links(page, options)
    return Opened(page, protected, requested)


def unfold_kept_menus(page: Page, roots: list[Node], options: ConvertOptions) -> None:
    for menu in page.folded:
        is_inside = any(root.contains(menu) for root in roots)
        if is_inside and not menu.is_in_dropped:
            entries = Page(page.source, build(menu.element, options.max_depth, None, shown_tag))
            entries.resolver, entries.removed_elements = page.resolver, page.removed_elements
            drop_removed(entries)
            show(entries)
            drop_links(entries, options)
            page.unfold(menu, entries)
