"""Finds what recurs across a sample: its names, its text, and the traits of its slots."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ..base.profile import SLOT, WHOLE, Profile
from ..base.removals import Removals, fingerprint
from ..engine.content.boxes import Array
from ..engine.content.evidence import Evidence
from ..engine.content.knowledge import SiteKnowledge, names_of
from ..engine.content.measures import Measures
from ..engine.limits import check_deadline

_Key = TypeVar("_Key")

# Pages that share this much of their rarer text are versions of one page.
_SAME_PAGE = 0.3
_SAME_TEXT = 0.85
# What copies may differ by: a date, a counter, the URL that was not found.
_DIFFERENCE = 80
# Bounds on a site's Removals; what is most widespread is kept.
_MOST_TEXTS = 5000
_MOST_SLOTS = 2500
# Names of one entry or of a passing state, which would split a slot for no reason.
_UNSTABLE_NAME = re.compile(
    r"[-_]\d{3,}$|^\.(?:tag|category|product_cat|product_tag|has|is|author|depth)-|"
    r"(?:^\.|[-_])(?:active|current|first|last|odd|even|alt|selected|open|sale|instock|outofstock)$"
)


class Sample:
    """Near-copies form one group, which counts as one page. Their order has no effect."""

    def __init__(self, pages: Sequence[Measures]) -> None:
        self.pages = sorted(pages, key=_identity)
        self.groups = _groups(self.pages)
        self.size = len(set(self.groups))
        self.removals = Removals()
        if self.size > 1:
            self.removals = self._with_texts(Profile(self.size, self._names()))
            self._add_slots()

    def evidence(self) -> list[Evidence]:
        site = SiteKnowledge(self.removals)
        return [Evidence(page, site) for page in self.pages]

    def group_counts(self, keys_by_page: Iterable[Array]) -> tuple[Array, Array]:
        """The distinct keys, sorted, and the number of groups that have each."""
        pairs = [
            keys.astype(np.int64).ravel() << 24 | group
            for keys, group in zip(keys_by_page, self.groups, strict=True)
        ]
        return np.unique(np.unique(np.concatenate(pairs)) >> 24, return_counts=True)

    def _names(self) -> bytes:
        def names(page: Measures) -> Array:
            found = {name for box in page.nodes if box.attrs for name in names_of(box.attrs)}
            return np.array([fingerprint(n) for n in found if not _UNSTABLE_NAME.search(n)])

        keys, counts = self.group_counts(map(names, self.pages))
        return keys[counts > 1].astype("<u4").tobytes()

    def _with_texts(self, profile: Profile) -> Removals:
        self.removals = Removals(profile=profile)
        keys = [evidence.own_keys for evidence in self.evidence()]
        exact, counts = self.group_counts(own[0] for own in keys)
        # Looser keys are stored only for text that the exact one does not already find everywhere.
        common = exact[counts > 0.7 * self.size]
        texts, counts = self.group_counts(
            np.concatenate((own[0], own[1:, ~np.isin(own[0], common)].ravel())) for own in keys
        )
        chosen = _most_widespread(counts, _MOST_TEXTS)
        shares = as_bytes((counts[chosen] - 1) / (self.size - 1)).tobytes()
        return Removals(
            recurring_text=frozenset(texts[chosen].tolist()),
            profile=replace(profile, shares=shares),
        )

    def _add_slots(self) -> None:
        sample = self.evidence()
        keys, counts = self.group_counts(evidence.slots for evidence in sample)
        sums, largest = np.zeros((len(keys), 8)), np.zeros(len(keys))
        for evidence in sample:
            check_deadline()
            rows, traits = _slot_traits(evidence, keys)
            sums[rows] += traits
            largest[rows] = np.maximum(largest[rows], traits[:, 4])
        _, matches, links, recurring, prose, opening, size, square = (sums / sums[:, :1]).T
        spread = np.sqrt(np.maximum(square - size**2, 0)) / size
        columns = (np.log(matches) / 5, links, recurring, prose, largest, spread / 2, opening)
        records = np.zeros(len(keys), SLOT)
        records["key"], records["pages"] = keys, as_bytes(counts / self.size)
        records["traits"] = as_bytes(np.column_stack(columns))
        slots = records[_most_widespread(counts, _MOST_SLOTS)].tobytes()
        profile = replace(self.removals.profile or Profile(), slots=slots)
        self.removals = replace(self.removals, profile=profile)


def as_bytes(shares: Array) -> Array:
    rounded: Array = np.rint(np.clip(shares, 0, 1) * WHOLE)
    return rounded.astype(np.uint8)


def _slot_traits(evidence: Evidence, keys: Array) -> tuple[Array, Array]:
    """The rows of `keys` that the page has, with what each of these slots is like there."""
    page, size = evidence.page, evidence.size
    slots, slot = np.unique(evidence.slots, return_inverse=True)
    # An inline element around blocks has its parent's slot, and must not count twice.
    counts = (evidence.slots != evidence.slots[page.parent]) | (page.rows == 0)

    def total(values: Array | int) -> Array:
        return np.bincount(slot, values * counts)

    opening = np.append(evidence.own_opening, 0)[page.first_block]
    traits = (
        np.ones(len(slots)),
        total(1),
        total(evidence.link_share * size) / total(size),
        total(evidence.recurring_share * size) / total(size),
        np.sqrt(total(evidence.prose_share)),
        total(opening) / total(1),
        total(size),
        total(size) ** 2,
    )
    return keys.searchsorted(slots), np.column_stack(traits)


def _most_widespread(counts: Array, most: int) -> Array:
    ranked = np.argsort(-counts, kind="stable")[:most]
    return np.sort(ranked[counts[ranked] > 1])


def _identity(page: Measures) -> tuple[list[int], list[str]]:
    names = [f"{box.tag} {box.attrs.get('class')} {box.attrs.get('id')}" for box in page.nodes]
    return page.own_fingerprint.tolist(), names


def _groups(pages: Sequence[Measures]) -> list[int]:
    """Versions, colours and translations of a page must not make its text look like boilerplate."""
    texts = _without_common([_unlinked_text(page) for page in pages])
    titles = _without_common([dict.fromkeys(page.title_words, 1) for page in pages])
    outlines = [page.own_fingerprint[page.own_is_heading | (page.own_links > 0)] for page in pages]
    groups = list(range(len(pages)))
    for one in range(len(pages)):
        check_deadline()
        for other in (other for other in range(one) if groups[other] == other):
            shared, most = _overlap(texts[one], texts[other])
            shared_words, most_words = _overlap(titles[one], titles[other])
            # Pages of one section share teasers too, so the titles must agree or the text far more.
            enough = _SAME_PAGE if 2 * shared_words >= most_words else _SAME_TEXT
            is_copy = most < _DIFFERENCE and np.array_equal(outlines[one], outlines[other])
            if (is_copy and not most_words) or shared > max(enough * most, _DIFFERENCE):
                groups[one] = other
                break
    return groups


def _unlinked_text(page: Measures) -> dict[int, int]:
    is_plain = 2 * page.own_links < page.own_length
    keys, sizes = page.own_fingerprint[is_plain], page.own_length[is_plain]
    return dict(zip(keys.tolist(), sizes.tolist(), strict=True))


def _without_common(by_page: list[dict[_Key, int]]) -> list[dict[_Key, int]]:
    """What nearly all pages have is the site's, and says nothing about which of them are alike."""
    counts, most = Counter(key for sizes in by_page for key in sizes), 0.8 * len(by_page)
    return [{key: n for key, n in sizes.items() if counts[key] <= most} for sizes in by_page]


def _overlap(one: dict[_Key, int], other: dict[_Key, int]) -> tuple[int, int]:
    """The size of what both have, and that of the larger one."""
    shared = sum(one[key] for key in one.keys() & other.keys())
    return shared, max(sum(one.values()), sum(other.values()))
