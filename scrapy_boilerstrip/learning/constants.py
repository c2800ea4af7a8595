"""Finds the metadata that is the same on every page, and so is the site's and not a page's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..content.chances import KEEP
from ..metadata.clues import collect
from ..metadata.names import constant_part
from ..metadata.reading import Metadata
from ..page.metadata import meta_map
from ..page.page import Page
from ..profile import Profile
from ..removals import fingerprint
from .votes import Votes

# Two posts may well be of one day.
_FEWEST_PAGES = 3


def with_constants(profile: Profile, pages: Sequence[Page], votes: Votes) -> Profile:
    counts: Counter[int] = Counter()
    for page, ballot in zip(pages, votes.ballots, strict=True):
        blocks = ballot.evidence.page.block_nodes
        content = [blocks[n] for n in (ballot.chances >= KEEP).nonzero()[0][:12].tolist()]
        metadata = Metadata(collect(page, content), meta_map(page), "", "", None)
        counts.update(set(map(fingerprint, metadata.date_texts())))
    is_telling = votes.sample.size >= _FEWEST_PAGES
    dates = frozenset(
        key for key, count in counts.items() if is_telling and count >= 0.9 * len(pages)
    )
    name = constant_part([page.title or "" for page in pages])
    return replace(profile, site_name=name, constant_dates=dates)
