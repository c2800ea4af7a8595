"""Decides, without I/O, what becomes of each page after a night.

A page is removed only on evidence about that page, from a site that is answering normally.
Each URL gets one `Finding`, whose `Rule` says what follows from it. Only five findings remove.
Whatever else happens, and whatever nobody has thought of, ends in one that keeps the page.

`Decision.verdict` has the order in which a URL's own answer is read. `Decision.conclude` adds
what only the whole night can show.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from ..base.identity import is_elsewhere, site_of, without_query
from . import readings
from .duplicates import give_files, shared_content, with_twins
from .night import Answer, Ending, Night, Page, Past
from .reachability import Links, Paths, walk
from .readings import NOTICE_WORDS, Reading
from .walls import Suspect, Wall, Walls

Action = Enum("Action", "UPDATE REMOVE KEEP")


@dataclass(frozen=True, eq=False)  # or the enum would take findings with equal rules for one
class Rule:
    action: Action
    links: Links
    error: str = ""  # for the changes; `{}` stands for the verdict's detail


UPDATE, REMOVE, KEEP = Action.UPDATE, Action.REMOVE, Action.KEEP
TONIGHT, BOTH, NONE = Links.TONIGHT, Links.BOTH, Links.NONE

MET_A_WALL = "it met a wall: "
SAYS_NOT_FOUND = "it is the site's page for what is not found, sent with status 200"
_ITS_LOOK = "both its text and its site's template"
_ITS_TEXT = "its text, and has no more words than a notice"


# fmt: off
class Finding(Enum):
    READ         = Rule(UPDATE, TONIGHT)
    # Evidence.
    GONE         = Rule(REMOVE, NONE)     # its GET answers 404 or 410
    MOVED        = Rule(REMOVE, TONIGHT)  # it redirects to a live page of its site
    DUPLICATE    = Rule(REMOVE, TONIGHT)  # it has the content of another live page
    NOINDEX      = Rule(REMOVE, TONIGHT)  # it shows its own content, and says noindex
    UNLINKED     = Rule(REMOVE, NONE)     # a whole crawl found no path to it
    # It was not read whole.
    FAILED       = Rule(KEEP, BOTH, "{}")
    OTHER_TYPE   = Rule(KEEP, BOTH, "its type has changed to {}")
    CUT_SHORT    = Rule(KEEP, BOTH, "it has lost its {}, as if cut short")
    EMPTY        = Rule(KEEP, BOTH, "it came back empty, or as a JavaScript shell")
    UNRECOGNISED = Rule(KEEP, BOTH, "it has lost {}")
    NOTICE       = Rule(KEEP, BOTH, "it shows a notice in place of its own content")
    NOT_FOUND    = Rule(KEEP, BOTH, SAYS_NOT_FOUND)
    WALL         = Rule(KEEP, BOTH, MET_A_WALL + "{}")
    # Nothing was learned about the page itself.
    LEADS_AWAY   = Rule(KEEP, BOTH, "it redirects to {}, which is no page of this crawl")
    NO_ITEM      = Rule(KEEP, TONIGHT, "it was fetched, but gave no item")
    NOT_REACHED  = Rule(KEEP, BOTH, "the crawl did not get to it")
    OUT_OF_SCOPE = Rule(KEEP, BOTH, "it lies outside this crawl")
    NO_WAY_IN    = Rule(KEEP, BOTH, "no link to it is known")
    MAYBE_LINKED = Rule(KEEP, BOTH, "it may lie behind {}, which could not be read")
    # There is evidence, but tonight it does not count.
    STOPPED      = Rule(KEEP, BOTH, "the crawl ended before its change could be checked")
    SITE_DOWN    = Rule(KEEP, BOTH, "{} is not answering normally")
    REFUSED      = Rule(KEEP, BOTH, "{}")
# fmt: on

# The server gave an answer, but one that must not pass for the page.
NEW_LOOKS = (Finding.OTHER_TYPE, Finding.CUT_SHORT, Finding.UNRECOGNISED)
FALSE_ANSWERS = (*NEW_LOOKS, Finding.EMPTY, Finding.NOTICE, Finding.NOT_FOUND, Finding.WALL)
# On a site of more pages than this, losing over half of them at once is more likely a fault.
_SMALL_SITE = 20
_TEMPLATE_SAMPLE = 8  # pages
GONE_STATUSES = (404, 410)
# A 403 is not among them: object stores answer so for a file that was deleted.
_TRY_LATER = (401, 408, 429)


class Verdict(NamedTuple):
    finding: Finding
    detail: str = ""  # for MOVED and DUPLICATE, the page that it is now the same as

    @property
    def rule(self) -> Rule:
        return self.finding.value

    @property
    def error(self) -> str:
        return self.rule.error.format(self.detail)

    @property
    def is_whole(self) -> bool:
        return self.rule.links is TONIGHT


@dataclass
class Conclusion:
    verdicts: dict[str, Verdict]  # of each page, and of each URL that answered
    pages: dict[str, Page]  # those that live on
    owners: dict[str, str]  # for each page that is not listed, the one that has its content
    accepted: set[str]  # the keys whose answer was in doubt, and now counts as sound
    paths: Paths  # what they have not reached may be forgotten


class Decision:
    """Takes each answer as it comes, and can give its verdict so far at any time.

    `is_forced` accepts walls as real, and lifts the last guard. `accepts_new_look` lets pages
    change their type, their closing tag and their template.
    """

    def __init__(
        self,
        past: Past,
        night: Night | None = None,
        *,
        is_forced: bool = False,
        accepts_new_look: bool = False,
    ) -> None:
        self._past = past
        self.is_forced, self._accepts_new_look = is_forced, accepts_new_look
        self.has_login = False
        self.night = night or Night()
        self.walls = Walls(past.walls())
        self._sources: dict[str, dict[str, None]] = defaultdict(dict)  # of redirects, in order
        self._samples: dict[str, list[str]] = defaultdict(list)  # each site's first sound pages
        for key, answer in self.night.answers.items():
            self._index(key, answer)
        for key in self.night.answers:
            self._suspect(key)

    # What a crawl tells it.

    def note(self, key: str, answer: Answer) -> bool:
        """True if the answer is settled. Its reading must then pass to the `Past` at once."""
        answers, earlier = self.night.answers, self.night.answers.get(key)
        if answer.failure and not answer.is_gone:
            self.night.faults.setdefault(key, "")
        if earlier and earlier.is_settled and (earlier.is_page or not answer.is_page):
            self._note_repeat(key, answer)
            return False
        if earlier and earlier.redirect:
            del self._sources[earlier.redirect][key]
        is_new = earlier.is_new if earlier else self._has_nothing_to_lose(key)
        answers[key] = answer = replace(answer, is_new=is_new)
        self._index(key, answer)
        self.walls.clear(key)
        if self._end_of(key) in answers:
            # A sign-in page may be fetched once for each page that leads to it.
            affected = [key] if _is_same_again(earlier, answer) else self._leading_to(key)
            for each in affected:
                self._suspect(each)
        if answer.reading is None or not self._is_sound_on_its_face(key, answer.reading):
            return False
        answers[key] = answer = replace(answer, reading=None, is_settled=True)
        self._index(key, answer)
        return True

    def note_probe(self, key: str, end: str, status: int, now: Reading | None) -> None:
        """For a page that the crawl did not get to. `end` is where its redirects led."""
        is_turned_away = status == 403 or site_of(end) != site_of(key)
        if key in self.night.answers:
            return
        if status in _TRY_LATER or status >= 500:
            self.night.withheld[key] = f"HTTP {status}"
        elif self.has_login and is_turned_away:
            self.night.withheld[key] = "the login was not accepted for it"
        elif status in GONE_STATUSES and not is_turned_away:
            self.night.missing[key] = f"HTTP {status}"
        elif status == 200:
            self._compare(key, end, now, is_probe=True)

    def _has_nothing_to_lose(self, key: str) -> bool:
        if key in self._past.known:
            return False
        return not self._past.links(key) or self._past.reading(key) is None

    def _note_repeat(self, key: str, answer: Answer) -> None:
        """The first sound answer stands, but a bad one after it may have cost links."""
        first = self._past.reading(key)
        if answer.reading is None or self._flaw(key, first, answer.reading):
            self.night.faults.setdefault(key, "")

    def _index(self, key: str, answer: Answer) -> None:
        if answer.redirect:
            self._sources[answer.redirect][key] = None
        sample = self._samples[site_of(key)]
        if answer.is_settled and answer.is_page and len(sample) < _TEMPLATE_SAMPLE:
            sample.append(key)

    def _suspect(self, key: str) -> None:
        self.walls.clear(key)
        end = self._end_of(key)
        if not (self.night.answers[key].is_settled or self._is_gone(key)):
            self._compare(key, end, self.reading_tonight(end), is_probe=False)

    def _compare(self, key: str, end: str, now: Reading | None, *, is_probe: bool) -> None:
        """Hands a URL to the walls if it no longer gives what it gave, or asks for a password."""
        before = self._before(key)
        if end == key:
            suspect = self._suspect_in_place(key, before, now)
        else:
            suspect = self._suspect_of_redirect(key, end, before, now)
        if suspect is not None:
            leads_to_page = end != key and end in self._past.known
            shows_live_page = leads_to_page and not self._is_notice(end, end)
            self.walls.add(replace(suspect, is_probe=is_probe), shows_live_page=shows_live_page)

    def _suspect_in_place(
        self, key: str, before: Reading | None, now: Reading | None
    ) -> Suspect | None:
        if now is None or not now.content:
            return None
        if before is None:
            may_be_notice = now.words < NOTICE_WORDS and site_of(key) in self.listed
            return Suspect(key, None, now) if may_be_notice else None
        if not before.is_page:
            return None
        is_sign_in = now.is_sign_in and not before.is_sign_in
        if readings.has_lost_text(before, now) and (is_sign_in or not now.is_empty):
            return Suspect(key, before, now, is_sign_in=is_sign_in)
        return None

    def _suspect_of_redirect(
        self, key: str, end: str, before: Reading | None, now: Reading | None
    ) -> Suspect | None:
        if now is not None and now.is_sign_in and is_elsewhere(key, end):
            return Suspect(key, before, now, end, is_sign_in=True)
        is_alias = key not in self._past.known and key in self.night.answers
        led_there_before = is_alias and self._past.links(key) == [self.night.answers[key].redirect]
        if before is None or not before.is_page or led_there_before:
            return None
        if now is None:  # the query of such a place often names the page that led there
            return Suspect(key, before, now, without_query(end))
        return None if readings.have_same_text(before, now) else Suspect(key, before, now, end)

    def _is_sound_on_its_face(self, key: str, now: Reading) -> bool:
        """Nothing that the night may yet bring could turn it into a wall over a known page."""
        answer = self.night.answers[key]
        if answer.says_not_found or self._wall_at(key) or self.walls.is_suspect(key):
            return False
        if answer.is_new and any(map(self.walls.is_suspect, self._leading_to(key))):
            return False
        return self._flaw(key, self._baseline(key), now) is None

    # The verdict on one URL, from its own answer.

    def verdict(self, key: str) -> Verdict:
        answer, end, wall = self.night.answers.get(key), self._end_of(key), self._wall_at(key)
        if wall and not self.is_forced:
            return Verdict(Finding.WALL, wall.name)
        if answer is None:
            return Verdict(Finding.NOT_REACHED)
        if self._is_gone(key):
            before = self._before(key)
            was_page = before is None or before.is_page
            finding = Finding.GONE if was_page else Finding.FAILED
            return Verdict(finding, self.night.answers[end].failure)
        if answer.failure:
            return Verdict(Finding.FAILED, answer.failure)
        if answer.redirect:
            return self._verdict_on_redirect(key, end)
        if answer.says_not_found:
            return Verdict(Finding.GONE if self.is_forced else Finding.NOT_FOUND, SAYS_NOT_FOUND)
        if answer.reading and (flaw := self._flaw(key, self._baseline(key), answer.reading)):
            return flaw
        if self._is_doubted(key) and self._stands_in_for_a_page(key, answer):
            return Verdict(Finding.NOTICE)
        if answer.says_noindex:
            return Verdict(Finding.NOINDEX)
        return Verdict(Finding.READ if answer.is_page else Finding.NO_ITEM)

    def _stands_in_for_a_page(self, key: str, answer: Answer) -> bool:
        """Where one answer with the wrong text is not taken for an edit, though no wall stands."""
        known, site = self._past.known, site_of(key)
        if answer.is_new:  # a page has been sent to a new URL, which has next to no text
            sources = (each for each in self._leading_to(key) if each in known)
            if any(self._is_notice(source, key) for source in sources):
                return True
        elif answer.says_noindex and key in known:
            return True
        is_start = not self.night.starts.isdisjoint(self._leading_to(key))
        is_all_there_is = not self._samples[site] and len(self.listed.get(site, ())) > 1
        return is_all_there_is and is_start and self._is_notice(key, key)

    def _is_notice(self, key: str, end: str) -> bool:
        """Whether the answer at `end` is all that is left of the key's text."""
        before, now = self._baseline(key), self.reading_tonight(end)
        return bool(before and now and readings.has_collapsed(before, now))

    def _is_gone(self, key: str) -> bool:
        """Another site's 404 says nothing about this one's page."""
        end = self._end_of(key)
        final = self.night.answers.get(end)
        return final is not None and final.is_gone and site_of(end) == site_of(key)

    def _verdict_on_redirect(self, key: str, end: str) -> Verdict:
        away = Verdict(Finding.LEADS_AWAY, without_query(end))
        final = self.night.answers.get(end)
        if site_of(end) != site_of(key) or (final is not None and final.is_unasked):
            is_accepted = self.is_forced and key in self._past.known
            return Verdict(Finding.MOVED, end) if is_accepted else away
        if final is None or final.redirect:
            return away
        target = self.verdict(end)
        if not target.is_whole:
            return target
        before, now = self._before(key), self.reading_tonight(end)
        if before and now and readings.has_other_type(before, now):
            return Verdict(Finding.OTHER_TYPE, now.kind)
        if target.finding is Finding.READ or key not in self._past.known:
            return Verdict(Finding.MOVED, end)
        if target.finding is Finding.NOINDEX and not self.walls.is_suspect(key):
            return target
        return away

    def _flaw(self, key: str, before: Reading | None, now: Reading) -> Verdict | None:
        """Why an answer was not read whole, if it was not."""
        if before and now.is_empty and not before.is_empty and before.content != now.content:
            return Verdict(Finding.EMPTY)
        if self._accepts_new_look or (self.is_forced and self._wall_at(key)):
            before = None
        if before and readings.has_other_type(before, now):
            is_own = before == self._before(key)  # and not that of a page that redirects here
            others = self._sample_beside(key)
            if not (is_own and readings.replaces_a_notice(before, now, key, others)):
                return Verdict(Finding.OTHER_TYPE, now.kind)
        if before and readings.has_lost_text(before, now):
            others = self._sample_beside(key)
            if readings.has_lost_template(before, now, others):
                return Verdict(Finding.UNRECOGNISED, _ITS_TEXT if now.is_document else _ITS_LOOK)
        lost = "closing tag" if now.kind in (readings.HTML, readings.SITEMAP) else "last part"
        return Verdict(Finding.CUT_SHORT, lost) if readings.is_cut_short(before, now) else None

    def _wall_at(self, key: str) -> Wall | None:
        answer = self.night.answers.get(key)
        wall = self.walls.met_by(key)
        if wall or not (answer and answer.is_new and self.walls.standing()):
            return wall
        return self.walls.shown_by(self._end_of(key), self.reading_tonight(key))

    def _before(self, key: str) -> Reading | None:
        answer = self.night.answers.get(key)
        return None if answer and answer.is_new else self._past.reading(key)

    def _baseline(self, key: str) -> Reading | None:
        """A new URL is held to the page that now redirects to it."""
        return next(filter(None, map(self._before, self._leading_to(key))), None)

    def reading_tonight(self, key: str) -> Reading | None:
        """That of the place where its redirects end."""
        key = self._end_of(key)
        answer = self.night.answers.get(key)
        if answer is None:
            return None
        return self._past.reading(key) if answer.is_settled else answer.reading

    def _sample_beside(self, key: str) -> list[Reading]:
        """Tonight's sound pages are preferred, since they have the site's newest template."""
        site = site_of(key)
        keys = self._samples[site] or self.listed.get(site, [])[:_TEMPLATE_SAMPLE]
        found = (self._past.reading(other) for other in keys if other != key)
        return [reading for reading in found if reading and reading.marks]

    @cached_property
    def listed(self) -> dict[str, list[str]]:
        """The pages that were listed before tonight, by site."""
        by_site: dict[str, list[str]] = {}
        for key, page in self._past.known.items():
            if page.is_listed:
                by_site.setdefault(site_of(key), []).append(key)
        return by_site

    def _end_of(self, key: str) -> str:
        passed = set()
        while key not in passed and (answer := self.night.answers.get(key)) and answer.redirect:
            passed.add(key)
            key = answer.redirect
        return key

    def _leading_to(self, key: str) -> Iterator[str]:
        """The key itself, and then all that redirects to it."""
        return walk([key], lambda each: self._sources.get(each, ()))

    # The verdicts of the whole night.

    def conclude(self, pages: Mapping[str, Page], ending: Ending) -> Conclusion:
        """`pages` are the known pages, and those that were converted tonight as they then were."""
        for key in self.night.answers:
            if self._end_of(key) not in self.night.answers:
                self._suspect(key)
        verdicts = {key: self.verdict(key) for key in (*pages, *self.night.answers)}
        answering = self._answering_sites(verdicts)
        self._discount(verdicts, answering, ending)  # first, since links depend on it
        down = self.listed.keys() - answering

        def believed(key: str) -> Links:
            return BOTH if site_of(key) in down else self._links_believed(key, verdicts.get(key))

        paths = Paths(self._past, believed)
        starts = self.night.starts | ending.other_starts
        paths.follow(starts)
        reached_before = paths.reached_last_night(starts)
        ways_in = paths.reached | reached_before
        unexplored = self._unexplored(verdicts, paths.reached, reached_before)
        pages = {
            key: replace(page, has_way_in=True) if key in ways_in else page
            for key, page in pages.items()
        }
        self._judge_unvisited(verdicts, pages, paths, unexplored, ending)
        self._discount(verdicts, answering, ending)  # again, for the unvisited
        read = {key for key in pages if verdicts[key].finding is Finding.READ}
        pages = with_twins(pages, self._past.known, self.night.twins, read)
        self._find_duplicates(verdicts, pages, answering, ending)
        if ending.limits_removals and not self.is_forced:
            self._refuse_too_many(verdicts)
        afterwards = {key: self._after(key, page, verdicts[key]) for key, page in pages.items()}
        living = {key: page for key, page in afterwards.items() if page}
        owners = give_files(living, {key for key in living if verdicts[key].is_whole})
        paths.follow(living)
        accepted = {
            key
            for key, answer in self.night.answers.items()
            if not answer.is_settled and verdicts[key].is_whole
        }
        return Conclusion(verdicts, living, owners, accepted, paths)

    def _judge_unvisited(
        self,
        verdicts: dict[str, Verdict],
        pages: Mapping[str, Page],
        paths: Paths,
        unexplored: list[str],
        ending: Ending,
    ) -> None:
        for key, page in pages.items():
            if verdicts[key].finding is not Finding.NOT_REACHED:
                continue
            if key in self.night.withheld:
                verdicts[key] = Verdict(Finding.FAILED, self.night.withheld[key])
            elif not ending.covers(key):
                verdicts[key] = Verdict(Finding.OUT_OF_SCOPE)
            elif not page.has_way_in:
                verdicts[key] = Verdict(Finding.NO_WAY_IN)
        paths.follow(k for k, verdict in verdicts.items() if verdict.finding != Finding.NOT_REACHED)
        unlinked = [key for key in pages if key not in paths.reached]
        if not ending.is_whole_site:
            return
        paths.presumed = dict.fromkeys(unexplored, unlinked)
        if not ending.is_finished:
            return
        for key in unlinked:
            if key in self.night.missing:
                verdicts[key] = Verdict(Finding.GONE, self.night.missing[key])
            elif unexplored:
                verdicts[key] = Verdict(Finding.MAYBE_LINKED, unexplored[0])
            else:
                verdicts[key] = Verdict(Finding.UNLINKED)

    def _unexplored(
        self, verdicts: Mapping[str, Verdict], reached: set[str], reached_before: set[str]
    ) -> list[str]:
        """URLs that have never been read. Any page might lie behind one, as with a renamed hub."""
        if self.is_forced:
            return []
        # A failing link that gets a new token each night is not new for that.
        dropped = (key for key in reached_before - reached if self._past.reading(key) is None)
        old_paths = {without_query(key) for key in dropped}
        new = (key for key in reached if without_query(key) not in old_paths)
        return sorted(key for key in new if self._is_unexplored(key, verdicts.get(key)))

    def _is_unexplored(self, key: str, verdict: Verdict | None) -> bool:
        final = self.night.answers.get(self._end_of(key))
        was_asked = final is not None and not final.is_unasked and not self._sources.get(key)
        is_unread = self._links_believed(key, verdict) is BOTH
        has_no_known_links = self._past.links(key) is None
        return is_unread and has_no_known_links and (was_asked or key in self._past.known)

    def _links_believed(self, key: str, verdict: Verdict | None) -> Links:
        if verdict is None or key in self.night.faults:
            return BOTH
        if verdict.finding is Finding.GONE and key in self.night.starts:
            return BOTH  # the site may have lost only its front door
        return verdict.rule.links

    def _discount(self, verdicts: dict[str, Verdict], answering: set[str], ending: Ending) -> None:
        """Takes back the evidence that tonight does not count."""
        for key, verdict in verdicts.items():
            action = verdict.rule.action
            # Until the night is over, a page that has lost its text may be the first of a wall.
            if action is UPDATE and ending.is_stopped and self._is_doubted(key):
                verdicts[key] = Verdict(Finding.STOPPED)
            elif action is REMOVE and site_of(key) not in answering and not self.is_forced:
                verdicts[key] = Verdict(Finding.SITE_DOWN, site_of(key))
            elif action is REMOVE and key in self._past.known and not self._may_remove(key, ending):
                verdicts[key] = Verdict(Finding.STOPPED)

    def _is_doubted(self, key: str) -> bool:
        return not self.is_forced and not self.night.answers[key].is_settled

    def _may_remove(self, key: str, ending: Ending) -> bool:
        return not ending.is_stopped and (ending.is_finished or not self.walls.is_suspect(key))

    def _answering_sites(self, verdicts: Mapping[str, Verdict]) -> set[str]:
        """Those with a sound page, and with a sound start if any of their starts ever was."""
        with_page = {
            site_of(key)
            for key, verdict in verdicts.items()
            if verdict.finding in (Finding.READ, Finding.NOINDEX)
        }
        sound, unsound = set(), set()
        for start in self.night.starts:
            verdict = verdicts.get(start, Verdict(Finding.NOT_REACHED))
            if verdict.is_whole:
                sound.add(site_of(start))
            elif self._before(start) is not None:
                unsound.add(site_of(start))
        return with_page - (unsound - sound)

    def _find_duplicates(
        self,
        verdicts: dict[str, Verdict],
        pages: Mapping[str, Page],
        answering: set[str],
        ending: Ending,
    ) -> None:
        """Among the pages that were read tonight. The one that had the content first keeps it."""
        known, copies = self._past.known, defaultdict(list)
        for key, page in pages.items():
            if verdicts[key].finding is Finding.READ and page.is_listed:
                copies[shared_content(key, pages)].append(key)

        def seniority(key: str) -> tuple[bool, bool, bool, str]:
            was_listed = key in known and known[key].is_listed
            had_content = was_listed and known[key].content == pages[key].content
            return not had_content, not was_listed, key in self.night.twins, key

        for keys in copies.values():
            first, *others = sorted(keys, key=seniority)
            for key in others:
                is_evidence = site_of(key) in answering and self._may_remove(key, ending)
                if is_evidence or key not in known:
                    verdicts[key] = Verdict(Finding.DUPLICATE, first)

    def _refuse_too_many(self, verdicts: dict[str, Verdict]) -> None:
        for site, keys in self.listed.items():
            going = [key for key in keys if verdicts[key].rule.action is REMOVE]
            if len(keys) > _SMALL_SITE and 2 * len(going) > len(keys):
                reason = f"refused to remove {len(going)} of the {len(keys)} pages of {site}"
                verdicts |= dict.fromkeys(going, Verdict(Finding.REFUSED, reason))

    def _after(self, key: str, page: Page, verdict: Verdict) -> Page | None:
        """The page as it lives on. A duplicate does so unlisted, in case its owner goes."""
        if verdict.finding is Finding.DUPLICATE:
            return replace(page, is_listed=False)
        if verdict.rule.action is REMOVE:
            return None
        answer = self.night.answers.get(key)
        was_converted = answer is not None and answer.is_page
        if verdict.rule.action is UPDATE or not was_converted:
            return page
        if answer and answer.is_settled and verdict.finding is not Finding.WALL:
            return page  # it has been written
        last = self._past.known.get(key)
        return last and replace(last, has_way_in=page.has_way_in)


def _is_same_again(earlier: Answer | None, answer: Answer) -> bool:
    if earlier is None or earlier.is_settled or earlier.redirect != answer.redirect:
        return False
    if earlier.reading and answer.reading:
        return readings.are_alike(earlier.reading, answer.reading)
    return earlier.failure == answer.failure
