"""Finds pages outside a crawl. It does not read them: `engine/page/source.py` does that."""
