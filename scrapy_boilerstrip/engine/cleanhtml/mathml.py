"""Writes presentation MathML as TeX."""

import re
from itertools import zip_longest

from lxml import etree

from ..limits import check_deadline

_SPECIAL = {character: f"\\{character}" for character in "{}%#&$_"} | {
    "\\": r"\backslash ",
    "\u2061": " ",  # the invisible operators
    "\u2062": "",
    "\u2063": "",
    "∑": r"\sum ",
    "∏": r"\prod ",
    "∫": r"\int ",
}
_ESCAPES = str.maketrans(_SPECIAL)
_FUNCTIONS = frozenset("cos cosh det exp lim ln log max min sin sinh tan tanh".split())
_ACCENTS = {"^": "hat", "ˆ": "hat", "¯": "bar", "‾": "bar", "~": "tilde", "→": "vec", "˙": "dot"}
_ACCENTS |= {"˜": "tilde", "\u20d7": "vec", "¨": "ddot"}
_PATTERNS = {
    ("mfrac", 2): r"\frac{{{0}}}{{{1}}}",
    ("mroot", 2): r"\sqrt[{1}]{{{0}}}",
    ("mover", 2): r"\overset{{{1}}}{{{0}}}",
    ("munder", 2): r"\underset{{{1}}}{{{0}}}",
}
_SCRIPTS = {"msup": "^", "msub": "_", "msubsup": "_^", "munderover": "_^"}
_PRESCRIPTS = "\0"
_FIXED = {"mprescripts": _PRESCRIPTS, "none": "", "mspace": r"\, "}
_ENCLOSURES = {
    "box": "boxed",
    "circle": "boxed",
    "strike": "cancel",
    "radical": "sqrt",
    "bottom": "underline",
}
_ATOM = re.compile(r".|\\[a-zA-Z]+ ?|\d+")


def mathml_to_tex(math: etree._Element) -> str:
    arguments: list[list[str]] = [[]]
    for event, element in etree.iterwalk(math, events=("start", "end")):
        if event == "start":
            check_deadline()
            arguments.append([])
        else:
            children = arguments.pop()
            arguments[-1].append(_write(element, children))
    return arguments[0][0]


def _write(element: etree._Element, children: list[str]) -> str:
    tag = str(element.tag).rpartition(":")[2]
    text = (element.text or "").strip().translate(_ESCAPES)
    if tag.startswith("annotation") or tag == "mphantom":
        return ""
    if tag == "mtext" and text:
        return rf"\text{{{(element.text or '').translate(_ESCAPES)}}}"
    if text in _FUNCTIONS:
        return f"\\{text} "
    if tag == "mover" and len(children) == 2 and children[1] in _ACCENTS:
        return f"\\{_ACCENTS[children[1]]}{{{children[0]}}}"
    has_no_bar = re.fullmatch(r"0+(?:\.0*)?[a-z]*", element.get("linethickness", ""))
    if tag == "mfrac" and len(children) == 2 and has_no_bar:
        return r"{{{} \atop {}}}".format(*children)
    if tag == "mmultiscripts" and children:
        return _with_many_scripts(children)
    if tag in _FIXED:
        return _FIXED[tag]
    if tag == "menclose":
        notation = element.get("notation", "")
        command = next((tex for word, tex in _ENCLOSURES.items() if word in notation), "overline")
        return f"\\{command}{{{''.join(children)}}}"
    if tag == "maction":
        return "".join(children[:1])
    if pattern := _PATTERNS.get((tag, len(children))):
        return pattern.format(*children)
    if tag in _SCRIPTS and len(children) == len(_SCRIPTS[tag]) + 1:
        base = children[0].strip() if _ATOM.fullmatch(children[0]) else f"{{{children[0]}}}"
        scripts = zip(_SCRIPTS[tag], children[1:], strict=True)
        return base + "".join(sign + (s if len(s) == 1 else f"{{{s}}}") for sign, s in scripts)
    if tag == "msqrt":
        return rf"\sqrt{{{text}{''.join(children)}}}"
    if tag == "mfenced":
        inner = (element.get("separators", ",").strip()[:1]).join(children)
        left, right = element.get("open", "("), element.get("close", ")")
        return left.translate(_ESCAPES) + inner + right.translate(_ESCAPES)
    if tag == "mtable":
        return r"\begin{matrix}" + r" \\ ".join(children) + r"\end{matrix}"
    return text + (" & " if tag in ("mtr", "mlabeledtr") else "").join(children)


def _with_many_scripts(children: list[str]) -> str:
    """A base, pairs of sub- and superscripts after it, a mark, and pairs before it."""

    def pairs(scripts: list[str]) -> str:
        both = zip_longest(scripts[::2], scripts[1::2], fillvalue="")
        return "{}".join((low and f"_{{{low}}}") + (high and f"^{{{high}}}") for low, high in both)

    mark = children.index(_PRESCRIPTS) if _PRESCRIPTS in children else len(children)
    before = pairs(children[mark + 1 :])
    return (before and "{}" + before) + children[0] + pairs(children[1:mark])
