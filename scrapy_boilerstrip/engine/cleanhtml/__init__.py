"""Writes the kept nodes as clean HTML, and reads plain text back out of it."""
