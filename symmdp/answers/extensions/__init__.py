"""Beyond the basic model: the long run, beliefs, trajectories and control."""
