"""From an exam file to papers, solutions and keys. Start at `exam`."""
