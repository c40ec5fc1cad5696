"""Readers of tables and of nested keys and values."""
