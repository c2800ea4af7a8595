"""The trap guard: it leaves the shapes of URL whose pages have stopped bringing new content."""
