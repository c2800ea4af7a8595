"""The renderer of the `fast` extra."""

from turbohtml import Markdown, parse

from .direct import with_delimiters
from .escaping import ready_for_markdown

_STYLE = Markdown(
    escaping=Markdown.Escaping(mode="none", asterisks=False, underscores=False),
    links=Markdown.Links(autolink=False),
    # turbohtml's own converter would escape the alt text a second time.
    converters={"img": lambda image, _: f"![{image.attrs['alt']}]({image.attrs['src']})"},
)


def render(html: str) -> str:
    # Left to itself, turbohtml writes HTML for emphasis beside any non-ASCII letter.
    return parse(with_delimiters(ready_for_markdown(html)), positions=False).to_markdown(_STYLE)
