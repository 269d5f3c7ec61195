from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symmdp.errors import InputError
from symmdp.render.document import Document, Equations, Heading, Line, Status, equations
from symmdp.render.layout import links, rows
from symmdp.render.text import WIDTH, for_terminal
from symmdp.syntax import parse, to_text
from symmdp.syntax.term import Name, Quantity, Sym, apply, equation, joined


def shown(*statements):
    return Document((), (equations(*map(parse, statements)),)).export().splitlines()


def test_a_worked_solution_has_headings_chains_and_a_margin():
    v = Quantity("V", (Name("S0"),))
    lines = (
        Line(equation(v, parse("0.4(3.7 + x)")), ("substitute ", Name("S2"))),
        Line(equation(v, parse("1.48 + 0.4x")), ("expand",)),
    )
    document = Document((), (Heading(("The cycle",)), Equations(lines), Status("good", ("verified",))))
    assert str(document).splitlines() == [
        "The cycle",
        "  V(S0) = 0.4(3.7 + x)                               substitute S2",
        "        = 1.48 + 0.4x                                expand",
        "✓ verified",
    ]


def test_a_short_step_without_a_reason_stays_on_its_line():
    assert shown("x = 1 + y", "x = z") == ["  x = 1 + y = z"]
    assert shown("x = y", "y <= z") == ["  x = y ≤ z"]


@pytest.mark.parametrize(
    "pair", [("x <= a", "x <= b"), ("x <= a", "a >= b"), ("x = 0", "0 <= y"), ("x != a", "a != b")]
)
def test_what_would_mislead_as_a_chain_is_written_in_full(pair):
    assert len(shown(*pair)) == 2
    assert all(line[2] != " " for line in shown(*pair))


def test_a_conjunction_has_one_equation_a_line_and_keeps_its_chains():
    assert shown("x = 1 and 0 < p < 1 and y = 2") == ["  x = 1", "  0 < p < 1", "  y = 2"]


@given(st.lists(st.integers(0, 2), min_size=4, max_size=4), st.data())
def test_chains_of_true_lines_are_true(numbers, data):
    values = dict(zip(map(Sym, "abcd"), numbers, strict=True))
    tests = {"=": int.__eq__, "<": int.__lt__, "<=": int.__le__, ">": int.__gt__, ">=": int.__ge__}

    def holds(x):
        return tests[x.op](*map(values.get, x.args))

    true = list(filter(holds, (apply(op, x, y) for op in tests for x in values for y in values)))
    lines = data.draw(st.lists(st.sampled_from(true), min_size=2, max_size=8))
    found = [link for row in rows(equations(*lines)) for link in links(row.statement)]
    assert len(found) == len(lines)
    assert all(map(holds, found))


def test_long_formulas_wrap_and_lose_nothing(long):
    assert max(map(len, long.export().splitlines())) <= WIDTH
    for line in long.blocks[0].lines[:4]:
        text = Document((), (Equations((line,)),)).export()
        assert "".join(text.split()) == "".join(to_text(line.statement).split())


def test_control_characters_never_reach_the_terminal(hostile):
    assert "\x1b" not in hostile.export(detail="full")


def test_a_terminal_without_unicode_gets_ascii_in_the_same_columns():
    lines = (Line(parse("x >= 1 - 0.3 gamma^2 y"), ("first",)), Line(parse("z = 1"), ("second",)))
    first, second = for_terminal(Document((), (Equations(lines),)).export(), "cp1252").splitlines()
    assert first.startswith("  x >= 1 - 0.3gamma^2 y ")
    assert first.index("first") == second.index("second")


def test_detail_unfolds_the_chosen_steps_only():
    lines = (Line(parse(f"x = {k}"), ("why",), (equations(parse(f"y = {k}")),), k) for k in (1, 2))
    document = Document((), (Equations(tuple(lines)),))
    unfolded = [[f"y = {k}" in document.export(detail=x) for k in (1, 2)] for x in ("board", [2], "full")]
    assert unfolded == [[False, False], [False, True], [True, True]]
    with pytest.raises(InputError, match="step 3 has no smaller steps to unfold; choose from 1, 2"):
        document.export(detail=[3])
    with pytest.raises(InputError, match='"board", "full"'):
        document.export(detail="all")


def test_notation_changes_the_letters():
    statement = equation(
        Quantity("V", (Name("A"),), "*"), joined("*", [Sym("gamma"), Sym("x")]) + Fraction(1, 2)
    )
    document = Document((), (equations(statement),), "sutton-barto")
    assert document.export() == "  v_*(A) = γx + 1/2\n"
    assert document.export(notation="economics") == "  V*(A) = βx + 1/2\n"
