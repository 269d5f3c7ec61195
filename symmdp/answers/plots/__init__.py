"""Choosing and drawing the picture of a model or a result."""
