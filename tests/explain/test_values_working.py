import json
from dataclasses import replace

import pytest

import symmdp as sm
from symmdp.explain.values import explain_values
from symmdp.formats.derivations import derivation_data, derivation_from
from symmdp.syntax import to_text
from symmdp.syntax.term import apply, equation


def lines(subject):
    return [" ".join(line.split()) for line in str(subject).splitlines()]


def headings(derivation):
    words = (step.heading for step in derivation.steps if step.heading)
    return ["".join(w if isinstance(w, str) else to_text(w) for w in heading) for heading in words]


def ring(n, **keywords):
    return sm.MDP(chain=[(i, (i + step) % n, "1/2", i % 3) for i in range(n) for step in (1, 3)], **keywords)


def test_the_cyclic_model_reads_as_a_teacher_would_write_it():
    assert lines(sm.value(sm.load("cyclic")).worked())[2:18] == [
        "Bellman equations",
        "V(S0) = 0.6(5 + γV(S1)) + 0.4(2 + γV(S2))",
        "V(S1) = 1 + γV(S3)",
        "V(S2) = 0.7(4 + γV(S3)) + 0.3(3 + γV(S0))",
        "V(S3) = 0 S3 is terminal",
        "Outside the cycle",
        "V(S1) = 1 + γ·0 = 1 substitute V(S3)",
        "The cycle S0 → S2 → S0",
        "V(S2) = 3.7 + 0.3γV(S0) substitute V(S3)",
        "V(S0) = 3.8 + 0.6γ + 0.4γ(3.7 + 0.3γV(S0)) substitute V(S1) and V(S2)",
        "= 3.8 + 2.08γ + 0.12γ²V(S0) expand",
        "(1 − 0.12γ²)V(S0) = 3.8 + 2.08γ collect V(S0)",
        "V(S0) = (3.8 + 2.08γ)/(1 − 0.12γ²) divide, since 1 − 0.12γ² > 0",
        "= (95 + 52γ)/(25 − 3γ²)",
        "Substitute back",
        "V(S2) = (185 + 57γ + 9γ²)/(50 − 6γ²) substitute V(S0)",
    ]


def test_only_the_states_that_matter_are_worked():
    mdp = sm.load("cyclic")
    assert "S0" not in str(sm.ask(mdp, "V(S1)").derivation)
    assert "Substitute back" not in headings(sm.ask(mdp, "V(S2)").derivation)


@pytest.mark.parametrize("discount", ["gamma", "0.9", 0, 1])
@pytest.mark.parametrize("seed", range(8))
def test_every_method_that_applies_is_verified(random_model, seed, discount):
    V, worked = sm.value(random_model(seed, discount=discount)), 0
    for method in (None, "substitution", "elimination", "series", "matrix"):
        try:
            derivation = V.derive(method)
        except sm.InputError as error:
            assert method in ("substitution", "series") and "choose" in str(error)
            continue
        worked += 1
        assert derivation.verdict == "verified", derivation.finding.reason
        statements = [to_text(step.statement) for step in derivation.steps]
        assert len(set(statements)) == len(statements)
    assert worked >= 4


@pytest.mark.parametrize(("symbolic", "discount"), [(False, "gamma"), (False, 1), (True, "gamma")])
@pytest.mark.parametrize("seed", [0, 1, 2, 3])
def test_all_that_is_read_from_the_values_is_verified(random_model, seed, symbolic, discount):
    mdp = random_model(seed, symbolic, discount=discount)
    for asked in ("A", "J", "delta", "delta(s0, a)", "occupancy", "occupancy(s0, s0)", "r", "r(s0)"):
        derivation = sm.ask(mdp, asked).derivation
        assert derivation.verdict == "verified", derivation.finding.reason


@pytest.mark.parametrize("discount", ["gamma", "0.9", 1])
@pytest.mark.parametrize("seed", [0, 3])
def test_saved_working_checks_again(random_model, seed, discount):
    mdp = random_model(seed, discount=discount)
    for asked in ("V", "A", "occupancy", "r", "G_max_T", "G(0.5, repeat(1, -1))"):
        saved = json.loads(json.dumps(derivation_data(sm.ask(mdp, asked).derivation)))
        assert derivation_from(saved, mdp).verdict == "verified", asked


@pytest.mark.parametrize("method", ["elimination", "series", "matrix"])
def test_any_changed_step_is_rejected(method):
    derivation = sm.value(sm.load("cyclic")).derive(method)
    for i, step in enumerate(derivation.steps):
        first = step.statement.args[0] if step.statement.op == "and" else step.statement
        changed = replace(
            step, statement=apply("and", step.statement, equation(first.args[0], 2 * first.args[1]))
        )
        if to_text(first.args[1]) != "0":
            steps = (*derivation.steps[:i], changed, *derivation.steps[i + 1 :])
            assert replace(derivation, steps=steps).verdict != "verified", to_text(step.statement)


@pytest.mark.parametrize("method", [None, "series", "matrix"])
def test_working_towards_a_wrong_answer_is_refuted(method):
    answer = sm.ask(sm.load("cyclic"), "V(S0)")
    assert explain_values(answer.model, {answer.quantity: answer.term + 1}, method).verdict == "refuted"


def test_the_method_suits_the_model():
    assert headings(sm.value(sm.load("acyclic")).derivation) == [
        "Bellman equations",
        "Work back from the end",
    ]
    loop = sm.MDP(chain=[("A", "B", 1, 0), ("B", "A", 1, 10)])
    assert "= 10γ Σ_{k=0}^∞ (γ²)^k and so on for ever" in lines(sm.value(loop).derivation)
    assert headings(sm.value(ring(7)).derivation)[1:3] == ["Matrix form", "Solve them together"]
    large = sm.value(ring(13, discount="1/2")).derivation
    assert "Matrix form" not in headings(large) and headings(large)[-1].startswith("Check by substitution")
    assert large.verdict == "verified"


@pytest.mark.parametrize(
    ("model", "method", "message"),
    [
        ("cyclic", "substitution", "depends on itself"),
        ("acyclic", "series", "no loop"),
        ("cyclic", "matirx", "did you mean matrix"),
    ],
)
def test_a_method_that_does_not_apply_is_refused(model, method, message):
    with pytest.raises(sm.InputError, match=message):
        sm.value(sm.load(model)).derive(method)


def test_a_large_model_has_its_answer_without_working():
    answer = sm.ask(ring(61, discount="1/2"), "V(0)")
    with pytest.raises(sm.LimitError, match="60 equations"):
        answer.derive()
    assert "No working is shown" in str(answer.worked()) and answer.verdict == "verified"


def test_named_partial_and_symbolic_policies():
    rows = [("s", "go", "end", 1, 2), ("s", "stay", "s", 1, 1), ("t", "a", "s", 1, 0), ("t", "b", "t", 1, 0)]
    policies = {"mixed": {"s": {"go": "w", "stay": "1 - w"}}}
    mdp = sm.MDP(rows, terminal={"end": 5}, parameters={"w": "0 <= w <= 1"}, policies=policies)
    derivation = sm.value(mdp, "mixed").derivation
    assert "V^mixed(s) = w(2 + γV^mixed(end)) + (1 − w)(1 + γV^mixed(s))" in lines(derivation)
    assert derivation.verdict == "verified" and "(t)" not in str(derivation)


@pytest.mark.parametrize(
    ("chain", "expected"),
    [
        (
            [("A", "B", 1, 1), ("B", "A", 1, -1)],
            "V(A) = undefined the gain is 0, but they swing between 0 and 1",
        ),
        ([("A", "A", 1, 2)], "V(A) = ∞ the gain is positive"),
        ([("A", "A", 1, 0)], "V(A) = 0 no reward is expected from here on"),
        (
            [("A", "B", "1/4", 0), ("A", "C", "3/4", 0), ("B", "B", 1, 1), ("C", "C", 1, -1)],
            "V(A) = −∞ the gain is negative",
        ),
        (
            [(s, t, "1/2", r) for s, r in (("A", 1), ("B", -1)) for t in "AB"],
            "V(A) = 1 the gain is 0, so they settle on the bias",
        ),
    ],
)
def test_the_long_run_explains_a_value_without_discount(chain, expected):
    derivation = sm.ask(sm.MDP(chain=chain, discount=1), "V(A)").derivation
    assert expected in lines(derivation) and derivation.verdict == "verified"


def test_a_probability_that_can_close_a_class_is_worked_by_cases():
    chain = [("s", "s", "p", 1), ("s", "end", "1 - p", 1)]
    mdp = sm.MDP(chain=chain, terminal=["end"], parameters={"p": "0 <= p <= 1"}, discount=1)
    derivation = sm.ask(mdp, "V(s)").derivation
    assert {"p < 1 ⇒ V(s) = 1/(1 − p)", "│ (1 − p)V(s) = 1 collect V(s)", "p = 1 ⇒ V(s) = ∞"} <= {
        *lines(derivation)
    }
    assert derivation.verdict == "verified"


def test_a_walk_that_ends_whatever_p_is_needs_no_cases():
    chain = [(i, i + step, p, 1) for i in (1, 2, 3) for step, p in ((1, "p"), (-1, "1 - p"))]
    mdp = sm.MDP(chain=chain, terminal=[0, 4], parameters={"p": "0 <= p <= 1"}, discount=1)
    derivation = sm.value(mdp).derivation
    assert "⇒" not in str(derivation) and derivation.verdict == "verified"
