"""What is known of how a page was fetched, beside the page itself."""

from datetime import UTC, datetime
from typing import NamedTuple


class Capture(NamedTuple):
    fetched: str | None = None  # in ISO 8601
    record_id: str | None = None  # in its WARC file


NO_CAPTURE = Capture()


def captured_at(timestamp: float) -> Capture:
    """With the time written as a WARC file has it."""
    return Capture(f"{datetime.fromtimestamp(timestamp, UTC):%Y-%m-%dT%H:%M:%SZ}")
