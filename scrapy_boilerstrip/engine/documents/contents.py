"""What a reader finds in a document."""

from dataclasses import dataclass, field

LOST_PAGES = "no text: they are blank, drawn or damaged"  # how the warning of those ends


@dataclass
class Contents:
    """A PDF has `pages`, and any other document `markdown`, which may be only plain text."""

    pages: list[str] = field(default_factory=list)  # the HTML of each
    markdown: str = ""
    is_plain: bool = False
    # Any of title, author, description, lang, published, modified, and the name of its file.
    properties: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
