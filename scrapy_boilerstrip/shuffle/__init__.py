"""Brings each site's pages together from the tasks of a cluster, and its removals back to them."""
