from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
import sympy

import symmdp as sm
from symmdp.algebra import Rational
from symmdp.solve.algorithms import horizon
from symmdp.syntax.term import apply, equation, term
from tests.iterate.small import END, RACECAR, actions, mean, random_rows, recursion

HALF = Fraction(1, 2)


def at(answer, **point):
    return answer.exact.subs({sympy.Symbol(name): sympy.Rational(x) for name, x in point.items()})


def racecar(**keywords):
    return sm.MDP(RACECAR, terminal=["over"], start="cool", **keywords)


@pytest.mark.parametrize("seed", range(12))
def test_values_agree_with_the_recursion(seed):
    rows, gamma, costs = random_rows(seed), [HALF, 1, 0][seed % 3], seed % 2
    mdp = sm.MDP(rows, terminal={END: 2}, discount=gamma, objective="minimise" if costs else "maximise")
    for mark, combine in (("*", min if costs else max), ("^uniform", mean)):
        V, Q = recursion(rows, gamma, combine, worth=2)
        asked = {f"V{mark}_0({END})": 2, f"V{mark}_3(s0)": V(3, "s0"), f"Q{mark}_2(s1,a)": Q(2, "s1", "a")}
        asked |= {f"A{mark}_3(s0,a)": Q(3, "s0", "a") - V(3, "s0"), f"delta{mark}_2(s0)": 0}
        for text, expected in asked.items():
            found = sm.ask(mdp, text)
            assert (found.exact, found.verdict, found.derivation.verdict) == (expected, *["verified"] * 2)


@pytest.mark.parametrize("seed", range(10))
def test_one_free_parameter(seed):
    free, combine = ["gamma", "r"][seed % 2], min if seed % 3 == 0 else max
    rows = random_rows(seed, (-1, 0, 1, 3, "r") if free == "r" else (-2, -1, 0, 1, 3))
    keywords = {"discount": HALF, "parameters": {"r": "real"}} if free == "r" else {}
    mdp = sm.MDP(rows, terminal=[END], objective=f"{combine.__name__}imise", **keywords)
    value, choice = sm.ask(mdp, "V*_4(s0)"), sm.ask(mdp, "pi*_4(s0)")
    assert {value.verdict, choice.verdict, choice.derivation.verdict} == {"verified"}
    points = [Fraction(n, 7) if free == "gamma" else Fraction(3 * n - 9, 2) for n in range(7)]
    for x in points + [Fraction(int(b.p), int(b.q)) for b in choice.breakpoints if b.is_Rational]:
        V, Q = recursion(rows, x if free == "gamma" else HALF, combine, r=x)
        assert at(value, **{free: x}) == V(4, "s0")
        (tied,) = {
            tied
            for where, tied in choice.ties["s0"]
            if where.contains({free: Rational(*x.as_integer_ratio())})
        }
        assert list(tied) == [a for a in actions(rows)["s0"] if Q(4, "s0", a) == V(4, "s0")]


@pytest.mark.parametrize("seed", range(4))
def test_several_free_parameters(seed):
    rows = random_rows(seed, (-1, 0, 2, "r"))
    value = sm.ask(sm.MDP(rows, terminal=[END], parameters={"r": "real"}), "V*_2(s0)")
    assert value.verdict == value.derivation.verdict == "verified"
    for gamma, r in product([0, Fraction(9, 10)], [-3, HALF, 4]):
        assert at(value, gamma=gamma, r=r) == recursion(rows, gamma, max, r=r)[0](2, "s0")


def test_an_irrational_breakpoint_is_exact_and_a_touch_is_none():
    wait = [
        ("s", "now", END, 1, 1),
        ("s", "later", "t", 1, 0),
        ("t", "on", "u", 1, 0),
        ("u", "on", END, 1, 2),
    ]
    assert sm.optimal(sm.MDP(wait, terminal=[END], horizon=3)).breakpoints == [sympy.sqrt(2) / 2]
    touch = sm.MDP([("s", "a", "s", 1, 0), ("s", "b", "s", 1, "r^2")], discount=1, parameters={"r": "real"})
    choice = sm.ask(touch, "pi*_1(s)")
    assert choice.breakpoints == [] and [tied for _, tied in choice.ties["s"]] == [("b",), ("a", "b"), ("b",)]


def test_the_time_dependent_policy_attains_the_optimum():
    mdp = racecar(discount=1, horizon=3).replace(terminal={"over": 12})
    best = sm.optimal(mdp)
    assert [rule["warm"] for rule in best.policy] == ["slow", "slow", "fast"]
    followed = sm.value(mdp, best.policy)
    assert dict(followed) == dict(best) and followed.verdict == best.verdict == "verified"
    assert "3 to 2" in str(best)


def test_a_given_time_dependent_policy():
    V = sm.value(racecar(), [{"cool": "fast"}, "uniform"])
    assert V["cool"] == 2 - 3 * sympy.Symbol("gamma") / 2 and V.at(gamma=1)["cool"] == HALF
    assert V.sweeps.cell(2, "cool").verdict == "verified"
    with pytest.raises(sm.InputError, match="no action"):
        V["warm"]
    with pytest.raises(sm.InputError, match="each of the 3 decisions"):
        sm.value(racecar(horizon=3), ["uniform"])


def test_a_partial_policy_has_values_while_it_has_actions():
    mdp = racecar(discount=1, policy={"cool": "fast"})
    assert dict(sm.ask(mdp, "V_1")) == {"cool": 2, "over": 0}
    with pytest.raises(sm.InputError, match="no action for state warm"):
        sm.ask(mdp, "V_2(cool)")


def test_occupancies_count_the_visits():
    visits = sm.ask(racecar(discount=1, policy={"cool": "fast", "warm": "fast"}), "occupancy_3")
    assert dict(visits) == {"cool": Fraction(7, 4), "warm": Fraction(3, 4), "over": Fraction(3, 4)}
    assert visits.verdict == visits.derivation.verdict == "verified"


def test_a_long_horizon_is_summarised():
    worked = sm.ask(sm.load("gold"), "J").worked()
    assert worked.verdict == "verified" and "≈ 93.2131" in str(worked) and "With 198" not in str(worked)


def test_the_checker_notices_a_broken_solver(monkeypatch):
    monkeypatch.setattr(horizon, "weighted", lambda terms: terms[0][1])
    assert sm.ask(racecar(), "V*_2(cool)").verdict == "refuted"


@pytest.mark.parametrize("relation", [equation, lambda x, y: apply("~", x, y)])
def test_the_checker_refuses_a_wrong_line(relation):
    right = sm.ask(racecar(discount=1), "V*_2(cool)")
    wrong = replace(right.derivation.steps[-1], statement=relation(right.quantity, term(4)), premises=())
    steps = (*right.derivation.steps, replace(wrong, rule="backward induction"))
    assert replace(right.derivation, steps=steps).verdict == "refuted"


@pytest.mark.parametrize(
    ("model", "text", "message"),
    [
        ("gold", "V*_1000000(r0c0)", "past the limit"),
        ("robot", "V*_30(low)", "fix all the parameters but one"),
        ("robot", "V*_T(low)", "whole number"),
        ("robot", "pi*_0(low)", "no decision left"),
        ("gold", "occupancy(r0c0)", "needs a policy"),
    ],
)
def test_refusals(model, text, message):
    with pytest.raises(sm.InputError, match=message):
        sm.ask(sm.load(model), text)


def test_a_result_by_cases_continues_its_chain():
    rows = [("in", "stay", "in", "2/3", 4), ("in", "stay", END, "1/3", 4), ("in", "quit", END, 1, 10)]
    text = str(sm.ask(sm.MDP(rows, terminal=[END]), "V*_2(in)").worked())
    assert "= max((12 + 20γ)/3, 10)\n           = ⎧ 10 if γ ≤ 9/10" in text
