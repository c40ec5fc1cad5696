"""Parse arguments, print, and choose the exit code."""
