"""Maps the fragments of an HTML page to the anchors that its Markdown's headings get on GitHub."""

import re
import unicodedata
from collections import Counter
from html import unescape
from urllib.parse import quote, unquote

from ..result import ConvertResult, basis_of

_HEADING = re.compile(r"<h([1-6])>(.*?)</h\1>")


def anchor_table(result: ConvertResult) -> str:
    """A word for each heading: its anchor and then the page's fragments for it, joined by `=`."""
    fragments, words = iter(basis_of(result).anchors), []
    used: Counter[str] = Counter()
    for _, html in _HEADING.findall(result.html):
        anchor = base = _slug(unescape(re.sub(r"<[^>]*>", "", html)))
        while anchor in used:
            used[base] += 1
            anchor = f"{base}-{used[base]}"
        used[anchor] += 0
        words.append(
            "=".join(
                quote(name, safe="", errors="replace") for name in (anchor, *next(fragments, ()))
            )
        )
    return " ".join(words)


def read_anchor_table(table: str) -> dict[str, str]:
    """From a decoded fragment to the encoded anchor."""
    headings = [word.split("=") for word in table.split()]
    own = {unquote(anchor): anchor for anchor, *_ in headings}
    return own | {unquote(name): anchor for anchor, *names in reversed(headings) for name in names}


def _slug(heading: str) -> str:
    def is_kept(character: str) -> bool:
        category = unicodedata.category(character)
        return character in " -" or category[0] in "LM" or category in ("Nd", "Nl", "Pc")

    return "".join(filter(is_kept, heading.lower())).replace(" ", "-")
