"""From WARC files to pages: `records.py` finds the records, and `responses.py` reads each."""
