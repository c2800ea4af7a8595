"""Escapes the text of clean HTML for Markdown, before any built-in renderer reads it.

Text is escaped only where a parser would misread it. What HTML converters do not know (maths,
footnotes, tasks, sub- and superscripts) becomes literal text. Clean HTML is canonical, which is
why patterns can do this: every `<` opens a tag, and tags count as punctuation, as their Markdown
will.
"""

import re
import unicodedata
from html import unescape

from ..cleanhtml.inline import escape_html
from ..limits import check_deadline

# One pattern whose every branch starts with a literal, so that plain text is skipped in C.
_SPECIAL = re.compile(
    r"""
    <(?:pre><code[^<]*+.*?</pre>|code>[^<]*+.*?</code>
      |a\ href="[^"]*+">(?:[^<\\`\[\]*_~!&$]*+</a>)?|/a>)
    |<img\ src="(?P<source>[^"]*)"\ alt="(?P<alt>[^"]*)">
    |<span\ class="math\ (?P<kind>\w+)">(?P<tex>[^<]*)</span>
    |<sup\ data-footnote="(?P<reference>[^"]*)">[^<]*</sup>(?P<after>[(:]?)
    |<p\ data-footnote="(?P<note>[^"]*)">
    |<input\ type="checkbox"(?P<checked>\ checked|)>
    |<(?P<raw>/?su[bp])>
    |\\(?![^\W_]|\ )
    |`|\[|\]
    |\*(?:(?<!\ \*)|(?!\ ))
    |_(?:(?<![^\W_]_)_*|_*+(?![^\W_]))
    |~(?:(?<!\ ~)(?<!<p>~)(?<!\(~)|(?=[~<]))
    |!(?=<a\ |<sup\ data)
    |&(?:lt;(?=[A-Za-z/!?<]|[^\ <]{1,64}@)|amp;(?=\#?\w+;))
    |\$(?=[^\s\d<$][^$<]{0,200}(?<!\s)\$(?!\w)|\$)
    """,
    re.VERBOSE | re.DOTALL,
)
_LINE_START = re.compile(
    r"""
    (<(?:p|li|br)>|<p>\[\^[\w-]+\]:\ )
    (?:(\d{1,9})(?=[.)](?:\ |<br>|</|<[uo]l|<pre|<table|<blockquote|<h))
      |(?=\#{1,6}[\ <]|&gt;|[-+*][\ <]|~~|[-=|:][-=|:\ ]*<))
    """,
    re.VERBOSE,
)
_SPECIAL_IN_ALT = re.compile(r"\A\^|[\\`\[\]*<~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_CELL = re.compile(r"(<table>.*?</table>)", re.DOTALL)
_CLOSING_HASHES = re.compile(r"#(?<=[ >]#)(?=#*</h\d>)")
_OPENS_SYNTAX = re.compile(r"\^|!|[ xX]\][ <]|[^\]<]{0,999}\]:|[^\]]{0,999}?<")
_EMPHASIS = re.compile(r"<(em|strong|del)>([^<]*+.*?)</\1>")
_EMPHASIS_TAG = re.compile(r"</?(?:em|strong|del)>")
_TILDE = re.compile(r"<code>.*?</code>|<[^>]*>|\\.|~")
_WIDE_PUNCTUATION = "，。：；！？、「」『』（）【】《》“”"


def ready_for_markdown(html: str) -> str:
    in_link = False

    def replace(match: re.Match[str]) -> str:
        nonlocal in_link
        found = match[0]
        if match.lastgroup is not None:
            return _literal(match)
        if found[0] == "<":
            if found[1] == "a" or found == "</a>":
                in_link = not found.endswith("</a>")
            return found
        check_deadline()
        if found[0] == "_":
            return "\\_" * len(found)
        if found in "[]" and not in_link and not _is_active_bracket(html, match.start()):
            return found
        return "\\" + found

    ready = _SPECIAL.sub(replace, html)
    # Every other piece is a table, in whose cells no line can start a block.
    pieces = _CELL.split(ready) if "<table>" in ready else [ready]
    pieces[::2] = (_LINE_START.sub(r"\1\2\\", piece) for piece in pieces[::2])
    return _EMPHASIS.sub(_emphasis, _CLOSING_HASHES.sub(r"\\#", "".join(pieces)))


def _is_active_bracket(html: str, position: int) -> bool:
    if html[position] == "]":
        return html.startswith(("(", "[", "<a ", "<sup data"), position + 1)
    if html.startswith("^", position + 1):
        return True
    starts_line = html.endswith(("<p>", "<li>", "<br>"), 0, position)
    return starts_line and _OPENS_SYNTAX.match(html, position + 1) is not None


def _literal(match: re.Match[str]) -> str:
    if match["tex"] is not None:
        fence = "$$" if match["kind"] == "display" else "$"
        return fence + _inert_tex(match["tex"]) + fence
    if match["alt"] is not None:
        alt = _SPECIAL_IN_ALT.sub(r"\\\g<0>", unescape(match["alt"]))
        alt = escape_html(alt).replace('"', "&quot;")
        return f'<img src="{match["source"]}" alt="{alt}">'
    if match["reference"] is not None:
        return f"[^{match['reference']}]" + ("\\" + match["after"] if match["after"] else "")
    if match["note"] is not None:
        return f"<p>[^{match['note']}]: "
    if match["checked"] is not None:
        return "[x]" if match["checked"] else "[ ]"
    return f"&lt;{match['raw']}&gt;"


def _inert_tex(tex: str) -> str:
    """TeX ignores these spaces; a reader that knows no maths then sees no tag and no link."""
    tex = re.sub(r"&lt;(?=[A-Za-z/!?])|\](?=\()", r"\g<0> ", tex).replace("`", "'")
    tex = re.sub(r"(?<!\\)\$", r"\\$", tex)
    return f"{tex} " if tex.endswith("\\") else tex


def _emphasis(match: re.Match[str], is_nested: bool = False) -> str:
    """Leave the tags to the renderer if its delimiters will be read back; else write HTML."""
    tag, inner = match[1], match[2]
    html, start, end = match.string, match.start(), match.end()
    lead = trail = ""
    if tag == "del":  # here even a lone tilde would pair with the delimiters
        inner = _TILDE.sub(lambda found: "\\~" if found[0] == "~" else found[0], inner)
    if "<" in inner and _EMPHASIS_TAG.search(inner):
        inner = _EMPHASIS.sub(lambda nested: _emphasis(nested, is_nested=True), inner)
    elif (core := inner.strip(_WIDE_PUNCTUATION)) and core == core.strip(" \\"):
        # CJK has no spaces to set `**` off from its punctuation, so that goes outside.
        lead, inner, trail = inner.partition(core)
    before = lead[-1:] or html[start - 1 : start]
    after = trail[:1] or html[end : end + 1]
    touches = html.endswith(("</em>", "</strong>", "</del>"), 0, start) and not lead
    is_set_off = _is_boundary(before) and _is_boundary(after)
    is_nested_in_word = not is_set_off and "<" in inner and _EMPHASIS_TAG.search(inner)
    opens = inner[0].isalnum() or _is_boundary(before)
    closes = inner[-1].isalnum() or _is_boundary(after)
    is_partial = is_nested and inner != html[len(f"<{tag}>") : -len(f"</{tag}>")]
    is_ambiguous = is_partial and not (inner[0].isalnum() or inner[-1].isalnum())
    is_bare_strike = tag == "del" and start == 0 and end == len(html)
    if opens and closes and not (touches or is_nested_in_word or is_ambiguous or is_bare_strike):
        return f"{lead}<{tag}>{inner}</{tag}>{trail}"
    return f"{lead}&lt;{tag}&gt;{inner}&lt;/{tag}&gt;{trail}"


def _is_boundary(character: str) -> bool:
    if character.isascii():
        return not character.isalnum()
    return unicodedata.category(character)[0] in "PZ"
