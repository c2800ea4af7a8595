"""The settings that `SiteSpider` brings with it. A project's own win over them."""

import logging
import os
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings, default_settings

from ...base.identity import REFRESH_SECONDS
from ..addon import Addon

logger = logging.getLogger(__name__)

# By their paths, since they import the spider.
_COMPONENTS = f"{__package__}.components"
_SETTINGS = {
    "BOILERSTRIP_MERGE_TWINS": True,
    "BOILERSTRIP_SKIP_NOT_FOUND": True,
    "BOILERSTRIP_WHOLE_SITE": True,
    "METAREFRESH_MAXDELAY": REFRESH_SECONDS,
    "REQUEST_FINGERPRINTER_CLASS": f"{_COMPONENTS}.RouteFingerprinter",
    # Breadth first: a crawl that is cut short then has the pages nearest to its start.
    "DEPTH_PRIORITY": 1,
    "SCHEDULER_DISK_QUEUE": "scrapy.squeues.PickleFifoDiskQueue",
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
}
_ENTRIES: dict[str, dict[str, int | None]] = {
    "DOWNLOADER_MIDDLEWARES": {
        f"{_COMPONENTS}.ScopeMiddleware": 50,
        "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
        f"{_COMPONENTS}.RefreshMiddleware": 580,
        f"{_COMPONENTS}.LoginMiddleware": 970,
    },
    # The last to see a request, which then has its depth and its referrer.
    "SPIDER_MIDDLEWARES": {f"{_COMPONENTS}.GuardMiddleware": 5},
    "ITEM_PIPELINES": {f"{_COMPONENTS}.FalseAnswersPipeline": 900},
}


def set_defaults(settings: BaseSettings) -> None:
    settings.setdict(_SETTINGS, priority="addon")
    for name, ours in _ENTRIES.items():
        settings.set(name, ours | settings.getdict(name), settings.getpriority(name) or 0)
    settings.setdefault_in_component_priority_dict("ADDONS", Addon, 500)


def certificate_settings() -> dict[str, Any]:
    """Both verify with OpenSSL's default paths, which SSL_CERT_FILE overrides."""
    if (name := os.environ.get("SSL_CERT_FILE")) and not Path(name).is_file():
        logger.warning("SSL_CERT_FILE names %s, which is no file", name)
    if hasattr(default_settings, "DOWNLOAD_VERIFY_CERTIFICATES"):
        return {"DOWNLOAD_VERIFY_CERTIFICATES": True}
    factory = "scrapy.core.downloader.contextfactory.BrowserLikeContextFactory"
    return {"DOWNLOADER_CLIENTCONTEXTFACTORY": factory}
