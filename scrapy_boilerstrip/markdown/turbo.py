"""The renderer of the `fast` extra."""

from turbohtml import Markdown, parse

from .escaping import ready_for_markdown

_STYLE = Markdown(
    escaping=Markdown.Escaping(mode="none", asterisks=False, underscores=False),
    links=Markdown.Links(autolink=False),
    # turbohtml's own converter would escape the alt text a second time.
    converters={"img": lambda image, _: f"![{image.attrs['alt']}]({image.attrs['src']})"},
)


def render(html: str) -> str:
    ready = ready_for_markdown(html)
    # Left to itself, turbohtml writes HTML for emphasis beside any non-ASCII letter.
    for tag, delimiter in (("strong", "**"), ("em", "*"), ("del", "~~")):
        ready = ready.replace(f"<{tag}>", delimiter).replace(f"</{tag}>", delimiter)
    return parse(ready, positions=False).to_markdown(_STYLE)
