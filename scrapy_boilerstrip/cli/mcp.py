"""`boilerstrip mcp`: puts the server together from its flags."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..base import checks
from ..base.options import ConvertOptions
from ..inputs.download import ACCEPT_HTML, ACCEPT_MARKDOWN, Downloader
from ..inputs.login import Login
from ..inputs.private_addresses import is_public
from ..output.mirror.manifest import read_manifest
from ..retrieval.assistant import Assistant
from ..retrieval.fetching import Fetcher
from ..sites.one_by_one import OneByOne
from .chosen import given, learn_options


def mcp(folders: Sequence[Path], chosen: dict[str, Any]) -> None:
    checks.extra("mcp", "mcp", needed_by="boilerstrip mcp")
    from ..retrieval.mcp_server import serve

    for folder in folders:
        read_manifest(folder)  # a folder that is no mirror stops the start
    may_connect = None if chosen.pop("allow_private") else is_public
    accept = ACCEPT_MARKDOWN if chosen.pop("prefer_markdown") else ACCEPT_HTML
    options = ConvertOptions(**given(chosen))
    fetcher = Fetcher(Downloader(Login(), options.max_bytes, may_connect=may_connect), accept)
    logging.getLogger("scrapy_boilerstrip").propagate = False  # the SDK would print each line again
    serve(Assistant(folders, fetcher, OneByOne(options, learn_options(options))))
