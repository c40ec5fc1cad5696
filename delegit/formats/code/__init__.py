"""Read source code into definitions, statements, imports and comments."""
