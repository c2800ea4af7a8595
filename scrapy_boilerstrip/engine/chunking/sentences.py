"""Finds where the sentences of a text end."""

import re
from collections.abc import Iterator

from ..cleanhtml.plain_text import CJK

# Stands for each character of the markup, and of a note's mark, when the text is searched.
MASK = "\0"

_END = re.compile(
    rf"""[.!?…؟।۔։።][\"'”’»)\]\0]*+(?:\[\d{{1,3}}\]\0*)*+\s+
    |(?:[。！？｡]|(?<!\d)．|．(?!\d)|(?<=[{CJK}])[!?]|(?<=[{CJK}])\.(?=[{CJK}]))
     [!?。！？」』”’）】\0]*+""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"(?<![\w'’.-])[\w.]{1,10}\Z")
_NEXT_WORD = re.compile(r"[\0\"'“‘(]*(\w*)")
# These lead on to something, so no sentence ends in them.
_LEADING = frozenset(
    "Dr Mr Mrs Ms Mx Prof Rev Fr Capt Col Gen Lt Sgt Sen Rep Gov Hon Mt Ft Messrs Mme Mlle Sra "
    "Dra Hr Dipl Ing Sig Dott e.g E.g i.e I.e eg ie cf Cf viz vs approx incl esp ca z.B bzw vgl "
    "Vgl ggf sog inkl evtl d.h u.a p.ex ej напр т.е ул им проф".split()
)
_BEFORE_NUMBER = frozenset(
    "no nos nr fig figs eq eqs vol ch chap sec sect p pp art abs abb tab ref para op "
    "jan feb mar apr jun jul aug sep sept oct nov dec al".split()
)
# These may end a sentence too, as may an initial, and a word with stops in it.
_EITHER = frozenset("St Sr Jr Inc Ltd Co Corp Bros Ave Dept Univ al".split())
_OPENERS = frozenset(
    "The A An This That These Those It Its He She We They You I In On At As If But And For So To "
    "There Then When While After However His Her Their Our What Der Die Das Ein Eine Es".split()
)
_GERMAN_MONTH = re.compile(
    r"(?:Januar|Februar|März|April|Mai|Juni|Juli|August|\w+[mo]ber|Jahrh\w+)"
)
_LONGEST_WORD = 12


def sentence_ends(text: str) -> Iterator[int]:
    """The place after each sentence, with its closing marks and the space that follows it."""
    for match in _END.finditer(text):
        following = _NEXT_WORD.match(text, match.end())
        next_word = following[1] if following else ""
        if not match[0][-1].isspace():
            yield match.end()
        elif not (next_word[:1].islower() and following and following.start(1) == match.end()):
            before = text[max(match.start() - _LONGEST_WORD, 0) : match.start()].replace(MASK, " ")
            word = _LAST_WORD.search(before) if match[0].rstrip(f" {MASK}") == "." else None
            if word is None or not _is_abbreviation(word[0], next_word):
                yield match.end()


def _is_abbreviation(word: str, next_word: str) -> bool:
    if word in _LEADING or (word.lower() in _BEFORE_NUMBER and next_word[:1].isdigit()):
        return True
    if word.isdecimal():
        return len(word) <= 2 and _GERMAN_MONTH.fullmatch(next_word) is not None
    is_initial = len(word) == 1 and (
        word.isupper() or (len(next_word) == 1 and next_word not in _OPENERS)
    )
    has_stops = re.fullmatch(r"(?:[^\W\d]{1,2}\.)+[^\W\d]", word) is not None
    return (is_initial or has_stops or word in _EITHER) and next_word not in _OPENERS
