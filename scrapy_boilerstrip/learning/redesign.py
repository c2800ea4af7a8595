"""Tells from one page whether stored Removals still describe its site."""

from ..content.choice import choose
from ..deadline import time_limit
from ..errors import PageError
from ..options import ConvertOptions, LearnOptions
from ..page.page import Page
from ..page.source import PageInput, read
from ..removals import Removals


def is_redesigned(page: PageInput, removals: Removals, options: LearnOptions) -> bool | None:
    """None if the page cannot tell."""
    try:
        with (
            time_limit(options.timeout),
            Page(read(page, None, options), options.max_depth) as parsed,
        ):
            choice = choose(parsed, ConvertOptions(removals=removals), None)
            return not choice.fits if choice.boxes and len(choice.boxes.blocks) > 2 else None
    except PageError:
        return None
