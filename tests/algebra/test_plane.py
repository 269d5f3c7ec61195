"""Decisions in two variables, against z3 and against points that are known."""

import random

import pytest

from symmdp.algebra import Region, smt, variable
from symmdp.algebra.formula import SIGNS, Sign, all_of, satisfied_at
from symmdp.algebra.search import search
from symmdp.syntax import parse

x, y = variable("x"), variable("y")


@pytest.mark.parametrize("seed", range(60))
def test_agrees_with_z3(seed):
    rng = random.Random(seed)

    def curve():
        return sum(rng.randint(-2, 2) * term for term in (1, x, y, x * x, x * y, y * y))

    formula = all_of(*(Sign(curve(), SIGNS[rng.choice(["=", "=", "<", ">="])]) for _ in range(3)))
    found, point = search(formula)
    assert found == smt.satisfiable(formula)[0]
    assert point is None or satisfied_at(formula, {"x": 0, "y": 0} | point)


@pytest.mark.parametrize(
    ("condition", "empty"),
    [
        ("x^2 + y^2 = 1 and y = x", False),
        ("x^2 + y^2 = 1 and y = x and x > 0.7072", True),
        ("x^2 + y^2 = 1 and y = x and x > 0.7071", False),
        ("(x^2 - 2)^2 + (y - x)^2 <= 0", False),
        ("(x^2 - 2)^2 + (y - x)^2 < 0", True),
        ("x^3 + y^3 = 3 and x^2 + y^2 + y = 3 and x*y > 0", False),
        ("(x^2 - 2)*y^3 + y^2 + 1 = 0 and 0 < x < 3/2 and y^2 < 1/4", True),
        ("x^2 = 2 and 0 < y < x - 1.414", False),
        ("x^2 = 2 and y = x + 1 and y > 2.42", True),
        ("x^2 = 2 and y = x + 1 and y > 2.41", False),
        ("x*y > 10^9 and x < 1/10^9 and x > 0", False),
        ("(x - y)/(x + y) = 1 and x*y + x = 0", True),
    ],
)
def test_thin_and_distant_cells_need_no_z3(condition, empty, monkeypatch):
    monkeypatch.delattr(smt, "satisfiable")
    assert Region([parse(condition)]).is_empty() is empty
