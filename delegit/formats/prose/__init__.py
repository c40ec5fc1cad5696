"""Readers of sections and paragraphs."""
