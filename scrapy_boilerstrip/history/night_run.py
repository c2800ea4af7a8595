"""Runs one night: collects its answers and pages, and at its end has the decision carried out."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from uuid import uuid4

from ..base.errors import BoilerstripError
from ..base.files import write_atomically
from ..base.identity import digest, site_of, url_key
from ..engine.result import ConvertResult
from ..output.markdown_files import MarkdownFile
from ..output.mirror.folder import Mirror
from ..service.statistics import Counts
from .decision import FALSE_ANSWERS, NEW_LOOKS, Conclusion, Decision, Finding, Verdict
from .memory import Memory, stored_form
from .night import Answer, Ending, Page
from .publisher import Outputs, Publisher
from .walls import FormerWall

logger = logging.getLogger(__name__)

_JOB_FILE = "boilerstrip-night"
_WITHOUT_LINK = (Finding.UNLINKED, Finding.MAYBE_LINKED)


class NightRun:
    def __init__(
        self, folder: Path, outputs: Outputs, counts: Counts, job: str | None, **overrides: bool
    ) -> None:
        """The runs of a `job`, Scrapy's JOBDIR, make one night. `overrides` are the decision's."""
        self._outputs = outputs
        self._counts = counts
        self.memory = Memory(folder, counts.add)
        self._job_name, was_begun = _name_of_job(job)
        paused = self.memory.begin_night(self._job_name)
        self._has_lost_requests = was_begun and paused is None  # a kill loses the queue
        self.decision = Decision(self.memory, paused, **overrides)
        self._publisher = Publisher(self.memory, outputs)
        self._kept_starts = self.memory.database.load("starts", "", set) or set()
        self._offered: set[str] = set()
        self._others: dict[str, tuple[MarkdownFile, ConvertResult | None] | None] = {}
        self._conclusion: Conclusion | None = None
        self.to_force = "set BOILERSTRIP_FORCE_REMOVAL"
        self.to_relearn = "set BOILERSTRIP_RELEARN"

    def keep_starts(self, keys: Iterable[str]) -> None:
        if new := set(keys) - self._kept_starts:
            self._kept_starts |= new
            self.memory.database.put("starts", "", sorted(self._kept_starts))

    def follow(self, mirror: Mirror) -> bool:
        """Only the first mirror is followed."""
        if self._publisher.mirror is None:
            self._publisher.follow(mirror)
        return self._publisher.mirror is mirror

    def note(self, key: str, answer: Answer) -> bool:
        """True if the answer is settled."""
        is_settled = self.decision.note(key, answer)
        # A page's reading goes with its last good copy, which an answer without an item leaves.
        is_of_copy = answer.is_page or key not in self.memory.known
        if is_settled and is_of_copy and answer.reading:
            self.memory.save_reading(key, answer.reading)
        return is_settled

    def has_page(self, key: str) -> bool:
        answer = self.decision.night.answers.get(key)
        return answer is not None and answer.is_settled and answer.is_page

    def verdict(self, key: str) -> Verdict:
        if self._conclusion is None:
            return self.decision.verdict(key)
        return self._conclusion.verdicts.get(key, Verdict(Finding.NOT_REACHED))

    def offer(
        self, url: str, content: str, markdown_file: MarkdownFile | None, *, stores_it: bool = False
    ) -> None:
        """A page from tonight's GET. `stores_it` if the stored result would not give it again."""
        key = url_key(url)
        is_settled = self.has_page(key)
        if key in self._offered:
            return
        if is_settled:
            self._offered.add(key)
            self.memory.accept(key)
        if markdown_file and stores_it:
            self.memory.save(key, {"document": asdict(markdown_file)}, is_staged=not is_settled)
        page = _page_of(url, content, markdown_file)
        is_twin = key in self.decision.night.twins
        self._publisher.offer(key, page, markdown_file, is_settled=is_settled, is_twin=is_twin)

    def note_twin(self, url: str, original: str) -> None:
        self.decision.night.twins[url_key(url)] = url_key(original)

    def offer_other(self, markdown_file: MarkdownFile, result: ConvertResult | None) -> None:
        """A page from elsewhere, such as a POST. It never takes the place of a GET's."""
        key = url_key(markdown_file.url)
        if key in self._others or key in self._offered:
            return
        reading = self.memory.reading(key) if self.has_page(key) else None
        if reading and reading.content == markdown_file.digest:  # the page was fetched twice
            self.offer(markdown_file.url, markdown_file.digest, markdown_file)
            return
        self._others[key] = markdown_file, result
        if key not in self.memory.pages and not self.has_page(key):
            self._publish_other(key)

    def restore(self, markdown_file: MarkdownFile) -> None:
        """A last good copy is written only where its file is missing."""
        key, mirror = url_key(markdown_file.url), self._publisher.mirror
        page = self.memory.pages.get(key)
        if mirror and key not in mirror.entries and page and page.is_listed:
            mirror.put(markdown_file)

    def unlinked(self, ending: Ending) -> list[str]:
        """The pages to which no link would lead, if the crawl ended now."""
        answers = self.decision.night.answers
        is_all_seen = all(key in answers for key in self.memory.known)
        if self.decision.is_forced or is_all_seen or not ending.is_whole_site:
            return []
        verdicts = self._conclude(ending).verdicts
        listed = (key for key, page in self.memory.pages.items() if page.is_listed)
        return [key for key in listed if verdicts[key].finding in _WITHOUT_LINK]

    def close(self, ending: Ending) -> None:
        """Each step leaves a state from which the next night can go on, should a kill follow."""
        publisher, database = self._publisher, self.memory.database
        try:
            for key in filter(self._may_replace, list(self._others)):
                self._publish_other(key)
            self._conclusion = conclusion = self._conclude(ending)
            self._warn(conclusion)
            self._accept(conclusion)
            is_stopped = ending.is_stopped or database.has_failed
            publisher.carry_out(conclusion, may_prune=not is_stopped)
            self._remember(conclusion, ending)
            if publisher.mirror:
                publisher.write_chunks()
                publisher.mirror.close(prune_images=self._outputs.prune and not is_stopped)
            confirm = publisher.report(conclusion, self._errors(conclusion))
            for name, number in publisher.counts.items():
                self._counts.add(f"changes/{name}", number)
            # Whoever stopped the crawl may not read its changes, so the next ones repeat them.
            if not is_stopped:
                confirm()
        except (OSError, ValueError, BoilerstripError) as error:
            database.note_failure(error)
        finally:
            database.close()

    def _conclude(self, ending: Ending) -> Conclusion:
        staged = {k: page for k, page in self.memory.staged_pages().items() if not self.has_page(k)}
        whole_ending = replace(
            ending,
            is_stopped=ending.is_stopped or self.memory.database.has_failed,
            is_finished=ending.is_finished and not self._has_lost_requests,
            covers=lambda key: key not in self._others and ending.covers(key),
            other_starts=frozenset(self._kept_starts),
        )
        return self.decision.conclude(self.memory.pages | staged, whole_ending)

    def _may_replace(self, key: str) -> bool:
        answer = self.decision.night.answers.get(key)
        if answer is not None:
            finding = self.decision.verdict(key).finding
            is_unwritten = self.has_page(key) and key not in self.memory.pages
            return finding is Finding.NO_ITEM or is_unwritten
        reading = self.memory.reading(key)
        return not (reading and reading.body)

    def _publish_other(self, key: str) -> None:
        if (other := self._others[key]) is None:
            return
        markdown_file, result = other
        self._others[key] = None
        entries = {"result": result and stored_form(result), "chunks": None, "conversion": None}
        self.memory.save(key, entries | {"document": asdict(markdown_file)}, is_staged=False)
        page = _page_of(markdown_file.url, markdown_file.digest, markdown_file)
        self._publisher.offer(key, page, markdown_file, is_settled=True)

    def _accept(self, conclusion: Conclusion) -> None:
        memory = self.memory
        offered = memory.staged_pages()
        with memory.database.transaction():
            for key in conclusion.accepted:
                answer = self.decision.night.answers[key]
                reading = self.decision.reading_tonight(key)
                if answer.is_page and key in offered:
                    memory.accept(key)
                if reading and (answer.is_page or key not in conclusion.pages):
                    memory.save_reading(key, replace(reading, is_of_target=bool(answer.redirect)))

    def _remember(self, conclusion: Conclusion, ending: Ending) -> None:
        memory, database, night = self.memory, self.memory.database, self.decision.night
        with database.transaction():
            for key in {*memory.pages, *conclusion.pages}:
                memory.save_page(key, conclusion.pages.get(key))
            paths = conclusion.paths
            for key in {*night.answers, *database.keys("new links"), *paths.presumed}:
                if (links := paths.to_remember(key)) != memory.links(key):
                    database.put("links", key, links)
            for key, verdict in conclusion.verdicts.items():
                if verdict.finding is Finding.GONE:
                    database.put("reading", key, None)
            self._remember_walls(ending)
            if self._job_name and not ending.is_finished and not self._has_lost_requests:
                memory.pause_night(self._job_name, night)
            else:
                memory.drop_unsettled()
            if not database.has_failed:
                memory.forget_unused(paths.reached)
            if mirror := self._publisher.mirror:
                database.keep_only("image", (e.url for e in mirror.entries.values() if e.file))

    def _remember_walls(self, ending: Ending) -> None:
        by_site: dict[str, list[FormerWall]] = {}
        if ending.is_finished:  # a wall that it did not meet has fallen
            by_site = {site_of(key): [] for key in self.decision.night.answers}
        if not self.decision.is_forced:
            for wall in self.decision.walls.standing():
                by_site.setdefault(wall.site, []).append(wall.as_former())
        for site, walls in by_site.items():
            self.memory.save_walls(site, walls)

    def _errors(self, conclusion: Conclusion) -> dict[str, str]:
        errors = {key: fault for key, fault in self.decision.night.faults.items() if fault}
        for key, verdict in conclusion.verdicts.items():
            if verdict.error and key not in self._others:
                errors[key] = verdict.error
        return errors

    def _warn(self, conclusion: Conclusion) -> None:
        """Once for each wall, and for each other cause on a site."""
        groups: dict[tuple[str, Verdict], list[str]] = defaultdict(list)
        for key, verdict in sorted(conclusion.verdicts.items()):
            answer = self.decision.night.answers.get(key)
            is_new_place = answer is not None and answer.is_new and not answer.redirect
            if not (is_new_place and verdict.finding is Finding.WALL):
                groups[site_of(key), verdict].append(key)
        for (_, verdict), keys in groups.items():
            known = [key for key in keys if key in self.memory.known]
            if verdict.finding is Finding.REFUSED:
                self._counts.add("changes/refused", len(keys))
                logger.warning("%s; if they are really gone, %s", verdict.error, self.to_force)
            elif verdict.finding is Finding.SITE_DOWN and known:
                logger.warning("%s, so none of its pages is removed", verdict.error)
            elif verdict.finding in FALSE_ANSWERS:
                self._warn_of_false_answer(verdict, known or keys, has_copy=bool(known))

    def _warn_of_false_answer(self, verdict: Verdict, keys: list[str], *, has_copy: bool) -> None:
        message = keys[0] if len(keys) == 1 else f"{keys[0]} and {len(keys) - 1:,} more"
        message += f": {verdict.error}"
        if has_copy:
            message += ", so the last good copy is kept"
        if verdict.finding is Finding.WALL:
            self._counts.add("walls")
        if verdict.finding in (Finding.WALL, Finding.NOTICE):
            message += f"; if that answer is real, {self.to_force}"
        elif verdict.finding is Finding.NOT_FOUND and has_copy:
            message += f"; if it is really gone, {self.to_force}"
        elif verdict.finding in NEW_LOOKS:
            message += f"; if it is meant to be so, {self.to_relearn}"
        logger.warning("%s", message)


def _page_of(url: str, content: str, markdown_file: MarkdownFile | None) -> Page:
    facts = digest(markdown_file.front_matter()) if markdown_file else ""
    return Page(url, content, facts)


def _name_of_job(job: str | None) -> tuple[str | None, bool]:
    """A name that lasts as long as the job's folder does, and whether the job has run before."""
    if not job:
        return None, False
    path = Path(job, _JOB_FILE)
    with suppress(OSError):
        return path.read_text(errors="replace"), True
    was_begun, name = Path(job, "requests.seen").exists(), uuid4().hex
    with suppress(OSError):
        write_atomically(path, name)
    return name, was_begun
