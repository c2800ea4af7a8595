"""The add-on, which enables all the components with one line in `settings.py`."""

from scrapy.settings import BaseSettings

from .extension import BoilerstripExtension
from .feeds import ChunksExporter, MarkdownExporter, MarkdownFolderStorage
from .middlewares import HoldMiddleware, LearnMiddleware
from .options import CrawlOptions, Powers
from .pipeline import MarkdownPipeline
from .powers.components import enable_powers
from .settings import read_options

_COMPONENTS = (
    ("EXTENSIONS", BoilerstripExtension, 500),
    # It sees responses after decompression, redirects and retries.
    ("DOWNLOADER_MIDDLEWARES", LearnMiddleware, 540),
    # The last to see a spider's items, and the first: no other can replace one in between.
    ("SPIDER_MIDDLEWARES", HoldMiddleware, 10),
    ("ITEM_PIPELINES", MarkdownPipeline, 1),
)
EXPORTERS = {"markdown": MarkdownExporter, "md": MarkdownExporter, "chunks": ChunksExporter}
_STORAGES = {"mddir": MarkdownFolderStorage}


class Addon:
    """Entries that the project or the spider has made itself are left as they are."""

    def update_settings(self, settings: BaseSettings) -> None:
        for name, component, priority in _COMPONENTS:
            settings.setdefault_in_component_priority_dict(name, component, priority)
        for name, ours in (("FEED_EXPORTERS", EXPORTERS), ("FEED_STORAGES", _STORAGES)):
            settings.set(name, ours | settings.getdict(name), settings.getpriority(name) or 0)
        if read_options(settings, CrawlOptions).enabled:
            enable_powers(settings, read_options(settings, Powers))
