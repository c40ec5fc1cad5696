"""Run, retry and land steps."""
