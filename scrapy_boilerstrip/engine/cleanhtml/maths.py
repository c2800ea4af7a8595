"""Finds the TeX behind a formula, however the page shows it."""

import re
from typing import NamedTuple

from lxml import etree

from ..page import Node, element_text, one_line
from .inline import escape_html
from .mathml import mathml_to_tex

# Elements that hold one formula, often twice: for the eye and for screen readers.
WRAPPER_CLASS: re.Pattern[str] = re.compile(
    r"(?:^|\s)(?:katex(?:-display)?|mwe-math-element|math|arithmatex|mathjax\w*|mjx-chtml|"
    r"formula(?:inl|dsp)|latex|tex)(?:\s|$)",
    re.IGNORECASE,
)
_DISPLAY = re.compile(r"display(?!\s*[:=]\s*(?:inline|none|false))|block|formuladsp", re.IGNORECASE)
_DELIMITED = re.compile(r"\\\((.+)\\\)|\\\[(.+)\\\]|\$\$(.+)\$\$|\$(.+)\$", re.DOTALL)
# In running text. Bounded, so that an opener without an end costs no scan of the rest.
_IN_TEXT = re.compile(
    r"\\\((.{1,2000}?)\\\)|\\\[(.{1,2000}?)\\\]|\$\$(.{1,2000}?)\$\$|"
    r"(?<![\w\\])\$(?![\s\d])([^$\n]{1,200})(?<!\s)\$(?!\w)",
    re.DOTALL,
)
_DISPLAY_GROUPS = (2, 3)  # in both patterns: a formula on a line of its own


class Formula(NamedTuple):
    tex: str
    display: bool

    def html(self) -> str:
        tex = one_line(re.sub(r"[\x00-\x08]", " ", _without_comments(self.tex)))
        kind = "display" if self.display else "inline"
        return f'<span class="math {kind}">{escape_html(tex)}</span>' if tex else ""


def _without_comments(tex: str) -> str:
    *lines, last = tex.split("\n")
    return " ".join([*(re.split(r"(?<!\\)%", line, maxsplit=1)[0] for line in lines), last])


def formula_in(node: Node) -> Formula | None:
    """None where the node is no formula; an empty one where a later script has its source."""
    element = node.element
    names = node.classes
    display = bool(_DISPLAY.search(names)) or node.attrs.get("display") in ("block", "true")
    if node.tag == "script":
        kind = node.attrs.get("type", "").lower()
        is_tex = kind.startswith("math/tex")
        return Formula(element_text(element), "display" in kind) if is_tex else None
    if node.tag == "img":
        alt = node.attrs.get("alt", "").strip()
        return (_undelimited(alt, display) or Formula(alt, display)) if alt else None
    if "mathjax" in names.lower() and _script_follows(element):
        return Formula("", display)
    maths = list(element.iter("math", "m:math", "mml:math"))
    is_typeset = node.tag == "mjx-container" or "math" not in names.split()
    if len(maths) == 1 and (is_typeset or not node.is_box or len(element) == 1):
        math = maths[0]
        return Formula(_tex_of(math), display or math.get("display") == "block")
    if source := node.attrs.get("data-latex") or node.attrs.get("data-tex"):
        return Formula(source, display or node.is_box)
    if len(element) == 0:
        text = (element.text or "").strip()
        if text.startswith("\\begin{"):
            return Formula(text, display=True)
        return _undelimited(text, display or node.is_box)
    return None


def with_formulas(text: str) -> str:
    """Escape text as HTML, marking up the TeX that the page's script would have typeset."""
    pieces, position = [], 0
    for match in _IN_TEXT.finditer(text):
        formula = Formula(match[match.lastindex or 0], match.lastindex in _DISPLAY_GROUPS)
        pieces += [escape_html(text[position : match.start()]), formula.html()]
        position = match.end()
    return "".join(pieces) + escape_html(text[position:])


def _undelimited(text: str, display: bool) -> Formula | None:
    match = _DELIMITED.fullmatch(text)
    if match is None:
        return None
    return Formula(match[match.lastindex or 0], display or match.lastindex in _DISPLAY_GROUPS)


def _script_follows(element: etree._Element) -> bool:
    """MathJax 2 writes a preview, then its rendering, then the script with the source."""
    sibling = element.getnext()
    if sibling is not None and "mathjax" in str(sibling.get("class")).lower():
        sibling = sibling.getnext()
    return sibling is not None and str(sibling.get("type")).startswith("math/tex")


def _tex_of(math: etree._Element) -> str:
    for annotation in math.iter("annotation"):
        if "tex" in annotation.get("encoding", "").lower():
            return element_text(annotation)
    return math.get("alttext") or mathml_to_tex(math)
