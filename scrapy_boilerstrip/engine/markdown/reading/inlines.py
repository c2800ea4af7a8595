"""Reads the text of one Markdown block: code, maths, links, emphasis and tags."""

import re
import unicodedata
from bisect import bisect
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape, unescape

from ...limits import check_deadline

BLOCK_TAG_NAMES = (
    "address|article|aside|blockquote|caption|center|dd|details|div|dl|dt|figcaption|figure"
    "|h[1-6]|hr|li|ol|p|pre|section|summary|table|tbody|td|tfoot|th|thead|tr|ul"
)
_INLINE_TAG_NAMES = "a|abbr|b|br|code|del|em|i|img|ins|kbd|mark|s|small|span|strong|sub|sup|tt|u"
DESTINATION = r"<[^<>\n]{0,2000}>|(?:\\.|[^\s()\\]|\([^\s()]{0,2000}\)){0,4000}+"
TITLE = r"""(?:"(?:\\.|[^"\\]){0,999}+"|'[^']{0,999}'|\([^()]{0,999}\))"""
_ESCAPE = r"\\[!-/:-@\[-`{-~]"
_ENTITY = r"&\#?\w{1,32};"
_TOKEN = re.compile(
    rf"""
    (?P<escape>{_ESCAPE})
    |(?P<entity>{_ENTITY})
    |(?P<line_break>(?:(?<![ ])[ ]{{2,}}+|\\)\n)
    |(?P<ticks>`+)
    |\$\$(?P<display>(?:\\.|[^$\\`]){{1,5000}}+)\$\$
    |\$(?!\s)(?P<formula>(?:\\.|\](?!\()|[^$\\`\]\n]){{1,2000}}+)(?<!\s)\$(?!\d)
    |<(?P<autolink>[A-Za-z][\w+.-]{{1,31}}:[^\s<>]*+|[\w.+-]{{1,64}}@[\w.-]++)>
    |(?P<comment><!--[^<>]*?-->)
    |(?P<tag></?(?i:{BLOCK_TAG_NAMES}|{_INLINE_TAG_NAMES})
        (?:\s+[\w:-]+(?:\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))?)*+\s*/?>)
    |\[\^(?P<note>[^\s\]\[]{{1,99}})\]
    |(?P<opening>!?\[)
    |(?P<closing>\])
    |(?P<marks>\*+|_+|(?<!~)~~(?!~))
    """,
    re.VERBOSE,
)
_TARGET = re.compile(rf"\(\s*+({DESTINATION})(?:\s++{TITLE})?\s*+\)")
_LABEL = re.compile(r"\[([^\[\]]{0,999})\]")
_LONGEST_LABEL = 999
_CODED = re.compile(f"{_ESCAPE}|{_ENTITY}")
_TAG = re.compile(r"<[^>]*>")
_TICKS = re.compile("`+")
_SHORT_MARK = re.compile(r"\w{1,4}")
_DEEPEST_EMPHASIS = 20  # marks that are open at once


@dataclass
class _Marks:
    """A run of `*`, `_` or `~` that may open emphasis."""

    place: int  # among the parts
    sign: str
    length: int
    left: int  # how many of its signs are not used yet
    may_close: bool
    tags: str = ""


@dataclass
class _Bracket:
    place: int  # among the parts
    start: int  # of its label in the text
    is_image: bool


def label_key(label: str) -> str:
    return " ".join(label.casefold().split())


def url_in(destination: str) -> str:
    bare = destination[1:-1] if destination.startswith("<") else destination
    return _CODED.sub(_decoded, bare)


def _decoded(match: re.Match[str]) -> str:
    return match[0][1] if match[0].startswith("\\") else unescape(match[0])


def inline_html(text: str, definitions: Mapping[str, str]) -> str:
    """`definitions` has the URL of each link's label, and an entry `^label` for each footnote."""
    return _Inlines(text, definitions).html()


class _Inlines:
    def __init__(self, text: str, definitions: Mapping[str, str]) -> None:
        self._text = text
        self._definitions = definitions
        self._position = 0
        self._parts: list[str] = []
        self._open_marks: list[_Marks] = []
        self._brackets: list[_Bracket] = []
        self._ticks: dict[int, list[int]] = defaultdict(list)  # where runs of each length start
        for run in _TICKS.finditer(text):
            self._ticks[len(run[0])].append(run.start())

    def html(self) -> str:
        while token := _TOKEN.search(self._text, self._position):
            check_deadline()
            self._parts.append(escape(self._text[self._position : token.start()]))
            self._position = token.end()
            html = self._html_of(token)
            self._parts.append(html)
        return "".join(self._parts) + escape(self._text[self._position :])

    def _html_of(self, token: re.Match[str]) -> str:
        kind = token.lastgroup or ""
        found = token[kind]
        match kind:
            case "escape" | "entity":
                return escape(_decoded(token))
            case "line_break":
                return "<br>"
            case "ticks":
                return self._code(found)
            case "display":
                return rf'<span class="math">\[{escape(found)}\]</span>'
            case "formula":
                return rf'<span class="math">\({escape(found)}\)</span>'
            case "autolink":
                url = found if ":" in found else f"mailto:{found}"
                return f'<a href="{escape(url)}">{escape(found)}</a>'
            case "tag":
                return found
            case "note":
                return self._note(found)
            case "opening":
                self._brackets.append(_Bracket(len(self._parts), token.end(), found == "!["))
                return found
            case "closing":
                return self._close_bracket()
            case "marks":
                return self._emphasis(token)
        return ""

    def _code(self, ticks: str) -> str:
        starts = self._ticks[len(ticks)]
        following = bisect(starts, self._position)
        if following == len(starts):
            return ticks
        code = self._text[self._position : starts[following]].replace("\n", " ")
        self._position = starts[following] + len(ticks)
        is_padded = code.startswith(" ") and code.endswith(" ") and code.strip()
        return f"<code>{escape(code[1:-1] if is_padded else code)}</code>"

    def _note(self, label: str) -> str:
        if f"^{label_key(label)}" not in self._definitions:
            return escape(f"[^{label}]")
        mark = label if _SHORT_MARK.fullmatch(label) else "*"  # the writer knows only short marks
        return f'<sup><a href="#note-{escape(label)}">{mark}</a></sup>'

    def _close_bracket(self) -> str:
        if not self._brackets:
            return "]"
        bracket = self._brackets.pop()
        url = self._target_after(bracket)
        if url is None:
            return "]"
        while self._open_marks and self._open_marks[-1].place > bracket.place:
            self._open_marks.pop()
        label = "".join(self._parts[bracket.place + 1 :])
        del self._parts[bracket.place :]
        if bracket.is_image:
            return f'<img src="{escape(url)}" alt="{_TAG.sub("", label)}">'
        self._brackets.clear()  # no link lies in another
        return f'<a href="{escape(url)}">{label}</a>'

    def _target_after(self, bracket: _Bracket) -> str | None:
        if target := _TARGET.match(self._text, self._position):
            self._position = target.end()
            return url_in(target[1])
        end = min(self._position - 1, bracket.start + _LONGEST_LABEL)
        second = _LABEL.match(self._text, self._position)
        label = second[1] if second and second[1] else self._text[bracket.start : end]
        url = self._definitions.get(label_key(label))
        if url is not None and second:
            self._position = second.end()
        return url

    def _emphasis(self, token: re.Match[str]) -> str:
        sign, length = token[0][0], len(token[0])
        before = self._text[token.start() - 1 : token.start()] or " "
        after = self._text[token.end() : token.end() + 1] or " "
        may_open, may_close = _leans(after, before), _leans(before, after)
        if sign == "_" and may_open and may_close:  # inside a word
            may_open, may_close = _is_punctuation(before), _is_punctuation(after)
        marks = _Marks(len(self._parts), sign, length, length, may_close)
        closing_tags = ""
        while may_close and marks.left and (opener := self._take_opener(marks, may_open)):
            closing_tags += self._pair(opener, marks)
        if may_open and marks.left:
            self._parts.append(closing_tags)
            marks.place = len(self._parts)
            self._open_marks = [*self._open_marks[-_DEEPEST_EMPHASIS:], marks]
            return sign * marks.left
        return closing_tags + sign * marks.left

    def _take_opener(self, closer: _Marks, closer_may_open: bool) -> _Marks | None:
        """The marks that were opened after it stay text."""
        for number, opener in reversed(list(enumerate(self._open_marks))):
            # CommonMark's "rule of three", by which `*a**b*` is one emphasis.
            is_either_both = opener.may_close or closer_may_open
            adds_up = (opener.length + closer.length) % 3 == 0 and closer.length % 3 != 0
            if opener.sign == closer.sign and not (is_either_both and adds_up):
                del self._open_marks[number:]
                return opener
        return None

    def _pair(self, opener: _Marks, closer: _Marks) -> str:
        """Writes the opening tag, and gives the closing one."""
        used = min(opener.left, closer.left, 2)
        tag = "del" if opener.sign == "~" else "strong" if used == 2 else "em"
        opener.left -= used
        closer.left -= used
        opener.tags = f"<{tag}>{opener.tags}"
        self._parts[opener.place] = opener.sign * opener.left + opener.tags
        if opener.left:
            self._open_marks.append(opener)
        return f"</{tag}>"


def _leans(inner: str, outer: str) -> bool:
    """Whether marks between these two characters belong to the text on the inner side."""
    is_set_off = outer.isspace() or _is_punctuation(outer)
    return not inner.isspace() and (is_set_off or not _is_punctuation(inner))


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character)[0] in "PS"
