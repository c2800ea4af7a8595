"""Takes a stream of pages to learned sites. `policy.py` decides, and its callers do the waiting."""
