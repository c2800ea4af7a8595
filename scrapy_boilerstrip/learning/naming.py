"""Proposes CSS selectors for an element, from the names that its site uses on several pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ..engine.page import Node
from ..engine.page.css import PLAIN_NAME, PLAIN_VALUE, is_edge_of_type

_TAG = re.compile(r"[a-z][a-z0-9-]*")
_ITEM_NAME = re.compile(r"[-_]\d{3,}$")  # `post-123` names an entry, wherever it is listed
_ATTRIBUTES = ("role", "itemprop", "data-component", "data-testid", "summary", "width", "align")
_LONGEST_PATH = 5  # a longer selector is unreadable, and breaks with any change


class Namer:
    def __init__(self, boxes_by_page: Sequence[Sequence[Node]]) -> None:
        self._pages: Counter[str] = Counter()
        self._uses: Counter[str] = Counter()
        for boxes in boxes_by_page:
            steps = Counter(step for box in boxes if box.attrs for step in _named_steps(box))
            self._uses.update(steps)
            self._pages.update(steps.keys())

    def selectors(self, node: Node) -> Iterator[str]:
        """The shortest and most telling first."""
        if not _TAG.fullmatch(_tag(node)) or node.parent is None:
            return
        own = self._steps(node)
        if own[0] != _tag(node) and not own[0].endswith(":not([class])"):
            yield from own
        elif _tag(node) in ("body", "main", "article", "nav", "footer", "header", "aside"):
            yield _tag(node)
        path = ""
        for _, outer in zip(range(_LONGEST_PATH - 1), node.ancestors(), strict=False):
            if outer.parent is None or not _TAG.fullmatch(_tag(outer)):
                return
            step = self._steps(outer)[0]
            path = f"{step} > {path}"
            if (step != _tag(outer) and not step.endswith("])")) or _tag(outer) in ("body", "main"):
                yield path + own[0]
                for edge in ("first", "last"):
                    if is_edge_of_type(node, edge):
                        yield f"{path}{own[0]}:{edge}-of-type"

    def _steps(self, node: Node) -> list[str]:
        steps = [step for step in _named_steps(node) if self._pages[step] > 1]
        # Names that are used once a page, and on many pages, say most.
        steps.sort(key=lambda step: (self._uses[step] // self._pages[step], -self._pages[step]))
        is_bare = "class" not in node.attrs and _tag(node) in ("div", "p", "table", "ul", "td")
        return steps[:3] or [f"{_tag(node)}:not([class])" if is_bare else _tag(node)]


def _tag(node: Node) -> str:
    """As the page has it, and not the one that the element acts as."""
    return str(node.element.tag)


def _named_steps(node: Node) -> list[str]:
    tag, attrs = _tag(node), node.attrs
    steps = [f"{tag}#{attrs['id']}"] if PLAIN_NAME.fullmatch(attrs.get("id", "")) else []
    steps += (
        f"{tag}.{name}"
        for name in dict.fromkeys(attrs.get("class", "").split())
        if PLAIN_NAME.fullmatch(name)
    )
    steps += (
        f'{tag}[{name}="{attrs[name]}"]'
        for name in _ATTRIBUTES
        if name in attrs and PLAIN_VALUE.fullmatch(attrs[name])
    )
    return [step for step in steps if not _ITEM_NAME.search(step)]
