"""Worked solutions and theorems, built as derivations."""
