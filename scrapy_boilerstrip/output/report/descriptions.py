"""Gives the grounds for the verdict on a region of the report."""

from functools import cached_property

from ...engine.content.choice import Choice
from ...engine.content.knowledge import SiteKnowledge
from ...engine.content.model.influence import MOST_BLOCKS, Influence
from ...engine.page import Node, element_text

# A share of links below this says nothing worth telling.
_SOME_LINKS = 0.2


class Grounds:
    def __init__(self, choice: Choice, site: SiteKnowledge) -> None:
        self._choice, self._site = choice, site

    def facts_about(self, node: Node) -> list[str]:
        """Such as "3% likely to be content", "on 9 of 10 pages" and "95% links"."""
        site = self._site
        slot = site.slots.get(getattr(node, "slot", 0)) if node.is_box else None
        chance = self._chance(node)
        if chance is None and slot is not None and node.dropped and not node.parts:
            chance = slot.best_vote
        if chance is None:
            return []
        facts = [f"{chance:.0%} likely to be content"]
        if slot is not None:
            pages = site.profile.pages
            facts.append(f"on {round(slot.pages * pages)} of {pages} pages")
            if slot.is_fixed:
                facts.append("with the same text")
        elif site.slots:
            facts.append("in a part of the template that the sample did not have")
        size = len("".join(element_text(node.element).split()))
        links = sum(len("".join(element_text(link).split())) for link in node.element.iter("a"))
        if links > _SOME_LINKS * size:
            facts.append(f"{min(links / size, 1):.0%} links")
        if features := self._features(node):
            facts.append(f"most of all for {' and '.join(features)}")
        return facts

    def _blocks_of(self, node: Node) -> slice:
        if self._choice.judgement is None:
            return slice(0, 0)
        boxes = self._choice.judgement.measures
        return slice(*boxes.start[boxes.blocks].searchsorted((node.index, node.end + 1)))

    def _chance(self, node: Node) -> float | None:
        """The mean over its blocks, by their size; of a kept region, over those that were kept."""
        judgement, is_kept = self._choice.judgement, self._choice.is_kept
        if judgement is None or is_kept is None:
            return None
        blocks = self._blocks_of(node)
        weights = judgement.measures.own_length[blocks]
        if not node.dropped:
            weights = weights * is_kept[blocks]
        return float(judgement.chances[blocks] @ weights / weights.sum()) if weights.any() else None

    def _features(self, node: Node) -> list[str]:
        blocks = self._blocks_of(node)
        if blocks.start == blocks.stop or self._influence is None:
            return []
        return self._influence.cited(blocks, is_kept=not node.dropped)

    @cached_property
    def _influence(self) -> Influence | None:
        """None where the sample's votes decided, and the model was not asked."""
        evidence = self._choice.judgement and self._choice.judgement.evidence
        return Influence(evidence) if evidence and len(evidence.own_slots) <= MOST_BLOCKS else None
