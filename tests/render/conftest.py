from fractions import Fraction

import pytest

from symmdp.render.document import (
    Document,
    Equations,
    Fold,
    Heading,
    Item,
    Items,
    Line,
    PageBreak,
    Paragraph,
    Space,
    Status,
    Table,
    Verbatim,
    equations,
)
from symmdp.syntax.term import (
    INFINITY,
    TRUE,
    Name,
    Quantity,
    Sym,
    apply,
    cases,
    equation,
    joined,
    matrix,
    term,
)

GAMMA = Sym("gamma")
HOSTILE = [
    "<script>alert(1)</script><img src=x>",
    r"\input{secret} 50% a_b #1 & $x$ {",
    '"); #panic("x") $ ] // /* @a',
    "[link](x) `code` *a* __b__ | ~^",
    "- é γ ≤ Привет 日本 \x1b[31m\n\n# heading",
]


def value(state):
    return Quantity("V", (Name(state),))


def polynomial(seed):
    return joined("+", [term((-1) ** k * 7 ** (k + seed)) * GAMMA**k for k in range(2, 26)])


@pytest.fixture(scope="session")
def hostile():
    """Every place where a user's text can stand, filled with the markup of every format."""
    blocks = [
        block
        for text in HOSTILE
        for block in (
            Heading((text,), 1),
            Paragraph((text, value(text))),
            Equations(
                (Line(equation(value(text), Sym("coût") * Sym("r_search")), (text,), (Paragraph((text,)),)),)
            ),
            Table(((text,), ("b",)), (((text,), (Name(text),)), ((text,), ("c",)))),
            Items((Item((text,), text[:3], (text[:9],)), Item((text,)))),
            Fold((text,), (Verbatim(text),)),
            Status("bad", (text,)),
        )
    ]
    return Document((HOSTILE[0],), (*blocks, Space(2), PageBreak(), Paragraph(("the end",))))


@pytest.fixture(scope="session")
def long():
    """Formulas and tables that are several pages wide."""
    wide = matrix([[(1 + k * GAMMA) / (2 - GAMMA**3) for k in range(24)]] * 2)
    choices = apply("max", *(term(k) + GAMMA * value(f"state number {k}") for k in range(12)))
    by_cases = cases([(polynomial(1), apply("<", polynomial(0), 1)), (INFINITY, TRUE)])
    rights = [polynomial(1) / polynomial(2), term(Fraction(7**200, 3**300)), wide, choices, by_cases]
    sweeps = Table(tuple((f"k = {k}",) for k in range(30)), (tuple((term(10**6 + k),) for k in range(30)),))
    formulas = Table((("state",), ("value",)), (((Name("A"),), (rights[0],)),))
    return Document(
        (), (equations(*(equation(value(f"s{i}"), x) for i, x in enumerate(rights))), sweeps, formulas)
    )
