"""Finds the metadata that is the same on every page, and so is the site's and not a page's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..base.profile import Profile
from ..base.removals import fingerprint
from ..engine.content.thresholds import KEEP
from ..engine.metadata.clues import collect
from ..engine.metadata.titles import constant_part
from ..engine.metadata.weighing import Metadata
from ..engine.page import Page
from .votes import Votes

# Two posts may well be of one day.
_FEWEST_PAGES = 3


def with_constants(profile: Profile, pages: Sequence[Page], votes: Votes) -> Profile:
    counts: Counter[int] = Counter()
    for page, ballot in zip(pages, votes.ballots, strict=True):
        blocks = ballot.evidence.measures.block_nodes
        content = [blocks[n] for n in (ballot.chances >= KEEP).nonzero()[0].tolist()]
        metadata = Metadata(collect(page, content), page.meta, "", "", None)
        counts.update(set(map(fingerprint, metadata.dating.texts())))
    is_telling = votes.sample.size >= _FEWEST_PAGES
    dates = frozenset(
        key for key, count in counts.items() if is_telling and count >= 0.9 * len(pages)
    )
    name = constant_part([page.title or "" for page in pages])
    return replace(profile, site_name=name, constant_dates=dates)
