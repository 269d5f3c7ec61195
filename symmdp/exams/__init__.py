"""Exams. `writing` makes a folder of `keys`, and `grading` reads it; neither imports the other.

`audit` uses both, to mark a lecturer's own answer under other `conventions`.
"""
