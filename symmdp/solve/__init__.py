"""Solvers. They return plain data, which nothing trusts until the checker has confirmed it."""
