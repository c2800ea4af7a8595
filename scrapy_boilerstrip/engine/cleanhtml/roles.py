"""What an element's class or role says about how to write it."""

import re
from enum import Enum, auto
from functools import lru_cache

from ..page import Node
from . import code, maths

_LARGEST_ICON = 24  # pixels


class Role(Enum):
    FORMULA = auto()
    CODE = auto()
    ADMONITION = auto()
    TITLE = auto()
    ICON = auto()
    COPY_CONTROL = auto()


_CLASS_ROLES = {
    Role.FORMULA: maths.WRAPPER_CLASS,
    Role.TITLE: re.compile(
        r"(?:admonition|callout|alert|custom-block|aside)[_-]*(?:title|heading)", re.IGNORECASE
    ),
    Role.ADMONITION: re.compile(
        r"(?:^|\s)(?:(?:theme-)?admonition(?:block)?|callout|markdown-alert|custom-block|"
        r"starlight-aside|note|tip|warning|caution|important)(?:\s|$)"
    ),
    Role.CODE: code.WRAPPER_CLASS,
    Role.ICON: re.compile(
        r"(?:^|\s)(?:material-(?:icons|symbols)[\w-]*|icon|fa[srb]?|glyphicon|octicon)(?:\s|$)"
    ),
    Role.COPY_CONTROL: re.compile(r"(?:^|[\s_-])copy(?:[\s_-]|b|$)|clipboard", re.IGNORECASE),
}
# Rules out most classes at a tenth of the cost of the patterns above.
_MAY_HAVE_ROLE = re.compile(
    r"[\s_-](?:katex|mwe|math|arithm|mjx|formula|latex|tex\b|admon|callout|alert|custom-b|aside|"
    r"note|tip|warning|caution|important|fragment|highlight|syntax|code|cm-|hljs|crayon|view-l|ace_|merm|"
    r"listing|"
    r"material|icon|fa[srb]?\b|glyph|octicon|copy|clip)"
)
_PERMALINK_MARKS = "¶#§🔗⚓◆∞\u200b\ufe0e\ufe0f "
_PERMALINK_CLASS = re.compile(r"headerlink|permalink|hash-link|anchor", re.IGNORECASE)
_PERMALINK_WORDS = re.compile(r"(?:perma)?link(?: to .*)?|anchor|section titled.*", re.IGNORECASE)


@lru_cache(maxsize=4096)
def role_of_class(names: str) -> Role | None:
    if not _MAY_HAVE_ROLE.search(" " + names.lower()):
        return None
    return next((role for role, pattern in _CLASS_ROLES.items() if pattern.search(names)), None)


def is_permalink(link: Node) -> bool:
    """A link to a place on this page that shows a mark, not words."""
    text = link.full_text()
    if not text.strip(_PERMALINK_MARKS):
        return bool(text)
    is_named = _PERMALINK_CLASS.search(link.classes) is not None
    return is_named and _PERMALINK_WORDS.fullmatch(text) is not None


def is_control(button: Node) -> bool:
    """A button whose label means nothing on paper."""
    image = next(button.element.iter("img"), None)
    text = (button.full_text() if image is None else image.get("alt") or "a picture").lower()
    return not any(map(str.isalnum, text)) or text.startswith(("copy", "copied", "close"))


def is_ornament(image: Node) -> bool:
    """A tracking pixel, a spacer or an icon."""
    sizes = [image.attrs.get(name, "").removesuffix("px") for name in ("width", "height")]
    is_lazy = any(name.startswith("data-") for name in image.attrs)
    if not is_lazy and ("0" in sizes or "1" in sizes):
        return True
    are_small_numbers = all(size.isdecimal() and len(size) <= 2 for size in sizes)
    is_tiny = not is_lazy and are_small_numbers and max(map(int, sizes)) <= _LARGEST_ICON
    is_icon = is_tiny or role_of_class(image.classes) is Role.ICON
    return is_icon and not image.attrs.get("alt")
