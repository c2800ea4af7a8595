"""The add-on, which enables all the components with one line in `settings.py`."""

from collections.abc import Mapping

from scrapy.settings import BaseSettings

from ..output.containers import check_installed
from .extension import BoilerstripExtension
from .feeds import (
    ChunksExporter,
    MarkdownExporter,
    MarkdownFolderStorage,
    ParquetChunksExporter,
    ParquetExporter,
)
from .middlewares import HoldMiddleware, LearnMiddleware
from .options import CrawlOptions, Powers
from .pipeline import MarkdownPipeline
from .powers.components import enable_powers
from .settings import read_options
from .whole_files import WholeFileStorage, container_of

_COMPONENTS = (
    ("EXTENSIONS", BoilerstripExtension, 500),
    # It sees responses after decompression, redirects and retries.
    ("DOWNLOADER_MIDDLEWARES", LearnMiddleware, 540),
    # The last to see a spider's items, and the first: no other can replace one in between.
    ("SPIDER_MIDDLEWARES", HoldMiddleware, 10),
    ("ITEM_PIPELINES", MarkdownPipeline, 1),
)
EXPORTERS = {
    "markdown": MarkdownExporter,
    "md": MarkdownExporter,
    "chunks": ChunksExporter,
    "parquet": ParquetExporter,
    "parquet_chunks": ParquetChunksExporter,
}
_STORAGES = {"mddir": MarkdownFolderStorage}
_FOR_CONTAINERS = {"": WholeFileStorage, "file": WholeFileStorage}


class Addon:
    """Entries that the project or the spider has made itself are left as they are."""

    def update_settings(self, settings: BaseSettings) -> None:
        for name, component, priority in _COMPONENTS:
            settings.setdefault_in_component_priority_dict(name, component, priority)
        _add_entries(settings, "FEED_EXPORTERS", EXPORTERS)
        _add_entries(settings, "FEED_STORAGES", _STORAGES)
        for uri, feed in settings.getdict("FEEDS").items():
            if container := container_of(str(uri), feed, settings):
                check_installed(container)
                _add_entries(settings, "FEED_STORAGES", _FOR_CONTAINERS)
        if read_options(settings, CrawlOptions).enabled:
            enable_powers(settings, read_options(settings, Powers))


def _add_entries(settings: BaseSettings, name: str, ours: Mapping[str, type]) -> None:
    settings.set(name, {**ours, **settings.getdict(name)}, settings.getpriority(name) or 0)
