"""Turns clean HTML into Markdown: escaping, and the two built-in renderers."""
