"""The checker refuses a certificate, an answer or a saved derivation that has been tampered with."""

import json
from dataclasses import replace

import pytest

import symmdp as sm
from symmdp.algebra import Rational, Span, Vector
from symmdp.model.certificate import Optimum
from symmdp.proof.certificates.optimal import Optimality
from symmdp.proof.verdict import judge
from symmdp.solve.optimality import choices, criteria
from symmdp.solve.optimality.optimal import actions, optimum
from symmdp.syntax import parse, parse_quantity, to_text
from symmdp.syntax.term import joined
from tests.optimal.reference import random_rows
from tests.optimal.test_enumeration import WITH_P, WITH_R, model
from tests.optimal.test_known import episodic


def certificate(mdp, **options):
    return [part.certificate for part in optimum(mdp, **options)]


def verdict(mdp, parts, **options):
    return judge(lambda: Optimality(mdp, parts, **options)).verdict


def stated(mdp, quantity, *texts):
    """The verdict on a value, or on values and their conditions in turn."""
    claimed = joined("cases", (parse(text, mdp.vocabulary) for text in texts))
    best = Optimality(mdp, certificate(mdp))
    return judge(best.check, parse_quantity(quantity, mdp.vocabulary), claimed).verdict


@pytest.mark.parametrize("moved", [Rational(8, 10), Rational(9, 10) + Rational(1, 10**30)])
def test_a_changed_breakpoint(dice, moved):
    zero, low, point, high = certificate(dice)
    assert verdict(dice, [zero, low, point, high]) == "verified"
    spans = Span("gamma", Rational(0), Rational(1)).cut([moved])
    changed = [part._replace(where=span) for part, span in zip((low, point, high), spans, strict=True)]
    assert verdict(dice, [zero, *changed]) == "refuted"


@pytest.mark.parametrize("missing", range(4))
def test_a_missing_interval_or_point(dice, missing):
    parts = certificate(dice)
    assert verdict(dice, parts[:missing] + parts[missing + 1 :]) == "refuted"


def test_a_missing_or_stretched_region_of_several_parameters():
    robot = sm.load("robot")
    first, *others = certificate(robot)
    assert verdict(robot, others) == "refuted"
    assert verdict(robot, [first._replace(where=robot.domain)]) == "refuted"


def test_a_wrong_policy_or_wrong_values(dice):
    quit, stay = (certificate(dice.at(gamma="1/2"), fixed={"in": a})[0] for a in ("quit", "stay"))
    half = dice.at(gamma="1/2")
    assert [verdict(half, [part]) for part in (quit, stay)] == ["verified", "refuted"]
    assert verdict(half, [stay._replace(solution=quit.solution)]) == "refuted"
    assert verdict(half, [quit._replace(policy=("fly", None))]) == "refuted"


def test_a_wrong_formula(dice):
    right = ["10", "gamma <= 9/10", "12/(3 - 2*gamma)", "gamma > 9/10"]
    assert stated(dice, "V*(in)", *right) == "verified"
    assert stated(dice, "V*(in)", "10") == "refuted"
    for old, new in [("9/10", "8/10"), ("<=", "<"), ("12", "11")]:
        assert stated(dice, "V*(in)", *(text.replace(old, new) for text in right)) == "refuted"


def test_a_missing_tie(dice):
    at_the_breakpoint = dice.at(gamma=0.9)
    assert stated(at_the_breakpoint, "pi*(in)", "{stay, quit}") == "verified"
    assert stated(at_the_breakpoint, "pi*(in)", "{stay}") == "refuted"
    best, ties = Optimality(dice, certificate(dice)), actions(dice, "in")
    assert judge(best.check_ties, {"in": ties}, [Rational(9, 10)]).verdict == "verified"
    assert judge(best.check_ties, {"in": ties}, []).verdict == "refuted"
    untied = [(where, own[:1]) for where, own in ties]
    assert judge(best.check_ties, {"in": untied}, [Rational(9, 10)]).verdict == "refuted"


def test_solving_the_optimality_equations_is_not_enough_at_discount_one():
    """Paying 1 to leave satisfies them, but idling for ever is better."""
    mdp = episodic(("s", "idle", "s", 0), ("s", "pay", "end", -1), discount=1)
    (paying,), (idling,) = (certificate(mdp, fixed={"s": a}) for a in ("pay", "idle"))
    V = parse_quantity("V*(s)", mdp.vocabulary)

    def finding(part):
        return judge(lambda: Optimality(mdp, [part]).check(V, Rational(-1))).verdict

    assert finding(paying) == "unknown"
    assert (
        finding(paying._replace(rivals=[(part.policy, part.solution) for part in (paying, idling)]))
        == "refuted"
    )
    assert finding(Optimum(mdp.domain, paying.policy, Vector([Rational(-1), Rational(0)]))) == "refuted"


def test_a_lesser_gain():
    mdp = episodic(("s", "a", "s", 1), ("s", "b", "s", 2))
    assert verdict(mdp, certificate(mdp, fixed={"s": "a"}, average=True), average=True) == "refuted"


def test_a_broken_solver_is_caught(dice, monkeypatch):
    monkeypatch.setattr(criteria.Discounted, "levels", lambda self: iter(()))
    monkeypatch.setattr(choices, "ZERO", Rational(1))
    assert sm.optimal(dice.at(gamma=0.5)).verdict == "refuted"


@pytest.mark.parametrize(
    ("kinds", "discount"), [({}, 1), ({}, "0.9"), ({}, "gamma"), (WITH_R, 1), (WITH_P, 1), (WITH_P, "gamma")]
)
def test_the_working_checks_again_once_saved(kinds, discount, tmp_path):
    for seed in (1, 2):
        objective = "minimise" if seed == 2 else "maximise"
        mdp = model(random_rows(seed, **kinds), discount=discount, start="s0", objective=objective)
        for quantity in ("pi*", "Q*(s0,a)", "gain*(s0)"):
            sm.ask(mdp, quantity).save(tmp_path / "saved.json")
            saved = sm.verify(tmp_path / "saved.json")
            assert (saved.verdict, len(saved.derivations)) == ("verified", 1), (seed, quantity)


def test_the_working_solves_the_deciding_inequality(dice):
    text = sm.optimal(dice).worked().export("text")
    assert "V*(in) = max(" in text and "⇔ γ ≤ 9/10" in text and "⇔ γ ≥ 9/10" in text


def test_a_method_is_used_for_the_policies_that_it_suits(dice):
    derivation = sm.optimal(dice).derive("series")
    assert "geometric series" in derivation.export("text") and derivation.verdict == "verified"
    with pytest.raises(sm.InputError, match="no method serial"):
        sm.optimal(dice).derive("serial")


def test_every_step_of_the_working_is_checked(dice):
    derivation = sm.optimal(dice).derivation
    changed = 0
    for k, step in enumerate(derivation.steps):
        text = to_text(step.statement)
        if "9/10" in text:
            spoilt = replace(step, statement=_moved(step.statement))
            steps = (*derivation.steps[:k], spoilt, *derivation.steps[k + 1 :])
            assert f"step {k + 1}," in replace(derivation, steps=steps).finding.reason
            changed += 1
    assert changed == 4


def _moved(x):
    return parse("1/2") if to_text(x) == "9/10" else x.map(_moved)


def test_a_saved_policy_cannot_be_swapped(dice, tmp_path):
    sm.optimal(dice).save(path := tmp_path / "saved.json")
    data = json.loads(path.read_text())
    data["derivations"][0]["policies"]["pi1"] = {"in": "stay"}
    path.write_text(json.dumps(data))
    assert sm.verify(path).verdict == "refuted"
