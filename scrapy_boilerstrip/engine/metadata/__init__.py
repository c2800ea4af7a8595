"""Finds a page's headline, author, dates and site name."""
