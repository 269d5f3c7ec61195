import random
from fractions import Fraction

import pytest

import symmdp as sm

SPLITS = [["1"], ["1"], ["0.5", "0.5"], ["0.3", "0.7"], ["1/3", "2/3"], ["1/4", "1/4", "1/2"]]


def _random_model(seed, symbolic=False, **keywords):
    """Up to five states with cycles, reward distributions, terminal values and a stochastic policy."""
    rng = random.Random(seed)
    states = [f"s{i}" for i in range(rng.randint(1, 5))]
    terminal = {f"end{i}": rng.choice([0, 0, 4, -7]) for i in range(rng.randint(0, 2))}
    splits = SPLITS + [["p", "1 - p"]] * 2 * symbolic
    rewards = [0, 0, 1, -1, 2, 5] + ["c"] * symbolic
    rows, policy = [], {}
    for s in states:
        actions = "ab"[: rng.choice([1, 1, 2])]
        for a in actions:
            rows += [
                (s, a, rng.choice([*states, *terminal]), p, rng.choice(rewards)) for p in rng.choice(splits)
            ]
        policy[s] = (
            dict(zip(actions, rng.choice([[1, 0], [Fraction(1, 2)] * 2]), strict=True))
            if actions[1:]
            else "a"
        )
    terminal = {s: value for s, value in terminal.items() if any(row[2] == s for row in rows)}
    parameters = {"p": "0 <= p <= 1", "c": "real"} if symbolic else {}
    return sm.MDP(rows, terminal=terminal, policy=policy, start="s0", parameters=parameters, **keywords)


@pytest.fixture(scope="session")
def random_model():
    return _random_model
