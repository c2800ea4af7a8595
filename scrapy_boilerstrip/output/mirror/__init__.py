"""Writes converted pages as Markdown files: front matter, names, local links and an index."""
