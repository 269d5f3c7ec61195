import pickle
import random
from itertools import product

import networkx
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from symmdp import algebra as al
from symmdp.algebra import Rational, Region
from symmdp.errors import InputError, LimitError
from symmdp.syntax.term import Sym, apply, cases, term

x, y, z = map(Sym, "xyz")
terms = st.recursive(
    st.sampled_from([x, y, z]) | st.fractions(-3, 3, max_denominator=4).map(term),
    lambda t: st.builds(apply, st.sampled_from("+*"), t, t) | st.builds(lambda a, b: a / (b * b + 1), t, t),
    max_leaves=6,
)


@given(terms, st.booleans())
def test_arithmetic_and_printing_agree_with_sympy(t, decimals):
    value = al.evaluate(t)
    assert sympy.cancel(al.to_sympy(value) - al.to_sympy(t)) == 0
    assert al.evaluate(al.to_term(value, decimals)) == value == pickle.loads(pickle.dumps(value))


@settings(max_examples=10)
@given(terms)
def test_sympy_expressions_are_in_sympys_own_form(t):
    def rebuilt(e):
        return e.func(*map(rebuilt, e.args)) if e.args else e

    long = (t + (2 - x) ** 25) / (t + (x - 3) ** 25)
    expression = al.to_sympy(al.evaluate(long))
    assert sympy.cancel((expression - al.to_sympy(long)).subs({"x": 7, "y": 2, "z": 3})) == 0
    assert expression == rebuilt(expression)


@pytest.mark.parametrize("huge", [term(9) ** term(9) ** 9, x**100_000, (x + y + z + 1) ** 900])
def test_an_enormous_power_is_refused(huge):
    with pytest.raises(LimitError):
        al.evaluate(huge)


def test_division_by_zero_is_refused():
    with pytest.raises(InputError, match="division by zero"):
        al.evaluate(1 / (x - x))


@given(st.lists(st.integers(-9, 9), min_size=2, max_size=7).filter(lambda c: c[-1]))
def test_roots_agree_with_sympy(coefficients):
    poly = al.total(c * al.variable("x") ** k for k, c in enumerate(coefficients))
    expected = sorted(set(sympy.Poly(al.to_sympy(poly)).real_roots()))
    roots = al.real_roots(poly)
    assert [float(r) for r in roots] == pytest.approx([float(e) for e in expected])
    assert [float(al.to_sympy(al.real_to_term(r))) for r in roots] == pytest.approx(
        [float(e) for e in expected]
    )
    assert all(a < al.between(a, b) < b for a, b in zip(roots, roots[1:], strict=False))


UNIT = Region([apply("<=", 0, x), apply("<", x, 1), apply("<", 0, y), apply("<=", y, 1)])


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        (apply(">", 1 - x * y, 0), True),
        (apply(">", x * y, 0), False),
        (apply(">", 1 - y, 0), False),
        (apply(">=", (x - y) ** 2, 0), True),
        (apply("!=", 2 * x**2, 1), False),
        (apply(">", (10**9 * x - 1) * (10**9 * x - 2), 0), False),
        (apply(">", x**2 + y**2 - x * y, 0), True),
        (apply("=", x / x, 1), False),
        (apply("=", apply("sqrt", (1 - x) ** 2), 1 - x), True),
        (apply("=", apply("max", x, y) + apply("min", x, y), x + y), True),
        (apply("=", apply("max", x, y), y), False),
        (apply(">=", apply("sqrt", z), 0), False),
        (apply("=", apply("sqrt", 8), 2 * apply("sqrt", 2)), True),
        (apply("<", apply("root", x**3 - 2, 0), apply("sqrt", 2)), True),
        (apply(">=", cases([(1 / x, apply(">", x, 0)), (term(1), apply("=", x, 0))]), 1), True),
    ],
)
def test_decisions_over_a_region(claim, holds):
    assert UNIT.implies(claim) is holds


@given(terms, st.sampled_from(["<", "<=", ">", ">=", "!="]))
def test_no_point_contradicts_a_decision(t, op):
    region = UNIT.where(apply(">=", z, -1))
    claim = apply(op, t, 0)
    if region.implies(claim):
        grid = product([0, Rational(1, 3)], [Rational(1, 7), 1], [-1, 0, 5])
        assert all(Region([claim]).contains(dict(zip("xyz", map(Rational, p), strict=True))) for p in grid)
    elif point := region.counterexample(claim):
        assert region.contains(point)
        assert not Region([claim]).contains(point)


@given(st.integers(0, 10**6))
def test_components_agree_with_networkx(seed):
    graph = networkx.gnm_random_graph(9, seed % 20, seed=seed, directed=True)
    found = al.components(graph, graph.successors)
    assert set(map(frozenset, found)) == set(map(frozenset, networkx.strongly_connected_components(graph)))
    order = {node: i for i, block in enumerate(found) for node in block}
    assert all(order[a] >= order[b] for a, b in graph.edges)


@given(st.integers(0, 10**6), st.booleans(), st.booleans(), st.booleans())
def test_fixed_point_solves_its_system(seed, free_gamma, free_p, free_r):
    rng = random.Random(seed)
    n = rng.randint(1, 6)
    gamma = al.variable("gamma") if free_gamma else Rational(9, 10)
    p = al.variable("p") if free_p else Rational(1, 3)
    P = [
        dict(zip(rng.sample(range(n), rng.randint(0, min(n, 2))), [p, 1 - p], strict=False)) for _ in range(n)
    ]
    b = [
        Rational(rng.randint(-3, 3), 2) + free_r * rng.randint(0, 1) / (2 + al.variable("r"))
        for _ in range(n)
    ]
    v = al.fixed_point(b, gamma, P)
    assert all(v[i] == b[i] + gamma * al.total(w * v[j] for j, w in P[i].items()) for i in range(n))


@pytest.mark.parametrize(("n", "denominator"), [(160, 10), (12, 10**600)])
def test_a_closed_form_for_many_states_or_long_probabilities(n, denominator):
    rng = random.Random(n)
    p, point = Rational(3, denominator), {"gamma": Rational(1, 2), "r": Rational(3)}
    P = [dict(zip(rng.sample(range(n), 2), [p, 1 - p], strict=True)) for _ in range(n)]
    b = [rng.randint(-3, 3) + (i == 1) * al.variable("r") for i in range(n)]
    numbers = al.fixed_point([al.substitute(x, point) for x in b], point["gamma"], P)
    assert al.substitute(al.fixed_point(b, al.variable("gamma"), P)[0], point) == numbers[0]
