from itertools import pairwise
from math import inf

import pytest

import symmdp as sm
from tests.iterate.small import END, RACECAR, random_rows


def test_the_interval_holds_the_value_about_as_often_as_it_claims():
    mdp = sm.load("cyclic").at(gamma=0.9)
    assert 88 <= sum(sm.simulate(mdp, seed=seed, episodes=200).agrees for seed in range(100)) < 100


@pytest.mark.parametrize("seed", range(8))
def test_the_mean_estimates_the_value(seed):
    start, horizon = {"s0": 0.5, "s1": 0.25, END: 0.25}, 4 if seed % 2 else None
    mdp = sm.MDP(random_rows(seed), terminal={END: 5}, discount=0.8, start=start, horizon=horizon)
    runs = sm.simulate(mdp, "uniform" if seed < 4 else None, seed=seed, episodes=20_000)
    assert runs.exact == pytest.approx(float(sm.ask(mdp, "J^uniform" if seed < 4 else "J*").exact))
    assert abs(runs.mean - runs.exact) <= runs.interval[1] - runs.interval[0] + 1e-9


def test_a_seed_fixes_the_episodes_on_every_machine():
    runs = sm.simulate(sm.load("blackjack"), seed=1, episodes=8)
    assert runs.returns.tolist() == [3.0, 5.0, 4.0, 3.0, 0.0, 4.0, 5.0, 3.0]
    assert sm.simulate(sm.load("blackjack"), seed=2, episodes=8).returns.tolist() != runs.returns.tolist()


def test_episodes_are_paths_with_those_returns():
    runs = sm.simulate(sm.MDP(RACECAR, terminal=["over"], discount=0.5), "uniform", start="warm")
    for steps, G in zip(runs.episodes, runs.returns, strict=False):
        assert steps[0].state == "warm" and all(x.next == y.state for x, y in pairwise(steps))
        assert sum(step.reward * 0.5**t for t, step in enumerate(steps)) == pytest.approx(G)


def test_truncation_is_allowed_for():
    loop = sm.MDP(chain=[("s", "s", 1, 1)])
    runs = sm.simulate(loop.at(gamma=0.5), steps=2, episodes=10)
    assert (runs.mean, runs.truncated, runs.interval, runs.agrees) == (1.5, 10, (1, 2), True)
    runs = sm.simulate(loop.at(gamma=1), steps=5, episodes=10)
    assert (runs.interval, runs.exact, runs.agrees) == ((-inf, inf), None, None)
    assert "10 of them were cut short after 5 steps" in str(runs) and runs.data()["interval"] is None


def test_a_free_discount_is_set_and_said():
    runs = sm.simulate(sm.load("cyclic"), seed=0)
    assert "set to 0.9" in str(runs) and sm.plot(runs).get_xlabel() == "return"


def test_a_large_model_is_compared_with_floats():
    ring = [(s, a, (s + a) % 1500, 1, a) for s in range(1500) for a in (1, 2)]
    runs = sm.simulate(sm.MDP(ring, discount=0.5), episodes=10)
    assert runs.exact == pytest.approx(4) and runs.agrees and "In floats" in str(runs)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"policy": {"cool": "fast"}}, "no action for state warm"),
        ({"episodes": 1}, "from 2"),
        ({"seed": -1}, "whole number"),
        ({"steps": 10**9}, "past the limit"),
    ],
)
def test_refusals(keywords, message):
    with pytest.raises(sm.InputError, match=message):
        sm.simulate(sm.MDP(RACECAR, terminal=["over"], discount=0.5), **keywords)
