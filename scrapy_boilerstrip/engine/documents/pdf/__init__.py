"""Lays out the text that pdf-inspector finds in a PDF as HTML, without its running heads."""
