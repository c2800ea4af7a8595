"""A summary of the features that is stored with the weights, to tell when they no longer match."""

from zlib import crc32

import numpy as np

from scrapy_boilerstrip.engine.content import vocabulary

from .examples import of_made_site
from .tables import joined


def feature_probe() -> np.ndarray:
    """The mean of each feature over some made-up sites, and a checksum of the word lists."""
    by_network = joined(map(of_made_site, range(24)))
    matrices = (np.concatenate([table.rows for table in tables]) for tables in by_network.values())
    means = [matrix.astype(np.float32).mean(axis=0) for matrix in matrices]
    lists = [words for name, words in vars(vocabulary).items() if name.isupper() and name[0] != "_"]
    return np.concatenate((*means, [crc32(repr(lists).encode()) % 1000]))
