from dataclasses import replace

import pytest

import symmdp as sm
from symmdp.algebra import Rational, Vector
from symmdp.explain.certified import certified
from symmdp.proof.certificates.values import Confirmed, equations_for
from symmdp.proof.derivation import Derivation, Step
from symmdp.proof.verdict import judge
from symmdp.solve import values
from symmdp.syntax import parse
from symmdp.syntax.term import Quantity

V = Quantity("V")


def verdict_on(mdp, solution):
    return judge(Confirmed, equations_for(mdp, V), mdp.discount, solution, mdp.domain).verdict


def verdict_of_step(mdp, step):
    return Derivation((), step.statement, (step,), model=mdp).verdict


def test_a_changed_value_is_refuted():
    mdp = sm.load("cyclic")
    right = values.values_of(mdp, V).solution
    assert verdict_on(mdp, right) == "verified"
    for i in range(len(right)):
        changed = [x + (i == j) for j, x in enumerate(right.numerators)]
        assert verdict_on(mdp, Vector(changed, right.denominator)) == "refuted"


def test_a_broken_backup_changes_the_verdict(monkeypatch):
    monkeypatch.setattr("symmdp.solve.chain.backup", lambda outcomes, gamma, V: Rational(0))
    assert sm.q(sm.load("cyclic")).verdict == "refuted"


def test_solving_the_bellman_equations_is_not_enough_at_discount_one():
    mdp = sm.MDP(chain=[("s", "s", 1, 0)], discount=1)
    [run] = values.values_of(mdp, V).solution
    assert verdict_on(mdp, [run]) == "verified"
    assert verdict_on(mdp, [run._replace(bias=[Rational(7)])]) == "refuted"
    assert verdict_on(mdp, Vector([Rational(7)])) == "refuted"


def test_a_hidden_oscillation_is_refuted():
    mdp = sm.MDP(chain=[("A", "B", 1, 1), ("B", "A", 1, -1)], discount=1)
    [run] = values.values_of(mdp, V).solution
    assert verdict_on(mdp, [run._replace(waves=[])]) == "refuted"


def test_a_missing_case_is_not_verified():
    mdp = sm.MDP(
        chain=[("s", "s", "p", 0), ("s", "end", "1-p", 1)],
        terminal=["end"],
        discount=1,
        parameters={"p": "0 <= p <= 1"},
    )
    usual, edge = values.values_of(mdp, V).solution
    assert verdict_on(mdp, [usual, edge]) == "verified"
    assert verdict_on(mdp, [usual]) == "refuted"
    assert verdict_on(mdp, [usual._replace(conditions=())]) != "verified"


@pytest.mark.parametrize(("gamma", "right", "wrong"), [(0.5, "2/3", "1/2"), (1, None, "1/2")])
def test_a_certified_step_states_only_the_true_value(gamma, right, wrong):
    mdp = sm.MDP(chain=[("A", "B", 1, 1), ("B", "A", 1, -1)], discount=gamma)
    answer = sm.ask(mdp, "V(A)")
    step = certified(mdp, {answer.quantity: parse(right) if right else answer.term})
    assert verdict_of_step(mdp, step) == "verified"
    assert (
        verdict_of_step(mdp, replace(step, statement=parse(f"V(A) = {wrong}", mdp.vocabulary))) == "refuted"
    )


@pytest.mark.parametrize(
    ("line", "verdict"),
    [("V(S2) = 3.7 + 0.7γV(S3) + 0.3γV(S0)", "verified"), ("V(S2) = 3.7 + 0.7γV(S3) + 0.3V(S0)", "refuted")],
)
def test_a_bellman_equation_is_checked_against_the_rows(line, verdict):
    mdp = sm.load("cyclic")
    assert verdict_of_step(mdp, Step(parse(line, mdp.vocabulary), "definition")) == verdict


def test_an_infinite_value_has_no_bellman_equation_to_reason_from():
    mdp = sm.MDP(chain=[("s", "s", 1, 1)], discount=1)
    assert verdict_of_step(mdp, Step(parse("V(s) = 1 + V(s)", mdp.vocabulary), "definition")) == "unknown"
