"""Adds text that a page has only in its JSON-LD, for scripts to show or for search engines."""

import re
from collections.abc import Iterator
from html import escape, unescape
from typing import Any

from lxml import etree
from parsel import Selector

from ..limits import check_deadline
from ..page import Page, element_text
from ..page.json_ld import entities, texts_in, types_of
from .visibility import LITTLE_TEXT, main_text_size

_ADDED = "data-from-json-ld"
_DESCRIBED = frozenset({"Product", "JobPosting", "Recipe", "Event", "Course", "HowTo"})
_NOT_A_LETTER = re.compile(r"[\W_]+")
_MARKUP = re.compile(r"</(?:p|li|div|a|b|strong|h\d)>|<br")
_MOST_ANSWERS = 200
_END = 30  # a text counts as shown if the page has this many of its first, or its last, letters


def add_unshown_text(page: Page) -> bool:
    """Whether the element tree was changed."""
    scripts = page.json_ld_scripts
    if not scripts or page.source.root.get(_ADDED) is not None:
        return False
    page.source.root.set(_ADDED, "")
    has_answers = any("acceptedAnswer" in script for script in scripts) and _add_answers(page)
    return (main_text_size(page) < LITTLE_TEXT and _add_body(page)) or has_answers


def _add_answers(page: Page) -> bool:
    """Closed accordions are often empty until they are opened."""
    questions = [e for e in entities(page.json_ld) if "Question" in types_of(e)][:_MOST_ANSWERS]
    blocks = {_letters(box.text): box for box in page.boxes if box.own_size}
    shown, added = "".join(blocks), False
    for question in questions:
        check_deadline()
        block = blocks.get(_letters("".join(texts_in(question.get("name")))))
        answer = _element("".join(map(_as_html, texts_in(question.get("acceptedAnswer")))))
        letters = _letters(element_text(answer))
        if block and letters and letters[:_END] not in shown and letters[-_END:] not in shown:
            block.element.addnext(answer)
            added = True
    return added


def _add_body(page: Page) -> bool:
    has_headline = bool(page.by_tag["h1"])
    bodies = (("".join(_body(entity, has_headline)), entity) for entity in entities(page.json_ld))
    html, entity = max(bodies, key=lambda body: len(body[0]), default=("", {}))
    if not html:
        return False
    title = "" if has_headline else " ".join(texts_in(entity.get("headline") or entity.get("name")))
    letters = _letters(element_text(_element(html)))
    shown = _letters("".join(box.text for box in page.boxes))
    if not letters or letters[-_END:] in shown:
        return False
    article = _element(f"<h1>{escape(title)}</h1>{html}" if title else html)
    article.tag = "article"
    if has_headline:
        page.by_tag["h1"][0].element.addnext(article)
    elif footers := page.by_tag["footer"]:
        footers[-1].element.addprevious(article)
    else:
        (page.by_tag["body"] or page.nodes[1:])[0].element.append(article)
    return True


def _body(entity: dict[str, Any], has_headline: bool) -> Iterator[str]:
    """A description is only a summary, so it stands in only where the page shows nothing."""
    kinds = types_of(entity)
    is_post = any(kind.endswith(("Posting", "Article")) for kind in kinds)
    keys = ["articleBody", "text"] if is_post else ["articleBody"]
    if not has_headline and not kinds.isdisjoint(_DESCRIBED):
        keys.append("description")
    yield from map(_as_html, next(filter(None, (texts_in(entity.get(key)) for key in keys)), ()))
    for key, tag in (("recipeIngredient", "ul"), ("recipeInstructions", "ol"), ("step", "ol")):
        if steps := texts_in(entity.get(key)):
            yield f"<{tag}>{''.join(f'<li>{_as_html(step)}</li>' for step in steps)}</{tag}>"


def _as_html(text: str) -> str:
    """Some templates escape the HTML, as they would for an attribute."""
    for form in (text, unescape(text)):
        if _MARKUP.search(form):
            return form
    return "".join(f"<p>{line.replace('<', '&lt;')}</p>" for line in text.splitlines())


def _element(html: str) -> etree._Element:
    root = Selector(body=f"<body>{html}".encode(errors="replace"), type="html").root
    body: etree._Element = root.find("body")
    body.tag = "div"
    return body


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text).lower()
