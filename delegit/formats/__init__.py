"""Bytes to units. A new format is one entry in `registry.py` and one test sample."""
