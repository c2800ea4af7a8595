"""What a page says about itself in `<html>`, `<meta>` and `<link>`."""

from collections.abc import Iterable

from .page import Page

_NOT_ABOUT_THE_PAGE = frozenset(
    "stylesheet dns-prefetch modulepreload preconnect prefetch preload prerender".split()
)


def language(page: Page) -> str | None:
    for node in page.by_tag["html"]:
        if lang := (node.attrs.get("lang") or node.attrs.get("xml:lang") or "").strip():
            return lang
    return None


def meta_map(page: Page) -> dict[str, str]:
    """Names are in lower case, and the first of several entries wins."""
    found: dict[str, str] = {}
    for node in page.by_tag["meta"]:
        for attribute in ("name", "property"):
            if (name := node.attrs.get(attribute, "").strip()) and "content" in node.attrs:
                found.setdefault(name.lower(), node.attrs["content"].strip())
    return found


def link_map(page: Page, without: Iterable[str] = ()) -> dict[str, str]:
    left_out = _NOT_ABOUT_THE_PAGE.union(token.strip().lower() for token in without)
    found: dict[str, str] = {}
    for node in page.by_tag["link"]:
        tokens = node.attrs.get("rel", "").lower().split()
        href = node.attrs.get("href")
        if tokens and href and left_out.isdisjoint(tokens) and (url := page.resolver.resolve(href)):
            found.setdefault(" ".join(tokens), url)
    return found


def canonical_url(page: Page) -> str | None:
    for node in page.by_tag["link"]:
        if "canonical" in node.attrs.get("rel", "").lower().split() and node.attrs.get("href"):
            return page.resolver.resolve(node.attrs["href"])
    return None
