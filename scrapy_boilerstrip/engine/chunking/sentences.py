"""Finds where the sentences of a text end."""

import re
from collections.abc import Iterator
from enum import Enum, auto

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
_EITHER = frozenset("Sr Jr Inc Ltd Co Corp Bros Ave Dept Univ al".split())
_OPENERS = frozenset(
    "The A An This That These Those It Its He She We They You I In On At As If But And For So To "
    "There Then When While After However His Her Their Our What Der Die Das Ein Eine Es".split()
)
_GERMAN_MONTH = re.compile(
    r"(?:Januar|Februar|März|April|Mai|Juni|Juli|August|\w+[mo]ber|Jahrh\w+)"
)
_WITH_STOPS = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]")
_LONG_WORD = re.compile(r"(?<!\w)[a-z]{5,} \Z")
_WORD_END = re.compile(r"(?<=[^\s>])\s+|(?<=.)[、，；]")
_LOOK_BACK = 30  # characters


class _Stop(Enum):
    END = auto()
    DOUBTFUL = auto()
    LEADS_ON = auto()


def sentence_ends(text: str, *, also_doubtful: bool = False) -> Iterator[int]:
    """The place after each sentence, with its closing marks and the space that follows it."""
    ends = (_Stop.END, _Stop.DOUBTFUL) if also_doubtful else (_Stop.END,)
    for match in _END.finditer(text):
        is_bare_stop = match[0].rstrip(f" {MASK}") == "."
        if not match[0][-1].isspace():
            yield match.end()
        elif text[match.end() : match.end() + 1].islower():
            continue
        elif not is_bare_stop or _stop(text, match.start(), match.end()) in ends:
            yield match.end()


def word_ends(text: str) -> Iterator[int]:
    """The gaps between words, other than those after an abbreviation such as "Dr."."""
    for match in _WORD_END.finditer(text):
        stop = match.start() - 1
        if text[stop] != "." or _stop(text, stop, match.end()) is not _Stop.LEADS_ON:
            yield match.end()


def _stop(text: str, place: int, next_start: int) -> _Stop:
    """What the full stop at this place is."""
    before = text[max(place - _LOOK_BACK, 0) : place].replace(MASK, " ")
    last, following = _LAST_WORD.search(before), _NEXT_WORD.match(text, next_start)
    if last is None or following is None:
        return _Stop.END
    word, next_word = last[0], following[1]
    is_next_initial = len(next_word) == 1 and text.startswith(".", following.end())
    opens_sentence = next_word in _OPENERS and not is_next_initial
    if word == "St":  # a saint, or a street
        return _Stop.END if opens_sentence else _Stop.LEADS_ON
    if word in _LEADING or (word.lower() in _BEFORE_NUMBER and next_word[:1].isdigit()):
        return _Stop.LEADS_ON
    if word.isdecimal():
        is_ordinal = len(word) <= 2 and _GERMAN_MONTH.fullmatch(next_word)
        return _Stop.LEADS_ON if is_ordinal else _Stop.END
    if opens_sentence:
        return _Stop.END
    if len(word) == 1 and (word.isupper() or len(next_word) == 1):
        # "by J. Hale" has an initial, but "vitamin C. Doctors" may not.
        return _Stop.DOUBTFUL if _LONG_WORD.search(before[: last.start()]) else _Stop.LEADS_ON
    return _Stop.DOUBTFUL if word in _EITHER or _WITH_STOPS.fullmatch(word) else _Stop.END
