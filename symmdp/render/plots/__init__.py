"""Pictures from plain data. Each drawing function takes an optional matplotlib `ax`, and returns it."""
