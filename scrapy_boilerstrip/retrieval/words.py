"""Prepares a text for FTS5, and turns what the user typed into a query of plain words."""

import re
import unicodedata
from itertools import pairwise

TOKENIZER = "porter unicode61 remove_diacritics 2"
# Scripts that put no spaces between words, and Korean, which joins its particles to them. Each of
# their characters is indexed as a word, and is searched for with its neighbour.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
)
_CHARACTER = re.compile(f"[{_UNSPACED}]")
_TERM = re.compile(rf"[{_UNSPACED}]+|[^\s{_UNSPACED}]+")
_PART = re.compile(r"[^\W_]+")
_MOST_PHRASES = 100
_LONGEST_QUERY = 2000  # characters


def indexed_form(text: str) -> str:
    return _CHARACTER.sub(r" \g<0> ", _normal(text))


def query_for(typed: str) -> str:
    """Any of its words matches. Neighbours count once more as a phrase. Empty if it has none."""
    terms = [term for term in _TERM.findall(_normal(typed[:_LONGEST_QUERY])) if _PART.search(term)]
    phrases = [phrase for term in terms for phrase in _phrases_of(term)]
    spaced = (term for term in terms if not _CHARACTER.match(term))
    phrases += map(" ".join, pairwise(spaced))
    unique = list(dict.fromkeys(phrase.lower() for phrase in phrases))[:_MOST_PHRASES]
    return " OR ".join('"{}"'.format(phrase.replace('"', " ")) for phrase in unique)


def _phrases_of(term: str) -> list[str]:
    """`os.path.join` is searched for as a whole, and by its parts."""
    if _CHARACTER.match(term):
        return [" ".join(term), *map(" ".join, pairwise(term))]
    parts = _PART.findall(term)
    return [" ".join(parts), *parts] if term.isascii() else [term]


def _normal(text: str) -> str:
    """Full-width letters and ligatures become the usual ones."""
    text = text.encode(errors="replace").decode().replace("\0", " ")
    return unicodedata.normalize("NFKC", text)
