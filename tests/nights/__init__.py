"""A site that changes and fails at random, night after night, and what must hold of its mirror."""
