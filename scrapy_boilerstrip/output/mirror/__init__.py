"""Keeps a folder of Markdown files, with local links, an index and a manifest."""
