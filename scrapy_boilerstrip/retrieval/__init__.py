"""Gets an answer: from a URL, from a mirror, by a search, and for an assistant."""
