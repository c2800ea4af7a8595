"""Points a Markdown file's links to other files, and to the anchors that GitHub gives."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from html import unescape
from urllib.parse import quote, unquote

from ..engine.result import ConvertResult, basis_of

_HEADING = re.compile(r"<h([1-6])>(.*?)</h\1>")
_SYNTAX = re.compile(
    r"""
    (?P<fence>`{3,})[^`\n]*\n.*?\n[ >]*(?P=fence)(?!`)
    |(?P<ticks>`+)[^\n]*?(?<!`)(?P=ticks)(?!`)
    |\\.
    |\A---\n(?:\w+:\ [^\n]*\n)+---\n
    |\]\((?P<target>(?:[^\s()]|\([^\s()]*\))*+)\)
    """,
    re.VERBOSE | re.DOTALL,
)


def heading_texts(result: ConvertResult) -> list[str]:
    return [unescape(re.sub(r"<[^>]*>", "", html)) for _, html in _HEADING.findall(result.html)]


def anchor_table(result: ConvertResult) -> str:
    """A word for each heading: its anchor and then the page's fragments for it, joined by `=`."""
    fragments = iter(basis_of(result).anchors)
    words = []
    used: Counter[str] = Counter()
    for heading in heading_texts(result):
        anchor = base = _slug(heading)
        while anchor in used:
            used[base] += 1
            anchor = f"{base}-{used[base]}"
        used[anchor] += 0
        names = (anchor, *next(fragments, ()))
        words.append("=".join(quote(name, safe="", errors="replace") for name in names))
    return " ".join(words)


def fragments_in(table: str) -> list[tuple[str, list[str]]]:
    """Each heading's encoded anchor, with the page's decoded fragments for it."""
    headings = (word.split("=") for word in table.split(" ") if table)
    return [(anchor, list(map(unquote, names))) for anchor, *names in headings]


def read_anchor_table(table: str) -> dict[str, str]:
    """From a decoded fragment to the encoded anchor."""
    headings = fragments_in(table)
    own = {unquote(anchor): anchor for anchor, _ in headings}
    return own | {name: anchor for anchor, names in reversed(headings) for name in names}


def _slug(heading: str) -> str:
    def is_kept(character: str) -> bool:
        category = unicodedata.category(character)
        return character in " -" or category[0] in "LM" or category in ("Nd", "Nl", "Pc")

    return "".join(filter(is_kept, heading.lower())).replace(" ", "-")


def with_links(markdown: str, new_target: Callable[[str], str | None]) -> str:
    """Changes the targets of its links, and nothing in its code."""

    def replace(match: re.Match[str]) -> str:
        target = new_target(match["target"]) if match["target"] else None
        return match[0] if target is None else f"]({target})"

    return _SYNTAX.sub(replace, markdown)
