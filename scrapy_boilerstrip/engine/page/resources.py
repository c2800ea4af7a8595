"""Lists what a page links to and loads, and the code in it that a browser would run."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Literal, TypeAlias

from ...base.errors import Event, Notice
from .building import build
from .page import Page
from .source import Source
from .tree import Node, one_line
from .urls import image_url, is_unsafe

ResourceType: TypeAlias = Literal["link", "image", "video", "audio", "stylesheet", "script", "icon"]
_BY_SOURCE: dict[str, ResourceType] = {"script": "script", "iframe": "link", "frame": "link"}
_URL_ATTRIBUTES = ("href", "src", "action", "formaction", "data")
_MOST_NOTICES = 100  # a page must not be able to flood the audit log


@dataclass(frozen=True)
class LinkResource:
    """`title` is the link's text, the image's `alt` or the `title` attribute; it may be empty."""

    url: str
    title: str
    type: ResourceType


def resources(source: Source, max_depth: int) -> list[LinkResource]:
    """In document order, each URL once for each type."""
    found: dict[tuple[str, str], LinkResource] = {}
    with closing(Page(source, build(source.root, max_depth))) as page:
        for node in page.nodes:
            for reference, kind in _references(page, node):
                url = page.resolver.resolve(reference) if reference and reference.strip() else None
                if url and ((url, kind) not in found or not found[url, kind].title):
                    title = node.full_text() if node.tag == "a" else node.attrs.get("alt")
                    title = one_line(title or node.attrs.get("title", ""))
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
    elif not node.descendants:  # code blocks and image maps have no nodes inside
        for element in node.element.iterdescendants("a", "area"):
            yield element.get("href"), "link"


def active_content(roots: Sequence[Node]) -> list[Notice]:
    """The scripts, event attributes and unsafe URLs that clean HTML leaves out."""
    found = (notice for root in roots for notice in _notices(root))
    return list(islice(found, _MOST_NOTICES))


def _notices(root: Node) -> Iterator[Notice]:
    for element in root.element.iter("*"):
        tag = str(element.tag)
        if tag == "script" and not element.get("type", "").startswith("math/"):
            yield Notice(Event.SCRIPT, "a script was dropped from the content")
        for name, value in element.items():
            if name.startswith("on"):
                yield Notice(Event.HANDLER, f"{name:.40} was dropped from a <{tag:.40}>")
            elif name in _URL_ATTRIBUTES and is_unsafe(value):
                yield Notice(Event.UNSAFE_URL, f"{value!r:.80} was dropped from a <{tag:.40}>")
