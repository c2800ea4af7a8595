"""What tags, roles and names suggest is furniture. A hint never outweighs a region's prose."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ..page.page import Page
from ..page.tree import HEADINGS, Node, Verdict
from .guards import are_entries, is_pager
from .weights import own_size

_BY_TAG = {"nav": "navigation", "footer": "footer", "aside": "sidebar", "form": "form"}
_BY_ROLE = {
    **dict.fromkeys(("navigation", "menu", "menubar", "toolbar", "search"), "navigation"),
    **dict.fromkeys(("dialog", "alertdialog"), "overlay"),
    "banner": "header",
    "contentinfo": "footer",
    "complementary": "sidebar",
}
_WORDS = {
    "navigation": "nav navbar navigation navheader navfooter navbox menu megamenu submenu "
    "breadcrumb breadcrumbs crumbs pagination pager paging toolbar dropdown catlinks "
    "filters facets",
    "header": "masthead topbar",
    "footer": "footer copyright colophon printfooter",
    "sidebar": "sidebar sphinxsidebar rail",
    "overlay": "cookie cookies consent gdpr modal popup drawer offcanvas lightbox onetrust",
    "sharing": "share sharing sharedaddy social socials addthis",
    "promotion": "ad ads advert advertisement sponsor promo newsletter subscribe subscription "
    "signup cta",
    "related": "related relatedposts recommended recommendations recent popular trending upsell "
    "upsells",
    "about": "tags byline bio feedback",
    "comments": "comments comment commentlist disqus respond",
}
_BY_WORD = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# These describe a state or a topic: `has-sidebar`, `tag-social`, `md:ad-4`.
_NOT_A_NAME = re.compile(r"(?:^|[-_])(?:has|with|no|is|not|tag|category|without)[-_]|[:\[]")
_CONTENT_ASIDE = re.compile(r"note|admonition|callout|aside--|tip|warning|topic", re.IGNORECASE)
# Breadcrumbs: a short line of links with arrows between them.
_TRAIL = re.compile(r"\s(?:[›»→>]|->|>>)\s")
_LONGEST_TRAIL = 250
_NEVER_HINTED = frozenset("html body main pre tr th dt dd".split()) | HEADINGS

# A region with this much of the page's prose is a wrapper with an unlucky name.
_MOST_PROSE = 0.5
# A consent text can be longer than the page under it.
_MOST_OF_OVERLAY = 0.9
# Less prose than this is a label or a counter.
_SCRAP = 40
_NEAR = 20  # a text shows a paragraph among its first parts
_THREAD = re.compile(r"forum|topic|thread|discuss|communit|question", re.IGNORECASE)
# Prose of about a paragraph. Less than that beside replies means that they are the content.
_ARTICLE = 400


def drop_hinted(
    page: Page, boxes: Sequence[Node], headline: Node | None, places: Sequence[Node]
) -> bool:
    """Whether any box was dropped.

    `places` are where the site keeps its content; prose in there stays, whatever its name.
    """
    total = page.document.prose
    start, end = (places[0].index, places[-1].end) if places else (0, -1)
    holders = {outer for place in places for outer in (place, *place.ancestors())}
    comments = []
    skip_to = -1
    for box in boxes:
        if box.index <= skip_to or box.dropped or (kind := hint_of(box)) is None or box in holders:
            continue
        if headline is not None and box.contains(headline) and box.tag != "nav":
            continue
        is_above = headline is not None and box.end < headline.index
        if headline is not None and not is_above and _is_all_there_is(page, box, kind):
            continue
        if kind in ("sidebar", "about") and not box.links and _is_in_text(box):
            continue  # a remark, or a list of facts
        if kind == "breadcrumbs" and not is_above:
            continue  # below the headline, it is a path through some program's menus
        if start <= box.index <= end and not (is_above or _is_slight(box, places[0])):
            continue
        if kind == "comments" and not is_above:
            comments.append(box)
        elif box.prose > (_MOST_OF_OVERLAY if kind == "overlay" else _MOST_PROSE) * total:
            continue
        else:
            box.dropped = _verdict(kind)
        skip_to = box.end
    is_article = total - sum(box.prose for box in comments) > _ARTICLE and not _is_thread(page)
    for box in comments:
        if is_article or 2 * box.prose < _SCRAP:
            box.dropped = _verdict("comments")
    return skip_to >= 0


def hint_of(box: Node) -> str | None:
    tag = box.tag
    if tag in _NEVER_HINTED or box.attrs.get("role") == "tablist":
        return None
    if tag == "header" and not any(
        n.tag in ("article", "main", "section") for n in box.ancestors()
    ):
        return "header"
    if tag == "footer" and box.parent and box.parent.tag in ("blockquote", "figure"):
        return None
    kind = _by_attributes(box) if box.attrs else _BY_TAG.get(tag)
    is_line = kind is None and box.own_links and box.size < _LONGEST_TRAIL
    if is_line and box.text[0] in "←‹" and 2 * box.own_links > box.size:
        return "navigation"
    return "breadcrumbs" if is_line and len(_TRAIL.findall(box.text)) > 1 else kind


def hint_of_names(node: Node) -> str | None:
    """What can be told before the node's children are read."""
    tag, attrs = node.tag, node.attrs
    if tag in _NEVER_HINTED or attrs.get("role") == "tablist":
        return None
    return (
        _BY_ROLE.get(attrs.get("role", ""))
        or _BY_TAG.get(tag)
        or _kind_of_names(attrs.get("class", ""))
        or (_kind_of_names(attrs["id"]) if "id" in attrs and tag != "section" else None)
    )


def _by_attributes(box: Node) -> str | None:
    tag, attrs = box.tag, box.attrs
    if (role := attrs.get("role")) in _BY_ROLE:
        return _BY_ROLE[role]
    names = attrs.get("class", "")
    if tag in ("aside", "footer") and _CONTENT_ASIDE.search(f"{names} {role}"):
        return None
    kind = _BY_TAG.get(tag) or _kind_of_names(names)
    if kind is None and "id" in attrs and not _is_named_for_heading(box):
        return _kind_of_names(attrs["id"])
    return kind


@lru_cache(maxsize=16384)
def _kind_of_names(names: str) -> str | None:
    return next(filter(None, map(_kind_of_name, names.split())), None)


@lru_cache(maxsize=16384)
def _kind_of_name(name: str) -> str | None:
    for word in _WORD.findall(name):
        if kind := _BY_WORD.get(word.lower()):
            return None if _NOT_A_NAME.search(name) else kind
    return None


def _is_named_for_heading(box: Node) -> bool:
    """Docs give a section its heading's words as an id, such as `cookie-settings`."""
    heading = box.boxes[0] if box.boxes else box
    if heading.tag not in HEADINGS:
        return False
    words = _WORD.findall(box.attrs["id"].lower())
    is_replies = words == ["comments"] and next(box.element.iter("form", "ol"), None) is not None
    return not is_replies and all(word in heading.text.lower() for word in words)


def _is_all_there_is(page: Page, box: Node, kind: str) -> bool:
    """A page of contents may have nothing under its headline but a `nav`."""
    return kind == "navigation" and not is_pager(box) and are_entries([box], page.document)


def _is_in_text(box: Node) -> bool:
    siblings = box.parent.boxes if box.parent else []
    return box.recurring < box.size and any(
        sibling.tag in ("p", "h1") for sibling in siblings[:_NEAR]
    )


def _is_slight(box: Node, place: Node) -> bool:
    return is_pager(box) or (
        (box.prose < _SCRAP or 4 * box.prose < box.size) and 2 * own_size(box) <= own_size(place)
    )


def _is_thread(page: Page) -> bool:
    marks = [node.attrs.get("class", "") for tag in ("html", "body") for node in page.by_tag[tag]]
    marks += (page.source.url or "", page.title or "")
    return _THREAD.search(" ".join(marks)) is not None


@lru_cache
def _verdict(kind: str) -> Verdict:
    return Verdict("hint", f"its tag, role or name suggests: {kind}")
