from dataclasses import replace
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import symmdp as sm
from symmdp.proof.derivation import Derivation
from symmdp.syntax import parse
from symmdp.syntax.term import INFINITY, ZERO, equation, term

gamma, T, p, c = sympy.symbols("gamma T p c")
REWARDS = st.lists(st.integers(-3, 3), max_size=4)


@given(REWARDS, REWARDS.filter(bool), st.sampled_from([0, Fraction(1, 2), Fraction(1, 10)]))
def test_a_return_is_the_limit_of_its_partial_sums(first, repeat, discount):
    G = sm.discounted_return(first, repeat, discount=discount)
    partial = sum(r * discount**k for k, r in enumerate(first + repeat * 60))
    assert abs(G.exact - partial) < 1e-15 and G.verdict == G.derivation.verdict == "verified"


@pytest.mark.parametrize(
    ("repeat", "expected"),
    [([], 3), ([0, 0], 3), ([2, -1], sympy.oo), ([-1], -sympy.oo), ([1, -1], sympy.nan)],
)
def test_returns_without_discount(repeat, expected):
    G = sm.discounted_return([1, 2], repeat).at(gamma=1)
    assert G.exact == expected and G.verdict == G.derivation.verdict == "verified"


def test_symbolic_rewards():
    G = sm.discounted_return([1], [c])
    assert sympy.simplify(G.exact - (1 + gamma * c / (1 - gamma))) == 0 and G.derivation.verdict == "verified"
    assert [G.at(gamma=1).exact.subs(c, x) for x in (-1, 0, 1)] == [-sympy.oo, 1, sympy.oo]
    assert G.at(gamma=0.5, c=4).exact == 5 and G.at(gamma=1).derivation.verdict == "verified"


@pytest.mark.parametrize(
    "asked",
    ["G(repeat(1), 2)", "G(V(S0))", "G(1/gamma)", "G(repeat(repeat(1)))", "G_max_2.5", "G^uniform(1)"],
)
def test_what_is_not_a_return_is_refused(asked):
    with pytest.raises(sm.InputError):
        sm.ask(sm.load("cyclic"), asked)


def test_bad_arguments_are_refused():
    for call in (
        sm.discounted_return,
        lambda: sm.discounted_return("12"),
        lambda: sm.return_bounds(sm.load("cyclic"), -1),
    ):
        with pytest.raises(sm.InputError):
            call()


def test_the_bounds_of_the_cyclic_model():
    mdp = sm.load("cyclic")
    assert [x.exact for x in sm.return_bounds(mdp)] == [0, 5 / (1 - gamma)]
    assert [x.exact for x in sm.return_bounds(mdp.at(gamma=1), "T")] == [0, 5 * T]
    assert [x.exact for x in sm.return_bounds(mdp.at(gamma=1))] == [0, sympy.oo]
    assert sm.ask(mdp.replace(horizon=3).at(gamma=0.9), "G_max").exact == sympy.Rational(271, 20)
    assert sm.ask(mdp.at(gamma=0), "G_max_T").exact.subs(T, 0) == 0


def test_0_is_a_reward_only_where_episodes_end():
    mdp = sm.MDP(
        chain=[("s", "s", "1 - p", 2), ("s", "end", "p", 3)],
        terminal=["end"],
        parameters={"p": "0 <= p <= 1"},
    )
    low, high = sm.return_bounds(mdp.at(gamma=0.5))
    assert [(low.exact.subs(p, x), high.exact.subs(p, x)) for x in (0, 0.5, 1)] == [(4, 4), (0, 6), (0, 6)]


def returns_of(mdp, s, steps):
    if s in mdp.terminal or not steps:
        return {mdp.terminal.get(s, 0)}
    moves = {(o.next, o.reward) for outcomes in mdp.outcomes[s].values() for o in outcomes}
    return {r + mdp.discount * later for next, r in moves for later in returns_of(mdp, next, steps - 1)}


@pytest.mark.parametrize("discount", [0, "1/2", "0.9", 1])
@pytest.mark.parametrize("seed", range(8))
def test_the_bounds_hold_every_return_and_value(random_model, seed, discount):
    mdp = random_model(seed, discount=discount)
    for steps in range(4):
        low, high = bounds = sm.return_bounds(mdp, steps)
        assert all(low.value <= G <= high.value for s in mdp.states for G in returns_of(mdp, s, steps))
        assert bounds.verdict == "verified"
    low, high = sm.return_bounds(mdp)
    assert all(low.exact <= V <= high.exact for V in sm.value(mdp).values() if V is not sympy.nan)


@pytest.mark.parametrize("seed", range(6))
def test_a_formula_for_a_bound_agrees_with_the_model_at_each_point(random_model, seed):
    mdp = random_model(seed, symbolic=True)
    for bound in sm.return_bounds(mdp, "T"):
        assert bound.verdict == "verified"
        for point in (
            {"p": x, "c": y, "gamma": Fraction(1, 3)} for x in (0, Fraction(1, 2), 1) for y in (-9, 9)
        ):
            there = sm.ask(mdp.at(point), bound.quantity.kind + "_2").exact
            assert bound.exact.subs({sympy.Symbol(name): x for name, x in point.items()}).subs(T, 2) == there


@pytest.mark.parametrize(
    ("discount", "asked", "wrong", "witness"),
    [
        ("gamma", "G_max", "4/(1 - gamma)", None),
        ("gamma", "G_max", "4/(1 - gamma)", (term(4), ZERO)),
        ("gamma", "G_max", "6/(1 - gamma)", (term(6), ZERO)),
        ("gamma", "G_min", "1/(1 - gamma)", (term(1), ZERO)),
        ("gamma", "G_max_T", "5/(1 - gamma)", None),
        ("gamma", "G(1, repeat(2))", "1 + 2/(1 - gamma)", None),
        (1, "G(repeat(1, -1))", "1/2", None),
        (1, "G_max", "5", None),
        (1, "G_min", -INFINITY, None),
    ],
)
def test_the_checker_rejects_a_wrong_return(discount, asked, wrong, witness):
    answer = sm.ask(sm.load("cyclic").replace(discount=discount), asked)
    step = next(step for step in answer.derivation.steps if step.rule == "return")
    claim = equation(answer.quantity, parse(wrong) if isinstance(wrong, str) else wrong)
    step = replace(step, statement=claim, witness=witness or step.witness)
    assert Derivation((), claim, (step,), answer.derivation.hypotheses, answer.model).verdict == "refuted"
