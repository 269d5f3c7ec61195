"""Finite horizons, iteration, floats and sampling."""
