"""Readers of formats that a record pattern describes."""
