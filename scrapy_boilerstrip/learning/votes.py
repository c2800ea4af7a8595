"""Runs the model on the sample, and lets the pages vote on each slot."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..base.profile import ON_LINKS, ON_TEXT, SLOT, WHOLE, Profile
from ..engine.content import model
from ..engine.content.arrays import Array
from ..engine.content.blending import as_chance, smoothed, votes_for
from ..engine.content.evidence import Evidence
from ..engine.content.flow import without_holes
from ..engine.content.parts import judge_pictures
from ..engine.content.thresholds import HOPELESS, KEEP, SENTENCE
from ..engine.page.tree import text_bytes
from .sample import Sample, as_bytes

# A small region is cheap to read, and reading it notices a sentence that is new there.
_FEWEST_SKIPPED_BOXES = 4
_LINKS_OF_A_MENU = 0.5  # a share of its text; a menu is skipped though it is small
_ROUNDING = 1e-6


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
        measures = self.evidence.measures
        chances = judge_pictures(measures, self.evidence.site, self.chances >= KEEP)
        return measures.counts(list(chances), np.array(list(chances.values())) >= KEEP)

    @property
    def is_between_kept(self) -> Array:
        """For each block, whether there is content both before and after it."""
        count = (self.chances >= KEEP).cumsum()
        found: Array = (count > 0) & (count < count[-1])
        return found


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
        self._measure_kept_shares()
        self._mark_regions_to_skip()

    def keep_unlisted_sentences(self) -> None:
        """Sentences amid the content go only by a selector, which a person can see and delete."""
        records = self.records
        for ballot in self.ballots:
            measures = ballot.evidence.measures
            is_listed = measures.inherited(
                (records["selector"][ballot.rows] > 0) & (ballot.rows >= 0)
            )
            is_sentence = (measures.own_length >= SENTENCE) & (measures.own_links == 0)
            is_lost = is_sentence & ballot.is_between_kept & (ballot.chances < KEEP)
            is_lost &= ~is_listed[measures.blocks] & ballot.evidence.own_recurs
            lost = ballot.rows[measures.blocks[is_lost]]
            records["vote"][lost[lost >= 0], ON_TEXT] = WHOLE // 2
            around = ballot.rows[(measures.totals(is_lost) > 0) & (ballot.rows >= 0)]
            records["largest"][around] = 0
            records["kept"][around] = np.maximum(records["kept"][around], 1)

    def _ballot(self, evidence: Evidence, weight: float) -> Ballot:
        answers = model.judge_blocks(evidence, is_sample=True)["content"]
        chances = without_holes(evidence.measures, as_chance(smoothed(evidence, answers)))
        places = self.records["key"].searchsorted(evidence.slots)
        rows = np.where(evidence.records["pages"], places, -1)
        return Ballot(evidence, weight, rows, answers, chances)

    def _vote(self) -> None:
        records = self.records
        vote, voters = self._means([ballot.chances for ballot in self.ballots])
        records["vote"] = as_bytes(vote)
        records["voters"] = np.minimum(np.ceil(voters - _ROUNDING), WHOLE)
        dissent = []
        for ballot in self.ballots:
            rows = ballot.rows[ballot.evidence.measures.blocks]
            voted, has_vote = votes_for(records[rows], ballot.evidence.measures.own_is_link)
            voted = np.where(has_vote & (rows >= 0), voted, ballot.chances)
            differs = (voted >= KEEP) != (ballot.chances >= KEEP)
            dissent.append(differs * abs(voted - ballot.chances))
            ballot.chances = voted
        records["dissent"] = as_bytes(self._means(dissent)[0])

    def _means(self, values: list[Array]) -> tuple[Array, Array]:
        """For each slot and kind of text: the mean over pages, and the weight of those pages."""
        total, voters = np.zeros((2, *self.records["vote"].shape))
        for ballot, value in zip(self.ballots, values, strict=True):
            measures = ballot.evidence.measures
            rows = ballot.rows[measures.blocks]
            for kind, is_of_kind in (
                (ON_TEXT, ~measures.own_is_link),
                (ON_LINKS, measures.own_is_link),
            ):
                lengths = measures.own_length * is_of_kind
                size = self._sums(rows, lengths)
                mean = self._sums(rows, lengths * value) / np.maximum(size, 1)
                total[:, kind] += ballot.weight * mean
                voters[:, kind] += ballot.weight * (size > 0)
        return total / np.maximum(voters, _ROUNDING), voters

    def _measure_kept_shares(self) -> None:
        size, kept = np.zeros((2, len(self.records)))
        for ballot in self.ballots:
            measures = ballot.evidence.measures
            size += self._sums(ballot.rows, measures.size)
            kept += self._sums(
                ballot.rows, measures.totals(measures.own_length * (ballot.chances >= KEEP))
            )
        self.records["kept"] = np.ceil(kept / size * WHOLE)

    def _mark_regions_to_skip(self) -> None:
        """The widest slots in which no page has anything that could be content."""
        hopes = np.zeros(len(self.records))
        for ballot in self.ballots:
            blocks = ballot.evidence.measures.totals(ballot.chances >= HOPELESS)
            hopes += self._sums(ballot.rows, blocks + ballot.pictures)
        for ballot in self.ballots:
            measures = ballot.evidence.measures
            is_sure = (ballot.rows >= 0) & (hopes[ballot.rows] == 0)
            is_large = measures.stop - measures.rows >= _FEWEST_SKIPPED_BOXES
            is_worth = is_large | (measures.link_share > _LINKS_OF_A_MENU)
            for row in (is_sure & ~is_sure[measures.parent] & is_worth).nonzero()[0].tolist():
                record = self.records[ballot.rows[row]]
                record["largest"] = max(record["largest"], text_bytes(measures.nodes[row]))
                # `explain` shows this for a region that was not read.
                if not record["voters"].any():
                    record["vote"] = as_bytes(ballot.chances[measures.first_block[row]])

    def _sums(self, rows: Array, values: Array) -> Array:
        return np.bincount(rows + 1, values, minlength=len(self.records) + 1)[1:]
