"""Tells the names in a byline from the words around them."""

import re
from collections.abc import Collection, Sequence

from .surroundings import BAR
from .titles import tidied

_BY = "by|von|par|por|door|av|af|di|przez"
_WRITTEN = (
    r"written|posted|published|authored|submitted|created|words|story|article|text|recipe|post|"
    r"geschrieben|verfasst|veröffentlicht|erstellt|gepostet|gespeichert|eingestellt|publiziert|"
    r"(?:ein )?(?:artikel|beitrag|gastbeitrag|kommentar|bericht|interview)|écrit|publié|rédigé|"
    r"escrito|publicado|enviado|postado|scritto|geschreven|skrevet|skriven"
)
_LABEL = (
    r"auth?or(?:s|in|en|innen|a|es?|\(s\))?|auteure?s?|verfasser(?:in)?|redakteur(?:in)?|автор|"
    r"текст|作者|著者|记者|文|text[eo]?(?: (?:&|und|and|et) \w+)?|words|tekst"
)
_LEAD_IN = re.compile(
    r"(?:^|[|·•,–—/] |(?<=\d) |(?<=Uhr) |(?<= was) |(?<= wurde) )"
    rf"(?:(?:(?:{_WRITTEN}) )?(?:{_BY})(?![^\W\d_])|(?:{_LABEL})(?= ?[:：|/]))[\s:：|/]*",
    re.IGNORECASE,
)
# What makes the name after it that of someone other than the author.
_OTHER_ROLE = re.compile(
    r"\b(?:(?:review|edit|check|power|design|sponsor|host|translat|illustrat)(?:ed|ions?)|photos?|"
    r"fotos?|images?|bild(?:er)?|übersetzt|theme)(?: by| von)?[\s:|]*$",
    re.IGNORECASE,
)
_JOINER = re.compile(r",? ?(?:and|und|et|y|e|en|och|og|i|и|&|\+)|[,/;、]", re.IGNORECASE)
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|\w+(?:tag|woch)(?=,|$)"
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
# "Le", "El" and "Am" are parts of names, so these words end a name only in lower case.
_END_OF_NAME = re.compile(
    r"\s*[|·•(—–»©;]|\s[-/]\s|,? (?:on|in|at|am|vom|um|für|for|from)\b|"
    r",? (?:le|el|il|op|em)(?= \d| \w+,|$)|"
    rf"(?i:,? (?:updated|published|posted|last updated|veröffentlicht|aktualisiert|publié|"
    r"publicado|기자|(?:ph|f)otos?:)|"
    rf"(?:^|,? )(?:{_WEEKDAY})|(?:^|,? ){_MONTH} \d\d?+(?!\.? [a-z]{{3}}))|"
    r"(?:^|,?\s)\d++(?![a-zA-Z_])|"
    r", (?!and |und |et |van |von |de )[a-zäöü]{2,} "
)
_NO_NAME = re.compile(
    r"https?:|www\.|^@|@\w+\.| by$|'s blog$|[{}<>=?!:]|"
    rf"^(?:{_BY}|{_WRITTEN}|{_LABEL}|{_MONTH}|share|follow|home|teilen|folgen|vom|über)$|"
    r"\b(?:about|bio|categor(?:y|ies)|view|read (?:more|all|next)|more|reviewed|posts|articles|"
    r"click|min read|our|your|"
    r"comments?|profile?|avatar|updated|published|beiträge|kommentare?|mehr|über den|über die)\b",
    re.IGNORECASE,
)
_YEAR = re.compile(r"\b20\d\d\b")
_BETWEEN_NAMES = re.compile(r",? (?:and|und|et|y|e|&) |, (?![JS]r\b)")
_JOB = re.compile(
    r"\b(?:reporter|editor|writer|correspondent|contributor|staff|director|manager|founder|ceo|"
    r"president|professor|redakt\w+|korrespondent\w*)\b|\b(?:senior|chief|head) ",
    re.IGNORECASE,
)
# The last word of one name that may have an "and" in it.
_INSTITUTION = re.compile(
    r"\b(?:administration|agency|association|authority|bureau|cent(?:er|re)|commission|committee|"
    r"council|department|foundation|institute|ministry|office|service|society|team|trust)$",
    re.IGNORECASE,
)
_BETWEEN_PIECES = re.compile(f"{re.escape(BAR)}|(;) ")
_PARTICLES = frozenset(
    "van von der den de del della dei degli des di da das do dos du la las le los el al af av ten "
    "ter te zu zur zum bin bint binti ibn ben abu".split()
)
_NAME_LENGTHS = range(2, 150)
_LONGEST_PIECE = 100
_MOST_WORDS = 20
_MOST_PARTICLES = 2  # words in lower case, such as "van der"


def names_after_lead_in(line: str, profiles: Collection[str]) -> str | None:
    """From a line that only its words mark as a byline, such as "By Ida Roos"."""
    line = tidied(line)
    for lead_in in _LEAD_IN.finditer(line):
        if _OTHER_ROLE.search(line, 0, lead_in.start()):
            continue
        pieces = _pieces(line[lead_in.end() :])
        name = _name_in(pieces[0])
        # A word in lower case is a user's name only where it cannot be that of a sentence.
        is_set_off = line.endswith(BAR, 0, lead_in.end()) or _YEAR.search(line)
        is_user_name = name and " " not in name and is_set_off
        if len(pieces[0]) > _LONGEST_PIECE or lead_in.start() > _LONGEST_PIECE:
            break  # it is a sentence
        if name and (is_user_name or _is_capitalised(name)):
            return _with_co_authors(name, pieces, profiles)
    return None


def names_in_byline(byline: str, profiles: Collection[str]) -> str | None:
    """From an element that is marked as a byline. It may start with a date or a label."""
    byline = tidied(byline)
    lead_in = _LEAD_IN.search(byline)
    pieces = _pieces(byline[lead_in.end() if lead_in else 0 :])
    start = next((n for n, piece in enumerate(pieces) if piece in profiles), 0)
    if _OTHER_ROLE.search(BAR.join(pieces[:start])):
        start = 0
    name = _name_in(pieces[start])
    return (
        None
        if name is None or _OTHER_ROLE.search(name)
        else _with_co_authors(name, pieces[start:], profiles)
    )


def with_next_profiles(name: str, lines: Sequence[str], profiles: Collection[str]) -> str:
    """Each of several authors may have a line of their own."""
    pieces = [piece for line in lines for piece in line.split(BAR)]
    if name not in profiles or name not in pieces:
        return name
    return _with_co_authors(name, pieces[pieces.index(name) :], profiles)


def without_lead_in(name: str) -> str:
    return re.sub(r"^(?:[Bb]y:?|Von:) ", "", name)


def _pieces(text: str) -> list[str]:
    """A semicolon may join two names or end the last, so it is a piece of its own."""
    return [piece for piece in _BETWEEN_PIECES.split(text) if piece is not None]


def _with_co_authors(first: str, pieces: Sequence[str], profiles: Collection[str]) -> str:
    """`first` is the name in the first of the pieces."""
    names, is_joined = [first], False
    if not pieces[0].strip(" ,").endswith(first.rpartition(", ")[2]):
        return first
    for piece in pieces[1:]:
        if _JOINER.fullmatch(piece):
            is_joined = True
            continue
        name = _name_in(piece)
        is_whole_name = name == piece and " " in piece and _is_capitalised(piece)
        if not name or not (piece in profiles or (is_joined and is_whole_name)):
            break
        names.append(name)
        is_joined = False
    return ", ".join(dict.fromkeys(names))


def _name_in(text: str) -> str | None:
    name = _END_OF_NAME.split(text, maxsplit=1)[0].strip(" ,:;")
    words = [word for word in name.split() if not _JOINER.fullmatch(word)]
    is_sentence = len(words) > _MOST_WORDS or sum(map(str.islower, words)) > _MOST_PARTICLES
    is_name = words and len(name) in _NAME_LENGTHS and any(map(str.isalpha, name))
    return _as_list(name) if is_name and not (is_sentence or _NO_NAME.search(name)) else None


def _as_list(names: str) -> str:
    """With commas between the names. A job, or a single word after a comma, is left out."""
    first, *others = _BETWEEN_NAMES.split(names)
    if " " not in first:
        return names  # "Roos, Ida", or "Smith and Sons"
    has_single_word = any(" " not in other for other in others)
    if "," not in names and (has_single_word or _INSTITUTION.search(names)):
        return names
    people = [other for other in others if " " in other or f", {other}" not in names]
    return ", ".join((first, *(person for person in people if not _JOB.search(person))))


def _is_capitalised(name: str) -> bool:
    first, *others = name.split()
    is_phrase = any(
        w.islower() and w not in _PARTICLES and not _JOINER.fullmatch(w) for w in others
    )
    return not first[0].islower() and not is_phrase
