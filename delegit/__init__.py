"""Delegate edits to AI without losing content. The gate's Python API is in `delegit.gate`."""
