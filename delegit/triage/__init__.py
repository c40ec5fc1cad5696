"""`delegit review`: keep or put back each finding of a refused attempt, of uncommitted work or of some commits."""
