"""Reads pages' last good results out of a history that a crawl may be using."""

import json
import sqlite3
import zlib
from contextlib import closing, suppress
from pathlib import Path

from ..engine.result import ConvertResult, digest_of
from .database import DAMAGE, FILE_NAME, FORMAT_VERSION, GET_VALUE
from .memory import result_from


def stored_result(folder: Path, key: str, content: str) -> ConvertResult | None:
    """None unless the history has the page with just this digest.

    It takes no lock, which would keep a crawl from starting. So it may read what is half written,
    and the checksum and the digest tell.
    """
    uri = f"{(folder / FILE_NAME).absolute().as_uri()}?mode=ro&immutable=1"
    with suppress(sqlite3.Error, *DAMAGE), closing(sqlite3.connect(uri, uri=True)) as database:
        if database.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,):
            [value] = database.execute(GET_VALUE, ("result", key)).fetchone()
            result = result_from(json.loads(zlib.decompress(value)))
            return result if digest_of(result) == content else None
    return None
