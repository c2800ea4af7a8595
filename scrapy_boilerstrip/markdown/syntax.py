"""The pieces of Markdown that `direct` and `converter` both write."""

import re
from collections.abc import Iterable

_BACKTICKS = re.compile("`+")
_LINE_START = re.compile(r"\n(?=[^\n])")


def code_span(code: str) -> str:
    if "`" not in code:
        return f"`{code}`"
    fence, padding = _fence(code, 1), " " * ("`" in (code[:1], code[-1:]))
    return f"{fence}{padding}{code}{padding}{fence}"


def fenced(code: str, language: str) -> str:
    fence = _fence(code, 3)
    return f"{fence}{language}\n{code}{fence}"


def quoted(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


def list_items(items: Iterable[str], start: int | None, bullet: str, is_second: bool) -> str:
    """Two lists in a row stay apart only if their markers differ, so a second one gets `1)`."""
    lines = []
    for number, item in enumerate(items, start or 0):
        marker = f"{bullet} " if start is None else f"{number}{'.)'[is_second]} "
        lines.append(
            marker + (_LINE_START.sub("\n" + " " * len(marker), item) if "\n" in item else item)
        )
    return "\n".join(lines)


def table_row(cells: Iterable[str]) -> str:
    return "| {} |".format(" | ".join(cell.replace("|", "\\|") for cell in cells))


def _fence(code: str, shortest: int) -> str:
    longest = max(map(len, _BACKTICKS.findall(code)), default=0)
    return "`" * max(shortest, longest + 1)
