"""Exact, explained and independently checked answers about Markov decision processes."""
