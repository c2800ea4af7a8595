"""Turns one page into a result. `conversion.py` is where to start."""
