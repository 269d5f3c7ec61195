"""Hand derivations: verdicts, follow-through and named mistakes."""
