"""What can be measured of a page's blocks and boxes without knowing its site."""

import re
from collections.abc import Mapping, Sequence
from zlib import crc32

import numpy as np

from ..limits import check_deadline
from ..page import HEADINGS, Node, Page
from .boxes import Array, Boxes
from .phrases import Phrases
from .vocabulary import NAMES, PAGE_KINDS, PHRASES, TARGETS, name_bits

TAGS = (
    "p|h1|h2|h3 h4 h5 h6|li|ul ol|td|th caption|tr tbody thead table|pre|dt summary|dd dl|"
    "blockquote|figure figcaption|section|article|main|form|a|nav|aside|header|footer"
).split("|")
CHARACTERS = {
    "letter": "",
    "capital": "".join(filter(str.isupper, map(chr, range(0x530)))),
    "digit": "0123456789",
    "space": " ",
    "stop": ".!?。！？؟",
    "comma": ",;，、；،",
    "colon": ":：",
    "currency": "$€£¥₪₹₽₫円元",
    "divider": "|·•/",
    "arrow": "›»→>‹«←<",
    "ellipsis": "…]",
    "bracket": "(){}=_",
}
_TAG_NUMBERS = {tag: number for number, tags in enumerate(TAGS, 1) for tag in tags.split()}
_CHARACTER_KINDS = np.zeros(0x10000, dtype=np.int8)
for _kind, _characters in enumerate(CHARACTERS.values()):
    _CHARACTER_KINDS[list(map(ord, _characters))] = _kind
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")
# Phrases and titles are looked for only in blocks up to this many characters.
_SHORT = 240
_OPENING = 10  # in bytes: enough for "Posted by" or "Tags:"
_PHRASES = Phrases(PHRASES.values())
_TARGETS = Phrases(TARGETS.values())
_PAGE_KINDS = Phrases(PAGE_KINDS.values())
_INLINE_NAMES = ("price", "byline", "author", "action", "title", "share")


class Measures(Boxes):
    """Attributes that start with `own_` have a value for each block; the others, for each box."""

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        blocks = self.block_nodes
        texts = [block.text for block in blocks]
        self.own_length = self.own_size[self.blocks]
        self.own_links = np.array([block.own_links for block in blocks], dtype=int)
        self.own_fingerprint = np.array([block.fingerprint for block in blocks], dtype=np.uint32)
        encoded = [text.encode() for text in texts]
        digitless = [crc32(text.translate(None, b"0123456789"), 2) for text in encoded]
        self.own_digitless = np.array(digitless, dtype=np.uint32)
        self.own_opening = np.array([crc32(text[:_OPENING]) for text in encoded], dtype=np.uint32)
        self.tag = np.array([_TAG_NUMBERS.get(box.tag, 0) for box in self.nodes])
        # Its first class, by which boxes of one kind are known in different places.
        looks = {names: crc32(names.partition(" ")[0].encode()) for names in page.by_class}
        self.look = np.array(
            [looks.get(box.attrs.get("class", ""), 0) for box in self.nodes], dtype=np.uint32
        )
        self.names = _unpacked([_names_of(box) for box in self.nodes], len(NAMES))
        self.own_is_heading = np.array([block.tag in HEADINGS for block in blocks], dtype=bool)
        self.own_is_heading |= np.isin(self.tag[self.parent[self.blocks]], (2, 3, 4))
        check_deadline()
        self._count_characters(texts)
        short = [text.lower() if len(text) <= _SHORT else "" for text in texts]
        self.own_phrases = _PHRASES.occurrences(short)
        meta = page.meta_map()
        title = f"{page.title or ''} {meta.get('og:title', '')}".lower()
        self.title_words = set(_WORD.findall(title))
        self.own_title = _title_shares(short, title, self.title_words)
        summary = meta.get("og:description") or meta.get("description") or ""
        parts = [part for part in (summary[:30], summary[50:80]) if len(part) > 20]
        self.own_is_summary = Phrases(["|".join(parts)]).occurrences(texts)[:, 0]
        self.page_kinds = _PAGE_KINDS.occurrences([_self_description(page, meta)])[0]
        check_deadline()
        self._count_elements(page)

    def _count_characters(self, texts: Sequence[str]) -> None:
        lengths = np.array(list(map(len, texts)), dtype=int)
        codes = np.frombuffer("".join(texts).encode("utf-32-le"), dtype=np.uint32)
        kinds = _CHARACTER_KINDS.take(codes, mode="clip")
        cells = np.repeat(np.arange(len(texts)) * len(CHARACTERS), lengths) + kinds
        counts = np.bincount(cells, minlength=len(texts) * len(CHARACTERS))
        self.own_characters = counts.reshape(-1, len(CHARACTERS))
        ends = lengths.cumsum()
        self.own_first_kind, self.own_last_kind = kinds[ends - lengths], kinds[ends - 1]

    def _count_elements(self, page: Page) -> None:
        def tagged(*tags: str) -> list[Node]:
            return [node for tag in tags for node in page.by_tag[tag]]

        links = [link for link in page.by_tag["a"] if "href" in link.attrs]
        targets = [link.attrs["href"][:200].lower() for link in links]
        marks = [
            1
            | (target[:1] == "#") << 1
            | (target[:4] == "http") << 2
            | (target == "#" or target[:11] == "javascript:") << 3
            | (link.attrs.get("rel") in ("prev", "next") or "accesskey" in link.attrs) << 4
            for link, target in zip(links, targets, strict=True)
        ]
        kinds = np.hstack((_unpacked(marks, 5), _TARGETS.occurrences(targets)))
        self.links = self.counts(links, kinds)  # all of them in column 0, then those of each kind
        inputs = [node for node in tagged("input", "select") if node.attrs.get("type") != "hidden"]
        groups = ("img", "button", "textarea", "time", "code pre", "b strong em", "svg i", "br")
        elements = [inputs, *(tagged(*tags.split()) for tags in groups)]
        named = [
            (node, bits)
            for tag in ("span", "a", "button", "strong", "time")
            for node in page.by_tag[tag]
            if "class" in node.attrs and (bits := name_bits(node.attrs["class"]) & _INLINE_BITS)
        ]
        inline = _unpacked([bits for _, bits in named], len(NAMES))[:, _INLINE_COLUMNS]
        self.elements = np.column_stack(
            (*map(self.counts, elements), self.counts([node for node, _ in named], inline))
        )


_INLINE_COLUMNS = [list(NAMES).index(name) for name in _INLINE_NAMES]
_INLINE_BITS = sum(1 << column for column in _INLINE_COLUMNS)


def _names_of(box: Node) -> int:
    attrs = box.attrs
    if box.tag in ("html", "body"):
        return 0
    bits = name_bits(box.tag)
    if attrs:
        bits |= name_bits(attrs.get("class", ""))
        if len(attrs) == 1 and "class" in attrs:
            return bits
        for attribute in ("role", "itemprop", "data-testid"):
            if attribute in attrs:
                bits |= name_bits(attrs[attribute])
        if attrs.get("aria-hidden") == "true":
            bits |= name_bits("hidden")
        if "id" in attrs and not _is_named_for_heading(box):
            bits |= name_bits(attrs["id"])
    return bits


def _is_named_for_heading(box: Node) -> bool:
    """Docs give a section its heading's words as an id, such as `cookie-settings`."""
    heading = box.boxes[0] if box.boxes else box
    if heading.tag not in HEADINGS or "class" in box.attrs:
        return heading is box and heading.tag in HEADINGS
    letters = "".join(filter(str.isalpha, box.attrs["id"].lower()))
    return letters == "".join(filter(str.isalpha, heading.text.lower()))


def _unpacked(bits: Sequence[int], width: int) -> Array:
    octets = np.array(bits, dtype="<u8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=width, bitorder="little")


def _title_shares(texts: Sequence[str], title: str, wanted: set[str]) -> Array:
    """For each text, the share of its words that the title has, and of the title's that it has."""
    shares = np.zeros((len(texts), 2))
    for row, text in enumerate(texts):
        if text and (text[:4] in title or text[-4:] in title) and (own := set(_WORD.findall(text))):
            shared = len(own & wanted)
            shares[row] = shared / len(own), shared / max(len(wanted), 1)
    return shares


def _self_description(page: Page, meta: Mapping[str, str]) -> str:
    marks = [meta.get("og:type", ""), *(b.attrs.get("class", "") for b in page.by_tag["body"])]
    for script in page.by_tag["script"]:
        if script.attrs.get("type") == "application/ld+json":
            marks += re.findall(r'"@type"\s*:\s*"(?!Search)(\w+)', script.element.text or "")[:9]
    return " ".join(marks).lower()
