"""Things worth telling about a page. They become warnings, stats and audit entries."""

from enum import StrEnum
from typing import NamedTuple


class Event(StrEnum):
    SCRIPT = "script_dropped"
    HANDLER = "event_attribute_dropped"
    UNSAFE_URL = "unsafe_url_dropped"
    LIMIT = "limit_hit"
    TIMEOUT = "timeout"
    ENCODING = "encoding_problem"
    FALLBACK = "safety_fallback"
    NO_MATCH = "no_selector_matched"
    SHELL = "javascript_shell"
    EMPTY = "empty_page"
    LEARNED = "site_learned"


class Notice(NamedTuple):
    event: Event
    message: str
