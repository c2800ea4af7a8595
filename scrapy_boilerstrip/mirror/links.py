"""Changes the targets of a Markdown document's links, and nothing in its code."""

import re
from collections.abc import Callable

_SYNTAX = re.compile(
    r"""
    (?P<fence>`{3,})[^`\n]*\n.*?\n[ >]*(?P=fence)(?!`)
    |(?P<ticks>`+)[^\n]*?(?<!`)(?P=ticks)(?!`)
    |\\.
    |\A---\n(?:\w+:\ [^\n]*\n)+---\n
    |\]\((?P<target>(?:[^\s()]|\([^\s()]*\))*+)\)
    """,
    re.VERBOSE | re.DOTALL,
)


def with_links(markdown: str, new_target: Callable[[str], str | None]) -> str:
    def replace(match: re.Match[str]) -> str:
        target = new_target(match["target"]) if match["target"] else None
        return match[0] if target is None else f"]({target})"

    return _SYNTAX.sub(replace, markdown)
