"""Decides which regions of a page are its content, with a verdict for each."""
