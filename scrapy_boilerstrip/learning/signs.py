"""Signs that one region of a sample page is furniture, or is content."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from ..content.guards import are_entries, has_own_words, is_own_list, is_pager
from ..content.hints import hint_of
from ..content.weights import own_size
from ..markup.roles import Role, role_of_class
from ..page.tree import HEADINGS, Node
from .evidence import LABEL, Evidence

# The share of a region's text that must recur: a footer may hold a date or a counter.
_STABLE = 0.6
# Shares of link text: a line that has links in it, and a list that is made of them.
_SOME_LINKS = 0.2
_MOSTLY = 0.7
# A breadcrumb or a pager is short, and this share of its words is the same on most pages.
_LARGEST_STRIP = 600
_FIXED_WORDS = 0.4
_MOST_PAGES = 0.6
# A form's invitation is a line of text, and the form has no more elements than this.
_INVITATION = 100
_LARGEST_FORM = 200

_PARTS_OF_TEXT = HEADINGS | frozenset(
    "pre li dt dd dl tr th td tbody thead caption summary figcaption blockquote".split()
)
_ROLES_IN_TEXT = (Role.ADMONITION, Role.TITLE, Role.CODE, Role.FORMULA)
_CONTENTS = re.compile(r"\b(?:toc|toctree|see-?also)\b", re.IGNORECASE)
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d][^\W\u3040-\u9fff]*")


def may_be_furniture(box: Node, each: Evidence) -> bool:
    if any(box.contains(part) for part in (*each.core, each.headline) if part):
        return False
    if not each.root.contains(box):
        return box.recurring > 0 or box.links > 0
    if box.tag in _PARTS_OF_TEXT or is_part_of_text(box):
        return False
    before = box.element.getprevious()
    if box.tag in ("ul", "ol") and before is not None and before.tag in HEADINGS:
        return box.recurring == box.size  # else a section, such as "Downloads" or "Sources"
    if box.links or _asks_for_input(box):
        return True
    if box.recurring == box.size and next(box.element.iter("button"), None) is not None:
        return True
    is_bare_paragraph = box.tag == "p" and not box.attrs  # judged as a snippet
    return box.size >= LABEL and box.recurring >= _STABLE * box.size and not is_bare_paragraph


def is_part_of_text(box: Node) -> bool:
    names = box.attrs.get("class", "")
    has_code = next(box.element.iter("pre"), None) is not None
    return has_code or bool(_CONTENTS.search(names)) or role_of_class(names) in _ROLES_IN_TEXT


def look_like_content(matches: Sequence[Node], each: Evidence) -> bool:
    start = each.headline.index if each.headline else each.root.index
    span = range(min(start, each.root.index), each.root.end + 1)
    inside = [node for node in matches if node.index in span and not is_pager(node)]
    if not each.is_listing:
        return any(
            has_own_words(each.page, node, each.headline) or is_own_list(node, own_size(each.root))
            for node in inside
        )
    below = (node for node in inside if node.index > start and not hint_of(node))
    return are_entries(inside, each.root) or any(n.titles or own_size(n) > LABEL for n in below)


def are_names(matches_by_page: Collection[Sequence[Node]]) -> bool:
    """Several on a page, short and various, like the authors of posts: regulars recur."""
    nodes = [node for matches in matches_by_page for node in matches]
    if len(nodes) < 2 * len(matches_by_page) or any(node.size > LABEL for node in nodes):
        return False
    commonest = Counter(node.full_text() for node in nodes).most_common(2)
    return sum(count for _, count in commonest) < _MOSTLY * len(nodes)


def fixed_words(matches_by_page: Collection[Sequence[Node]]) -> set[str]:
    counts: Counter[str] = Counter()
    for matches in matches_by_page:
        counts.update({word for node in matches for word in _words(node)})
    enough = max(2, _MOST_PAGES * len(matches_by_page))
    return {word for word, count in counts.items() if count >= enough}


def recurs(node: Node, each: Evidence, fixed: set[str]) -> bool:
    """Its text recurs, or its fixed words do, or its role does."""
    is_inside = each.root.contains(node)
    if is_inside and not may_be_furniture(node, each):
        return False
    if node.recurring >= _STABLE * node.size or is_pager(node):
        return True
    if is_inside and _asks_for_input(node):
        return True
    is_in_article = is_inside and not each.is_listing
    if node.links <= _SOME_LINKS * node.size:
        return is_in_article and leads_away(node)
    words = _words(node)
    if sum(word in fixed for word in words) > _FIXED_WORDS * len(words) or _is_menu(node, each):
        return True
    return is_in_article and leads_away(node) and node.size < each.root.prose


def leads_away(node: Node) -> bool:
    """Whether it is made of the titles of other pages."""
    if max(node.links, node.teasers) < _MOSTLY * node.size or not node.titles:
        return False
    if "class" not in node.attrs and "id" not in node.attrs:
        return False  # a writer's own list of links
    targets = {link.get("href", "#") for link in node.element.iter("a")}
    return sum("#" not in target for target in targets) > 1


def _is_menu(node: Node, each: Evidence) -> bool:
    """Links above the headline, or a list of them that partly recurs and is not in the text."""
    if each.headline is not None and node.end < each.headline.index:
        return True
    is_apart = not each.root.contains(node) or bool(hint_of(node)) or node.end < each.first_prose
    is_list = node.links > _MOSTLY * node.size and node.recurring > _SOME_LINKS * node.size
    return is_list and is_apart


def _asks_for_input(box: Node) -> bool:
    """A contact or reply form with its invitation, which may name the page."""
    is_small = box.prose <= _INVITATION and box.end - box.index <= _LARGEST_FORM
    fields = box.element.iter("textarea", "input") if is_small else ()
    return any(field.tag == "textarea" or field.get("type") == "email" for field in fields)


def _words(node: Node) -> list[str]:
    return _WORD.findall(node.full_text()) if node.size < _LARGEST_STRIP else []
