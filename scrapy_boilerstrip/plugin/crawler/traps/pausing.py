"""Keeps the guard's state, with the requests that it holds back, in a paused job's `JOBDIR`."""

import logging
import pickle
from io import BytesIO
from pathlib import Path
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.utils.request import request_from_dict

from ....base.files import write_atomically

logger = logging.getLogger(__name__)

_JOB_FILE = "boilerstrip-guard"


def save(crawler: Crawler, sites: dict[str, Any]) -> None:
    class Pickler(pickle.Pickler):
        def persistent_id(self, value: object) -> object:
            return value.to_dict(spider=crawler.spider) if isinstance(value, Request) else None

    if job := crawler.settings.get("JOBDIR"):
        data = BytesIO()
        Pickler(data).dump(sites)
        write_atomically(Path(job, _JOB_FILE), data.getvalue())


def load(crawler: Crawler) -> dict[str, Any]:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, stored: Any) -> Request:
            return request_from_dict(stored, spider=crawler.spider)

    job = crawler.settings.get("JOBDIR")
    if not job or not (path := Path(job, _JOB_FILE)).exists():
        return {}
    try:
        return dict(Unpickler(BytesIO(path.read_bytes())).load())
    except Exception as error:
        logger.error("Cannot read %s, so the links that waited in it are lost: %r", path, error)
        return {}
