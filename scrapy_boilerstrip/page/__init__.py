"""From any kind of input to a read-only tree, and facts read straight off it."""
