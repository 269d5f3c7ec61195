"""Exams on linear-quadratic systems, from the file to the marks. The verdicts are model-labelled."""

from fractions import Fraction
from xml.etree import ElementTree

import pytest
import sympy as sp
from scipy.linalg import solve_discrete_are

import symmdp as sm
from symmdp.exams.grading.marking import mark_part, mark_scripts
from symmdp.exams.keys import exact_text, read_keys

EXAM = """
questions:
  - model: {A: 1, B: 1, Q: 1, R: 1}
    parts:
      - {id: 1a, ask: [K_2, P_2], marks: 2}
      - {id: 1b, ask: P_3, marks: 1}
      - {id: 1c, ask: P, marks: 1}
      - {id: 1d, ask: K, marks: 1}
  - model: {A: 1, B: 1, Q: 1, R: 1, policy: k}
    parts:
      - {id: 2a, ask: P, marks: 1}
      - {id: 2b, threshold: k, where: stable, marks: 1}
      - {id: 2c, ask: P, at: {k: -1/2}, marks: 1}
      - {id: 2d, ask: P*, marks: 1}
      - {id: 2e, threshold: k, where: P < 2, marks: 1}
  - model: {A: [[1, 1], [0, 1]], B: [0, 1], Q: [[1, 0], [0, 0]], R: 1}
    parts:
      - {id: 3a, ask: P_2, marks: 4}
      - {id: 3b, ask: K_3, marks: 2}
      - {id: 3c, ask: K_5, marks: 2}
  - model: {A: 1, B: 1, Q: 1, R: 1, discount: gamma}
    parts:
      - {id: 4a, ask: P, marks: 1}
  - id: 5
    model: {A: 2, B: 1, Q: 1, R: 1}
    error: P_2
    working: [P_1 = 1, K_2 = -1, P_2 = 1 + (2 - 1)^2 P_1]
    marks: 2
  - id: 6
    model: {A: [[1, 1], [0, 1]], B: [0, 1], Q: [[1, 0], [0, 1]], R: 1, policy: [-1, k]}
    threshold: k
    where: stable
    marks: 1
"""


def write(here, text, **options):
    (here / "exam.yaml").write_text(text)
    return sm.exam(here / "exam.yaml", here / "exam", **options)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("control"), EXAM, formats="text,pdf,moodle").folder


@pytest.fixture(scope="module")
def parts(folder):
    return {part.id: part for part in read_keys(folder)[1].parts}


@pytest.mark.parametrize(
    ("part", "text", "marks"),
    [
        ("1a", "K_2 = -1/2; P_2 = 3/2", 2),
        ("1a", "-0.5, 1.5", 2),
        ("1d", "K = 0.618 with u = -Kx", None),
        ("1a", "K2 = 0.5\nP2 = 1.5", 1),
        ("1a", "u = -x/2\nV(x) = 1.5x²", 2),
        ("1c", "(1 + sqrt(5))/2", 1),
        ("1c", r"P^* = \frac{1+\sqrt5}{2} \approx 1.618", 1),
        ("1c", "P² - P - 1 = 0\nP = 1.618", 1),
        ("1c", "1.62", 0),
        ("1c", "(1 - √5)/2", 0),
        ("1c", "1.618 or -0.618", None),
        ("1d", "-0.618", 1),
        ("1d", "u = -0.618x", 1),
        ("1d", "K = -P/(1 + P)", 0),
        ("1d", "-2/(1 + √5)", 1),
        ("2a", "(1 + k²)/(1 - (1 + k)²)", 1),
        ("2a", "P = -(k²+1)/(k(k+2)) for -2 < k < 0", 1),
        ("2a", "P = -(k²+1)/(k(k+2)) if -2 < k < 0; ∞ otherwise", 1),
        ("2a", "P = -(k²+1)/(k(k+2)) if -1 < k < 0", None),
        ("2a", "(k²+1)/(k(k+2))", 0),
        ("2b", "-2 < k < 0", 1),
        ("2b", "k in (-2, 0)", 1),
        ("2b", "k < 0", 0),
        ("2b", "-2 < K < 0", 1),
        ("2b", "stable for -2<k<0", 1),
        ("2b", "k is between -2 and 0", 1),
        ("2b", "between -1 and 0", 0),
        ("3a", "[2,1;1,1]", 4),
        ("2b", "unstable for -2<k<0", None),
        ("2a", "(1 + K^2)/(1 - (1 + K)^2)", 1),
        ("3a", "P_2(1,1) = 2\nP_2(1,2) = P_2(2,1) = P_2(2,2) = 1", 4),
        ("3a", "P(1,1) = 2, P(1,2) = 1, P(2,2) = 1", 4),
        ("3a", "[2 1; 1 1]", 4),
        ("3a", "[[2, 1],\n [1, 1]]", 4),
        ("3a", "P_2 = [2, 1;\n1, 1]", 4),
        ("2d", "1.618", 1),
        ("2d", "P = (1 + √5)/2", 1),
        ("2e", "-1 < k < -1/3", 1),
        ("3a", "[[2, 1], [1, 1]]", 4),
        ("3a", "[2, 1; 1, 1]", 4),
        ("3a", r"P_2 = \begin{pmatrix} 2 & 1 \\ 1 & 1 \end{pmatrix}", 4),
        ("3a", "P_2 = Q + A^T P_1 A\n= [[2,1],[1,1]]", 4),
        ("3a", "P(1,1) = 2; P(1,2) = 1; P(2,1) = 1; P(2,2) = 1", 4),
        ("3a", "[[2, 1], [0, 1]]", 3),
        ("3a", "2", None),
        ("3b", "[-1/2, -1]", 2),
        ("3b", "K = -(1/2)[1, 2]", 2),
        ("3b", "(0.5, 1)", 0),
        ("3c", "-[0.471, 1.235]", 2),
        ("3c", "[-0.47, -1.235]", 1),
        ("4a", "(2γ - 1 + √(4γ² + 1))/(2γ)", 1),
        ("4a", "2/(1 - 2γ + sqrt(1 + 4γ²))", 1),
        ("4a", "(2γ - 1 - √(4γ² + 1))/(2γ)", 0),
        ("5", "line 3; P_2 = 3", 2),
        ("6", "-2.5 < k < -1", 1),
    ],
)
def test_an_answer(parts, part, text, marks):
    assert mark_part(parts[part], text).marks(parts[part]) == marks


@pytest.mark.parametrize(
    "script",
    [
        {"1a": "K_2 = -1/2, P_2 = 2", "1b": "5/3"},
        {"1c": "2", "1d": "-2/3"},
        {"2a": "-(1 + k²)/k", "2c": "5/2"},
        {"3a": "[[3, 1], [1, 3]]", "3b": "[-1/4, -1]"},
    ],
)
def test_an_error_costs_once(parts, script):
    own = [parts[name] for name in script]
    ((first, second),) = mark_scripts(own, [list(script.values())])
    assert first.marks(own[0]) < own[0].marks
    assert second.marks(own[1]) == own[1].marks
    assert "follows" in {each.verdict for each in second.rulings}


def test_keys_match_scipy_in_every_variant(tmp_path):
    text = """
    questions:
      - model: {A: a, B: 2, Q: 3, R: r, discount: 1/4, parameters: {a: real, r: r > 0}}
        vary: {a: [1, -3], r: [1, 5]}
        ask: P
        marks: 1
    """
    for variant in write(tmp_path, text, variants=4, formats="text").variants:
        (part,) = variant.parts
        expected = solve_discrete_are([[int(part.at["a"]) / 2]], [[1]], [[3]], [[int(part.at["r"])]])[0, 0]
        assert float(sp.sympify(exact_text(part))) == pytest.approx(expected)


def test_the_paper_states_the_system_and_no_answer(folder):
    paper = (folder / "papers/01.txt").read_text()
    assert "The policy is u = K·x, where K = k." in paper
    assert "−2 < k" not in paper and "√5" not in paper


def test_a_platform_is_given_an_irrational_answer_as_a_decimal(folder):
    questions = ElementTree.parse(folder / "platforms/moodle.xml").findall("question[@type='numerical']")
    keys = {x.findtext("name/text"): x.findtext("answer/text") for x in questions}
    assert float(Fraction(keys["Part 1c, variant 1"])) == pytest.approx((1 + 5**0.5) / 2, abs=1e-13)


def test_an_audit_finds_the_other_way_of_counting():
    found = sm.audit(sm.LinearQuadratic(A=1, B=1, Q=1, R=1, horizon=4), "P_1", "8/5")
    assert (found.verdict, found.conventions) == ("wrong", ["horizon counting"])


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ("ask: V(x)", "such as P, K"),
        ("bellman: V", "ask for P or K"),
        ("analyse: classes", "ask for P or K"),
        ("threshold: gamma", "under where"),
        ("threshold: gamma, where: stable", "only a policy is stable"),
        ("ask: P_2, show: diagram", "takes no show"),
        ("ask: P", "give a horizon"),
    ],
)
def test_refusals(tmp_path, part, cause):
    model = "{A: [[1, 1], [0, 1]], B: [0, 1], Q: [[1, 0], [0, 0]], R: 1, discount: gamma}"
    with pytest.raises(sm.InputError, match=cause):
        write(tmp_path, f"questions: [{{model: {model}, {part}, marks: 1}}]", formats="text")
