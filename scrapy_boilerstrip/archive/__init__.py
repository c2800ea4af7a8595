"""Converts pages that were crawled already: WARC files, or any stream of many sites."""
