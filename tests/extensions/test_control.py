import numpy as np
import pytest
import sympy as sp
from scipy.linalg import solve_discrete_are, solve_discrete_lyapunov

import symmdp as sm
from symmdp.algebra.dense import scaled
from symmdp.proof.certificates.control import check_cost, check_recursion, check_steady
from symmdp.proof.verdict import judge
from symmdp.solve.extensions.control import lyapunov, recursion, steady
from symmdp.syntax import parse

UNIT = sm.LinearQuadratic(A=1, B=1, Q=1, R=1)
CART = {"A": [[1, 1], [0, 1]], "B": [0, 1], "Q": [[1, 0], [0, 0]], "R": 1}


def test_the_scalar_example():
    cost, best, k = sm.control(UNIT, "k"), sm.control(UNIT), sp.Symbol("k")
    assert sp.cancel(cost.P + (k**2 + 1) / (k * (k + 2))) == 0
    assert cost.condition.as_set() == sp.Interval.open(-2, 0)
    assert ((1 + sp.sqrt(5)) / 2, (1 - sp.sqrt(5)) / 2) == (best.P, best.K)
    assert sp.oo == sm.control(UNIT, 1).P
    assert {x.verdict for x in (cost, best, sm.control(UNIT, 1))} == {"verified"}


def test_the_symbolic_closed_form_matches_scipy():
    ranges = {"a": "real", "b": "real", "q": "q > 0", "r": "r > 0"}
    system = sm.LinearQuadratic(A="a", B="b", Q="q", R="r", discount="gamma", parameters=ranges)
    best = sm.control(system)
    assert best.verdict == "verified"
    for a, b, q, r, gamma in (2, 1, 1, 3, 1), (-0.5, 2, 4, 1, 0.25), (0, 1, 2, 2, 1):
        point = {"a": a, "b": b, "q": q, "r": r, "gamma": gamma}
        expected = solve_discrete_are([[a * gamma**0.5]], [[b * gamma**0.5]], [[q]], [[r]])[0, 0]
        fixed = sm.control(system.at(point))
        assert [float(best.P.subs(point)), float(fixed.P)] == pytest.approx([expected] * 2)
        assert float(fixed.K) == pytest.approx(-gamma * a * b * expected / (r + gamma * b * b * expected))
        assert fixed.verdict == "verified"


@pytest.mark.parametrize("seed", range(6))
def test_matrices_match_scipy(seed):
    rng, n, m = np.random.default_rng(seed), 2 + seed % 2, 1 + seed % 3 // 2
    A, B, K = (rng.integers(-2, 3, shape) / 2 for shape in ((n, n), (n, m), (m, n)))
    system = sm.LinearQuadratic(A=A, B=B, Q=np.eye(n), R=np.eye(m), discount="1/4")
    best = sm.control(system, horizon=30)
    expected = solve_discrete_are(A / 2, B / 2, np.eye(n), np.eye(m))
    assert np.array(best.P, dtype=float) == pytest.approx(expected, abs=1e-4)
    assert best.verdict == "verified"
    M = (A + B @ K) / 2
    if max(abs(np.linalg.eigvals(M))) < 1 - 1e-9:
        cost = sm.control(system, K)
        assert np.array(cost.P, dtype=float) == pytest.approx(
            solve_discrete_lyapunov(M.T, np.eye(n) + K.T @ K)
        )
        assert cost.verdict == "verified"
    else:
        with pytest.raises(sm.InputError, match="not stable"):
            sm.control(system, K)


def test_the_stability_condition_matches_the_eigenvalues():
    cost = sm.control(sm.LinearQuadratic(**CART), ["k", "l"])
    for k, h in np.random.default_rng(0).uniform((-4, -4.5), (1, 0.5), (40, 2)):
        stable = max(abs(np.linalg.eigvals([[1, 1], [k, 1 + h]]))) < 1
        assert bool(cost.condition.subs({"k": k, "l": h})) == stable


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"R": 0}, "R must be symmetric and positive definite"),
        ({"Q": [[1, 2], [2, 1]]}, "Q must be symmetric and positive semidefinite"),
        ({"B": 1}, "B must be 2×1"),
        ({"A": [[1, 1], [0]]}, "rows of one length"),
        ({"A": [["c", 1], [0, 1]]}, "c is not a parameter"),
        ({}, "give a horizon"),
    ],
)
def test_refusals(change, cause):
    with pytest.raises(sm.InputError, match=cause):
        sm.control(sm.LinearQuadratic(**CART | change))


def test_the_checker_rejects_changed_answers():
    system = UNIT.replace(policy="k")
    K, stable = system.policy, parse("-2 < k < 0")
    P = lyapunov(system, K)[0]
    assert judge(check_cost, system, K, P, stable).verdict == "verified"
    for claim in (scaled(2, P), stable), (P, parse("k < 0")), (P, parse("-1 < k < 0")):
        assert judge(check_cost, system, K, *claim).verdict == "refuted"
    lazy = recursion(UNIT.replace(policy=0, horizon=2))
    assert judge(check_recursion, UNIT.replace(horizon=2), lazy).verdict == "refuted"
    other_root = (x._replace(weight=-x.weight) for x in steady(UNIT))
    assert judge(check_steady, UNIT, *other_root, UNIT.region).verdict == "refuted"
