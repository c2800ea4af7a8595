"""What any spider can turn on with a setting. `components.py` says which setting enables what."""
