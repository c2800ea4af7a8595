"""Applies the model's verdicts on what is smaller than a block: pictures, and fields of cards."""

from ..page import Node, Verdict
from . import model
from .arrays import Array
from .fields import Fields
from .kept import with_kept
from .knowledge import SiteKnowledge
from .measures import Measures
from .pictures import Pictures
from .thresholds import KEEP

FIELD = Verdict("model", "it looks like a control, and not like text")
_PICTURE = Verdict("model", "it looks like a picture of the site's, and not of the content")


def drop_controls(measures: Measures, is_kept: Array, threshold: float) -> None:
    """No `favor` makes this stricter, as a link that is wrongly dropped leaves a broken line."""
    fields = Fields(measures, is_kept)
    for alike, chance in zip(fields.groups, model.field_chances(fields).tolist(), strict=True):
        if chance < min(threshold, KEEP):
            for node in alike:
                node.dropped = FIELD


def judge_pictures(measures: Measures, site: SiteKnowledge, is_kept: Array) -> dict[Node, float]:
    """The chance of each picture. Asked before regions are dropped, as those may hold some."""
    pictures = Pictures(measures, site, is_kept)
    return dict(zip(pictures.nodes, model.picture_chances(pictures).tolist(), strict=True))


def with_pictures(roots: list[Node], chances: dict[Node, float], threshold: float) -> list[Node]:
    """A picture stays though the text around it goes, as a gallery's counter does."""
    kept = []
    for picture, chance in chances.items():
        if chance >= threshold:
            kept.append(picture)
        else:
            picture.dropped = picture.dropped or _PICTURE
    return with_kept(roots, kept)
