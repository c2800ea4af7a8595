"""Converts what is not HTML: PDF, office formats, Markdown and plain text."""
