"""Who edits: a model, an agent CLI or a command."""
