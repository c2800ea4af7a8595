"""Runs the model on the sample, and lets the pages vote on each slot."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.profile import ON_TEXT, SLOT, WHOLE, Profile
from ..engine.content import model
from ..engine.content.arrays import Array
from ..engine.content.chances import (
    HOPELESS,
    KEEP,
    SENTENCE,
    as_chance,
    smoothed,
    votes_for,
    without_holes,
)
from ..engine.content.evidence import Evidence
from ..engine.content.parts import judge_pictures
from ..engine.page.tree import text_bytes
from .sample import Sample, as_bytes

# A small region is cheap to read, and reading it notices a sentence that is new there.
_FEWEST_SKIPPED_BOXES = 4


@dataclass
class Ballot:
    """One page of the sample."""

    evidence: Evidence
    weight: float  # near-copies share one vote
    rows: Array  # of each box's slot in `Votes.records`; -1 where the slot is unknown
    answers: Array  # the model's own, for each block
    chances: Array  # the same after the vote

    @cached_property
    def pictures(self) -> Array:
        """For each box, the content's pictures in it. Asked after the vote."""
        page = self.evidence.page
        chances = judge_pictures(page, self.evidence.site, self.chances >= KEEP)
        return page.counts(list(chances), np.array(list(chances.values())) >= KEEP)

    @property
    def is_between_kept(self) -> Array:
        """For each block, whether there is content both before and after it."""
        kept = (self.chances >= KEEP).cumsum()
        between: Array = (kept > 0) & (kept < kept[-1])
        return between


class Votes:
    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.records = np.frombuffer((sample.removals.profile or Profile()).slots, SLOT).copy()
        sizes = Counter(sample.groups)
        self.ballots = [
            self._ballot(evidence, 1 / sizes[group])
            for evidence, group in zip(sample.evidence(), sample.groups, strict=True)
        ]
        self._vote()
        self._describe_regions()

    def keep_unlisted_sentences(self) -> None:
        """Sentences amid the content go only by a selector, which a person can see and delete."""
        records = self.records
        for ballot in self.ballots:
            page = ballot.evidence.page
            is_listed = page.inherited((records["selector"][ballot.rows] > 0) & (ballot.rows >= 0))
            is_sentence = (page.own_length >= SENTENCE) & (page.own_links == 0)
            is_lost = is_sentence & ballot.is_between_kept & (ballot.chances < KEEP)
            is_lost &= ~is_listed[page.blocks] & ballot.evidence.own_recurs
            lost = ballot.rows[page.blocks[is_lost]]
            records["vote"][lost[lost >= 0], ON_TEXT] = WHOLE // 2
            around = ballot.rows[(page.totals(is_lost) > 0) & (ballot.rows >= 0)]
            records["largest"][around] = 0
            records["kept"][around] = np.maximum(records["kept"][around], 1)

    def _ballot(self, evidence: Evidence, weight: float) -> Ballot:
        answers = model.judge_blocks(evidence)["content"]
        chances = without_holes(evidence.page, as_chance(smoothed(evidence, answers)))
        rows = self.records["key"].searchsorted(evidence.slots)
        return Ballot(
            evidence, weight, np.where(evidence.records["pages"], rows, -1), answers, chances
        )

    def _vote(self) -> None:
        records = self.records
        vote, voters = self._means([ballot.chances for ballot in self.ballots])
        records["vote"], records["voters"] = (
            as_bytes(vote),
            np.minimum(np.ceil(voters - 1e-6), WHOLE),
        )
        dissent = []
        for ballot in self.ballots:
            rows = ballot.rows[ballot.evidence.page.blocks]
            voted, has_vote = votes_for(records[rows], ballot.evidence.page.own_is_link)
            voted = np.where(has_vote & (rows >= 0), voted, ballot.chances)
            differs = (voted >= KEEP) != (ballot.chances >= KEEP)
            dissent.append(differs * abs(voted - ballot.chances))
            ballot.chances = voted
        records["dissent"] = as_bytes(self._means(dissent)[0])

    def _means(self, values: list[Array]) -> tuple[Array, Array]:
        """For each slot and kind of text: the mean over pages, and the weight of those pages."""
        total = voters = np.zeros((len(self.records), 2))
        for ballot, value in zip(self.ballots, values, strict=True):
            page, is_link = ballot.evidence.page, ballot.evidence.page.own_is_link
            rows, sizes = (
                ballot.rows[page.blocks],
                [page.own_length * k for k in (~is_link, is_link)],
            )
            size = np.column_stack([self._sums(rows, own) for own in sizes])
            mean = np.column_stack([self._sums(rows, own * value) for own in sizes]) / np.maximum(
                size, 1
            )
            total, voters = total + ballot.weight * mean, voters + ballot.weight * (size > 0)
        return total / np.maximum(voters, 1e-6), voters

    def _describe_regions(self) -> None:
        records = self.records
        size = kept = unsure = np.zeros(len(records))
        for ballot in self.ballots:
            page, rows = ballot.evidence.page, ballot.rows
            size = size + self._sums(rows, page.size)
            kept = kept + self._sums(rows, page.totals(page.own_length * (ballot.chances >= KEEP)))
            unsure = unsure + self._sums(
                rows, page.totals(ballot.chances >= HOPELESS) + ballot.pictures
            )
        records["kept"] = np.ceil(kept / size * WHOLE)
        for ballot in self.ballots:
            page = ballot.evidence.page
            is_sure = (ballot.rows >= 0) & (unsure[ballot.rows] == 0)
            is_worth = (page.stop - page.rows >= _FEWEST_SKIPPED_BOXES) | (page.link_share > 0.5)
            for row in (is_sure & ~is_sure[page.parent] & is_worth).nonzero()[0].tolist():
                record = records[ballot.rows[row]]
                record["largest"] = max(record["largest"], text_bytes(page.nodes[row]))
                # `explain` shows this for a region that was not read.
                if not record["voters"].any():
                    record["vote"] = as_bytes(ballot.chances[page.first_block[row]])

    def _sums(self, rows: Array, values: Array) -> Array:
        return np.bincount(rows + 1, values, minlength=len(self.records) + 1)[1:]
