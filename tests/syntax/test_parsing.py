import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symmdp.errors import InputError, LimitError
from symmdp.syntax import GENERAL, TwoReadings, Vocabulary, parse, parse_quantity, to_latex, to_text
from symmdp.syntax.term import Name, Quantity, Sym, free_symbols, term

MODEL = Vocabulary(
    ("gamma", "p", "r", "rs", "r_1"),
    ("S0", "S1", "1", "-1", "(0, 1)", "tiger-left", "cool", "warm", "in"),
    ("a0", "slow", "fast", "+1", "-1", "listen"),
    ("tiger-left",),
    ("safe",),
)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("𝑝𝑣(1) = 𝑝𝑣(−1) − 1", "pV(1) = pV(-1) − 1"),
        (r"v_\pi(s_0) = 0.6\left[5+\gamma\, U(S₁)\right]", "V^π(S0) = 0.6(5 + γV(S1))"),
        (r"\frac35\gamma + \dfrac{1}{\gamma^{2}}", "(3/5)γ + 1/γ²"),
        (r"q_*(\text{cool},\text{slow}) + V(0,1)", "Q*(cool, slow) + V(0, 1)"),
        ("0,6 × (5 + gamma) + 0{,}4 x 3 1/3 + 10% + 1e-3", "0.6(5 + γ) + 0.4(10/3) + 0.10 + 0.001"),
        ("max(1,2) + max{0,5; 1} + min[1, (0,5)]", "max(1, 2) + max(0.5, 1) + min(1, 0.5)"),
        ("r(S0,a0) + r(1-γ) + r*(1-γ) + rs r₁", "r(S0, a0) + r·(1 − γ) + r·(1 − γ) + rs·r_1"),
        ("2*-3 + γ^-1 - -2 + |γ-1||p|", "2(−3) + γ⁻¹ − (−2) + |γ − 1|·|p|"),
        (r"\sum_{t=0}^{\infty}\gamma^t + ∑_(k=1)^3▒k", "Σ_{t=0}^∞ γ^t + Σ_{k=1}^3 k"),
        ("pi*(-1) = +1 or -1", "π*(-1) = {+1, -1}"),
        ("pi* = {cool: fast, warm: slow}", "π* = {(cool, fast), (warm, slow)}"),
        (r"\begin{pmatrix}1&2\\3&0,5\end{pmatrix}^{-1} = [[1,2],[3,4]]", "[1, 2; 3, 0.5]⁻¹ = [1, 2; 3, 4]"),
        (r"\begin{cases} 1 & \gamma<1 \\ \infty & \text{otherwise}\end{cases}", "{1 if γ < 1; ∞ otherwise}"),
        ("V(S0) = 1 if γ<1, 2 otherwise", "V(S0) = {1 if γ < 1; 2 otherwise}"),
        ("[[1], [2]]", "[1; 2]"),
        ("pi*(cool) = {slow}", "π*(cool) = {slow}"),
        ("gamma gamma max(1, p)", "γ·γ max(1, p)"),
        ("γ ∈ [0,1)", "0 ≤ γ < 1"),
        (r"G(1,2,repeat(3)) + G_{\max} + G_max_T", "G(1, 2, repeat(3)) + G_max + G_max_T"),
        ("b(in|tiger-left,listen tiger-left)", "b(in | tiger-left, listen tiger-left)"),
    ],
)
def test_reading(typed, read):
    assert to_text(parse(typed, MODEL)) == read


@pytest.mark.parametrize(
    "text",
    [
        "G_t = R_{t+1} + γG_{t+1}",
        "Q^π(s, a) = Σ_{s', r} p(s', r | s, a)(r + γV^π(s'))",
        "V^π(s) = E_π[Σ_{k=0}^∞ γ^k·R_{t+k+1} | S_t = s]",
        "lim_{T→∞} γ^T·r_max = 0",
        "‖V_{k+1} − V*‖ ≤ γ‖V_k − V*‖_2",
        "∀s: V^{π'}(s) ≥ Σ_a π'(a | s)Q^π(s, a)",
        "∀k = 0..n − 1: Pr(S_{k+1} = s' | S_k = s) ≤ 1",
    ],
)
def test_general_notation_reads_back(text):
    x = parse(text, GENERAL)
    assert to_text(x) == text
    assert parse(to_latex(x), GENERAL) == x


def test_quantities():
    assert parse_quantity("V^safe_3(in)", MODEL) == Quantity("V", (Name("in"),), "safe", term(3))
    assert parse_quantity("Q*(-1,+1)", MODEL) == Quantity("Q", (Name("-1"), Name("+1")), "*")
    assert parse_quantity("pi*", MODEL) == Quantity("pi", (), "*")
    with pytest.raises(InputError, match="no state s"):
        parse_quantity("V(s)", MODEL)


def test_an_exact_name_wins_and_a_loose_one_must_be_the_only_fit():
    both = Vocabulary(states=("S0", "s0"))
    assert parse("V(s0)", both).args == (Name("s0"),)
    with pytest.raises(InputError, match="could be the state"):
        parse("V(S_0)", Vocabulary(states=("s0", "s_0")))


def test_an_open_vocabulary_takes_any_word_as_one_symbol():
    found = free_symbols(parse("2cost*γp + E + Q + b(1-lambda) + r_{max}"))
    assert found == set(map(Sym, ["cost", "gamma", "p", "E", "Q", "b", "lambda", "r_max"]))


@pytest.mark.parametrize("text", ["1/2γ", "max(0,5, 1)", "γ2", "r(1)", "1/(1-γ)(1-p)"])
def test_two_readings_are_never_guessed(text):
    with pytest.raises(TwoReadings) as raised:
        parse(text, MODEL)
    assert len(set(raised.value.readings)) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 - gama", "no symbol gama; did you mean gamma"),
        ("V(S9)", "no state S9"),
        ("V^saef(in)", "did you mean safe"),
        (r"\frac{1}{1-\gamma", "never closed"),
        ('print("x")', "no quantity or function print"),
        ("1 +", "missing after"),
        ("2 3", "operator is missing"),
        ("[1, 2; 3]", "differ in length"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse(text, MODEL)


@pytest.mark.parametrize(
    "text", ["1+" * 6000, "(" * 99 + "1" + ")" * 99, "-" * 999 + "1", "9" * 2000, "1e99999"]
)
def test_limits(text):
    with pytest.raises(LimitError):
        parse(text, MODEL)


PIECES = [*"V()[]{}|‖,;1._^*/-=γrs'∀√²x", "Q(", "pi*", "S0", "slow", "0,5", "Σ_", "max", r"\frac", "if", "or"]
PIECES += ["...", "b(", "G(", "E["]


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from([*PIECES, " "]), max_size=7),
    st.sampled_from([MODEL, GENERAL, Vocabulary(open=True)]),
)
def test_any_text_is_read_or_refused(pieces, vocabulary):
    with suppress(InputError):
        assert to_text(parse("".join(pieces), vocabulary))


def test_a_number_needs_no_grammar():
    code = "import sys, symmdp.syntax as s; s.parse('-0.6'); s.parse('1/3'); sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
