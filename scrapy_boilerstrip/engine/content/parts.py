"""Applies the model's verdicts on what is smaller than a block: pictures, and fields of cards."""

from ..page import Node, Verdict
from . import model
from .arrays import Array
from .fields import Fields
from .kept import with_kept
from .knowledge import SiteKnowledge
from .measures import Measures
from .pictures import Pictures

_FIELD = Verdict("model", "it looks like a control, such as every card has")
_PICTURE = Verdict("model", "it looks like a picture of the site's, and not of the content")


def drop_repeated_fields(measures: Measures, is_kept: Array, threshold: float) -> None:
    fields = Fields(measures, is_kept)
    for alike, chance in zip(fields.groups, model.judge_fields(fields).tolist(), strict=True):
        if chance < threshold:
            for node in alike:
                node.dropped = _FIELD


def judge_pictures(measures: Measures, site: SiteKnowledge, is_kept: Array) -> dict[Node, float]:
    """The chance of each picture. Asked before regions are dropped, as those may hold some."""
    pictures = Pictures(measures, site, is_kept)
    return dict(zip(pictures.nodes, model.judge_pictures(pictures).tolist(), strict=True))


def with_pictures(roots: list[Node], chances: dict[Node, float], threshold: float) -> list[Node]:
    """A picture stays though the text around it goes, as a gallery's counter does."""
    kept = []
    for picture, chance in chances.items():
        if chance >= threshold:
            kept.append(picture)
        else:
            picture.dropped = picture.dropped or _PICTURE
    return with_kept(roots, kept)
