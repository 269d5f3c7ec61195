from dataclasses import replace
from fractions import Fraction as F

import pytest
import sympy as sp

import symmdp as sm
from symmdp.proof.certificates.chance_rules import check_probability
from symmdp.proof.certificates.variance import check_moments, check_variance
from symmdp.proof.verdict import judge
from symmdp.solve.extensions.variance import unbounded
from tests.extensions.reference import episodes, exact, random_model, returns

ARMS = {"left": "1/4", "right": {5: "1/10", 0: "9/10"}}


def variance_of(distribution):
    return sum(p * g**2 for g, p in distribution.items()) - sum(p * g for g, p in distribution.items()) ** 2


@pytest.mark.parametrize("seed", range(10))
def test_episodes_match_brute_force(seed):
    model, k = random_model(seed), 1 + seed % 3
    mdp, expected, totals = sm.MDP(**model), episodes(model, k), returns(model, k)
    listed, distribution = sm.trajectories(mdp, horizon=k), sm.distribution(mdp, horizon=k)
    assert sorted(map(str, listed and [tuple(e) for e in listed])) == sorted(
        str((path, sp.Rational(p), sp.Rational(g))) for path, p, g in expected
    )
    assert distribution.probabilities == {sp.Rational(g): p for g, p in totals.items()}
    assert (listed.verdict, distribution.verdict) == ("verified", "verified")
    assert listed.mean == distribution.mean == sm.ask(mdp, f"J_{k}").exact
    assert exact(sm.ask(mdp, f"Var_{k}")) == variance_of(totals) == distribution.variance
    assert exact(sm.ask(mdp, f"Pr_{k}(G > 1)")) == sum(p for g, p in totals.items() if g > 1)
    path, p, _ = max(expected, key=lambda episode: len(episode[0]))
    assert exact(sm.ask(mdp, f"Pr({', '.join(map(str, path))})")) == p
    if len(path) == 3 * k + 1:
        same = sum(q for other, q, _ in expected if other[::3] == path[::3])
        assert exact(sm.ask(mdp, f"Pr({', '.join(path[::3])})")) == same


@pytest.mark.parametrize("seed", range(4))
def test_the_variance_is_the_limit_of_those_over_a_horizon(seed):
    mdp = sm.MDP(**random_model(seed) | {"discount": "gamma"})
    answer = sm.ask(mdp, "Var")
    assert answer.verdict == "verified"
    half = answer.exact.subs(mdp.symbols["gamma"], F(1, 2))
    assert half == exact(answer.at(gamma="1/2"))
    assert float(half) == pytest.approx(float(sm.ask(mdp.at(gamma="1/2"), "Var_40").exact))


def test_the_variance_at_discount_1():
    geometric = sm.MDP(chain=[("s", "s", "2/3", 1), ("s", "end", "1/3", 1)], terminal=["end"], discount=1)
    assert exact(sm.variance(geometric).formula("s")) == 6
    with pytest.raises(sm.InputError, match="surely end"):
        sm.ask(sm.MDP(chain=[("s", "s", 0.5, 1), ("s", "s", 0.5, -1)], discount=1), "Var(s)")


def test_the_shares_in_a_bandit_and_a_contextual_bandit():
    answer = sm.ask(sm.MDP(arms=ARMS, policy={"s": {"left": "1/3", "right": "2/3"}}), "Pr(left, 1, right, 0)")
    assert (exact(answer), answer.details) == (F(1, 20), {"agent": "2/9", "environment": "9/40"})
    mdp = sm.MDP(
        contexts={"young": "1/3", "old": "2/3"}, arms={"young": ARMS, "old": {"left": 1, "right": 0}}
    )
    answer = sm.ask(mdp, "Pr^uniform(young, right, 5, old, left, 1)")
    assert (exact(answer), answer.details["agent"]) == (F(1, 3) * F(1, 10) * F(2, 3) / 4, "1/4")
    assert sm.kind(mdp).special == "contextual bandit"


def test_events_that_depend_on_a_parameter_go_by_cases():
    answer = sm.ask(sm.load("acyclic"), "Pr(G >= 5 | S0)")
    assert [answer.exact.subs(sp.Symbol("gamma"), g) for g in (F(1, 2), F(3, 4))] == [F(3, 5), 1]
    mdp = sm.MDP(arms={"a": {"c": "1/4", 1: "3/4"}}, parameters={"c": "real"})
    other = sm.ask(mdp, "Pr(a, r = 1)")
    assert [other.exact.subs(sp.Symbol("c"), c) for c in (0, 1)] == [F(3, 4), 1]
    assert {x.verdict for x in (answer, answer.derivation, other, other.derivation)} == {"verified"}


def test_one_step_needs_no_policy():
    assert sm.ask(sm.load("robot").replace(policy=None), "Pr(high | high, search)").exact == sp.Symbol(
        "alpha"
    )


@pytest.mark.parametrize(
    ("model", "text", "cause"),
    [
        (sm.load("cyclic"), "Pr(S0, S1)", "needs a start"),
        (sm.load("cyclic"), "Pr(G = 1 | S0)", "give a horizon"),
        (sm.load("cyclic"), "Pr(S1, S33 | S0)", "did you mean S3"),
        (sm.MDP(arms=ARMS), "Pr(left, 1)", "needs a policy"),
        (sm.MDP(arms={1: 0.5, 2: 0.5}), "Pr^uniform(1, 1, 2, 1)", "r = 1"),
        (sm.load("bandit"), "Pr(risky, 4, risky, 4, risky, 4)", "past the horizon"),
    ],
)
def test_refusals(model, text, cause):
    with pytest.raises(sm.InputError, match=cause):
        sm.ask(model, text)


def test_exponential_work_stops_with_advice():
    with pytest.raises(sm.LimitError, match="at most 6 decisions"):
        sm.trajectories(sm.MDP(arms=ARMS, discount=1), "uniform", 30)


def test_the_checker_rejects_changed_answers():
    mdp = sm.load("bandit").at(p="1/2")
    listed, distribution = sm.trajectories(mdp), sm.distribution(mdp)
    first, *rest = listed.found
    for found in (rest, [first, first, *rest], [first._replace(total=first.total + 1), *rest]):
        assert replace(listed, found=found).verdict == "refuted"
    assert replace(distribution, found={g + 1: p for g, p in distribution.found.items()}).verdict == "refuted"
    for answer in sm.ask(mdp, "Pr(G = 4)"), sm.ask(mdp, "Pr(risky, 4)"):
        assert (
            judge(check_probability, mdp, answer.quantity, answer.value / 2, mdp.domain).verdict == "refuted"
        )
    answer = sm.ask(mdp, "Var")
    assert judge(check_variance, mdp, answer.quantity, answer.value + 1, {}).verdict == "refuted"
    cyclic = sm.load("cyclic")
    moments = {s: (v, 2 * x) for s, (v, x) in unbounded(cyclic, "pi", cyclic.states).items()}
    assert judge(check_moments, cyclic, "pi", moments).verdict == "refuted"
