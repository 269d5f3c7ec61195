import json
import random
from fractions import Fraction

import numpy as np
import pytest

import symmdp as sm
from symmdp.cli import main
from tests.iterate.small import END, RACECAR, random_rows


def assert_within_bound(found, exact, tolerance):
    assert found.bound <= tolerance and list(found) == list(exact)
    assert all(abs(Fraction(found[s]) - Fraction(str(exact[s]))) <= found.bound for s in exact)


@pytest.mark.parametrize("seed", range(24))
def test_the_bound_holds(seed):
    gamma, tolerance = ["0", "0.5", "0.999", "1"][seed % 4], [0.5, 1e-3, 1e-7][seed % 3]
    keywords = {"horizon": 7} if seed % 5 == 0 else {"objective": "minimise"} if seed % 5 == 1 else {}
    rows = random_rows(seed, leak=gamma == "1")
    mdp = sm.MDP(rows, terminal={END: 3}, discount=gamma, state_rewards={"s0": "1/3"}, **keywords)
    best = sm.optimal(mdp, tolerance=tolerance)
    assert_within_bound(best, sm.optimal(mdp), tolerance)
    assert_within_bound(best, sm.value(mdp, best.policy), tolerance)
    assert_within_bound(sm.value(mdp, "uniform", tolerance), sm.value(mdp, "uniform"), tolerance)


@pytest.mark.parametrize("tolerance", [0.1, 1e-10])
def test_discount_one_where_endless_policies_lose(tolerance):
    mdp = sm.load("4x3").at(r=-0.04)
    assert_within_bound(sm.optimal(mdp, tolerance=tolerance), sm.optimal(mdp), tolerance)


def test_a_slow_chain_is_solved_outright():
    walk = [(i, i + step, 0.5, 1) for i in range(1, 300) for step in (-1, 1)]
    V = sm.value(sm.MDP(chain=walk, terminal=[0, 300], discount=1), tolerance=1e-4)
    assert all(abs(V[i] - i * (300 - i)) <= V.bound for i in range(301))


def test_agrees_with_a_dense_solution_and_leaves_the_model_alone():
    rng, n = np.random.default_rng(0), 200
    rows = [(s, 0, int(rng.integers(n)), p, float(rng.normal())) for s in range(n) for p in (0.2, 0.3, 0.5)]
    P, r = np.zeros((n, n)), np.zeros(n)
    for s, _, t, p, reward in rows:
        P[s, t] += p
        r[s] += p * reward
    mdp = sm.MDP(rows, discount=0.99)
    V = sm.value(mdp, tolerance=1e-8)
    assert abs(V.array - np.linalg.solve(np.eye(n) - 0.99 * P, r)).max() <= V.bound
    assert list(mdp.columns.next) == [row[2] for row in rows]
    assert "192 more states" in str(V) and "Not exact" in str(V) and V.verdict == "approximate"


def test_a_partial_policy():
    V = sm.value(sm.MDP(RACECAR, terminal=["over"], discount=0.5), {"cool": "slow"}, 1e-9)
    assert dict(V) == pytest.approx({"cool": 2, "over": 0})
    with pytest.raises(sm.InputError, match="no action for state warm"):
        V["warm"]


@pytest.mark.parametrize(
    ("idle", "discount", "tolerance", "message"),
    [
        (0, "gamma", 1e-6, "value for gamma"),
        (1, 0.9, 1e-18, "cannot guarantee"),
        (-1, 1, 1e-18, "cannot guarantee"),
        (1, "0.999999999999999", 1, "too near 1"),
        (0, 0.9, 0, "positive number"),
        (0, 0.9, float("nan"), "positive number"),
        (1, 1, 1e-6, "go on for ever"),
    ],
)
def test_refusals(idle, discount, tolerance, message):
    mdp = sm.MDP([("s", "idle", "s", 1, idle), ("s", "go", END, 1, -1)], terminal=[END], discount=discount)
    with pytest.raises(sm.InputError, match=message):
        sm.optimal(mdp, tolerance=tolerance)


@pytest.mark.parametrize("seed", range(40))
def test_discount_one_with_free_cycles(seed):
    """Moves are free or cost 1, and only an ending pays. The policy must not idle where it can gain."""
    rng, ends = random.Random(seed), {"win": 2, "lose": -1}
    rows = [
        (s, a, rng.choice([*range(5), *range(5), *ends]), p, rng.choice([0, 0, 0, 0, -1]))
        for s in range(5)
        for a in "ab"
        for p in rng.choice([[1], [0.5, 0.5]])
    ]
    rows += [(s, "quit", end, 0.5, -3) for s in range(5) for end in ends]
    mdp = sm.MDP(rows, terminal=ends, discount=1)
    best = sm.optimal(mdp, tolerance=1e-8)
    assert_within_bound(best, sm.optimal(mdp), 1e-8)
    assert_within_bound(best, sm.value(mdp, best.policy), 1e-8)
    assert_within_bound(sm.value(mdp, best.policy, 1e-8), sm.optimal(mdp), 1e-8)


def test_a_model_that_never_ends_is_refused_at_discount_one():
    with pytest.raises(sm.InputError, match="no terminal state is reached"):
        sm.value(sm.MDP(chain=[("s", "s", 1, -1)], discount=1), tolerance=1e-6)


def test_the_command(capsys):
    assert main(["solve", "blackjack", "--tolerance", "1e-6", "--format", "json"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert abs(data["values"]["0"] - 10 / 3) <= data["bound"] <= 1e-6
    assert (data["actions"]["0"], data["verdict"]) == ("draw", "approximate")


def test_the_first_actions_over_a_horizon_are_drawn():
    assert sm.plot(sm.optimal(sm.load("gold"), tolerance=1e-6)).texts


def test_the_optimum_of_a_pomdp_is_labelled():
    tiger = sm.load("tiger").at(gamma=0.5)
    for result in (
        sm.optimal(tiger, tolerance=1e-6),
        sm.simulate(tiger, episodes=5),
        sm.value_iteration(tiger),
    ):
        assert "fully observed" in str(result)


def test_a_flat_grid_agrees_with_the_exact_solution():
    grid = {"map": "\n".join([". . . . . ."] * 5 + [". . . . . G"]), "exits": ["G"], "slip": 0.2, "step": -1}
    mdp = sm.MDP(grid=grid, discount=0.99)
    assert_within_bound(sm.optimal(mdp, tolerance=1e-9), sm.optimal(mdp), 1e-9)
