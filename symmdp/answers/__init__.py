"""The public functions and their results: each solves, has the answer checked, and explains it."""
