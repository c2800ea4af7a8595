"""Recognises code blocks, whatever highlighted them, and reads their text and language."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import islice

from lxml import etree

from ..page import BLOCK_TAGS, Node, element_text
from .line_numbers import (
    are_line_numbers,
    counted_lines,
    is_gutter,
    is_set_apart,
    may_number_a_line,
)

_CONTROL_CLASS = re.compile(
    r"copy|clipboard|toolbar|tooltip|sr-only|test-arrow|popup|popper", re.IGNORECASE
)
_LINE_CLASS = re.compile(r"(?:^|[\s_-])line(?:\s|$)|codeline|listingline|blob-code", re.IGNORECASE)
_DIFF_CLASS = re.compile(
    r"(?:^|[\s-])(?:(add(?:ed|ition)?|ins(?:ert(?:ed)?)?)|removed?|del(?:eted?|etion)?)(?:[\s-]|$)"
)
# Markup in a block that means its text cannot simply be joined.
_NEEDS_WALK = re.compile(
    rb"<(?:br|div|p|li|tr|ins|del|button|svg|script|style|textarea)\b|</code>\s*<code|"
    rb'class="[^"]*(?:[Ll]ine|ln|gutter|[Cc]opy|clipboard|tool|pop|diff|sr-only|num|arrow|select-)|'
    rb"hidden|display|user-select|\n(?:<[^>]*>)+ *\d+\W{0,2}<"
)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_BLOCK_STYLE = re.compile(r"display\s*:\s*(?:block|flex)", re.IGNORECASE)
_PREFORMATTED_STYLE = re.compile(r"white-space\s*:\s*pre", re.IGNORECASE)
# Highlighters that build a block from one element per line, without <pre>.
WRAPPER_CLASS: re.Pattern[str] = re.compile(
    r"(?:^|\s)(?:fragment|highlight|syntaxhighlighter|code-?block|code|cm-content|"
    r"codemirror-code|hljs-ln|crayon-pre|view-lines|ace_text-layer|ltx_listing|mermaid)(?:\s|$)",
    re.IGNORECASE,
)
_BLANK_LINES = re.compile(r"(?:[ \t]*\n)+")
_INVISIBLE = re.compile(r"[\x01-\x08\x0b\x0e-\x1f\u200b]")
_NOT_CODE = frozenset({"button", "svg", "script", "style", "textarea", "template"})

_LANGUAGE_CLASS = re.compile(
    r"(?:^|[\s-])(?:lang(?:uage)?-|highlight-(?:source-)?|brush:\s*|source-|src-)([\w+#.-]+)"
)
_LANGUAGE_ATTRIBUTES = ("data-language", "data-lang", "data-code-lang", "data-code-language")
_LANGUAGE_NAME = re.compile(r"[a-z][\w+#.-]{0,29}")
_HUMAN_LANGUAGE = re.compile(r"[a-z]{2}(?:-\w+)*", re.IGNORECASE)
_NO_LANGUAGE = frozenset("auto default none text plain plaintext txt undefined code".split())
_BARE_LANGUAGES = frozenset(
    "bash c cpp csharp css diff go haskell html ini java javascript js json kotlin lua mermaid "
    "perl php python r ruby rust scala sh shell sql swift toml ts typescript xml yaml".split()
)
# Highlighters name the language as far out as div > div > table > tbody > tr > td > div > pre.
_LANGUAGE_REACH = 7
_WRAPPER_REACH = 3
_CAPTION = 80  # characters that a wrapper may have beside the code and its line numbers
_FIRST_LINES = 8  # elements that are looked at for a line
_MOST_SIBLINGS = 200


def is_code_block(node: Node) -> bool:
    """For an element other than <pre>."""
    style = node.attrs.get("style", "")
    text = node.parts[0] if len(node.parts) == 1 else None
    if node.tag == "code" and not style and isinstance(text, str) and "\n" not in text:
        return False  # the usual inline code
    if _PREFORMATTED_STYLE.search(style) and "\n" in element_text(node.element).strip():
        return (
            node.tag == "code"
            or "mono" in style
            or "code" in node.classes
            or _is_in_code_wrapper(node)
        )
    if not WRAPPER_CLASS.search(node.classes) and node.tag != "code":
        return False
    if node.tag == "code":
        return _is_block_of_its_own(node)
    if node.is_or_has("pre", "svg"):
        return False
    if "mermaid" in node.classes.split():
        return True
    inner = islice(node.element.iterdescendants("div", "td"), _FIRST_LINES)
    return any(map(_is_named_line, inner))


def _is_in_code_wrapper(node: Node) -> bool:
    """Site builders give the same name to a box of the user's own HTML."""
    around = islice(node.ancestors(), _WRAPPER_REACH)
    return any("code-block" in outer.classes for outer in around) and not node.is_or_has("p", "a")


def _is_block_of_its_own(code: Node) -> bool:
    if code.is_box or _BLOCK_STYLE.search(code.attrs.get("style", "")):
        return not code.is_or_has("pre")
    has_breaks = any(child.tag == "br" for child in code.children())
    if not (has_breaks or "\n" in element_text(code.element).strip()):
        return False
    siblings = code.parent.parts[:_MOST_SIBLINGS] if code.parent else ()
    return all(p.isspace() if isinstance(p, str) else p is code or p.is_box for p in siblings)


def code_text(block: etree._Element, removed: Collection[etree._Element]) -> str:
    if len(block) and (removed or _NEEDS_WALK.search(etree.tostring(block, with_tail=False))):
        text = _walk_lines(block, removed)
    else:
        text = element_text(block)
    text = text.replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n").rstrip()
    blank_lines = _BLANK_LINES.match(text)
    return _INVISIBLE.sub("", text[blank_lines.end() :] if blank_lines else text)


def _walk_lines(block: etree._Element, removed: Collection[etree._Element]) -> str:
    pieces: list[str] = []
    open_lines: list[tuple[etree._Element, int]] = []
    numbers: list[int] = []  # the places in `pieces` of what may be line numbers
    line_ended = False  # by an element: the newline is owed unless the text brings its own
    in_source_layout = block.tag not in ("pre", "code")  # whitespace between lines is no code
    # Beside the lines of such a block stand only the popups that describe its symbols.
    has_lines = in_source_layout and any(map(_is_named_line, block.iterchildren("div")))

    def add(text: str | None) -> None:
        nonlocal line_ended
        if text:
            if line_ended and not text.startswith("\n"):
                pieces.append("\n")
            pieces.append(text)
            line_ended = False

    walker = etree.iterwalk(block, events=("start", "end", "comment", "pi"))
    for event, element in walker:
        text = element.tail if element is not block else None
        if event == "start":
            is_popup = has_lines and element.getparent() is block and not _is_named_line(element)
            is_left_out = is_popup or element in removed or _is_furniture(element)
            if element is not block and (is_left_out or _is_list_of_numbers(element, block)):
                walker.skip_subtree()
                continue
            is_mid_line = pieces and not pieces[-1].endswith("\n")
            if element.tag == "br":
                add("\n")
            elif element is not block and _is_line(element):
                if line_ended or (is_mid_line and not open_lines):
                    add("\n")
                open_lines.append((element, len(pieces)))
                add(_diff_sign(element))
            elif element.tag in ("td", "th") and is_mid_line and not line_ended:
                add("\t")
            text = element.text
            starts_line = line_ended or not pieces or pieces[-1].endswith("\n")
            if starts_line and text and element is not block and may_number_a_line(element):
                add(text)
                numbers.append(len(pieces) - 1)
                continue
        elif open_lines and open_lines[-1][0] is element:
            is_empty = open_lines.pop()[1] == len(pieces)
            line_ended = is_empty or not pieces[-1].endswith("\n")
        if not (in_source_layout and text and text.isspace() and "\n" in text):
            add(text)
    return _without_numbers(pieces, numbers) if numbers else "".join(pieces)


def _without_numbers(pieces: list[str], places: list[int]) -> str:
    """If the pieces at these places number the lines. Each may have had a line of its own."""
    numbers = [pieces[place] for place in places]
    rest = pieces.copy()
    for place in places:
        rest[place] = ""
    lines = "".join(rest).removesuffix("\n").split("\n")
    if len(lines) == 2 * len(numbers) and not any(lines[::2]):
        lines = lines[1::2]
    return "\n".join(lines) if are_line_numbers(numbers, lines) else "".join(pieces)


def _is_list_of_numbers(element: etree._Element, block: etree._Element) -> bool:
    """All the line numbers in one element, before or after a `<code>` with as many lines."""
    if len(element) < 2 or element.getparent() is not block or element.tag == "code":
        return False
    if element.getprevious() is not None and element.getnext() is not None:
        return False
    code = block.find("code")
    count = 0 if code is None else counted_lines(element)
    return code is not None and count > 1 and abs(count - len(element_text(code).splitlines())) <= 1


def _diff_sign(line: etree._Element) -> str:
    """The sign that a stylesheet puts before an added or a removed line."""
    match = _DIFF_CLASS.search(f"{line.tag!s} {line.get('class', '')}")
    if match is None:
        return ""
    sign = "+" if match[1] else "-"
    return "" if element_text(line).lstrip().startswith(sign) else sign


def _is_line(element: etree._Element) -> bool:
    if element.tag == "code":
        parent = element.getparent()
        siblings = (element.getprevious(), element.getnext())
        is_one_of_several = any(other is not None and other.tag == "code" for other in siblings)
        return is_one_of_several and parent is not None and parent.tag == "pre"
    if element.tag in BLOCK_TAGS:
        is_hover_wrapper = "inline" in element.get("style", "")
        return element.tag not in ("td", "th") and not is_hover_wrapper
    return _is_named_line(element)


def _is_named_line(element: etree._Element) -> bool:
    return _names_line(element.get("class", ""))


@lru_cache(maxsize=1024)
def _names_line(names: str) -> bool:
    return _LINE_CLASS.search(names) is not None


def _is_furniture(element: etree._Element) -> bool:
    if element.tag in _NOT_CODE:
        return True
    if not _may_be_furniture(tuple(element.items())):
        return False
    is_hidden = "hidden" in element.attrib or _HIDDEN_STYLE.search(element.get("style", ""))
    if is_hidden or is_gutter(element):
        return True
    names = element.get("class", "")
    if element.tag == "code" or "token" in names or not _CONTROL_CLASS.search(names):
        return False
    return "popup" in names or "\n" not in element_text(element).strip()


@lru_cache(maxsize=1024)
def _may_be_furniture(attributes: tuple[tuple[str, str], ...]) -> bool:
    """A block's many tokens share a few sets of attributes."""
    attrs = dict(attributes)
    is_hidden = "hidden" in attrs or _HIDDEN_STYLE.search(attrs.get("style", ""))
    return bool(is_hidden or is_set_apart(attrs) or _CONTROL_CLASS.search(attrs.get("class", "")))


def code_language(block: Node) -> str | None:
    inner = islice(block.element.iterdescendants("code"), 1)
    outer = islice(block.element.iterancestors(), _LANGUAGE_REACH)
    for element in (*inner, block.element):
        names = element.get("class", "").lower().split()
        lang = element.get("lang", "").lower()
        if lang not in _BARE_LANGUAGES and _HUMAN_LANGUAGE.fullmatch(lang):
            lang = ""
        if declared := _declared_language(element) or lang:
            return _usable(declared)
        if len(names) == 2 and names[0] in ("hljs", "sourcecode"):
            return _usable(names[1])
        if bare := [name for name in names if name in _BARE_LANGUAGES]:
            return bare[0]
    for element in outer:
        if element.tag in ("body", "main", "article", "section"):
            break  # `lang-en` on a page's wrapper is a human language
        if declared := _declared_language(element):
            is_wrapper = (
                len(element_text(element)) < 2 * len(element_text(block.element)) + _CAPTION
            )
            return _usable(declared) if is_wrapper else None
    return None


def _declared_language(element: etree._Element) -> str:
    if declared := next(filter(None, map(element.get, _LANGUAGE_ATTRIBUTES)), ""):
        return declared.strip().lower()
    names = (element.get("data-syntaxhighlighter-params") or element.get("class", "")).lower()
    if match := _LANGUAGE_CLASS.search(names):
        return match[1].removeprefix("lang-")
    if "highlight" in names and (last := names.split()[-1]) in _BARE_LANGUAGES:
        return last
    return ""


def _usable(name: str) -> str | None:
    return name if _LANGUAGE_NAME.fullmatch(name) and name not in _NO_LANGUAGE else None
