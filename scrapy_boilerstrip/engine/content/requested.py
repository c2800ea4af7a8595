"""Applies the user's own selectors and link filters, which are always obeyed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...base.options import ConvertOptions
from ..page import Node, Page, Verdict


class Requested(NamedTuple):
    """The first of the content selectors that matches."""

    selector: str
    matches: list[Node]


def drop_requested(page: Page, options: ConvertOptions) -> None:
    for selector in options.css_selectors_to_remove:
        verdict = Verdict("css_selectors_to_remove", f"it matches {selector}")
        for element in page.elements(selector):
            page.removed_elements[element] = verdict
    drop_removed(page)


def drop_removed(page: Page) -> None:
    for node in page.nodes if page.removed_elements else ():
        if verdict := page.removed_elements.get(node.element):
            page.drop(node, verdict)


def drop_links(page: Page, options: ConvertOptions) -> None:
    if options.link_text_content_to_remove:
        _drop_links_by_text(page, options.link_text_content_to_remove)
    if prefixes := tuple(options.link_hrefs_to_remove):
        for link in page.by_tag["a"]:
            href = link.attrs.get("href", "").strip()
            forms = (href, href.lower(), page.resolver.resolve(href) or "") if href else ()
            if any(form.startswith(prefixes) for form in forms):
                link.dropped = Verdict("link_hrefs_to_remove", f"it leads to {href}")


def _drop_links_by_text(page: Page, phrases: Sequence[str]) -> None:
    folded = [" ".join(phrase.casefold().split()) for phrase in phrases]
    for node in page.nodes:
        if node.tag in ("a", "button") or node.attrs.get("role") == "button":
            text = node.full_text().casefold()
            if phrase := next((phrase for phrase in folded if phrase in text), None):
                node.dropped = Verdict("link_text_content_to_remove", f"its text has {phrase!r}")


def requested_content(page: Page, selectors: Sequence[str]) -> Requested | None:
    for selector in selectors:
        if nodes := matches_of(page, selector):
            return Requested(selector, outermost(nodes))
    return None


def matches_of(page: Page, selector: str) -> list[Node]:
    """A match inside a code block, which has no nodes, stands for the whole block."""
    around = ((element, *element.iterancestors()) for element in page.elements(selector))
    return [next(filter(None, map(page.by_element.get, elements))) for elements in around]


def outermost(nodes: Iterable[Node]) -> list[Node]:
    found: list[Node] = []
    for node in sorted(nodes, key=lambda node: node.index):
        if not found or not found[-1].contains(node):
            found.append(node)
    return found
