"""Adds what was learned from one more template to what is known of a site."""

from dataclasses import replace

import numpy as np

from ..base.profile import SLOT, WHOLE, Profile
from ..base.removals import Removals
from ..engine.content.knowledge import SiteKnowledge
from .sample import as_bytes

# A site that keeps changing must not grow without end; past these, the old is forgotten.
_MOST_SELECTORS = 500
_MOST_RECURRING = 15_000


def merged(old: Removals, new: Removals, *, is_outdated: bool = False) -> Removals:
    """`is_outdated`: the old ones may be of an earlier design, so the new win where both speak."""
    selectors = {*old.css_selectors_to_remove, *new.css_selectors_to_remove}
    recurring = old.recurring_text | new.recurring_text
    if len(selectors) > _MOST_SELECTORS or len(recurring) > _MOST_RECURRING:
        return new
    texts = np.array(sorted(recurring), dtype=np.int64)
    shares = np.maximum(SiteKnowledge(old).shares_of(texts), SiteKnowledge(new).shares_of(texts))
    before, after = old.profile or Profile(), new.profile or Profile()
    names = np.unique(np.frombuffer(before.names + after.names, "<u4"))
    profile = Profile(
        max(before.pages, after.pages),
        names.tobytes(),
        as_bytes(shares).tobytes(),
        _replaced_slots(before, after) if is_outdated else _merged_slots(before, after),
        after.site_name or before.site_name,
        before.constant_dates | after.constant_dates,
    )
    both = Removals(
        css_selectors_to_remove=sorted(selectors),
        html_to_remove=sorted({*old.html_to_remove, *new.html_to_remove}),
        content_selectors=list(dict.fromkeys((*new.content_selectors, *old.content_selectors))),
        recurring_text=recurring,
        layouts=old.layouts,
        learned_selectors=old.learned_selectors | new.learned_selectors,
        profile=profile if profile.pages else None,
    )
    # Each sample may have its own selector for one slot, which keeps only one of them.
    had_slots = SiteKnowledge(old).slot_selectors | SiteKnowledge(new).slot_selectors
    spare = had_slots - SiteKnowledge(both).slot_selectors
    return replace(both, css_selectors_to_remove=sorted(selectors - spare))


def _merged_slots(before: Profile, after: Profile) -> bytes:
    """A slot that both samples have keeps its record, but where they disagree the model decides."""
    old, new = (np.frombuffer(profile.slots, SLOT).copy() for profile in (before, after))
    _, ours, theirs = np.intersect1d(old["key"], new["key"], return_indices=True)
    has_votes = (old["voters"][ours] > 1) & (new["voters"][theirs] > 1)
    gap = abs(old["vote"][ours].astype(int) - new["vote"][theirs])
    old["voters"][ours] *= ~(has_votes & (gap > WHOLE // 2))
    old["largest"][ours[new["kept"][theirs] > 0]] = 0
    old["kept"][ours] = (old["kept"][ours].astype(int) + new["kept"][theirs] + 1) // 2
    return np.sort(np.concatenate((old, np.delete(new, theirs))), order="key").tobytes()


def _replaced_slots(before: Profile, after: Profile) -> bytes:
    records = np.frombuffer(after.slots + before.slots, SLOT)
    return records[np.unique(records["key"], return_index=True)[1]].tobytes()
