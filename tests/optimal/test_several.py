"""Symbolic probabilities with a free discount, whose regions have curved sides of high degree."""

import random
from fractions import Fraction

import pytest

import symmdp as sm
from tests.optimal.reference import best_discounted, numbers


@pytest.mark.parametrize("seed", range(4))
def test_a_discount_and_a_probability(seed):
    rng, states = random.Random(seed), ["s0", "s1", "s2", "s3"]
    rows = [
        (s, a, rng.choice(states), p, str(rng.randint(-3, 5)))
        for s in states
        for a in "ab"
        for p in ("p", "1 - p")
    ]
    mdp = sm.MDP(rows, parameters={"p": "0 <= p <= 1"})
    found = sm.ask(mdp, "V*(s0)")
    assert found.verdict == "verified"
    for gamma in map(Fraction, ("0", "1/2", "19/20")):
        for p in map(Fraction, ("0", "1/3", "4/5", "1")):
            expected, _ = best_discounted(numbers(rows, p=p), gamma)
            assert found.exact.subs({"gamma": gamma, "p": p}) == expected["s0"]


def test_machine_replacement_over_three_parameters():
    rows = [(s, "new", 0, 1, "c") for s in range(5)]
    rows += [(s, "keep", t, p, s) for s in range(5) for t, p in ((min(s + 1, 4), "p"), (s, "1 - p"))]
    mdp = sm.MDP(rows, objective="minimise", parameters={"p": "0 <= p <= 1", "c": "c > 0"})
    found, point = sm.ask(mdp, "V*(0)"), {"gamma": Fraction(9, 10), "p": Fraction(1, 2), "c": 7}
    assert found.verdict == "verified" and found.exact.subs(point) == found.at(point).exact
