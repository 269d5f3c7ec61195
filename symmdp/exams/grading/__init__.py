"""From keys and typed answers to marks and feedback. Start at `grade`."""
