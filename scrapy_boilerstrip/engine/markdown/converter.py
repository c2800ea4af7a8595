"""A markdownify converter for clean HTML, for users to configure and subclass."""

import warnings
from typing import Any

from bs4 import BeautifulSoup
from bs4.element import NavigableString, Tag
from markdownify import MarkdownConverter as BaseConverter

from ..limits import check_deadline
from ..page import BLOCK_TAGS
from .direct import code_span, fenced, list_items, quoted
from .escaping import ready_for_markdown

_OUR_DEFAULTS: dict[str, Any] = {"heading_style": "atx", "bullets": "-*", "autolinks": False}
# The rest concern escaping, tables and parsing, which are settled before markdownify is called.
_OBEYED = frozenset(
    "autolinks bullets code_language code_language_callback convert default_title heading_style "
    "newline_style strip strong_em_symbol wrap wrap_width".split()
)
_END_OF_ITEM = "\0"


class MarkdownConverter(BaseConverter):
    """Renders clean HTML. Override `convert_<tag>` methods, as with markdownify's own class.

    The text that the methods receive is already escaped for Markdown.
    """

    options: dict[str, Any]

    def __init__(self, **options: Any) -> None:
        declared: Any = getattr(self, "Options", object)
        usual: Any = getattr(BaseConverter, "DefaultOptions", object)
        given: dict[str, Any] = {}
        for kind in reversed(declared.__mro__):
            if kind not in (usual, object):
                given |= {k: v for k, v in vars(kind).items() if not k.startswith("_")}
        given |= options
        super().__init__(**(_OUR_DEFAULTS | given))
        for name in sorted(given.keys() - _OBEYED):
            if hasattr(usual, name):  # others are a subclass's own
                message = f"MarkdownConverter ignores markdownify's option {name}"
                warnings.warn(message, stacklevel=2)

    def __call__(self, html: str) -> str:
        return self.convert(html)

    def convert(self, html: str) -> str:
        body = f"<body>{ready_for_markdown(html)}</body>"
        soup = BeautifulSoup(body, "html.parser", multi_valued_attributes=None)
        assert soup.body is not None
        return self.process_tag(soup.body, set()).replace(_END_OF_ITEM, "\n").strip("\n")

    def process_tag(self, node: Tag, parent_tags: set[str]) -> str:
        """Replaces markdownify's whitespace analysis, most of its cost: clean HTML needs none."""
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
        url = str(el["href"])
        if self.options["default_title"]:
            return f'[{text}]({url} "{url}")'
        is_bare = self.options["autolinks"] and "://" in url and text.replace("\\", "") == url
        return f"<{url}>" if is_bare else f"[{text}]({url})"

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"![{el['alt']}]({el['src']})"

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "table" in parent_tags:
            return "<br>"
        return "\\\n" if self.options["newline_style"].lower() == "backslash" else "  \n"

    def convert_code(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text if "pre" in parent_tags else code_span(text)

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        code, callback = el.contents[0], self.options["code_language_callback"]
        own = str(code.get("class", "")).removeprefix("language-") if isinstance(code, Tag) else ""
        language = (callback and callback(el)) or own or self.options["code_language"]
        return f"\n\n{fenced(text, language)}\n\n"

    def convert_blockquote(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return "\n\n{}\n\n".format(quoted(text.strip("\n")))

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """The list adds the markers: counting siblings here would take quadratic time."""
        return text.strip("\n") + _END_OF_ITEM

    def convert_ul(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        before = _previous_element(el)
        is_second = before is not None and before.name == el.name and not before.get("data-second")
        if is_second:
            el["data-second"] = "yes"
        start = int(str(el.get("start", "1")))
        bullets = self.options["bullets"]
        bullet = [*bullets, "+" if bullets[0] != "+" else "-"][is_second]
        items = text.removesuffix(_END_OF_ITEM).split(_END_OF_ITEM)
        text = list_items(items, start if el.name == "ol" else None, bullet, is_second)
        previous = el.previous_sibling
        is_inline = previous is not None and getattr(previous, "name", None) not in BLOCK_TAGS
        follows_text = is_inline and el.parent is not None and el.parent.name == "li"
        return ("\n" if follows_text and start == 1 else "\n\n") + text + "\n\n"

    convert_ol = convert_ul

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return " " + text.replace("|", "\\|") + " |"

    convert_th = convert_td

    def convert_tr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        rule = "|" + " --- |" * len(el.contents) + "\n" if "thead" in parent_tags else ""
        return f"|{text}\n{rule}"


def _previous_element(el: Tag) -> Tag | None:
    sibling = el.previous_sibling
    if isinstance(sibling, NavigableString) and sibling == "\n":
        sibling = sibling.previous_sibling
    return sibling if isinstance(sibling, Tag) else None
