"""Enables the components of each power that is set."""

from scrapy.settings import BaseSettings

from ...base import checks
from ...base.errors import OptionError
from ..options import Powers
from ..support.folders import folder_feeds
from .images import ImageHostsMiddleware, MirroredImagesPipeline, StoredImagesPipeline
from .markdown import HtmlFallbackMiddleware, PreferMarkdownMiddleware
from .noindex import NoindexMiddleware
from .politeness import POLITE_SETTINGS, PolitenessMiddleware
from .twins import TwinsPipeline


def enable_powers(settings: BaseSettings, powers: Powers) -> None:
    enable = settings.setdefault_in_component_priority_dict
    if powers.polite:
        settings.setdict(POLITE_SETTINGS, priority="addon")
        enable("DOWNLOADER_MIDDLEWARES", PolitenessMiddleware, 960)
    if powers.has_browser:
        checks.extra("browser", "scrapy_playwright", needed_by="BOILERSTRIP_BROWSER")
        from .browser import enable_browser

        enable_browser(settings)
    if powers.download_images:
        enable("DOWNLOADER_MIDDLEWARES", ImageHostsMiddleware, 55)
        enable("ITEM_PIPELINES", _pipeline_for_images(settings), 800)
    if powers.prefer_markdown:
        enable("DOWNLOADER_MIDDLEWARES", PreferMarkdownMiddleware, 390)
        enable("DOWNLOADER_MIDDLEWARES", HtmlFallbackMiddleware, 610)
    if powers.skip_noindex:
        enable("SPIDER_MIDDLEWARES", NoindexMiddleware, 20)
    if powers.merge_twins:
        # Late, so that a page whose item the project drops takes no twin with it.
        enable("ITEM_PIPELINES", TwinsPipeline, 990)


def _pipeline_for_images(settings: BaseSettings) -> type:
    if folder_feeds(settings):
        return MirroredImagesPipeline
    if settings.get("FILES_STORE"):
        return StoredImagesPipeline
    raise OptionError("BOILERSTRIP_DOWNLOAD_IMAGES needs an mddir: feed, or FILES_STORE")
