"""A parsed page: its nodes and their indexes, what its `<head>` says, and what was dropped."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter
from typing import Any

from lxml import etree

from .building import Built, is_navigation, set_text
from .css import SimpleSelector, class_names, select_elements
from .json_ld import parse_json_ld
from .source import Source, document_roots
from .tree import BLOCK_TAGS, Node, Verdict, element_text, one_line
from .urls import Resolver

_LINK_REACH = 6  # how many elements above a block a link around it is looked for
_SCRIPT_START = 500  # characters, in which a script would name MathJax or KaTeX
_NOT_ABOUT_THE_PAGE = frozenset(
    "stylesheet dns-prefetch modulepreload preconnect prefetch preload prerender".split()
)


class Page:
    def __init__(self, source: Source, built: Built) -> None:
        self.source = source
        self.nodes, self.by_tag, self.by_class, self.by_id = built[:4]
        self.folded, self.notable, self.touching = built[4:]
        self._outdated: set[Node] = set()
        self.document = self.nodes[0]
        # What the user's selectors removed. Code blocks and maths have no nodes inside.
        self.removed_elements: dict[etree._Element, Verdict] = {}
        self._grafted: list[Node] = []

    def close(self) -> None:
        """Breaks the cycles between nodes, so that they are freed without the garbage collector."""
        for node in self.nodes + self._grafted:
            node.parent = None

    def unfold(self, menu: Node, built: "Page") -> None:
        """Gives a folded menu the nodes that were built from its element alone.

        They share the menu's index, and are in none of this page's look-ups.
        """
        top = built.document.children()[0]
        menu.parts = top.parts
        for child in menu.children():
            child.parent = menu
        for node in built.nodes:
            node.index = node.end = menu.index
        self._grafted += built.nodes

    def drop(self, node: Node, verdict: Verdict) -> None:
        node.dropped = verdict
        self._note_change(node)

    def restore(self, node: Node) -> None:
        node.dropped = None
        self._note_change(node)

    def update_texts(self) -> None:
        """Takes what was dropped inside blocks out of their text, which the model judges."""
        for block in self._outdated:
            runs: list[str] = []
            block.own_links = 0
            is_in_link = block.lies_in(("a",), _LINK_REACH)
            stack = [(part, is_in_link) for part in reversed(block.parts)]
            while stack:
                part, is_link = stack.pop()
                if isinstance(part, str):
                    runs.append(part)
                    if is_link and part.strip():
                        block.own_links += len(part.strip()) + 1
                elif part.dropped is None and part.tag not in BLOCK_TAGS:
                    is_link = is_link or is_navigation(part, block)
                    stack += ((inner, is_link) for inner in reversed(part.parts))
            set_text(block, runs)
        self._outdated.clear()

    def _note_change(self, node: Node) -> None:
        if node.parts and node.tag not in BLOCK_TAGS:
            block = next((outer for outer in node.ancestors() if outer.tag in BLOCK_TAGS), None)
            self._outdated.add(block or self.document)

    @cached_property
    def scripts(self) -> list[etree._Element]:
        """Those too that have no node, as they lie in a region that was not read."""
        return [script for top in document_roots(self.source.root) for script in top.iter("script")]

    @cached_property
    def renders_tex(self) -> bool:
        marks = (s.get("src") or (s.text or "")[:_SCRIPT_START] for s in self.scripts)
        names = " ".join(marks).lower()
        return "mathjax" in names or "katex" in names

    @cached_property
    def json_ld_scripts(self) -> list[str]:
        return [s.text or "" for s in self.scripts if "ld+json" in s.get("type", "").lower()]

    @cached_property
    def json_ld(self) -> list[dict[str, Any]]:
        return parse_json_ld(self.json_ld_scripts)

    @cached_property
    def boxes(self) -> list[Node]:
        return [node for node in self.nodes if node.is_box]

    @cached_property
    def title(self) -> str | None:
        titles = self.by_tag["title"]
        return one_line(element_text(titles[0].element)) if titles else None

    @cached_property
    def resolver(self) -> Resolver:
        bases = (node.attrs["href"] for node in self.by_tag["base"] if "href" in node.attrs)
        return Resolver(self.source.url, next(bases, None))

    def language(self) -> str | None:
        for node in self.by_tag["html"]:
            if lang := (node.attrs.get("lang") or node.attrs.get("xml:lang") or "").strip():
                return lang
        return None

    @cached_property
    def meta(self) -> dict[str, str]:
        """Names are in lower case, and the first of several entries wins."""
        found: dict[str, str] = {}
        for node in self.by_tag["meta"]:
            for attribute in ("name", "property"):
                if (name := node.attrs.get(attribute, "").strip()) and "content" in node.attrs:
                    found.setdefault(name.lower(), node.attrs["content"].strip())
        return found

    def link_map(self, without: Iterable[str] = ()) -> dict[str, str]:
        left_out = _NOT_ABOUT_THE_PAGE.union(token.strip().lower() for token in without)
        found: dict[str, str] = {}
        for node in self.by_tag["link"]:
            tokens = node.attrs.get("rel", "").lower().split()
            href = node.attrs.get("href")
            is_wanted = tokens and left_out.isdisjoint(tokens) and " ".join(tokens) not in found
            if is_wanted and href and (url := self.resolver.resolve(href)):
                found[" ".join(tokens)] = url
        return found

    @cached_property
    def canonical_link(self) -> str:
        for node in self.by_tag["link"]:
            if "canonical" in node.attrs.get("rel", "").lower().split() and node.attrs.get("href"):
                return node.attrs["href"]
        return ""

    def canonical_url(self) -> str | None:
        return self.resolver.resolve(self.canonical_link) if self.canonical_link else None

    def elements(self, selector: str) -> list[etree._Element]:
        roots = document_roots(self.source.root)
        return [element for root in roots for element in select_elements(root, selector)]

    def select(self, selector: str) -> list[Node]:
        """The matches that have a node, in document order."""
        simple = SimpleSelector.parse(selector)
        if simple is not None:
            return [node for node in self._named(simple.name) if simple.matches(node)]
        return [node for node in map(self.by_element.get, self.elements(selector)) if node]

    def live_boxes(self, root: Node | None = None) -> list[Node]:
        """The boxes from `root` down that are not dropped, in document order."""
        found, stack = [], [root or self.document]
        while stack:
            box = stack.pop()
            if box.dropped is None:
                found.append(box)
                if box.boxes:
                    stack += box.boxes[::-1]
        return found

    @cached_property
    def by_element(self) -> dict[etree._Element, Node]:
        return {node.element: node for node in self.nodes}

    def _named(self, name: str) -> list[Node]:
        """The nodes with this tag, `#id` or `.class`."""
        if not name.startswith(("#", ".")):
            return self.by_tag.get(name, [])
        return sorted(self._by_name.get(name, ()), key=attrgetter("index"))

    @cached_property
    def _by_name(self) -> dict[str, list[Node]]:
        index = defaultdict(list)
        for node in self.nodes:
            if "id" in node.attrs:
                index[f"#{node.attrs['id']}"].append(node)
        for names, nodes in self.by_class.items():
            for name in set(class_names(names)):
                index[f".{name}"] += nodes
        return index
