"""Small random models, and the textbook recursion on them in plain fractions. Nothing here uses symmdp."""

import random
from fractions import Fraction
from functools import cache

END = "end"
RACECAR = [
    ("cool", "slow", "cool", 1, 1),
    ("cool", "fast", "cool", 0.5, 2),
    ("cool", "fast", "warm", 0.5, 2),
    ("warm", "slow", "cool", 0.5, 1),
    ("warm", "slow", "warm", 0.5, 1),
    ("warm", "fast", "over", 1, -10),
]


def random_rows(seed, rewards=(-2, -1, 0, 1, 3), leak=False):
    """With `leak`, every action can end the episode."""
    rng, rows = random.Random(seed), []
    states = [f"s{i}" for i in range(rng.randint(2, 4))]
    for s in states:
        for a in "abc"[: rng.randint(1, 3)]:
            p = Fraction(rng.randint(1, 3), 4)
            rows.append((s, a, rng.choice(states), p, rng.choice(rewards)))
            rows.append((s, a, END if leak else rng.choice([*states, END]), 1 - p, rng.choice(rewards)))
    return rows


def actions(rows):
    return {s: list(dict.fromkeys(a for t, a, *_ in rows if t == s)) for s, *_ in rows}


def mean(values):
    return sum(values) / len(values)


def recursion(rows, gamma, combine, worth=0, **point):
    """V(k, s) and Q(k, s, a), where `combine` turns a state's action values into its value."""

    def Q(k, s, a):
        return sum(p * (point.get(r, r) + gamma * V(k - 1, t)) for u, b, t, p, r in rows if (u, b) == (s, a))

    @cache
    def V(k, s):
        return worth if s == END else combine([Q(k, s, a) for a in actions(rows)[s]]) if k else Fraction(0)

    return V, Q
