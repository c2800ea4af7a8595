"""The components' helpers, such as `responses.py`, which says what counts as a page."""
