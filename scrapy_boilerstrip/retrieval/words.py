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
# Letters and digits, with the vowel signs of Hebrew, Arabic and the scripts of India.
_PART = re.compile(r"(?:[^\W_]|[\u0591-\u05c7\u064b-\u0652\u0900-\u0963\u0981-\u0dff])+")
# The frame of an English question. In a manual these are rare, and would find only its FAQ.
_FILLERS = frozenset(
    "a an and are as at be by can could did do does for from how i if in into is it its me my of "
    "on or s should so t that the there this to was we what when where which who why will with "
    "would you your".split()
)
_SHORT_QUERY = 3  # words
_MOST_PHRASES = 100
_LONGEST_QUERY = 2000  # characters


def indexed_form(text: str) -> str:
    return _CHARACTER.sub(r" \g<0> ", _normal(text))


def query_for(typed: str) -> str:
    """Any of its words matches. Empty if it has none."""
    # Python would lower İ to two characters, of which the second is no letter.
    terms = _TERM.findall(_normal(typed[:_LONGEST_QUERY]).replace("İ", "i").lower())
    phrases = list(filter(None, (phrase for term in terms for phrase in _phrases_of(term))))
    telling = [phrase for phrase in phrases if not _FILLERS.issuperset(phrase.split())]
    if telling and telling != phrases and len(terms) <= _SHORT_QUERY:
        telling.append(" ".join(_PART.findall(" ".join(terms))))  # as in "with statement"
    unique = list(dict.fromkeys(telling or phrases))[:_MOST_PHRASES]
    return " OR ".join(f'"{phrase}"' for phrase in unique)


def _phrases_of(term: str) -> list[str]:
    """`os.path.join` is searched for as a whole, and by its parts."""
    if _CHARACTER.match(term):
        return [" ".join(term), *map(" ".join, pairwise(term))]
    parts = _PART.findall(term)
    return [" ".join(parts), *parts]


def _normal(text: str) -> str:
    """Full-width letters and ligatures become the usual ones."""
    text = text.encode(errors="replace").decode().replace("\0", " ")
    return unicodedata.normalize("NFKC", text)
