"""The default renderer: markdownify, cut down to the tags of clean HTML."""

import re
from typing import Any

from bs4.element import NavigableString, Tag
from markdownify import MarkdownConverter as BaseConverter

from ..deadline import check_deadline
from .escaping import ready_for_markdown
from .soup import soup_of

_BACKTICKS = re.compile("`+")
_LINE_START = re.compile(r"\n(?=[^\n])")


class MarkdownConverter(BaseConverter):
    """Renders clean HTML. Override `convert_<tag>` methods, as with markdownify's own class.

    The text that the methods receive is already escaped for Markdown.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"heading_style": "atx", "bullets": "-*", **options})

    def __call__(self, html: str) -> str:
        return self.convert(html)

    def convert(self, html: str) -> str:
        return self.process_tag(soup_of(ready_for_markdown(html)), set()).strip("\n")

    def process_tag(self, node: Tag, parent_tags: set[str]) -> str:
        """Replaces markdownify's whitespace analysis, most of its cost: clean HTML needs none."""
        if len(node.contents) > 4:
            check_deadline()
        inner_tags = parent_tags if node.name in parent_tags else parent_tags | {node.name}
        pieces: list[str] = []
        for child in node.contents:
            if not isinstance(child, Tag):
                if node.name != "body":
                    pieces.append(str(child))
                continue
            piece = self.process_tag(child, inner_tags)
            if pieces and piece.startswith("\n"):
                pieces[-1] = pieces[-1].rstrip("\n")
            pieces.append(piece)
        text = "".join(pieces)
        convert = self.get_conv_fn_cached(node.name)  # type: ignore[attr-defined]
        return convert(node, text, parent_tags=parent_tags) if convert else text

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"[{text}]({el['href']})"

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"![{el['alt']}]({el['src']})"

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return "<br>" if "table" in parent_tags else "  \n"

    def convert_code(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "pre" in parent_tags:
            return text
        fence = _fence(text, shortest=1)
        padding = " " if "`" in (text[:1], text[-1:]) else ""
        return f"{fence}{padding}{text}{padding}{fence}"

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        code = el.contents[0]
        language = str(code.get("class", "")) if isinstance(code, Tag) else ""
        fence = _fence(text, shortest=3)
        return f"\n\n{fence}{language.removeprefix('language-')}\n{text}{fence}\n\n"

    def convert_blockquote(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        lines = (f"> {line}" if line else ">" for line in text.strip("\n").split("\n"))
        return "\n\n" + "\n".join(lines) + "\n\n"

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """The list adds the markers: counting siblings here would take quadratic time."""
        return text.strip("\n") + "\0"

    def convert_ul(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        # Two lists in a row stay apart only if their markers differ.
        before = _previous_element(el)
        is_second = before is not None and before.name == el.name and not before.get("data-second")
        if is_second:
            el["data-second"] = "yes"
        start = int(str(el.get("start", "1")))
        bullet = f"{self.options['bullets']}+"[is_second]  # type: ignore[attr-defined]
        items = []
        for number, item in enumerate(text.split("\0")[:-1], start):
            marker = f"{number}{'.)'[is_second]} " if el.name == "ol" else f"{bullet} "
            items.append(marker + _LINE_START.sub("\n" + " " * len(marker), item))
        follows_text = "li" in parent_tags and isinstance(el.previous_sibling, NavigableString)
        return ("\n" if follows_text and start == 1 else "\n\n") + "\n".join(items) + "\n\n"

    convert_ol = convert_ul

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return " " + text.replace("|", "\\|") + " |"

    convert_th = convert_td

    def convert_tr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        rule = "|" + " --- |" * len(el.contents) + "\n" if "thead" in parent_tags else ""
        return f"|{text}\n{rule}"


def _fence(code: str, shortest: int) -> str:
    longest = max(map(len, _BACKTICKS.findall(code)), default=0)
    return "`" * max(shortest, longest + 1)


def _previous_element(el: Tag) -> Tag | None:
    sibling = el.previous_sibling
    if isinstance(sibling, NavigableString) and sibling == "\n":
        sibling = sibling.previous_sibling
    return sibling if isinstance(sibling, Tag) else None


render = MarkdownConverter()
