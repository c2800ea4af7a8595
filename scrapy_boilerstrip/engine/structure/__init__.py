"""Gives the chosen content the structure that a reader sees in it, where its tags say otherwise.

This runs after the choice, so it costs nothing outside the content, leaves the slots of stored
removals as they are, and drops a repeat only if its original is kept. The steps change
only tags, parts and verdicts: a node's `text`, `boxes` and `is_box` still describe the source.
"""

from ..page import Page
from .content import Content
from .emphasis import apply_class_rules
from .flat_lists import nest_lists
from .gutters import drop_gutters
from .markers import drop_second_markers
from .notes import mark_notes
from .repeats import drop_repeats
from .roles import apply_roles
from .tasks import mark_tasks
from .unseen import drop_unseen

__all__ = ["Content", "restructure"]


def restructure(page: Page, content: Content) -> None:
    drop_repeats(page, content)
    drop_unseen(page, content)
    drop_gutters(page, content)
    apply_roles(content)
    apply_class_rules(page, content)
    mark_notes(page, content)
    drop_second_markers(content.list_items)
    mark_tasks(page, content)
    nest_lists(content)
