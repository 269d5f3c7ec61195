"""Comparing two policies, and the best value of a parameter."""

from fractions import Fraction

import pytest
import sympy
from sympy import Rational, sqrt

import symmdp as sm
from symmdp.cli import main
from symmdp.proof.certificates.preference import check_best, check_comparison
from symmdp.proof.verdict import judge
from symmdp.syntax import parse
from tests.optimal import reference
from tests.optimal.test_enumeration import WITH_P, WITH_R, at, model, points

p = sympy.Symbol("p")


def corridor(**keywords):
    """Sutton and Barto's short corridor, in whose middle cell the actions are switched."""
    moves = {1: (2, 1), 2: (1, 3), 3: ("goal", 2)}
    rows = [
        (s, a, t, 1, -1) for s, ahead in moves.items() for a, t in zip(("right", "left"), ahead, strict=True)
    ]
    usual = {
        "discount": 1,
        "parameters": {"p": "0 < p < 1"},
        "policy": lambda s: {"right": "p", "left": "1-p"},
    }
    return sm.MDP(rows, terminal=["goal"], start=1, **usual | keywords)


def payoff(reward, span, **keywords):
    return sm.MDP(
        chain=[("s", "end", 1, reward)],
        terminal=["end"],
        start="s",
        discount=1,
        parameters={"p": span},
        **keywords,
    )


@pytest.mark.parametrize("span", ["0 < p < 1", "0 <= p <= 1"])
def test_the_short_corridor(span):
    best = sm.best_parameter(corridor(parameters={"p": span}))
    assert (best.points, best.exact, best.verdict) == ([2 - sqrt(2)], -6 - 4 * sqrt(2), "verified")


def test_a_best_value_of_higher_degree():
    best = sm.best_parameter(mdp := corridor(discount="9/10"))
    J = sm.ask(mdp, "J").exact
    assert abs((J.subs(p, best.points[0].evalf(30)) - best.exact).evalf(30)) < 1e-25
    assert all(J.subs(p, Rational(k, 20)) < best.exact.evalf(30) for k in range(1, 20))
    assert best.verdict == "verified"


@pytest.mark.parametrize(
    ("reward", "span", "objective", "where", "value"),
    [
        ("p", "0 <= p <= 1", "maximise", [1], 1),
        ("p^2", "-1 <= p <= 1", "maximise", [-1, 1], 1),
        ("p^3 - 6p", "p > 0", "minimise", [sqrt(2)], -4 * sqrt(2)),
        ("1/(1 + p^2)", "real", "maximise", [0], 1),
    ],
)
def test_ends_ties_and_costs(reward, span, objective, where, value):
    best = sm.best_parameter(payoff(reward, span, objective=objective))
    assert (best.points, best.exact, best.verdict) == (where, value, "verified")


@pytest.mark.parametrize(
    ("reward", "span", "message"),
    [
        ("p", "0 < p < 1", "tends to 1 as p approaches 1"),
        ("1/p", "0 < p <= 1", "tends to ∞"),
        ("-1/p", "p >= 1", "tends to 0"),
    ],
)
def test_a_supremum_that_is_never_reached_is_refused(reward, span, message):
    with pytest.raises(sm.InputError, match=message):
        sm.best_parameter(payoff(reward, span))


def test_tuning_needs_one_parameter():
    with pytest.raises(sm.InputError, match="has gamma, p"):
        sm.best_parameter(corridor(discount="gamma"))


@pytest.mark.parametrize(("kinds", "discount"), [({}, "gamma"), (WITH_R, "gamma"), (WITH_P, 1), (WITH_R, 1)])
def test_comparisons_agree_with_the_values_at_points(kinds, discount):
    for seed in range(5):
        rows = reference.random_rows(seed, **kinds)
        pair = reference.policies(rows)[0], reference.policies(rows)[-1]
        found = sm.compare(mdp := model(rows, discount=discount), *pair)
        assert found.verdict == found.derivation.verdict == "verified", seed
        for point in points(mdp, seed):
            a, b = (_values(reference.numbers(rows, **point), policy, point.get("gamma")) for policy in pair)
            expected = {s: None not in (a[s], b[s]) and bool(a[s] >= b[s] - 1e-9) for s in a}
            assert {s: bool(at(found[s], point)) for s in a} == expected, (seed, point)
            assert bool(at(found.condition, point)) == all(expected.values())


def _values(rows, policy, gamma):
    if gamma is not None:
        return reference.discounted(rows, policy, Fraction(gamma))
    return {s: reference.limit(*sums)[0] for s, sums in reference.partial_sums(rows, policy).items()}


def test_the_lower_cost_is_the_better(dice):
    found = sm.compare(dice.replace(objective="minimise"), {"in": "stay"}, {"in": "quit"})
    assert found.condition == (sympy.Symbol("gamma") <= Rational(9, 10)) and found.verdict == "verified"


def test_the_checker_refuses_a_wrong_condition_or_a_wrong_peak():
    region, f = corridor().domain, parse("p(1 - p)")
    assert judge(check_comparison, f, ">=", parse("p/2"), parse("p <= 1/2"), region).verdict == "verified"
    assert judge(check_comparison, f, ">=", parse("p/2"), parse("p < 1/2"), region).verdict == "refuted"
    claims = [("1/4", "p = 1/2"), ("2/9", "p = 1/3"), ("1/3", "p = 2"), ("1/4", "p = 1/3")]
    found = [judge(check_best, f, ">=", parse(best), parse(where), region).verdict for best, where in claims]
    assert found == ["verified", "refuted", "refuted", "refuted"]


def test_the_command_line(tmp_path, capsys):
    sm.convert(corridor(), path := tmp_path / "corridor.yaml")
    assert main(["tune", str(path)]) == main(["compare", str(path), "pi", "uniform"]) == 0
    shown = capsys.readouterr().out
    assert "p = 2 − √2" in shown and "1/2 ≤ p ≤ 2/3" in shown
    assert main(["compare", str(path), "pi", "unifrom"]) == 2
