"""Learns a site's Removals from a sample of its pages."""
