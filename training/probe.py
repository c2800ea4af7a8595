"""A summary of the features that is stored with the weights, to tell when they no longer match."""

from zlib import crc32

import numpy as np

from scrapy_boilerstrip.engine.content import measures, vocabulary

from .examples import joined, of_made_site


def feature_probe() -> np.ndarray:
    """The mean of each feature over some made-up sites, and a checksum of the word lists."""
    rows = joined([of_made_site(seed) for seed in range(24)]).rows
    groups = (vocabulary.NAMES, vocabulary.PHRASES, vocabulary.TARGETS, vocabulary.PAGE_KINDS)
    checksum = crc32(repr((*groups, measures.TAGS)).encode()) % 1000
    return np.append(rows.astype(np.float32).mean(axis=0), checksum)
