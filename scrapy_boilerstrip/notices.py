"""Things worth telling about a page. They become warnings, stats and audit entries."""

from typing import NamedTuple


class Notice(NamedTuple):
    event: str
    message: str
