"""Reads the blocks of Markdown: headings, code, quotes, lists, tables and paragraphs."""

import re
from collections import deque
from html import escape

from ...limits import check_deadline
from .inlines import BLOCK_TAG_NAMES, DESTINATION, TITLE, inline_html, label_key, url_in

_Lines = deque[str]

_YAML_LINE = r"(?>[ \t#\]}-][^\n]*\n|[^\n:]*+:[^\n]*\n|\n)"  # slides stand between rules too
_FRONT_MATTER = re.compile(rf"---[ \t]*\n(?=[\w-]+:)({_YAML_LINE}{{1,500}}?)---[ \t]*(?:\n|\Z)")
_DEFINITION = re.compile(
    rf"^ {{0,3}}\[([^\[\]^][^\[\]]{{0,999}})\]:[ \t]*+(?=\S)({DESTINATION})(?: ++{TITLE})? *+$",
    re.MULTILINE,
)
_NOTE = re.compile(r"\[\^([^\s\]\[]{1,99})\]:[ \t]*")
_FENCE = re.compile(r" {0,3}(`{3,}+(?!.*`)|~{3,}+)\s*+([^\s{}]*)")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]+|$)")
_CLOSING_HASHES = re.compile(r"(?:^|[ \t])#++$")
_UNDERLINE = re.compile(r" {0,3}(?:=++|-++)\s*$")
_RULE = re.compile(r" {0,3}([-*_])(?:[ \t]*+\1){2,}+\s*$")
_QUOTE = re.compile(r" {0,3}> ?")
_ITEM = re.compile(r" {0,3}(?P<number>\d{1,9}(?=[.)]))?(?P<sign>(?(1)[.)]|[-+*]))(?:[ \t]|$)")
_TASK = re.compile(r"\[([ xX])\] ")
_HTML = re.compile(rf" {{0,3}}</?(?:{BLOCK_TAG_NAMES})(?:[\s>]|/>|$)", re.IGNORECASE)
_COMMENT = re.compile(r" {0,3}<!--")
_TABLE_RULE = re.compile(r" {0,3}\|? *+:?-++:? *+(?:\| *+:?-++:? *+)*+\|?\s*$")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_BLOCK_STARTS = (_FENCE, _HEADING, _RULE, _QUOTE, _HTML, _COMMENT, _NOTE)
_CODE_INDENT = _TAB = 4
_DEEPEST = 24  # quotes and lists in one another. Deeper ones stay text.


def split_front_matter(markdown: str) -> tuple[str, str]:
    """The YAML at its start, which may be empty, and the rest."""
    match = _FRONT_MATTER.match(markdown)
    return (match[1], markdown[match.end() :]) if match else ("", markdown)


def html_of(markdown: str) -> str:
    definitions = {f"^{label_key(label)}": "" for label in _NOTE.findall(markdown)}
    for label, destination in _DEFINITION.findall(markdown):
        definitions.setdefault(label_key(label), url_in(destination))
    return _Blocks(definitions).html(deque(markdown.split("\n")), depth=0)


class _Blocks:
    """Each method takes its block's lines off the front of `lines`."""

    def __init__(self, definitions: dict[str, str]) -> None:
        self._definitions = definitions

    def html(self, lines: _Lines, depth: int) -> str:
        blocks = []
        while lines:
            check_deadline()
            if lines[0].strip():
                blocks.append(self._block(lines, depth))
            else:
                lines.popleft()
        return "\n".join(blocks)

    def _block(self, lines: _Lines, depth: int) -> str:
        line, may_nest = lines[0], depth < _DEEPEST
        if _indent_of(line) >= _CODE_INDENT:
            return _indented_code(lines)
        if fence := _FENCE.match(line):
            return _fenced_code(lines, fence)
        if heading := _HEADING.match(line):
            text = _CLOSING_HASHES.sub("", lines.popleft()[heading.end() :].rstrip())
            return self._wrapped(f"h{len(heading[1])}", text)
        if _RULE.match(line) or _DEFINITION.match(line):
            return "<hr>" if _RULE.match(lines.popleft()) else ""
        if may_nest and _QUOTE.match(line):
            return f"<blockquote>{self.html(_quoted(lines), depth + 1)}</blockquote>"
        if may_nest and (item := _ITEM.match(line)):
            return self._list(lines, item, depth)
        if may_nest and (note := _NOTE.match(line)):
            inner = self.html(_contained(lines, note.end(), _CODE_INDENT), depth + 1)
            return f'<div id="note-{escape(note[1])}">{inner}</div>'
        if _COMMENT.match(line):
            return _skip_comment(lines)
        if _HTML.match(line):
            return self._raw(lines)
        return self._table(lines) if _starts_table(lines) else self._paragraph(lines)

    def _wrapped(self, tag: str, text: str) -> str:
        return f"<{tag}>{inline_html(text.strip(), self._definitions)}</{tag}>"

    def _paragraph(self, lines: _Lines) -> str:
        own, tag = [lines.popleft()], "p"
        while lines and lines[0].strip():
            if _UNDERLINE.match(lines[0]):
                tag = "h1" if "=" in lines.popleft() else "h2"
                break
            if _ends_paragraph(lines[0]) or _starts_table(lines):
                break
            own.append(lines.popleft().lstrip(" \t"))
        return self._wrapped(tag, "\n".join(own))

    def _list(self, lines: _Lines, first: re.Match[str], depth: int) -> str:
        items = []
        while lines and (item := _ITEM.match(lines[0])) and item["sign"] == first["sign"]:
            if _RULE.match(lines[0]):
                break
            padding = _indent_of(lines[0][item.end() :])
            start = max(item.end(), item.end("sign") + 1)
            start += padding if padding < _CODE_INDENT else 0
            own, box = _contained(lines, start, start), ""
            if task := _TASK.match(own[0]):
                own[0] = own[0][task.end() :]
                box = f'<input type="checkbox"{"" if task[1] == " " else " checked"}>'
            items.append(f"<li>{box}{self.html(own, depth + 1)}</li>")
        if first["number"] is None:
            return f"<ul>{''.join(items)}</ul>"
        return f'<ol start="{int(first["number"])}">{"".join(items)}</ol>'

    def _table(self, lines: _Lines) -> str:
        head = self._row(lines.popleft(), "th")
        lines.popleft()
        rows = []
        while lines and lines[0].strip() and not _ends_paragraph(lines[0]):
            rows.append(self._row(lines.popleft(), "td"))
        return f"<table><thead>{head}</thead><tbody>{''.join(rows)}</tbody></table>"

    def _row(self, line: str, tag: str) -> str:
        cells = (self._wrapped(tag, cell.replace("\\|", "|")) for cell in _cells_of(line))
        return f"<tr>{''.join(cells)}</tr>"

    def _raw(self, lines: _Lines) -> str:
        own = []
        while lines and lines[0].strip():
            own.append(lines.popleft())
        return inline_html("\n".join(own), self._definitions) + "\n\n"


def _ends_paragraph(line: str) -> bool:
    item = _ITEM.match(line)
    if item and item["number"] in (None, "1") and line[item.end() :].strip():
        return True
    return any(start.match(line) for start in _BLOCK_STARTS)


def _continues(own: _Lines, line: str) -> bool:
    """Whether a line without a quote's mark or an item's indent goes on with its paragraph."""
    is_in_text = bool(own[-1].strip()) and not _FENCE.match(own[-1])
    return is_in_text and bool(line.strip()) and not (_ends_paragraph(line) or _ITEM.match(line))


def _quoted(lines: _Lines) -> _Lines:
    own: _Lines = deque()
    while lines and ((mark := _QUOTE.match(lines[0])) or _continues(own, lines[0])):
        own.append(lines.popleft()[mark.end() if mark else 0 :])
    return own


def _contained(lines: _Lines, start: int, indent: int) -> _Lines:
    """The lines of an item or a note, whose text begins at `start` in its first line."""
    own = deque([lines.popleft()[start:]])
    while lines:
        is_inside = not lines[0].strip() or _indent_of(lines[0]) >= indent
        if not (is_inside or _continues(own, lines[0])):
            break
        own.append(_dedented(lines.popleft(), indent))
    return own


def _fenced_code(lines: _Lines, fence: re.Match[str]) -> str:
    indent, code = _indent_of(lines.popleft()), []
    while lines:
        line = lines.popleft()
        is_fence = line.lstrip(" ").startswith(fence[1]) and not line.strip().strip(fence[1][0])
        if is_fence and _indent_of(line) < _CODE_INDENT:
            break
        code.append(_dedented(line, indent))
    return _code_block(code, fence[2])


def _indented_code(lines: _Lines) -> str:
    code = []
    while lines and (not lines[0].strip() or _indent_of(lines[0]) >= _CODE_INDENT):
        code.append(_dedented(lines.popleft(), _CODE_INDENT))
    return _code_block(code, "")


def _code_block(lines: list[str], language: str) -> str:
    code = escape("\n".join(lines))
    return f'<pre><code data-lang="{escape(language)}">{code}\n</code></pre>'


def _skip_comment(lines: _Lines) -> str:
    """Gives the text of a comment that never ends."""
    skipped = []
    while lines:
        line = lines.popleft()
        if "-->" in line:
            lines.appendleft(line.partition("-->")[2].lstrip())
            return ""
        skipped.append(line)
    return _code_block(skipped, "")


def _starts_table(lines: _Lines) -> bool:
    if len(lines) < 2 or "|" not in lines[1] or not _TABLE_RULE.match(lines[1]):
        return False
    return len(_cells_of(lines[0])) == len(_cells_of(lines[1]))


def _cells_of(line: str) -> list[str]:
    cells = _CELL_BORDER.split(line.strip().removeprefix("|"))
    return cells if cells[-1] else cells[:-1]


def _indent_of(line: str) -> int:
    blank = line[: len(line) - len(line.lstrip(" \t"))]
    return len(blank.expandtabs(_TAB))


def _dedented(line: str, columns: int) -> str:
    """A tab past those columns stays a tab, as code needs."""
    taken = width = 0
    while width < columns and line[taken : taken + 1] in (" ", "\t"):
        taken += 1
        width = len(line[:taken].expandtabs(_TAB))
    return " " * (width - columns) + line[taken:]
