from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction as F

import pytest

import symmdp as sm
from tests.extensions.reference import episodes, exact, random_model

LOCATION = sm.load("location")


def is_markov_by_enumeration(model, seen):
    """Whether each history of up to three steps predicts as the others that end alike do."""
    uniform = model | {"policy": {s: dict.fromkeys("ab", F(1, 2)) for s in model["policy"]}}
    following = defaultdict(Counter)
    for horizon in range(1, 5):
        for path, p, _ in episodes(uniform, horizon):
            view = tuple(seen.get(x, x) for x in path)
            following[view[:-2]][view[-2:]] += p
    laws = defaultdict(set)
    for past, counts in following.items():
        laws[past[-2:]].add(frozenset((x, p / counts.total()) for x, p in counts.items()))
    return all(len(each) == 1 for each in laws.values())


def test_location_alone_is_not_markov():
    test = sm.markov_test(LOCATION)
    assert (bool(test), test.verdict, test.reduced) == (False, "verified", None)
    assert [exact(answer) for answer in test.disagreements[1]] == [F(2, 3), 1]
    assert "r = 0" in str(test.disagreements[1][1])
    assert dict(sm.stationary(LOCATION)) == {"1L": F(1, 3), "1R": F(1, 6), "2L": F(1, 6), "2R": F(1, 3)}
    assert sm.markov_test(LOCATION, lambda s: s)


@pytest.mark.parametrize("seed", range(16))
def test_the_verdict_matches_enumeration(seed):
    model, seen = random_model(seed, ending=False, most=1 + seed % 2), {"s0": "X", "s1": "X"}
    if seed % 4 == 1:  # make s1 a copy of s0
        rows = [row for row in model["transitions"] if row[0] != "s1"]
        model["transitions"] = rows + [("s1", *row[1:]) for row in rows if row[0] == "s0"]
    mdp = sm.MDP(**model | {"discount": "1/2"})
    test = sm.markov_test(mdp, seen)
    assert (bool(test), test.verdict) == (is_markov_by_enumeration(model, seen), "verified")
    if test:
        assert sm.ask(test.reduced, "J^uniform").value == sm.ask(mdp, "J^uniform").value


def test_a_start_can_make_an_abstraction_markov():
    rows = [("a", "b", "1/2"), ("a", "c", "1/2"), ("b", "a", 1), ("c", "d", 1), ("d", "a", 1)]
    merged = {"b": "X", "c": "X"}
    test = sm.markov_test(sm.MDP(chain=rows, start="a"), merged)
    assert (bool(test), test.verdict, test.reduced.states) == (True, "verified", ("a", "X", "d"))
    other = sm.markov_test(sm.MDP(chain=rows), merged)
    assert (bool(other), other.verdict) == (False, "verified")
    skewed = test.reduced.replace(chain=[("a", "X", 1), ("X", "a", "1/3"), ("X", "d", "2/3"), ("d", "a", 1)])
    assert replace(test, reduced=skewed).verdict == "refuted"


def test_states_with_different_actions_cannot_be_merged():
    with pytest.raises(sm.InputError, match="different actions"):
        sm.markov_test(sm.load("robot"), lambda s: "any")


@pytest.mark.parametrize(
    ("name", "kind", "special"),
    [
        ("cyclic", "chain", "Markov reward process"),
        ("weather", "hidden Markov model", None),
        ("robot", "MDP", None),
        ("bandit", "MDP", "bandit"),
        ("tiger", "POMDP", None),
    ],
)
def test_kinds(name, kind, special):
    found = sm.kind(sm.load(name))
    assert (found.name, found.special) == (kind, special)
