"""Answers as students type them. The right values are worked out by hand in the comments."""

from dataclasses import replace
from fractions import Fraction

import pytest

import symmdp as sm
from symmdp.exams.grading.marking import mark_part, mark_scripts
from symmdp.exams.keys import Expected, Part, Scheme, exact_text, key_of, read_keys
from symmdp.syntax import parse, to_latex, to_text

FULL, NONE, PERSON = 1, 0, None
BELLMAN = "V(S1) = 1 + γV(S3)\nV(S2) = 0.7(4 + γV(S3)) + 0.3(3 + γV(S0))\n"

# At γ = 1, V(S0) = 147/22 = 6.6818…, V(S1) = 1 and V(S2) = 251/44 = 5.7045…
# In question 3, right is better than left when 4γ > 1 + γ.
ANSWERS = {
    ("1a", FULL): [
        "(95+52gamma)/(25-3gamma^2)",
        "(95 + 52*gamma)/(25 - 3*gamma**2)",
        "(3.8+2.08γ)/(1-0.12γ²)",
        "(95+52g)/(25-3g^2)",
        "(95+52y)/(25-3y^2)",
        r"$V^\pi(S_0) = \frac{95+52\gamma}{25-3\gamma^2}$",
        r"\[ v_\pi(s_0) = \boxed{\dfrac{3{,}8 + 2{,}08\gamma}{1 - 0{,}12\gamma^{2}}} \]",
        "-(52γ+95)/(3γ^2-25) for γ < 1",
        "3.8 + 0.6γ + 0.4γ(185 + 57γ + 9γ²)/(50 − 6γ²)",
        "V(S0) = 3.8 + 0.6γ + 0.4γV(S2)\n= 3.8 + 2.08γ + 0.12γ²V(S0)\nso V(S0) = (3.8+2.08γ)/(1-0.12γ^2)",
        "Let x = V(S0).\nx = 3.8 + 2.08γ + 0.12γ²x\nx = (3.8+2.08γ)/(1-0.12γ^2)",
    ],
    ("1a", NONE): [
        "V(S0)",
        "0*V(S0) + (95+52γ)/(25-3γ^2)",
        "3.8 + 2.08γ + 0.12γ²V(S0)",
        "Q(S0, a0)",
        "(3.8+2.08γ) sum_{k=0}^{oo} (0.12γ^2)^k",
        "(3.8+2.08γ)(1 + 0.12γ^2 + (0.12γ^2)^2 + ...)",
        "(95+52γ)/(25+3γ^2)",
        "147/22",
        "",
        "  ",
    ],
    ("1a", PERSON): [
        "(3.8+2.1γ)/(1-0.12γ^2)",
        "(95+52γ)/(25-3γ^2",
        "(95+52x)/(25-3x^2)",
        "3.8 if γ = 0",
        "(95+52γ)/(25-3γ^2) if γ < 0.1",
        "1/2γ",
        "__import__('os').getcwd()",
    ],
    ("1b", FULL): [
        "V(S0) = 4.4 + 0.4V(S2) and since V(S2) = 5.70, V(S0) = 6.68",
        *("147/22", "294/44", "6 15/22", "5.88/0.88", r"\frac{147}{22}", "=147/22", "+6.68", "6.68", "6,68"),
        *("≈ 6.68", "~6.68", "668/100", "6.682", "6.681", "6.6818181818181817", "6.681818...", "6.68e0"),
        *("V(S0) = 6.68", "V(s0)=6.68", "v(S₀) ≈ 6.68", "V = 6.68", "x=147/22", "S0: 6.68", "6.68 = V(S0)"),
        *("6.68 points", "€6.68", "6.68 (2 d.p.)", "6.68 to 2 decimal places", "about 6.68", "**6.68**"),
        *("The answer is 6.68.", "Answer: 6.68", "V(S0) is approximately 6.68", "(b) 6.68", "6.680"),
        *("147/22 = 6.68", "147/22 ≈ 6.7", "5.88/0.88 = 6.68", "V(S0) = 147/22 (about 6.68)"),
        "6.68 because V(S2) = 5.7",
        "With γ = 1, V(S0) = 6.68",
        "V(S0) = (95+52γ)/(25-3γ^2) = 147/22",
        "V(S0) = 4.4 + 0.4V(S2)\nV(S2) = 3.7 + 0.3V(S0)\n0.88V(S0) = 5.88\nV(S0) = 5.88/0.88\n= 6.68\nThanks",
        "0.88 V(S0) = 5.88\n6.68",
        "V(S0) = 6.68, V(S2) = 5.70",
    ],
    ("1b", NONE): [
        "V(S0) = 4.4 + 0.4V(S2) and since V(S2) = 5.70, V(S0) = 7",
        *(
            "6.7",
            "7",
            "≈ 7",
            "6.67",
            "6.69",
            "-6.68",
            "22/147",
            "0",
            "V(S0) = 4.4 + 0.4V(S2)",
            "oo",
            "undefined",
        ),
        *("67/10", "V(S0) = 5.88/0.8 = 7.35", "The answer is 5"),
    ],
    ("1b", PERSON): [
        *(
            "6.68 or 7",
            "7 or 6.68",
            "6.68 or maybe 7",
            "6.68, 7",
            "7; 6.68",
            "7\n6.68",
            "6.68\n7",
            "{6.68, 7}",
        ),
        *("V(S0) = 7\nV(S0) = 6.68", "7 = 147/22", "6.68 (or 7)", "6.68 ± 1", "6.68  alternatively 7"),
        *("not 6.68", "minus 6.68", "6.68 thousand", "6.68 is wrong", "at least 6.68", "V(S0) > 6", "6.68 k"),
        *(
            "V(S1) = 147/22",
            "V_3(S0) = 6.68",
            "6.684",
            "127/19",
            "(95+52γ)/(25-3γ^2)",
            "see page 2",
            "?",
            "-",
        ),
        *("22-Jan", "1/2/2024", "2024-01-02", "02.01.2024", "Jan-22", "45293", "#NAME?", "1/0", "9^9^9^9"),
        "6" * 30_000,
        "V(S0) = 7 since V(S0) = 147/22",
    ],
    ("1c", FULL): ["5.7", "5.70", "5.704", "5.705"],
    ("2a", FULL): [
        BELLMAN + "V(S0) = 0.6(5 + γV(S1)) + 0.4(2 + γV(S2))",
        "V(S0) = 3.8 + 0.6γV(S1) + 0.4γV(S2); V(S1) = 1; V(S2) = 3.7 + 0.3γV(S0); V(S3) = 0",
        BELLMAN + r"v_\pi(s_0) = \frac35(5 + \gamma v_\pi(s_1)) + \frac25(2 + \gamma v_\pi(s_2))",
        BELLMAN + "V(S0) - 0.6γV(S1) - 0.4γV(S2) = 3.8",
        BELLMAN + "V(S0) = 0.6(5 + γV(S1)) + 0.4(2 + γV(S2))\n = 3.8 + 0.6γ + 0.4γV(S2)",
    ],
    ("2a", Fraction(2, 3)): [BELLMAN, BELLMAN + "V(S0) = 0.6(5 + V(S1)) + 0.4(2 + V(S2))"],
    ("2a", PERSON): [
        BELLMAN + "V(S0) = V(S0)",
        BELLMAN + "V(S0) = (95+52γ)/(25-3γ^2)",
        "V(s) = sum_a pi(a|s) sum_{s'} P(s'|s,a)(R(s,a,s') + γV(s'))",
    ],
    ("2b", FULL): [
        "V(S0) = 6.68; V(S1) = 1; V(S2) = 5.70",
        "V(S2)=251/44, V(S1)=1, V(S0)=147/22, V(S3)=0",
        "V(S0) = 6,68\nV(S1) = 1\nV(S2) = 5,70",
        "V(S0) = 6.68 and V(S1) = 1 and V(S2) = 5.70",
        "S0: 6.68, S1: 1, S2: 5.70",
        "{S0: 6.68, S1: 1, S2: 5.70}",
        "s0 = 6.68\ns1 = 1\ns2 = 5.70",
        "6.68, 1, 5.70",
        "V = (147/22; 1; 251/44)",
        "6.68\n1\n5.70",
    ],
    ("2b", Fraction(2, 3)): ["V(S0) = 6.68; V(S1) = 1", "V(S0) = 7; V(S1) = 1; V(S2) = 5.8"],
    ("2b", Fraction(1, 3)): ["V(S0) = 7; V(S1) = 1; V(S2) = 9"],
    ("2b", PERSON): [
        "1, 6.68, 5.70",
        "6.68",
        "V(S0) = 6.68\n1\n5.70",
        "V(S0) = 6.68; V(S1) = 1; V(S9) = 5.70",
    ],
    ("3a", FULL): [
        *("right", "Right", "RIGHT.", "{right}", "[right]", "go right", "pi*(top) = right", "top -> right"),
        *(
            r"\pi^*(top) = \text{right}",
            "The optimal action is right",
            "right is optimal",
            "π*(top) ∈ {right}",
        ),
        "right because Q*(top, right) > Q*(top, left)",
        "Q*(top,left) = 7/3, Q*(top,right) = 8/3\nso right",
    ],
    ("3a", NONE): [
        "left",
        "left, right",
        "left or right",
        "{left, right}",
        "argmax_a Q*(top, a)",
        "pi*(top)",
    ],
    ("3a", PERSON): [
        "not right",
        "not left",
        "right is worse",
        "left\nright",
        "rigth",
        "right then left",
        "back",
    ],
    ("3b", FULL): [
        *("γ > 1/3", "gamma>1/3", "1/3 < γ", "1/3 < γ < 1", "1/3 < γ ≤ 1", r"$\gamma > \frac13$", "> 1/3"),
        *("γ > 0.33", "γ > 0,333", "γ > 1/3 ≈ 0.33", "γ in (1/3, 1)", "(1/3, 1)", "γ ∈ (1/3, 1]", "g > 1/3"),
        *("for γ > 1/3", "when gamma is greater than 1/3", "above 1/3", "4γ > 1 + γ => γ > 1/3"),
        "Q*(top,right) > Q*(top,left)\n4γ > 1 + γ\n3γ > 1\nγ > 1/3",
    ],
    ("3b", NONE): [
        "γ < 1/3",
        "γ > 1/2",
        "γ > 0.3",
        "0.5",
        "Q*(top,right) > Q*(top,left)",
        "γ < 0.2 or γ > 1/3",
    ],
    ("3b", PERSON): [
        *("1/3", "0.33", "γ = 1/3", "γ ≥ 1/3", "3γ > 1", "γ < 1/3\nγ > 1/3", "γ < 0.2, γ > 0.5", "never"),
        *("not γ > 1/3 I think", "γ > 1/3 or maybe 1/2", "γ > 0.334", "3-Jan"),
    ],
    ("3c", FULL): [
        *("1/3", "0.33", "0,333", "γ = 1/3", "γ ≈ 0.33", "{1/3}", "at γ = 1/3", "γ = 1/3 ≈ 0.33", "γ > 1/3"),
        *("1/3 = 0.33", "The threshold is 1/3", "4γ = 1 + γ\nγ = 1/3", r"\gamma = \frac{1}{3}"),
    ],
    ("3c", NONE): ["0.3", "1/2", "γ = 0.25", "1/2, 1/4"],
    ("3c", PERSON): ["1/3, 1/2", "1/4 or 1/3", "1/2; 1/3; 1/4", "none", "1/3 and 1/2"],
    # Synchronous: (1, 4) and then (2, 4.5). In place: (1, 4.5) and then (2.25, 5.125).
    ("3d", FULL): [
        "V*_1(top) = 1; V*_1(low) = 4; V*_2(top) = 2; V*_2(low) = 4.5",
        "V_1(top) = max(1, 0) = 1\nV_1(low) = 4\nV₂(top) = 2\nV₂(low) = 4 + 0.5·1 = 9/2",
        "1, 4, 2, 4.5",
        "V_1 = (1, 4); V_2 = [2, 4.5]",
    ],
    ("3d", Fraction(3, 4)): ["V_1(top) = 1; V_1(low) = 6; V_2(top) = 3; V_2(low) = 4.5"],
    ("3d", PERSON): ["V(top) = 1; V(low) = 4; V(top) = 2; V(low) = 4.5"],
    ("3e", FULL): ["V_1(top) = 1; V_1(low) = 4.5; V_2(top) = 2.25; V_2(low) = 5.13"],
    ("3e", Fraction(3, 4)): ["V_1(top) = 1; V_1(low) = 4; V_2(top) = 2; V_2(low) = 5"],
    ("3e", Fraction(1, 2)): ["V_1(top) = 1; V_1(low) = 4; V_2(top) = 2; V_2(low) = 4.5"],
    ("3f", FULL): ["left if γ < 1/3, right otherwise", "left if γ<1/3; right if γ>1/3"],
    ("3f", NONE): ["right", "left if γ < 1/2, right otherwise"],
    ("3f", PERSON): ["right if γ > 1/2", "left if γ < 0.1; right if γ > 0.9"],
    # V(A) = 4 + V(A)/3 = 6, and line 2 drops the discount.
    ("4", FULL): [
        *("line 2; V(A) = 6", "Line 2, V(A) = 6", "2; 6", "(2), 6", "V(A) = 6, the error is in line 2"),
        *("Line 2 is wrong: the discount is missing.\nV(A) = 6", "2nd line. V(A)=6", "line 2 and V(A) = 6"),
    ],
    ("4", Fraction(1, 2)): ["line 3; V(A) = 6", "line 2; V(A) = 12", "line 2"],
    ("4", PERSON): [
        "line 2 or line 3; V(A) = 6",
        "line 2 or 3; V(A) = 6",
        "lines 2, 3; V(A) = 6",
        "V(A) = 6",
    ],
    ("5", PERSON): ["Since every reward is at most r_max, …", ""],
}


@pytest.mark.parametrize(
    ("name", "share", "text"),
    [pytest.param(*key, text, id=f"{key[0]} {text[-50:]}") for key, own in ANSWERS.items() for text in own],
)
def test_an_answer_gets_its_share(parts, name, share, text):
    marking = mark_part(parts[name], text)
    assert marking.marks(parts[name]) == (None if share is None else share * parts[name].marks), marking
    assert bool(marking.reason) == (share is None)


def test_every_key_is_right_in_every_notation(parts):
    for part in (part for part in parts.values() if part.answers):
        written = [joint.join(map(show, key_of(part))) for show in (to_text, to_latex) for joint in ";\n"]
        for text in (exact_text(part), *written):
            assert mark_part(part, text).marks(part) == part.marks, text


def test_a_comma_that_may_group_thousands():
    mdp = sm.MDP(chain=[("A", "A", 1, 625)], discount="1/2")
    assert [sm.audit(mdp, "V(A)", x).verdict for x in ("1,250", "1,350")] == ["undecided", "wrong"]


def marks(parts, **texts):
    own = [parts[name[1:]] for name in texts]
    (markings,) = mark_scripts(own, [list(texts.values())])
    return [marking.marks(part) for marking, part in zip(markings, own, strict=True)]


@pytest.mark.parametrize(
    ("first", "second", "third", "expected"),
    [
        ("5 + 2γ", "7", "5.8", [0, 2, 1]),  # V(S2) = 3.7 + 0.3·7, for half the marks by the scheme
        ("5 + 2γ", "147/22", "251/44", [0, 2, 2]),
        ("5 + 2γ", "8", "6.1", [0, 0, 1]),
        ("5 + 2γ", "7", "6", [0, 2, 0]),
        ("(3 + 2γ)/(1 + 2γ)", "1.67", "4.2", [0, 2, 1]),
        ("(3 + 2γ)/(1 + 2γ)", "1.7", "", [0, 0, 0]),
        ("(95+52γ)/(25-3γ^2)", "7", "7", [4, 0, 0]),
        ("(95+52γ)/(25-3γ^2)", "6.7", "5.71", [4, 0, 1]),
        ("1/(1 - γ)", "7", "", [0, 0, 0]),
        ("V(S0)", "7", "", [0, 0, 0]),
        ("0", "0", "", [0, None, 0]),  # nothing was worked out
        ("5 + 2γ)", "7", "251/44", [None, None, 2]),  # 7 may follow from what a person reads
    ],
)
def test_an_error_costs_once(parts, first, second, third, expected):
    assert marks(parts, _1a=first, _1b=second, _1c=third) == expected


def test_values_follow_from_a_wrong_equation(parts):
    slip = BELLMAN + "V(S0) = 0.6(5 + γV(S1)) + 0.4·2"
    assert marks(parts, _2a=slip, _2b="V(S0) = 4.4; V(S1) = 1; V(S2) = 5.02") == [2, 3]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("10γ^2", "γ > 1/√10", [1, 1]),
        ("10γ^2", "γ > 0.316", [1, 1]),
        ("10γ^2", "γ > 0.32", [1, 0]),
        ("10γ^2", "1/√10 ≤ γ ≤ 1", [1, None]),
        ("10γ", "γ > 0.1", [0, 1]),
        ("10γ", "γ > 0.2", [0, 0]),
    ],
)
def test_a_threshold_may_be_irrational_or_follow_from_a_wrong_value(first, second, expected):
    mdp = sm.MDP(chain=[("A", "B", 1, 0), ("B", "C", 1, 0), ("C", "end", 1, 10)], terminal=["end"])
    V, value, condition, solved = (
        parse(x, mdp.vocabulary) for x in ("V(A)", "10γ²", "V(A) > 1", "γ > 1/√10")
    )
    parts = {
        "a": Part("a", "ask", "1", Fraction(1), (Expected(V, value),), mdp),
        "b": Part("b", "threshold", "1", Fraction(1), (Expected(condition, solved),), mdp, {}, 3, ("a",)),
    }
    assert marks(parts, _a=first, _b=second) == expected


def test_the_scheme_gives_marks_for_a_named_mistake(parts):
    part = replace(parts["1a"], scheme=Scheme(mistakes={"dropped-discount": Fraction(1, 4)}))
    assert mark_part(part, "147/22").marks(part) == 1
    part = replace(parts["3b"], scheme=Scheme(mistakes={"wrong-boundary": Fraction(1, 2)}))
    assert mark_part(part, "γ ≥ 1/3").marks(part) == 1


@pytest.mark.parametrize(("text", "expected"), [("147/22", 2), ("6.68", 0), ("6.681818182", None)])
def test_where_the_answer_must_be_exact(parts, text, expected):
    part = replace(parts["1b"], places=None)
    assert mark_part(part, text).marks(part) == expected


@pytest.mark.parametrize(
    ("quantity", "text", "verdict"),
    [
        ("V*(s)", "2*Piecewise((1/2, gamma <= 1/4), (2*gamma, True))", "correct"),
        (
            "V*(s)",
            "Piecewise((1, And(gamma >= 0, gamma < 1/4)), (1, Eq(gamma, 1/4)), (4*gamma, True))",
            "correct",
        ),
        ("V*(s)", "Piecewise((1, gamma <= 1/2), (4*gamma, True))", "wrong"),
        ("pi*(t)", "(FiniteSet(go))", "correct"),
        ("V*(t)", "'8/2", "correct"),
    ],
)
def test_an_answer_may_be_pasted_from_sympy_or_a_spreadsheet(quantity, text, verdict):
    rows = [("s", "now", "end", 1, 1), ("s", "wait", "t", 1, 0), ("t", "go", "end", 1, 4)]
    assert sm.audit(sm.MDP(rows, terminal=["end"]), quantity, text).verdict == verdict


def test_a_person_is_told_why_an_answer_cannot_be_read(parts):
    assert "no symbol z" in mark_part(parts["1a"], "(95+52z)/(25-3z^2)").reason


def test_words_that_reverse_an_answer_go_to_a_person(tmp_path):
    rows = [("A", "x", "E", 1, 3), ("A", "y", "E", 1, "r")]
    sm.convert(sm.MDP(rows, discount=1, parameters={"r": "r > 0"}, terminal=["E"]), tmp_path / "stop.yaml")
    (tmp_path / "exam.yaml").write_text("""
questions:
  - model: stop.yaml
    threshold: r
    where: pi*(A) = x
    marks: 2
  - model: {discount: 1, parameters: {r: r > 0}, terminal: [E],
            transitions: [[A, x, E, 1, 4], [A, y, E, 1, r]]}
    error: Q*(A, x)
    working: ["pi*(A) = x if r < 3", "Q*(A, x) = 5"]
    marks: 2
""")
    folder = sm.exam(tmp_path / "exam.yaml", tmp_path / "exam", formats="text").folder
    threshold, error = read_keys(folder)[1].parts
    for text, marks in {
        "π*(A) = x iff r ≤ 3": 2,
        "π*(A) = y iff r ≤ 3": None,
        "Q*(A, x) ≤ Q*(A, y) ⇔ r ≤ 3": None,
    }.items():
        assert mark_part(threshold, text).marks(threshold) == marks, text
    for words, marks in {"line 2": 2, "line 1": 1, "not line 2": None, "line 2 is correct": None}.items():
        assert mark_part(error, f"{words}; Q*(A, x) = 4").marks(error) == marks, words
