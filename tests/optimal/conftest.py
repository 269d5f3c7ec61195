import pytest

import symmdp as sm


@pytest.fixture
def dice():
    """Stay for 4 and go on with probability 2/3, or quit for 10. Staying is better above γ = 9/10."""
    rows = [("in", "stay", "in", "2/3", 4), ("in", "stay", "end", "1/3", 4), ("in", "quit", "end", 1, 10)]
    return sm.MDP(rows, terminal=["end"])
