"""The engine as a long-lived object: cache, counts, audit and worker processes."""
