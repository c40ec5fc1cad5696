"""The round-trip benchmark."""
