"""Log, bisect and restore."""
