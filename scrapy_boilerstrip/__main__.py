"""`python -m scrapy_boilerstrip` is the `boilerstrip` command."""

from .cli import main

main()
