"""Gets pages, lists and logins from the user. `engine/page/source.py` knows kinds of document."""
