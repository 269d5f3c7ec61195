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


def chain(*rows, **keywords):
    return sm.MDP(chain=rows, parameters={"p": "0 <= p <= 1", "q": "0 <= q <= 1"}, **keywords)


def seen(accuracy):
    sensor = [("A", "u", accuracy), ("A", "v", f"1 - {accuracy}"), ("B", "v", 1)]
    return chain(("A", "A", 1), ("B", "B", 1), observations=sensor, start="A")


def choosing(policy):
    rows = [
        ("A", "go", "B", 1, 1),
        ("A", "stay", "A", 1, 0),
        ("B", "go", "A", 1, 0),
        ("B", "stay", "B", 1, 0),
    ]
    return sm.MDP(rows, discount="1/2", policy=policy)


STICKY = ("A", "A", "p"), ("A", "B", "1 - p"), ("B", "B", 1)
EITHER_WAY = ("A", "A", "p"), ("A", "B", "1 - p"), ("B", "A", "1 - p + p q"), ("B", "B", "p - p q")


@pytest.mark.parametrize(
    ("quantity", "undefined", "defined"),
    [
        ("period(A)", chain(*STICKY), chain(*EITHER_WAY)),
        ("stationary(A)", chain(*STICKY), chain(*STICKY, start="A")),
        (
            "stationary(A)",
            chain(*EITHER_WAY),
            chain(*EITHER_WAY).replace(parameters={"q": "1 - p < 2q <= 2"}),
        ),
        ("Pr(B | A, A)", chain(*STICKY), chain(*STICKY).at(p="1/2")),
        ("b(A | u)", seen("p"), seen("1/2")),
        ("V(A)", choosing({"A": "go"}), choosing({"A": "stay"})),
        ("V^pi_2(A)", choosing({"A": "go"}), choosing({"A": "stay"})),
        ("Q(A, go)", choosing({"A": "stay"}), choosing({"B": "stay"})),
        ("bias(A)", choosing(None), choosing("uniform")),
        ("J", chain(*STICKY), chain(*STICKY, start="A")),
    ],
)
def test_what_is_undefined_does_not_cancel(quantity, undefined, defined):
    line = f"{quantity} - {quantity} = 0", "algebra"
    assert (verdict(undefined, line), verdict(defined, line)) == ("unknown", "verified")


@pytest.mark.parametrize("quantity", ["pi*(A)", "r*(A)", "V_{1/2}(A)", "gain_3(A)", "Q(A)", "V"])
def test_what_is_not_one_number_does_not_cancel(quantity):
    assert verdict(choosing("uniform"), (f"{quantity} - {quantity} = 0", "algebra")) == "unknown"


def test_a_policy_needs_no_action_beyond_the_horizon():
    assert verdict(choosing({"A": "go"}), ("V^pi_1(A) - V^pi_1(A) = 0", "algebra")) == "verified"


def test_what_is_undefined_has_no_equation():
    assert verdict(choosing(None), ("r*(A) = 1", "definition")) == "unknown"
    moving = sm.MDP([("A", "go", "B", 1, 0), ("B", "go", "B", 1, 0)], start="A")
    moving = moving.replace(observations=[("go", "A", "u", 1), ("go", "B", "v", 1)])
    assert verdict(moving, ("b(A | go u, go) = 0", "definition")) == "unknown"
    assert verdict(moving, ("b(A | go v, go) = 0", "definition")) == "verified"


def test_nothing_is_drawn_from_the_balance_of_shares_that_may_be_undefined():
    balance = "stationary(A) = p stationary(A)", "definition"
    for lines in [balance], [balance, ("1 = 1", "algebra")]:
        assert verdict(chain(*STICKY), *lines) == "unknown"
        assert verdict(chain(*STICKY, start="A"), *lines) == "verified"
    assert sm.ask(chain(*STICKY), "stationary(A)").derivation.verdict == "verified"


def test_a_variable_time_is_left_to_the_hypotheses():
    for x in "R_t", "V_k(A)":
        assert verdict(model(EXIT), (f"{x} < 2", "algebra"), given=[f"{x} < 1"]) == "verified"


def test_a_reward_is_random_in_a_model_too():
    assert verdict(model(EXIT), ("R_t > 1 => R_t > 0", "algebra")) == "unknown"
