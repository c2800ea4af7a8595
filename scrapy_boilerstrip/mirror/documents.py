"""A page as a Markdown document under YAML front matter."""

import json
import re
from dataclasses import dataclass

# What YAML cannot hold bare, and what a Markdown reader without front matter would act on.
_UNSAFE = re.compile(r"[<`\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|(?<=\])\(")


@dataclass(frozen=True)
class Document:
    url: str
    markdown: str
    title: str | None = None
    lang: str | None = None
    description: str | None = None
    canonical_url: str | None = None
    aliases: tuple[str, ...] = ()  # URLs that redirect to it

    def text(self) -> str:
        fields = {"url": self.url, "title": self.title or ""}
        for name in ("lang", "description", "canonical_url"):
            if value := getattr(self, name):
                fields[name] = value
        head = "".join(f"{name}: {_quoted(str(value))}\n" for name, value in fields.items())
        return f"---\n{head}---\n\n{self.markdown}\n"


def _quoted(value: str) -> str:
    """A JSON string is a YAML string too, and never reads as a number, a date or a tag."""
    return _UNSAFE.sub(
        lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False)
    )
