import json
from fractions import Fraction

import pytest
import sympy
import typst
from hypothesis import given, settings
from hypothesis import strategies as st

from symmdp.errors import InputError
from symmdp.syntax import (
    Notation,
    Vocabulary,
    from_json,
    notation,
    parse,
    to_json,
    to_latex,
    to_source,
    to_text,
    to_typst,
)
from symmdp.syntax.notation import PRESETS
from symmdp.syntax.term import Apply, Binder, Name, Num, Quantity, Sym, apply, term

SYMBOLS = ("gamma", "p", "r", "s", "rs", "r_max", "c1", "e", "b", "alpha")
STATES = ("S0", "1", "-1", "(0, 1)", "tiger-left", "in", "a_b")
WORDS = Vocabulary(SYMBOLS, STATES, ("+1", "go"), policies=("safe", "always left"))

states, policies = st.sampled_from(STATES).map(Name), st.sampled_from([None, "*", "pi", *WORDS.policies])
steps = st.sampled_from([None, term(3), term(12)])
leaves = st.one_of(
    st.sampled_from([Num(Fraction(3, 5), 1), Num(Fraction(1, 3)), term(0), term(2), term(14)]),
    st.sampled_from(SYMBOLS).map(Sym),
    st.builds(Quantity, st.just("V"), st.tuples(states), policies, steps),
    st.builds(Quantity, st.just("Q"), st.tuples(states, st.just(Name("+1"))), policies, steps),
    st.builds(Quantity, st.just("J"), st.just(()), policies, steps),
    st.builds(Quantity, st.just("G_max"), st.just(()), st.none(), steps),
)
terms = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.builds(
            Apply, st.sampled_from(["+", "*", "*", "max"]), st.lists(inner, min_size=2, max_size=3).map(tuple)
        ),
        st.builds(apply, st.just("/"), inner, inner),
        st.builds(apply, st.just("^"), inner, st.sampled_from([term(2), term(-1), Sym("p"), Sym("rs")])),
        st.builds(apply, st.sampled_from(["neg", "abs"]), inner),
        st.builds(Binder, st.just("sum"), st.just(Sym("t")), st.just((term(0), term(2))), inner),
    ),
    max_leaves=7,
)


def value(x):
    """The number that x is when every symbol and quantity is some small whole number of its own."""
    if isinstance(x, Num):
        return x.value
    if isinstance(x, Binder):
        return 3 * value(x.body) + 1
    if not isinstance(x, Apply):
        return Fraction(2 + sum(repr(x).encode()) % 11)
    a = [value(arg) for arg in x.args]
    return {
        "+": lambda: sum(a),
        "*": lambda: a[0] * value(Apply("*", x.args[1:])) if a[1:] else a[0],
        "/": lambda: a[0] / a[1],
        "^": lambda: a[0] ** a[1],
        "neg": lambda: -a[0],
        "abs": lambda: abs(a[0]),
        "max": lambda: max(a),
    }[x.op]()


@settings(max_examples=400)
@given(terms, st.sampled_from(["default", "sutton-barto", "russell-norvig"]))
def test_what_is_printed_reads_back_with_the_same_meaning(x, preset):
    try:
        expected = value(x)
    except ZeroDivisionError:
        return
    for printer in to_text, to_latex:
        assert value(parse(printer(x, PRESETS[preset]), WORDS)) == expected, printer(x, PRESETS[preset])
    assert repr(from_json(json.loads(json.dumps(to_json(x))))) == repr(x)


@pytest.mark.parametrize(
    "text",
    [
        "V(S0) = 0.6(5 + γV(in))",
        "(95 + 52γ)/(25 − 3γ²)",
        "0 ≤ γ < 1",
        "1 + γ·0",
        "(1/2)γ − p(1 − p) + 2rs·α",
        "Q*_3(-1, +1)",
        "{γ if γ < 1/2; ∞ otherwise}",
        "γ > (2nd real root of x³ − 3x + 1)",
        "[1, 2; 3, 4]⁻¹·[1; γ]",
    ],
)
def test_textbook_look(text):
    assert to_text(parse(text, WORDS)) == text


def test_source_is_exact_sympy():
    x = parse(
        "{-0.1γ^2/(1 - γ) if 0 <= γ < 1/2; max(1, (1st real root of x^2 - 2)) if γ = 1/2; oo if γ > 0}", WORDS
    )
    formula = sympy.sympify(to_source(x), {"gamma": sympy.Symbol("gamma")})
    assert [formula.subs("gamma", sympy.Rational(n, 4)) for n in (1, 2, 3)] == [
        -sympy.Rational(1, 120),
        1,
        sympy.oo,
    ]


def test_notation_changes_only_the_look():
    x = parse("V^pi(S0) = 0.5γ + Q*(S0, go)", WORDS)
    assert to_text(x, notation("Sutton-Barto")) == "v_π(S0) = 0.5γ + q_*(S0, go)"
    assert to_text(x, Notation(discount="beta", numbers="fractions")) == "V^π(S0) = (1/2)β + Q*(S0, go)"
    assert to_text(term(Fraction(1, 8)) + Fraction(1, 3), Notation(numbers="decimals")) == "0.125 + 1/3"


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ("suton-barto", "did you mean sutton-barto"),
        ({"valu": "V"}, "did you mean value"),
        ({"value": "W"}, "not W"),
    ],
)
def test_unknown_notation(chosen, message):
    with pytest.raises(InputError, match=message):
        notation(chosen)


def test_names_stay_text():
    x = Quantity("V", (Name(r'\input{x}$ #panic("a")'),), policy="50%")
    assert r"\input" not in to_latex(x) and r"50}\%" in to_latex(x)
    others = [
        "{γ if 0 <= γ < 1/2; ∞ otherwise}",
        "[1, 2; 3, 4]^T",
        "Σ_{t=0}^∞ γ^t r_max/max(1, rs)",
        "π*(1) = {+1, go}",
    ]
    source = "\n".join(f"$ {to_typst(y)} $" for y in [x, *(parse(text, WORDS) for text in others)])
    assert typst.compile(source.encode()).startswith(b"%PDF")


@pytest.mark.parametrize(
    "data",
    [
        None,
        [],
        ["number", "-1", None],
        ["number", "1/0", None],
        ["apply", "/", ["symbol", "x"]],
        ["quantity", "W", None, None],
    ],
)
def test_malformed_json_is_refused(data):
    with pytest.raises(InputError, match="not a saved"):
        from_json(data)
