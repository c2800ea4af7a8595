"""Tells from one page whether stored Removals still describe its site."""

from ..content.layouts import layout_of
from ..content.visibility import drop_hidden
from ..content.weights import weigh
from ..deadline import time_limit
from ..errors import PageError
from ..options import LearnOptions
from ..page.page import Page
from ..page.source import PageInput, read
from ..removals import Removals


def is_redesigned(page: PageInput, removals: Removals, options: LearnOptions) -> bool | None:
    """None if the page cannot tell. Another template would still share some wrapper."""
    try:
        with (
            time_limit(options.timeout),
            Page(read(page, None, options), options.max_depth) as parsed,
        ):
            drop_hidden(parsed)
            weigh(parsed, removals.recurring_text)
            names = {name for step in layout_of(parsed) for name in step}
            if names & removals.layouts or (parsed.document.recurring and not removals.layouts):
                return False
            return True if names else None
    except PageError:
        return None
