import pickle

import numpy as np
import pytest
import sympy as sp
from scipy.linalg import solve_discrete_are, solve_discrete_lyapunov

import symmdp as sm
from symmdp.algebra.dense import scaled
from symmdp.proof.certificates.control import check_cost, check_idle, check_recursion, check_steady
from symmdp.proof.verdict import judge
from symmdp.solve.extensions.control import lyapunov, recursion, steady
from symmdp.syntax import parse
from tests.extensions.reference import saved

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
    K, stable = system.K, parse("-2 < k < 0")
    P = lyapunov(system, K)[0]
    assert judge(check_cost, system, K, P, stable).verdict == "verified"
    for claim in (scaled(2, P), stable), (P, parse("k < 0")), (P, parse("-1 < k < 0")):
        assert judge(check_cost, system, K, *claim).verdict == "refuted"
    lazy = recursion(UNIT.replace(policy=0, horizon=2))
    assert judge(check_recursion, UNIT.replace(horizon=2), lazy).verdict == "refuted"
    other_root = (x._replace(weight=-x.weight) for x in steady(UNIT))
    assert judge(check_steady, UNIT, *other_root, UNIT.region).verdict == "refuted"


def test_a_quantity_covers_the_whole_range():
    cost, k = sm.ask(UNIT.replace(policy="k"), "P"), sp.Symbol("k")
    assert [cost.exact.subs(k, x) for x in (-1, 0, 1)] == [2, sp.oo, sp.oo]
    assert (cost.at(k=-1).exact, cost.at(k=1).exact, cost.verdict) == (2, sp.oo, "verified")
    assert sm.ask(UNIT.replace(policy="k"), "P*_3").exact == sp.Rational(8, 5)


@pytest.mark.parametrize(
    ("point", "P"), [((2, 0, 1, 1), sp.oo), ((2, 1, 0, 1), 0), ((0.5, 0, 3, 1), 4), ((2, 1, 3, 0), 3)]
)
def test_where_no_control_helps_the_best_gain_is_zero(point, P):
    ranges = {"a": "real", "b": "real", "q": "q >= 0", "g": "0 <= g <= 1"}
    values = dict(zip(ranges, map(sp.nsimplify, point), strict=True))
    system = sm.LinearQuadratic(A="a", B="b", Q="q", R=1, discount=values.pop("g"), parameters=ranges)
    system = system if system.discount else system.replace(discount="g")
    found = [sm.ask(system, name) for name in "PK"]
    assert [x.exact.subs(values | {"g": 0}, simultaneous=True) for x in found] == [P, 0]
    assert {x.verdict for x in found} == {"verified"}


def test_the_checker_rejects_idling_where_control_helps():
    free = UNIT.replace(A="1/2", B="b", parameters={"b": "real"})
    assert judge(check_idle, free, parse("4/3"), free.region.where(parse("b = 0"))).verdict == "verified"
    assert judge(check_idle, free, parse("1"), free.region.where(parse("b = 0"))).verdict == "refuted"
    assert judge(check_idle, free, parse("4/3"), free.region).verdict == "refuted"


@pytest.mark.parametrize("quantity", ["P_3", "K_3", "P_9(1, 2)", "P", "P*_2", "K", "P_0"])
def test_answers_are_saved_and_checked_again(tmp_path, quantity):
    system = sm.LinearQuadratic(**CART, policy=[-1, "k"], final=[[1, 0], [0, 2]], discount=0.5)
    assert sm.ask(system, quantity).exact is not None
    assert saved(tmp_path, system, quantity) == "verified"
    tampered = saved(tmp_path, system, quantity, change=lambda s: s.replace('"exact": "', '"exact": "2*'))
    assert tampered == "refuted"


def test_a_system_is_a_model(tmp_path):
    system = sm.LinearQuadratic(**CART, discount="gamma", horizon=3).at(gamma=0.5)
    sm.convert(system, tmp_path / "cart.yaml")
    for copy in sm.load(tmp_path / "cart.yaml"), pickle.loads(pickle.dumps(system)):
        assert sm.control(copy).stages == sm.control(system).stages


@pytest.mark.parametrize(
    "use",
    [sm.value, sm.q, sm.optimal, sm.bellman, sm.classes, sm.kind, sm.simulate, sm.plot, sm.value_iteration],
)
def test_what_needs_a_list_of_states_is_refused(use):
    with pytest.raises(sm.InputError, match="linear-quadratic"):
        repr(use(UNIT))


@pytest.mark.parametrize("policy", [None, "k", 1])
def test_scalar_results_are_saved_and_checked_again(tmp_path, policy):
    assert saved(tmp_path, UNIT.replace(policy=policy), "P") == "verified"
    sm.control(UNIT, policy).save(path := tmp_path / "control.json")
    assert sm.verify(path).verdict == "verified"
    path.write_text(path.read_text().replace('"P": "', '"P": "2*'))
    assert sm.verify(path).verdict == "refuted"


def test_awkward_answers_are_given_in_decimals_too():
    assert "P ≈ 1.618" in sm.control(UNIT).export()
    assert "K_5 ≈ [−0.470" in sm.ask(sm.LinearQuadratic(**CART), "K_5").export()
