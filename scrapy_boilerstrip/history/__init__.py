"""Remembers each page from one crawl to the next, to say what has changed."""
