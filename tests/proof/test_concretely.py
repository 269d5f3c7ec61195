"""The axioms are true, and so is whatever the rules let through, on random numbers and small models."""

import random
from fractions import Fraction

import pytest

from symmdp.explain.theorems import Proof, theorem
from symmdp.proof.arithmetic import does_follow
from symmdp.proof.axioms import AXIOMS
from symmdp.proof.context import Context
from symmdp.proof.reading import read
from tests.proof.concrete import table, value

NUMBERS = [Fraction(k, 2) for k in range(-3, 5)]


def world(rng):
    sets = {name: range(rng.randint(1, 3)) for name in "DFSA"}
    numbers = {name: rng.choice(NUMBERS) for name in "bcxy"} | {name: rng.randint(0, 3) for name in "mn"}
    outcomes = [
        (rng.randint(1, 3), {"X": rng.choice(NUMBERS), "Y": rng.choice(sets["D"]), "C": rng.random() < 0.7})
        for _ in range(5)
    ]
    return sets | numbers | outcomes[0][1] | {"outcomes": outcomes} | {name: table(rng) for name in "fgw"}


def sequences(rng):
    """Some converge, and some do not."""
    x, y, c = (rng.choice([0.5, -0.5, 0.25, -1]) for _ in range(3))
    return {"f": lambda n: c * x ** int(n), "g": lambda n: abs(y) ** int(n), "x": float(rng.choice(NUMBERS))}


GENERAL_FACTS = [
    *AXIOMS,
    *("last-term", "telescoping-sum", "geometric-sum", "geometric-series", "series-multiple", "series-tail"),
    *("maximum-bound", "maximum-difference", "log-negative"),
]


@pytest.mark.parametrize("name", GENERAL_FACTS)
def test_a_general_fact_holds_wherever_its_hypotheses_do(name):
    fact, rng, met = theorem(name), random.Random(name), 0
    while met < 6:
        here = world(rng) | (
            sequences(rng) if any(word in name for word in ("limit", "series", "test")) else {}
        )
        if all(value(hypothesis, here) for hypothesis in fact.hypotheses):
            met += 1
            assert value(fact.claim, here)


def expression(rng, depth, index=""):
    if depth == 0:
        return rng.choice(["x", "c", "1", "2", "f(n)", *[f"f({index})", f"g({index})"] * bool(index)])
    a, b = (expression(rng, depth - 1, index) for _ in range(2))
    k, s = (expression(rng, depth - 1, letter) for letter in "ks")
    forms = [f"{a} + {b}", f"{a} - {b}", f"{a} * {b}", f"{a}/{b}", f"max({a}, {b})", f"abs({a})", f"{a}^n"]
    forms += [f"{a}^{{n-1}}", f"sum_{{k=1}}^{{n}} {k}", f"sum_{{k=n}}^{{2}} {k}", f"sum_s {s}", f"max_s {s}"]
    return f"({rng.choice(forms)})"


# Each is true for some expressions A and B, and false for others.
TEMPTATIONS = [
    "A * B/B = A",
    "A * A^{n-1} = A^n",
    "(A * B)^n = A^n * B^n",
    "A^n >= 0",
    "A * B <= abs(A) * B",
    "sum_{k=0}^{n-1} A = n * A",
    "sum_{k=2}^{n} A = (n - 1) * A",
    "sum_s (A * B) = A * sum_s B",
    "max_s (A + B) = A + max_s B",
    "max_s (A * B) = A * max_s B",
    "sum_s (A * B) <= sum_s abs(A * B)",
    "sum_s A <= sum_s B",
    "A <= max_s A",
]


@pytest.mark.parametrize("form", TEMPTATIONS)
def test_whatever_is_verified_is_true(form):
    rng, verified = random.Random(form), 0
    for _ in range(12):
        a, b = (expression(rng, rng.randint(0, 1), rng.choice(["", "s", "k"])) for _ in range(2))
        claim = form.replace("A", a).replace("B", b)
        if Proof(claim, ["n in N"]).qed().verdict == "verified":
            verified += 1
            for _ in range(12):
                assert value(read(claim), world(rng) | {"s": rng.randint(0, 4), "k": rng.choice(NUMBERS)}), (
                    claim
                )
    assert verified < 12 or form.startswith(("(A * B)^n", "sum_s (A * B) <="))


def test_a_premise_is_used_only_as_far_as_it_goes():
    rng, context, followed = random.Random(1), Context.of(None), 0
    for _ in range(150):
        factor, op = (
            rng.choice(["x", "x^2 + 1", "-2", "c - x", "f(0)", "abs(c)"]),
            rng.choice(["=", "<=", "<"]),
        )
        scaled, plain = read(f"({factor}) * b {op} ({factor}) * y"), read(f"b {op} y")
        premise, conclusion = rng.sample([scaled, plain], 2)
        if does_follow(context, [premise], conclusion):
            followed += 1
            worlds = (world(rng) for _ in range(20))
            assert all(value(conclusion, here) for here in worlds if value(premise, here))
    assert 20 < followed < 130
