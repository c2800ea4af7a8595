"""Keeps Removals after a crawl ends, and shares them between crawls."""
