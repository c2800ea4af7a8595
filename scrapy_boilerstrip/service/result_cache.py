"""Results of recent conversions, bounded in bytes and in age."""

import sys
import threading
from collections.abc import Hashable
from copy import deepcopy
from hashlib import blake2b

from cachetools import TTLCache

from ..base.options import ConvertOptions
from ..engine.conversion import Conversion
from ..engine.result import basis_of

_OVERHEAD = 2000  # bytes of an entry's own objects


def cache_key(data: str | bytes, url: str | None, options: ConvertOptions) -> Hashable | None:
    """None if a renderer makes the options unhashable."""
    body = data.encode(errors="surrogatepass") if isinstance(data, str) else data
    key = (blake2b(body).digest(), type(data), url, options)
    try:
        hash(key)
    except TypeError:
        return None
    return key


class ResultCache:
    """It keeps and gives copies, since a caller may change a result's lists and maps."""

    def __init__(self, max_bytes: int, max_age: float) -> None:
        self._entries = TTLCache[Hashable, Conversion](max_bytes, max_age, getsizeof=_size)
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Conversion | None:
        with self._lock:
            return deepcopy(self._entries.get(key))

    def put(self, key: Hashable, conversion: Conversion) -> None:
        if _size(conversion) <= self._entries.maxsize:
            with self._lock:
                self._entries[key] = deepcopy(conversion)

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()


def _size(conversion: Conversion) -> int:
    result = conversion.result
    texts: tuple[str | None, ...] = (result.content, result.html, result.title, result.url)
    texts += (*basis_of(result).clues.json_ld, *basis_of(result).clues.lines)
    maps = (*result.meta, *result.meta.values(), *result.link, *result.link.values())
    return _OVERHEAD + sum(map(sys.getsizeof, (*texts, *maps)))
