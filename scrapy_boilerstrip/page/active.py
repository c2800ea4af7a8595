"""Finds the scripts, event attributes and unsafe URLs that clean HTML leaves out."""

from collections.abc import Iterator, Sequence

from ..notices import Event, Notice
from .tree import Node
from .urls import is_unsafe

_URL_ATTRIBUTES = ("href", "src", "action", "formaction", "data")
_MOST_NOTICES = 100  # a page must not be able to flood the audit log


def active_content(roots: Sequence[Node]) -> list[Notice]:
    found = (notice for root in roots for notice in _notices(root))
    return [notice for notice, _ in zip(found, range(_MOST_NOTICES), strict=False)]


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
