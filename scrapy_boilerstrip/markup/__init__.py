"""From the kept nodes to clean HTML, and from clean HTML to Markdown or text."""
