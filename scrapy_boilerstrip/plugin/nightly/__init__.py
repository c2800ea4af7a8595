"""Makes a crawl build on the last one, through the history."""
