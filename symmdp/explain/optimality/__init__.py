"""Optimal policies, at a point and by region."""
