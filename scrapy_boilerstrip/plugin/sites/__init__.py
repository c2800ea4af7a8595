"""Takes each site of a crawl from its first page to its Removals."""
