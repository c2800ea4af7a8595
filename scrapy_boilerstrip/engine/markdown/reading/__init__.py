"""Reads GitHub-flavoured Markdown as HTML, for its chunks, its text and its links.

It is our own because the base install must read Markdown, and takes no dependency for that. Where
it differs from CommonMark, it shows more: a tag that is not for formatting stays text.
"""

from .blocks import html_of, split_front_matter
from .inlines import DESTINATION, url_in

__all__ = ["DESTINATION", "html_of", "split_front_matter", "url_in"]
