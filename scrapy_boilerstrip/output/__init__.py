"""All that is written for the user. `formats.py` lists the formats, for feeds and the command."""
