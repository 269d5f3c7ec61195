"""Derivations and the checker that confirms them. It shares no code with the solvers."""
