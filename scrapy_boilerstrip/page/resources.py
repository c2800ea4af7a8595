"""Lists what a page links to and loads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from .images import image_url
from .page import Page
from .tree import Node

ResourceType: TypeAlias = Literal["link", "image", "video", "audio", "stylesheet", "script", "icon"]
_BY_SOURCE: dict[str, ResourceType] = {"script": "script", "iframe": "link", "frame": "link"}


@dataclass(frozen=True)
class LinkResource:
    """`title` is the link's text, the image's `alt` or the `title` attribute; it may be empty."""

    url: str
    title: str
    type: ResourceType


def resources(page: Page) -> list[LinkResource]:
    """In document order, each URL once for each type."""
    found: dict[tuple[str, str], LinkResource] = {}
    for node in page.nodes:
        for reference, kind in _references(page, node):
            url = page.resolver.resolve(reference) if reference and reference.strip() else None
            if url and ((url, kind) not in found or not found[url, kind].title):
                title = node.full_text() if node.tag == "a" else node.attrs.get("alt")
                title = " ".join((title or node.attrs.get("title", "")).split())
                found[url, kind] = LinkResource(url, title, kind)
    return list(found.values())


def _references(page: Page, node: Node) -> Iterator[tuple[str | None, ResourceType]]:
    attrs = node.attrs
    if node.tag == "a":
        yield attrs.get("href"), "link"
    elif node.tag == "img":
        yield image_url(node, page.resolver), "image"
    elif node.tag in _BY_SOURCE:
        yield attrs.get("src"), _BY_SOURCE[node.tag]
    elif node.tag in ("video", "audio"):
        for element in node.element.iter(node.tag, "source"):
            yield element.get("src"), "video" if node.tag == "video" else "audio"
        yield attrs.get("poster"), "image"
    elif node.tag == "link":
        rel = attrs.get("rel", "").lower()
        if "stylesheet" in rel.split():
            yield attrs.get("href"), "stylesheet"
        elif re.search(r"\bicon\b", rel):
            yield attrs.get("href"), "icon"
    elif not node.end > node.index:  # code blocks and image maps have no nodes inside
        for element in node.element.iterdescendants("a", "area"):
            yield element.get("href"), "link"
