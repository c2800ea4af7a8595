"""Puts the grounds for a verdict into plain words."""

from ..content.choice import Choice
from ..content.site import SiteKnowledge
from ..page.tree import Node, element_text

# A share of links below this says nothing worth telling.
_SOME_LINKS = 0.2


def facts_about(node: Node, choice: Choice, site: SiteKnowledge) -> list[str]:
    """Such as "3% likely to be content", "on 9 of 10 pages" and "95% links"."""
    slot = site.slots.get(getattr(node, "slot", 0)) if node.is_box else None
    chance = _chance(node, choice)
    if chance is None and slot is not None and node.dropped and not node.parts:
        chance = slot.best_vote
    if chance is None:
        return []
    facts = [f"{chance:.0%} likely to be content"]
    if slot is not None:
        pages = site.profile.pages
        facts.append(f"on {round(slot.pages * pages)} of {pages} pages")
        facts += ["with the same text"] * slot.is_fixed
    elif site.slots:
        facts.append("in a part of the template that the sample did not have")
    size = len("".join(element_text(node.element).split()))
    links = sum(len("".join(element_text(link).split())) for link in node.element.iter("a"))
    if links > _SOME_LINKS * size:
        facts.append(f"{min(links / size, 1):.0%} links")
    return facts


def _chance(node: Node, choice: Choice) -> float | None:
    """The mean over its blocks, by their size; of a kept region, over those that were kept."""
    boxes, chances = choice.boxes, choice.chances
    if boxes is None or chances is None:
        return None
    first, stop = boxes.start[boxes.blocks].searchsorted((node.index, node.end + 1))
    weights = boxes.own_size[boxes.blocks[first:stop]]
    if not node.dropped and choice.is_kept is not None:
        weights = weights * choice.is_kept[first:stop]
    return float(chances[first:stop] @ weights / weights.sum()) if weights.any() else None
