"""Leaves a link where a page embeds a video, a post, a demo or a file."""

import re
from bisect import insort

from ..page import Node, Page, element_text, one_line
from .visibility import HIDDEN

_SOURCES = ("src", "data-src", "data-lazy-src", "data-embed", "data-video-url", "data-url")
_VIDEO_IDS = ("videoid", "data-videoid", "data-video-id", "data-youtube-id", "data-vimeo-id")
_MAY_NAME_VIDEO = frozenset(_SOURCES + _VIDEO_IDS)
_YOUTUBE, _VIMEO = "https://www.youtube.com/watch?v=", "https://vimeo.com/"
_PLAYER = re.compile(r"youtu\.?be|vimeo\.com|dailymotion|wistia|loom\.com|\.(?:mp4|webm)\b")
# Frames that a reader would not miss: advertisements, counters, buttons and forms.
_NOT_CONTENT = re.compile(
    r"doubleclick|googlesyndication|googletagmanager|adsystem|[/._-]ads?[/._-]|adserver|recaptcha|"
    r"captcha|disqus|plugins/(?:like|share|page|comments)|_button|ghbtns|comment|analytics|pixel|"
    r"widgets\.wp\.com|blogger\.com/navbar|subscribe|newsletter",
    re.IGNORECASE,
)
_PICTURE = re.compile(r"\.(?:svg|png|jpe?g|gif|webp)(?:[?#]|$)", re.IGNORECASE)
_LARGEST_POSTER = 20  # in elements
_LONGEST_ALT = 200
_YOUTUBE_KEY_LENGTH = 11


def link_embeds(page: Page) -> None:
    tags = ("iframe", "video", "audio", "object", "embed", "amp-iframe", "amp-video")
    for node in [node for tag in tags for node in page.by_tag[tag] if not node.dropped]:
        if url := _source_of(node):
            _embed(page, node, url)
    for node in page.notable:
        if node.tag == "img" or _MAY_NAME_VIDEO.isdisjoint(node.attrs):
            continue
        if node.tag not in tags and node.tag != "a" and (url := _video_behind(node)):
            is_small = node.descendants < _LARGEST_POSTER
            if is_small and not (node.dropped or node.is_or_has("iframe", "video", "a")):
                node.parts.append(_link(page, node, url, "Video"))


def _source_of(node: Node) -> str | None:
    attrs = node.attrs
    if {attrs.get("width"), attrs.get("height")} & {"0", "1", "0px", "1px"}:
        return None
    if node.tag == "video" and "controls" not in attrs and ("autoplay" in attrs or "loop" in attrs):
        return None  # a moving background
    sources = [attrs.get(name, "") for name in (*_SOURCES, "data")]
    sources += (e.get("src") or e.get("data-src", "") for e in node.element.iter("source"))
    real = (source.strip() for source in sources if not source.startswith(("about:", "data:")))
    url = next(filter(None, real), "")
    is_frame = node.tag not in ("video", "audio")
    is_furniture = is_frame and (_NOT_CONTENT.search(url) or ".swf" in url or url.isalnum())
    return None if is_furniture else url


def _video_behind(node: Node) -> str | None:
    """A poster that a script replaces with a player when it is clicked."""
    attrs = node.attrs
    for name in _SOURCES:
        if _PLAYER.search(url := attrs.get(name, "")) and not _PICTURE.search(url):
            return url
    for name in _VIDEO_IDS:
        if re.fullmatch(r"[\w-]{5,20}", key := attrs.get(name, "")):
            marks = f"{node.element.tag!s} {name} {attrs.get('class')} {attrs.get('data-provider')}"
            if "vimeo" in marks:
                return _VIMEO + key
            return _YOUTUBE + key if "youtube" in marks or len(key) == _YOUTUBE_KEY_LENGTH else None
    return None


def _embed(page: Page, node: Node, url: str) -> None:
    if page.resolver.resolve(url) is None:
        return
    if node.tag in ("object", "embed") and _PICTURE.search(url):
        shown = node.inline("img", [], src=url, alt=_label(node) or _fallback_text(node))
    else:
        kind = "Video" if "video" in node.tag or _PLAYER.search(url) else "Embedded page"
        shown = _link(page, node, url, "Audio" if node.tag == "audio" else kind)
    # libxml2 puts what follows an `embed` inside it.
    node.parts = [shown, *node.parts] if node.tag == "embed" else [shown]
    if node.is_box and node.tag == "object":
        for box in node.boxes:
            page.drop(box, HIDDEN)


def _link(page: Page, node: Node, url: str, kind: str) -> Node:
    link = node.inline("a", [_label(node) or kind], href=url)
    insort(page.by_tag["a"], link, key=lambda other: other.index)
    return node.inline("span", [" ", link, " "])


def _label(node: Node) -> str:
    names = ("title", "playlabel", "videotitle", "data-title", "aria-label")
    return next((label for name in names if (label := node.attrs.get(name, "").strip())), "")


def _fallback_text(node: Node) -> str:
    return one_line(element_text(node.element))[:_LONGEST_ALT] if node.tag == "object" else ""
