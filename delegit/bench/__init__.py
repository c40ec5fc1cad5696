"""Measure the gate on a repository's own history.

`faults` says what can be done to a file, `planting` does one of those things to a commit, `trials` judges each commit
with and without it, and `causes` finds the settings that would pass the refused ones.
"""
