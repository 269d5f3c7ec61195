"""Exact arithmetic: rational functions, linear systems, regions, signs and roots."""
