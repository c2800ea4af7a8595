"""Tells from one page whether stored Removals still describe its site."""

from ..content.choice import choose_content
from ..deadline import time_limit
from ..errors import PageError
from ..options import ConvertOptions, LearnOptions
from ..page.source import PageInput, read
from ..removals import Removals


def is_redesigned(page: PageInput, removals: Removals, options: LearnOptions) -> bool | None:
    """None if the page cannot tell."""
    try:
        with time_limit(options.timeout):
            chosen = ConvertOptions(removals=removals, max_depth=options.max_depth)
            parsed, choice = choose_content(read(page, None, options), chosen)
            parsed.close()
            return not choice.fits if choice.boxes and len(choice.boxes.blocks) > 2 else None
    except PageError:
        return None
