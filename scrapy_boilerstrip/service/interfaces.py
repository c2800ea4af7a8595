"""Narrow interfaces for a service to depend on, and for its tests to fake."""

import threading
from collections.abc import Iterable
from typing import Protocol, TypedDict, Unpack, runtime_checkable

from ..options import ConvertOptions
from ..page.resources import LinkResource
from ..page.source import PageInput, PageOrPair
from ..result import ConvertResult
from .batch import BatchResult
from .statistics import Statistics


class Call(TypedDict, total=False):
    """The page's URL, and what replaces the configured values for one call."""

    url: str | None
    timeout: float | None
    options: ConvertOptions | None


@runtime_checkable
class Extractor(Protocol):
    def extract(self, page: PageInput, **call: Unpack[Call]) -> ConvertResult: ...
    def extract_text(self, page: PageInput, **call: Unpack[Call]) -> str: ...
    def extract_markdown(self, page: PageInput, **call: Unpack[Call]) -> str: ...
    def extract_json(self, page: PageInput, **call: Unpack[Call]) -> str: ...
    def extract_links(self, page: PageInput, **call: Unpack[Call]) -> list[LinkResource]: ...
    def extract_batch(
        self,
        pages: Iterable[PageOrPair],
        *,
        cancel: threading.Event | None = None,
        workers: int = 0,
        **call: Unpack[Call],
    ) -> BatchResult: ...
    def close(self) -> None: ...


@runtime_checkable
class StatsProvider(Protocol):
    def get_statistics(self) -> Statistics: ...
    def clear_cache(self) -> None: ...
    def reset_statistics(self) -> None: ...
