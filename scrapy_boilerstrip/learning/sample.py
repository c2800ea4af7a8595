"""Finds what recurs across a sample: its names, its text, and the traits of its slots."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ..base.profile import SLOT, TRAITS, WHOLE, Profile
from ..base.removals import Removals, fingerprint
from ..engine.content.arrays import Array
from ..engine.content.boxes import DOCUMENT
from ..engine.content.evidence import Evidence
from ..engine.content.knowledge import SiteKnowledge, classes_and_id
from ..engine.content.measures import Measures
from ..engine.content.pictures import picture_keys
from ..engine.limits import check_deadline

_Key = TypeVar("_Key")

# Pages that share this much of their rarer text are versions of one page.
_SAME_PAGE = 0.3
_SAME_TEXT = 0.85
# What copies may differ by: a date, a counter, the URL that was not found.
_DIFFERENCE = 80
_COMMON = 0.7  # a share of the sample
# Bounds on a site's Removals; what is most widespread is kept.
_MOST_TEXTS = 5000
_MOST_SLOTS = 2500
_LOG_OF_MOST_MATCHES = 5  # about 150 boxes of one slot on a page
_WIDEST_SPREAD = 2  # a deviation, as a multiple of the mean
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
        return [Evidence(measures, site) for measures in self.pages]

    def group_counts(self, keys_by_page: Iterable[Array]) -> tuple[Array, Array]:
        """The distinct keys, sorted, and the number of groups that have each."""
        pairs = [
            keys.astype(np.int64).ravel() << 24 | group
            for keys, group in zip(keys_by_page, self.groups, strict=True)
        ]
        return np.unique(np.unique(np.concatenate(pairs)) >> 24, return_counts=True)

    def _names(self) -> bytes:
        def names(measures: Measures) -> Array:
            found = {
                name for box in measures.nodes if box.attrs for name in classes_and_id(box.attrs)
            }
            return np.array([fingerprint(n) for n in found if not is_unstable_name(n)])

        keys, counts = self.group_counts(map(names, self.pages))
        return keys[counts > 1].astype("<u4").tobytes()

    def _with_texts(self, profile: Profile) -> Removals:
        self.removals = Removals(profile=profile)
        keys = [evidence.own_keys for evidence in self.evidence()]
        texts, counts = self.group_counts(exact for exact, _, _ in keys)
        common = texts[counts > _COMMON * self.size]

        def worth_storing(own_keys: Array, measures: Measures) -> Array:
            """Looser keys are only for text that the exact one does not find everywhere."""
            exact, digitless, opening = own_keys
            is_rarer = ~np.isin(exact, common)
            looser = (digitless[is_rarer], opening[is_rarer])
            return np.concatenate((exact, *looser, picture_keys(measures.page)))

        texts, counts = self.group_counts(map(worth_storing, keys, self.pages))
        chosen = _most_widespread(counts, _MOST_TEXTS)
        shares = as_bytes((counts[chosen] - 1) / (self.size - 1)).tobytes()
        return Removals(
            recurring_text=frozenset(texts[chosen].tolist()),
            profile=replace(profile, shares=shares),
        )

    def _add_slots(self) -> None:
        sample = self.evidence()
        keys, counts = self.group_counts(evidence.slots for evidence in sample)
        sums: dict[str, Array] = defaultdict(lambda: np.zeros(len(keys)))
        most_prose = np.zeros(len(keys))
        for evidence in sample:
            check_deadline()
            rows, measures = _slot_measures(evidence, keys)
            for name, values in measures.items():
                sums[name][rows] += values
            most_prose[rows] = np.maximum(most_prose[rows], measures["prose"])
        means = {name: values / sums["pages"] for name, values in sums.items()}
        deviation = np.sqrt(np.maximum(means["square size"] - means["size"] ** 2, 0))
        # Scaled to lie between 0 and 1.
        traits = means | {
            "matches": np.log(means["matches"]) / _LOG_OF_MOST_MATCHES,
            "most prose": most_prose,
            "spread": deviation / means["size"] / _WIDEST_SPREAD,
        }
        records = np.zeros(len(keys), SLOT)
        records["key"], records["pages"] = keys, as_bytes(counts / self.size)
        records["traits"] = as_bytes(np.column_stack([traits[name] for name in TRAITS]))
        slots = records[_most_widespread(counts, _MOST_SLOTS)].tobytes()
        profile = replace(self.removals.profile or Profile(), slots=slots)
        self.removals = replace(self.removals, profile=profile)


def is_unstable_name(name: str) -> bool:
    return _UNSTABLE_NAME.search(name) is not None


def as_bytes(shares: Array) -> Array:
    rounded: Array = np.rint(np.clip(shares, 0, 1) * WHOLE)
    return rounded.astype(np.uint8)


def _slot_measures(evidence: Evidence, keys: Array) -> tuple[Array, dict[str, Array]]:
    """The rows of `keys` that the page has, with what each of these slots is like there."""
    measures, size = evidence.measures, evidence.measures.size
    slots, slot = np.unique(evidence.slots, return_inverse=True)
    # An inline element around blocks has its parent's slot, and must not count twice.
    counts = (evidence.slots != evidence.slots[measures.parent]) | (measures.rows == DOCUMENT)

    def total(values: Array | int) -> Array:
        return np.bincount(slot, values * counts)

    opening = np.append(evidence.own_opening, 0)[measures.first_block]
    return keys.searchsorted(slots), {
        "pages": np.ones(len(slots)),
        "matches": total(1),
        "links": total(measures.link_share * size) / total(size),
        "recurring": total(evidence.recurring_share * size) / total(size),
        "prose": np.sqrt(total(evidence.prose_share)),
        "opening": total(opening) / total(1),
        "size": total(size),
        "square size": total(size) ** 2,
    }


def _most_widespread(counts: Array, most: int) -> Array:
    ranked = np.argsort(-counts, kind="stable")[:most]
    return np.sort(ranked[counts[ranked] > 1])


def _identity(measures: Measures) -> tuple[list[int], list[str]]:
    names = [f"{box.tag} {box.attrs.get('class')} {box.attrs.get('id')}" for box in measures.nodes]
    return measures.wording.exact.tolist(), names


def _groups(pages: Sequence[Measures]) -> list[int]:
    """Versions, colours and translations of a page must not make its text look like boilerplate."""
    texts = _without_common([_unlinked_text(measures) for measures in pages])
    titles = _without_common([dict.fromkeys(measures.wording.title_words, 1) for measures in pages])
    outlines = [
        measures.wording.exact[measures.markup.own_is_heading | (measures.own_links > 0)]
        for measures in pages
    ]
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


def _unlinked_text(measures: Measures) -> dict[int, int]:
    is_plain = 2 * measures.own_links < measures.own_length
    keys, sizes = measures.wording.exact[is_plain], measures.own_length[is_plain]
    return dict(zip(keys.tolist(), sizes.tolist(), strict=True))


def _without_common(by_page: list[dict[_Key, int]]) -> list[dict[_Key, int]]:
    """What nearly all pages have is the site's, and says nothing about which of them are alike."""
    counts, most = Counter(key for sizes in by_page for key in sizes), 0.8 * len(by_page)
    return [{key: n for key, n in sizes.items() if counts[key] <= most} for sizes in by_page]


def _overlap(one: dict[_Key, int], other: dict[_Key, int]) -> tuple[int, int]:
    """The size of what both have, and that of the larger one."""
    shared = sum(one[key] for key in one.keys() & other.keys())
    return shared, max(sum(one.values()), sum(other.values()))
