"""Tells a page's language from its text, as `<html lang>` is often missing or wrong."""

import re

from ..engine.cleanhtml.plain_text import plain_text
from ..engine.result import ConvertResult

_CODE = re.compile(r"<(pre|code)\b.*?</\1>", re.DOTALL)
_LETTER = re.compile(r"[^\W\d_]")
# Of a longer text, so many pieces are read, evenly spread. More would cost time and add nothing.
_PIECES = 8
_PIECE_LENGTH = 500  # characters


def detected_lang(result: ConvertResult) -> str | None:
    """An ISO 639 code. Code is left out, or a manual in any language would pass for English."""
    from py3langid import classify

    text = plain_text(_CODE.sub(" ", result.html))
    step = max(len(text) // _PIECES, _PIECE_LENGTH)
    excerpt = "".join(text[start : start + _PIECE_LENGTH] for start in range(0, len(text), step))
    if not _LETTER.search(excerpt):
        return None
    language, _score = classify(excerpt.encode(errors="replace"))
    return str(language)
