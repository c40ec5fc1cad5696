"""A model, an agent or a command reads what the gate could not prove.

`items` finds those changes in the `sheets` of the files, `parts` packs them, `decoy` plants a fault among them and
`question` words the prompt. `answer` reads the reply, `rulings` applies it, and `reviewer` leads through all of this.
"""
