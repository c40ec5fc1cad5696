"""Pair the units of two sets of files and list their differences. Nothing here sees an instruction or judges."""
