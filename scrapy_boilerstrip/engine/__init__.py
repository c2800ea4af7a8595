"""Turns one page into a result. `conversion.py` calls each step in turn."""
