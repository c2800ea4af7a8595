"""What a reader finds in a document."""

from dataclasses import dataclass, field


@dataclass
class Contents:
    """A PDF has `pages`, and any other document `markdown`."""

    pages: list[str] = field(default_factory=list)  # the HTML of each
    markdown: str = ""
    # Any of title, author, description, lang, published, modified, and the name of its file.
    properties: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
