"""Optimal values and actions agree with the enumeration of all policies, on small random models."""

from fractions import Fraction

import pytest
import sympy

import symmdp as sm
from symmdp.answers.optimality.attaining import attains
from tests.optimal import reference
from tests.optimal.reference import END, close, numbers, random_rows

SAMPLES = {
    "gamma": ["0", "1/4", "1/2", "99/100"],
    "r": ["-2", "-1", "0", "1/2", "1"],
    "p": ["0", "1/3", "1/2", "1"],
}
WITH_R = {"rewards": (-2, -1, 0, 0, 1, 2, "r", "r", "-r")}
WITH_P = {"chances": ("p", "p", "1/2")}


def model(rows, **keywords):
    used = {word.lstrip("1- ") for row in rows for word in row[3:]}
    ranges = {name: own for name, own in {"r": "real", "p": "0 <= p <= 1"}.items() if name in used}
    return sm.MDP(rows, terminal=[END] * any(row[2] == END for row in rows), parameters=ranges, **keywords)


def at(expression, point):
    return expression.subs({sympy.Symbol(name): sympy.Rational(x) for name, x in point.items()})


def tied_at(best, s, point):
    found = at(sm.ask(best.model, f"pi*({s})").exact, point)
    return None if found is sympy.nan else tuple(sorted(map(str, found)))


def points(mdp, seed):
    """Some points of the range, with its ends and its rational breakpoints."""
    found = [
        {name: SAMPLES[name][(k + seed * i) % len(SAMPLES[name])] for i, name in enumerate(mdp.parameters)}
        for k in range(5)
    ]
    if len(mdp.parameters) == 1:
        found += [{mdp.parameters[0]: str(x)} for x in sm.optimal(mdp).breakpoints if x.is_Rational]
    return found


@pytest.mark.parametrize(
    ("kinds", "discount", "seeds"),
    [
        ({}, "gamma", 30),
        (WITH_R, "1/2", 10),
        (WITH_P, "9/10", 10),
        (WITH_R, "gamma", 4),
        (WITH_P, "gamma", 6),
    ],
)
def test_discounted(kinds, discount, seeds, first=0):
    for seed in range(first, first + seeds):
        rows, costs = random_rows(seed, **kinds), seed % 3 == 0
        best = sm.optimal(model(rows, discount=discount, objective="minimise" if costs else "maximise"))
        assert best.verdict == "verified", seed
        for point in points(best.model, seed):
            gamma = Fraction(point.get("gamma", discount))
            V, ties = reference.best_discounted(numbers(rows, **point), gamma, min if costs else max)
            assert {s: at(best[s], point) for s in V} == V, (seed, point)
            assert {s: tied_at(best, s, point) for s in V} == ties, (seed, point)
            assert best.at(point).actions == ties, (seed, point)
            inside = [region for region in best.regions if at(region.condition, point)]
            assert inside
            assert all(
                reference.discounted(numbers(rows, **point), each.policy, gamma) == V for each in inside
            )
        assert {best.formula(s).verdict for s in best} == {"verified"}, seed


def test_undiscounted_at_a_point(seeds=range(120)):
    for seed in seeds:
        rows = random_rows(seed, rewards=(-1, 0, 1) if seed % 2 else (-2, -1, -1, 0, 0, 1))
        V, optimal, gains = reference.best_total(numbers(rows))
        best = sm.optimal(mdp := model(rows, discount=1))
        assert best.verdict == "verified", seed
        assert all(close(best[s], V[s]) and best.formula(s).verdict == "verified" for s in V), seed
        assert best.policy in optimal, seed
        for s, ties in best.actions.items():
            taken = {policy[s] for policy in optimal}
            assert ties is None or set(ties) - set(best.idle.get(s, ())) == taken, (seed, s)
            gain = sm.ask(mdp, f"gain*({s})")
            assert close(gain.exact, gains[s]) and gain.verdict == "verified", (seed, s)
        for policy in reference.policies(rows)[:4]:
            assert attains(mdp, policy) == (policy in optimal), (seed, policy)


def test_costs_mirror_rewards_at_discount_one():
    for seed in range(25):
        rows = numbers(random_rows(seed, rewards=(-1, 0, 1)))
        V, optimal, _ = reference.best_total(rows)
        costs = [(*row[:4], -row[4]) for row in rows]
        best = sm.optimal(sm.MDP(costs, terminal=[END], discount=1, objective="minimise"))
        assert all(close(-best[s], V[s]) and best.formula(s).verdict == "verified" for s in V), seed
        assert best.policy in optimal, seed


def test_undiscounted_action_values(seeds=range(40)):
    """Q*(s, a) is V* of a new state whose one action is a copy of a."""
    for seed in seeds:
        rows = random_rows(seed, rewards=(-1, 0, 1))
        mdp, (s, a, *_) = model(rows, discount=1), rows[-1]
        copied = [("new", *row[1:]) for row in rows if row[:2] == (s, a)]
        Q = sm.ask(mdp, f"Q*({s},{a})")
        assert close(Q.exact, reference.best_total(numbers(rows + copied))[0]["new"]), seed
        assert Q.verdict == "verified"


@pytest.mark.parametrize(("kinds", "seeds"), [(WITH_R, 15), (WITH_P, 15), (WITH_R | WITH_P, 4)])
def test_undiscounted_with_parameters(kinds, seeds, first=2):
    for seed in range(first, first + seeds):
        rows = random_rows(seed, **kinds)
        best = sm.optimal(mdp := model(rows, discount=1))
        assert best.verdict == "verified", seed
        for point in points(mdp, seed):
            V, optimal, gains = reference.best_total(numbers(rows, **point))
            assert all(close(at(best[s], point), V[s]) for s in V), (seed, point)
            assert all(close(at(sm.ask(mdp, f"gain*({s})").exact, point), gains[s]) for s in V), (seed, point)
            assert {s: tied_at(best, s, point) for s in V} == best.at(point).actions, (seed, point)
            inside = [region.policy for region in best.regions if at(region.condition, point)]
            assert inside and all(policy in optimal for policy in inside), (seed, point)
        assert {sm.ask(mdp, f"{kind}*({s})").verdict for s in V for kind in ("V", "gain")} == {"verified"}, (
            seed
        )
