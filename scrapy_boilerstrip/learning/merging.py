"""Adds what was learned from one more template to what is known of a site."""

from ..removals import Removals

# A site that keeps changing must not grow without end; past these, the old is forgotten.
_MOST_SELECTORS = 500
_MOST_RECURRING = 12_000


def merged(old: Removals, new: Removals) -> Removals:
    selectors = {*old.css_selectors_to_remove, *new.css_selectors_to_remove}
    recurring = old.recurring_text | new.recurring_text
    if len(selectors) > _MOST_SELECTORS or len(recurring) > _MOST_RECURRING:
        return new
    # The new pages did not fit the old places, so at best those are wider than their own.
    places = [place for place in new.content_selectors if place not in old.content_selectors]
    return Removals(
        css_selectors_to_remove=sorted(selectors),
        html_to_remove=sorted({*old.html_to_remove, *new.html_to_remove}),
        content_selectors=[*places, *old.content_selectors],
        recurring_text=recurring,
        layouts=old.layouts | new.layouts,
        learned_selectors=old.learned_selectors | new.learned_selectors,
    )
