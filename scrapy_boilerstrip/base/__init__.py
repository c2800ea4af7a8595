"""What all the other folders share: options, errors, removals, and when two pages are the same."""
