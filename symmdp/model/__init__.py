"""MDPs, policies and grids, and their validation."""
