"""No rule does arithmetic with a quantity that may be infinite or undefined."""

import pytest

import symmdp as sm
from symmdp.proof.derivation import Derivation, Step
from symmdp.proof.reading import reader_for

STAY, LEAVE = ("A", "stay", "A", 1, "1 + x^2"), ("A", "leave", "end", 1, "x")
LOOP, EXIT = [STAY], [LEAVE]
SIDE_TRAP = [LEAVE, ("A", "fall", "B", 1, 0), ("B", "stay", "B", 1, 1)]


def model(rows, discount=1):
    policy = {s: a for s, a, *_ in reversed(rows)}
    terminal = {"end": 0} if LEAVE in rows else {}
    return sm.MDP(
        rows, discount=discount, terminal=terminal, start="A", policy=policy, parameters={"x": "real"}
    )


def verdict(mdp, *lines, given=()):
    """Each line is a statement and its rule, and rests on all that comes before it."""
    read = reader_for(mdp)
    known, steps = (hypotheses := tuple(map(read, given))), ()
    for text, rule in lines:
        steps += (Step(read(text), rule, known),)
        known += (read(text),)
    return Derivation((), known[-1], steps, hypotheses, mdp).verdict


@pytest.mark.parametrize("rule", ["algebra", "dynamics"])
@pytest.mark.parametrize(
    ("quantity", "infinite", "finite"),
    [
        ("V(A)", (LOOP,), (EXIT,)),
        ("duration(A)", (LOOP,), (EXIT,)),
        ("duration(A)", (LOOP, "1/2"), (EXIT, "1/2")),
        ("Var(A)", (LOOP,), (EXIT,)),
        ("Var", (LOOP,), (LOOP, "1/2")),
        ("G(repeat(1))", (LOOP,), (LOOP, "1/2")),
        ("G_max", (LOOP,), (LOOP, "1/2")),
        ("A(A, fall)", (SIDE_TRAP,), (SIDE_TRAP, "1/2")),
        ("delta(A, fall)", (SIDE_TRAP,), (SIDE_TRAP, "1/2")),
    ],
)
def test_only_a_number_is_less_than_its_successor(quantity, infinite, finite, rule):
    line = f"{quantity} < {quantity} + 1", rule
    assert verdict(model(*infinite), line) == "unknown"
    assert verdict(model(*finite), line) == "verified"


def test_no_rule_passes_an_infinite_value_off_as_finite():
    lines = ("V(A) = V(A)", "dynamics"), ("V(A) = 1 + V(A)", "definition"), ("0 = 1", "algebra")
    assert verdict(model(LOOP), *lines) == "unknown"


@pytest.mark.parametrize("line", [("x = 0", "algebra"), ("G(1) = 1 + x", "return")])
def test_an_infinite_value_does_not_cancel_in_a_hypothesis(line):
    assert verdict(model(LOOP), line, given=["V(A) = V(A) + x"]) == "unknown"
    assert verdict(model(EXIT), line, given=["V(A) = V(A) + x"]) == "verified"


def test_an_infinite_value_does_not_cancel_in_a_return():
    line = "G(1) = 1 + V(A) - V(A)", "return"
    assert (verdict(model(LOOP), line), verdict(model(EXIT), line)) == ("unknown", "verified")


def test_a_variable_state_has_no_equation_of_its_own():
    assert verdict(model(EXIT, "1/2"), ("V(s) = 1", "definition")) == "refuted"
