import random
from fractions import Fraction

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import symmdp as sm

gamma, p, r = sympy.symbols("gamma p r")
seeds = st.integers(0, 10**6)


def random_model(seed, share=Fraction(1, 2), reward=1):
    rng = random.Random(seed)
    n, rows = rng.randint(1, 4), []
    for s in range(n):
        for a in "ab"[: rng.randint(1, 2)]:
            for weight in rng.choice([[1], [1], [share, 1 - share]]):
                rows.append((s, a, rng.randint(0, n - seed % 2), weight, rng.choice([-1, 0, 0, reward])))
    ends = {n: rng.randint(0, 2)} if any(row[2] == n for row in rows) else {}
    return sm.MDP(rows, terminal=ends, policy="uniform", start=0), rows, ends


def matrices(rows, ends):
    """P and r of the uniform policy, straight from the rows."""
    n = len({row[0] for row in rows}) + len(ends)
    P, rewards = sympy.zeros(n, n), sympy.Matrix([ends.get(s, 0) for s in range(n)])
    for s, _, after, weight, reward in rows:
        chance = sympy.S(weight) / len({row[1] for row in rows if row[0] == s})
        P[s, after] += chance
        rewards[s] += chance * reward
    return P, rewards


@settings(max_examples=25)
@given(seeds, st.booleans())
def test_closed_forms_agree_with_a_matrix_inverse(seed, symbolic):
    mdp, rows, ends = random_model(seed, *((p, r) if symbolic else ()))
    point = {gamma: sympy.Rational(seed % 7, 7), p: sympy.Rational(seed % 4, 3), r: seed % 5 - 2}
    P, rewards = (m.subs(point) for m in matrices(rows, ends))
    visits = (sympy.eye(P.rows) - point[gamma] * P).inv()
    v = visits * rewards
    V, Q, A, D, M = (f(mdp) for f in (sm.value, sm.q, sm.advantage, sm.td_error, sm.occupancy))
    assert {table.verdict for table in (V, Q, A, D, M)} == {"verified"}
    assert V.matrix.subs(point) == v
    assert M.matrix.subs(point) == visits
    assert sm.ask(mdp, "J").exact.subs(point) == v[0]
    for s, a in Q:
        backup = sympy.S(sum(w * (x + gamma * v[t]) for *pair, t, w, x in rows if pair == [s, a])).subs(point)
        assert Q[s, a].subs(point) == backup
        assert A[s, a].subs(point) == D[s, a].subs(point) == backup - v[s]


def limits(P, rewards):
    """The limit of each state's partial sums, judged from a dozen steps far out."""
    P, rewards = np.array(P, dtype=float), np.array(rewards, dtype=float).ravel()
    sums = [np.zeros(len(P))]
    for _ in range(6000):
        sums.append(rewards + P @ sums[-1])
    for late in np.array(sums[-13:]).T:
        drift = late[-1] - late[0]
        yield np.sign(drift) * np.inf if abs(drift) > 1e-6 else np.nan if np.ptp(late) > 1e-6 else late[-1]


@settings(max_examples=120)
@given(seeds)
def test_at_discount_one_a_value_is_the_limit_of_the_partial_sums(seed):
    mdp, rows, ends = random_model(seed)
    V = sm.value(mdp).at(gamma=1)
    assert V.verdict == sm.advantage(mdp).at(gamma=1).verdict == "verified"
    assert [float(x) for x in V.values()] == pytest.approx(list(limits(*matrices(rows, ends))), nan_ok=True)


@given(seeds)
def test_a_formula_by_cases_is_right_at_the_ends_of_the_range(seed):
    V = sm.value(random_model(seed, p, r)[0]).at(gamma=1)
    assert V.verdict == "verified"
    for point in ({"p": a, "r": b} for a in (0, Fraction(1, 2), 1) for b in (0, 1, 2)):
        point = {name: x for name, x in point.items() if name in V.model.parameters}
        assert {s: x.subs(point) for s, x in V.items()} == dict(V.at(point))


def test_oscillations_in_opposite_phase_cancel():
    rows = [("s", "A", 0.5, 3), ("s", "B", 0.5, 3), ("A", "B", 1, 1), ("B", "A", 1, -1)]
    V = sm.value(sm.MDP(chain=rows, discount=1))
    assert (V["s"], V["A"], V.verdict) == (3, sympy.nan, "verified")


def test_a_partial_policy_has_values_where_it_reaches_no_gap():
    rows = [(0, "a", 1, 1, 1), (0, "b", "end", 1, 2), (1, "a", 0, 1, 0), (1, "b", 1, 1, 0), (2, "a", 1, 1, 0)]
    V = sm.value(sm.MDP(rows, terminal=["end"]), {0: "b"})
    assert dict(V) == {0: 2, "end": 0}
    with pytest.raises(sm.InputError, match="no action for state 1, which it can reach from 2"):
        V[2]


def test_arrays_are_accurate_where_float_arithmetic_is_not():
    V = sm.value(sm.load("gridworld")).formula("r2c2")
    points = [0, 0.5, 0.99, 0.999999]
    assert V(gamma=points) == pytest.approx([float(V.at(gamma=x).exact) for x in points], rel=1e-11)
    assert np.isnan(V(gamma=1.5))


def test_arrays_follow_the_model_at_discount_one():
    V = sm.value(sm.MDP(chain=[("A", "B", 1, 1), ("B", "A", 1, -1)])).formula("A")
    assert V(gamma=[0.25, 1]) == pytest.approx([0.8, np.nan], nan_ok=True)


def test_a_table_rounds_long_fractions_but_a_single_answer_does_not():
    V = sm.value(sm.load("gridworld").at(gamma=0.9))
    assert "V(r2c2) ≈ 0.673113" in V.export() and "/" not in V.export()
    assert str(V["r2c2"]) in V.formula("r2c2").export() and str(V["r2c2"]) in V.export("json")


def test_a_partial_policy_says_where_it_has_no_value():
    blackjack = sm.load("blackjack")
    assert "From 0 and 3, the policy" in sm.value(blackjack, {"2": "draw", "4": "stop", "5": "stop"}).export()
    assert "From" not in sm.value(blackjack, "uniform").export()


def test_the_range_is_listed_with_commas():
    V = sm.value(sm.load("robot").at(alpha=0.5, beta=0.5, rs=4, rw=1), "careful")
    assert "for α = 0.5, β = 0.5, rs = 4, rw = 1 and 0 ≤ γ < 1" in V.export()
