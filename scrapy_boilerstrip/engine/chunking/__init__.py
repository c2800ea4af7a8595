"""Cuts a page's content into chunks for search and RAG."""
