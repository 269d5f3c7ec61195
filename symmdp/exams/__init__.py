"""Exams: variants, papers, keys and grading."""
