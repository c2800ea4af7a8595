"""The default renderer. It writes what `MarkdownConverter` does, without building a tree.

Clean HTML is canonical, so inline tags can be replaced as text, and blocks need only a stack.
"""

import re
from collections.abc import Iterable
from html import unescape

from ..cleanhtml.plain_text import IMAGE, LINK
from ..limits import check_deadline
from .escaping import ready_for_markdown

_BLOCK = re.compile(r"<(/?)(p|h[1-6]|li|[uo]l|blockquote|hr)(?: start=\"(\d+)\")?>")
_PLAIN_BLOCK = re.compile(r"(<(?:pre><code[^<]*+.*?</pre>|table>.*?</table>))", re.DOTALL)
_CODE = re.compile(r"<code>(.*?)</code>")
_CODE_BLOCK = re.compile(r'<pre><code(?: class="language-([^"]*)")?>(.*)</code></pre>', re.DOTALL)
_EMPHASIS = (("strong", "**"), ("em", "*"), ("del", "~~"))
_BACKTICKS = re.compile("`+")
_LINE_START = re.compile(r"\n(?=[^\n])")


class _Container:
    """The document, a quote, a list or an item, with the blocks that it has so far."""

    __slots__ = ("blocks", "ends_in_text", "last_list", "start", "tag")

    def __init__(self, tag: str, start: int = 1) -> None:
        self.tag, self.start = tag, start
        self.blocks: list[str] = []
        self.last_list = ""  # the tag of the last block, if it is a list with the usual marker
        self.ends_in_text = False

    def add(self, block: str, *, is_text: bool = False) -> None:
        self.blocks.append(block)
        self.last_list, self.ends_in_text = "", is_text

    def add_list(self, inner: "_Container") -> None:
        is_second = self.last_list == inner.tag
        start = inner.start if inner.tag == "ol" else None
        text = list_items(inner.blocks, start, "*" if is_second else "-", is_second)
        if self.ends_in_text and inner.start == 1:
            text = f"{self.blocks.pop()}\n{text}"
        self.add(text)
        self.last_list = "" if is_second else inner.tag


def render(html: str) -> str:
    stack = [_Container("")]
    for number, piece in enumerate(_PLAIN_BLOCK.split(ready_for_markdown(html))):
        check_deadline()
        if number % 2:
            stack[-1].add(_table(piece) if piece.startswith("<table") else _code_block(piece))
            continue
        parts = iter(["", "", "", *_BLOCK.split(_inline(piece).replace("<br>", "  \n"))])
        for slash, tag, start, text in zip(parts, parts, parts, parts, strict=True):
            if slash:
                if tag[0] not in "ph":
                    _close(stack)
            elif tag == "p":
                stack[-1].add(text)
                continue
            elif tag == "hr":
                stack[-1].add("---")
            elif tag and tag[0] == "h":
                stack[-1].add(f"{'#' * int(tag[1])} {text}")
                continue
            elif tag:
                stack.append(_Container(tag, int(start or 1)))
            if text and text != "\n":
                stack[-1].add(text, is_text=True)
    markdown = "\n\n".join(stack[0].blocks)
    return markdown.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _close(stack: list[_Container]) -> None:
    inner = stack.pop()
    if inner.tag == "li":
        stack[-1].blocks.append("\n\n".join(inner.blocks))
    elif inner.tag == "blockquote":
        stack[-1].add(quoted("\n\n".join(inner.blocks)))
    else:
        stack[-1].add_list(inner)


def with_delimiters(html: str) -> str:
    for tag, delimiter in _EMPHASIS:
        if f"</{tag}>" in html:
            html = html.replace(f"<{tag}>", delimiter).replace(f"</{tag}>", delimiter)
    return html


def _inline(html: str) -> str:
    html = with_delimiters(html)
    if "`" in html:
        html = _CODE.sub(lambda match: code_span(match[1]), html)
    else:
        html = html.replace("<code>", "`").replace("</code>", "`")
    html = IMAGE.sub(lambda match: f"![{match[2].replace('&quot;', chr(34))}]({match[1]})", html)
    return LINK.sub(lambda match: f"[{match[2]}]({match[1]})", html)


def _code_block(html: str) -> str:
    match = _CODE_BLOCK.fullmatch(html)
    assert match is not None
    return fenced(match[2], unescape(match[1] or ""))


def _table(html: str) -> str:
    head, _, body = _inline(html).partition("</th></tr></thead><tbody>")
    names = head.removeprefix("<table><thead><tr><th>").split("</th><th>")
    *lines, _ = body.split("</td></tr>")
    rows = (line.removeprefix("<tr><td>").split("</td><td>") for line in lines)
    return "\n".join(map(table_row, (names, ["---"] * len(names), *rows)))


def code_span(code: str) -> str:
    if "`" not in code:
        return f"`{code}`"
    fence = _fence(code, shortest=1)
    padding = " " if "`" in (code[0], code[-1]) else ""
    return f"{fence}{padding}{code}{padding}{fence}"


def fenced(code: str, language: str) -> str:
    fence = _fence(code, shortest=3)
    return f"{fence}{language}\n{code}{fence}"


def quoted(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


def list_items(items: Iterable[str], start: int | None, bullet: str, is_second: bool) -> str:
    """Two lists in a row stay apart only if their markers differ, so a second one gets `1)`."""
    lines = []
    sign = ")" if is_second else "."
    for number, item in enumerate(items, start or 0):
        marker = f"{bullet} " if start is None else f"{number}{sign} "
        indent = "\n" + " " * len(marker)
        lines.append(marker + (_LINE_START.sub(indent, item) if "\n" in item else item))
    return "\n".join(lines)


def table_row(cells: Iterable[str]) -> str:
    return "| {} |".format(" | ".join(cell.replace("|", "\\|") for cell in cells))


def _fence(code: str, shortest: int) -> str:
    longest = max(map(len, _BACKTICKS.findall(code)), default=0)
    return "`" * max(shortest, longest + 1)
