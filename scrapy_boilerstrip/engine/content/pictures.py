"""Finds a page's pictures, and what lies between each and the kept text."""

import re
from typing import NamedTuple

import numpy as np

from ...base.removals import fingerprint
from ..limits import check_deadline
from ..page import Node, Page
from ..page.urls import usable_references
from .arrays import Array, unpacked
from .boxes import DOCUMENT
from .knowledge import SiteKnowledge
from .markup import names_of
from .measures import Measures
from .vocabulary import NAMES

_SIZE_AND_TYPE = re.compile(r"(?:[-_]\d+x\d*|-scaled)?(?:\.\w{3,4})+(?:\?.*)?$")
_LONGEST_FILE_NAME = 200


class Wrapping(NamedTuple):
    """What stands around an element, up to the nearest box that holds kept text."""

    holder: int  # that box's row
    depth: int
    names: int  # as `names_of` gives them
    branch: Node | None  # the widest element below the holder
    text_box: int  # the row of the nearest box with any text
    link: Node | None


class Pictures:
    """Lists and arrays have a value for each picture, but for `own_is_kept` and `kept`."""

    def __init__(self, measures: Measures, site: SiteKnowledge, is_kept: Array) -> None:
        self.measures, self.site, self.own_is_kept = measures, site, is_kept
        self.nodes: list[Node] = []
        self.files: list[str] = []
        if not measures.page.by_tag["img"] or not is_kept.any():
            return
        self.kept = measures.totals(measures.own_length * is_kept)  # for each box
        self.wrappings = self._find()
        self.holder = np.array([wrapping.holder for wrapping in self.wrappings], dtype=int)
        self.text_box = np.array([wrapping.text_box for wrapping in self.wrappings], dtype=int)
        self.names = unpacked([wrapping.names for wrapping in self.wrappings], NAMES)
        self.index = np.array([node.index for node in self.nodes], dtype=int)
        self.next_block = measures.start[measures.blocks].searchsorted(self.index)
        self.keys = np.array(list(map(picture_key, self.files)), dtype=np.int64)

    def _find(self) -> list[Wrapping]:
        measures = self.measures
        row_of = dict(zip(measures.nodes, range(len(measures.nodes)), strict=True))
        holders = {measures.nodes[DOCUMENT], *measures.nodes_where(self.kept)}
        known: dict[Node, Wrapping | None] = {}
        wrappings = []
        for picture in measures.page.by_tag["img"]:
            check_deadline()
            wrapping = _wrapping_of(picture, holders, row_of, known)
            if wrapping and (file := file_of(picture)):
                self.nodes.append(picture)
                self.files.append(file)
                wrappings.append(wrapping)
        return wrappings


def file_of(picture: Node) -> str:
    """The last part of its address, which is the same wherever a site shows it."""
    return file_in(next(usable_references(picture), ""))


def file_in(address: str) -> str:
    path, mark, query = address.partition("?")
    return f"{path.rstrip('/').rpartition('/')[2]}{mark}{query}"[:_LONGEST_FILE_NAME].lower()


def picture_key(file: str) -> int:
    """The same for all sizes of one picture."""
    return fingerprint(f"picture {_SIZE_AND_TYPE.sub('', file)}")


def picture_keys(page: Page) -> Array:
    files = filter(None, map(file_of, page.by_tag["img"]))
    return np.array(list(map(picture_key, files)), dtype=np.uint32)


def _wrapping_of(
    picture: Node, holders: set[Node], row_of: dict[Node, int], known: dict[Node, Wrapping | None]
) -> Wrapping | None:
    """None if it is hidden or removed. Notes the answer for each ancestor in `known`."""
    path, node = [], picture
    while node not in known and node not in holders:
        path.append(node)
        assert node.parent is not None  # the document is a holder
        node = node.parent
    if node not in known:
        known[node] = Wrapping(row_of[node], 0, 0, None, row_of[node], None)
    wrapping = known[node]
    for node in reversed(path):
        if wrapping is not None and node.dropped is None:
            holder, depth, names, branch, text_box, link = wrapping
            wrapping = Wrapping(
                holder,
                depth + 1,
                names | names_of(node),
                branch or node,
                row_of.get(node, text_box),
                node if node.tag == "a" else link,
            )
        else:
            wrapping = None
        known[node] = wrapping
    return wrapping
