"""Exam folders, against closed forms worked by hand and against SymPy."""

import json
import re
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

import symmdp as sm
from symmdp.cli import main
from symmdp.exams.keys import read_keys
from symmdp.exams.writing import handouts
from symmdp.exams.writing.wording import TERMS, words
from symmdp.syntax import GENERAL, parse, to_latex, to_text
from symmdp.syntax.kinds import KINDS, OF_A_SYSTEM

EXAMPLES = Path(__file__).parents[2] / "examples"
CHOICE = """
    model:
      parameters: {r: r > 0, spare: real}
      terminal: [end]
      transitions: [[s, now, end, 1, 2], [s, wait, t, 1, 0], [t, go, end, 1, r]]
      policies: {thebest: {s: wait}}
"""


@pytest.fixture
def write(tmp_path):
    def run(question, variants=1, formats="text", top="", out="out", **options):
        (file := tmp_path / "exam.yaml").write_text(f"{top}\nquestions:\n  -{question}", "utf-8")
        return sm.exam(file, tmp_path / out, variants, formats, **options)

    return run


def choice(vary, *parts):
    return f"{CHOICE}    vary: {vary}\n    at: {{spare: 0}}\n    parts: [{', '.join(parts)}]\n"


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def values(exam, name):
    return [variant.parts[0].at[name] for variant in exam.variants]


def test_the_midterm_has_the_keys_that_are_found_by_hand(tmp_path):
    exam = sm.exam(EXAMPLES / "midterm.yaml", tmp_path, 3, "text")
    gamma = sympy.Symbol("gamma")
    for path in (tmp_path / "keys").iterdir():
        parts = {part["id"]: part for part in json.loads(path.read_text())["parts"]}
        exact = {name: sympy.sympify(parts[name]["exact"], {"gamma": gamma}) for name in ("1b", "1c", "2b")}
        r, c, p = (sympy.Rational(parts["1b"]["at"][name]) for name in "rcp")
        V = (gamma * p * r - c) / (1 - gamma**2 * (1 - p))
        assert sympy.cancel(exact["1b"] - V) == 0
        assert exact["1c"] == V.subs(gamma, sympy.Rational(1, 2))
        now, later, p = (sympy.Rational(parts["2b"]["at"][name]) for name in ("now", "later", "p"))
        assert exact["2b"] == (gamma >= now / (p * later))
    kept = read_keys(tmp_path)
    assert [part.answers for part in kept[2].parts] == [part.answers for part in exam.variants[1].parts]


def test_the_practice_sheet_has_fresh_models_with_one_switch_and_a_real_error(tmp_path):
    (variant,) = sm.exam(EXAMPLES / "practice.yaml", tmp_path, 1, "text").variants
    switch, error = variant.parts[1:3]
    (point,) = sm.optimal(switch.model).breakpoints
    assert len(switch.model.states) == 4 and point.q <= 5
    assert to_text(switch.answers[0].exact) == f"{{{point}}}"
    shown = re.findall(r"^ +\(\d+\) (.*)", (tmp_path / "papers/01.txt").read_text("utf-8"), re.M)
    assert str(sm.check(error.model, "\n".join(shown)).first_error.line) == to_text(error.answers[0].exact)


@pytest.mark.parametrize("cyclic", [False, True])
def test_a_fresh_model_has_a_cycle_only_if_asked(write, cyclic):
    exam = write(f" {{fresh: {{states: 5, cyclic: {cyclic}}}, ask: J, marks: 1}}", 4)
    for variant in exam.variants:
        assert any(row.next <= row.state for row in variant.parts[0].model.rows) == cyclic


def test_an_accidental_tie_is_passed_over_and_the_rest_are_counted(write):
    question = choice("{r: [3, 4, 5, 5.0]}", "{ask: pi*(s), at: {gamma: 1/2}, marks: 1}")
    assert sorted(values(write(question, 2), "r")) == ["3", "5"]
    with pytest.raises(sm.InputError, match="only 2 fair variants exist.*1 because optimal actions tie"):
        write(question, 3)


def test_a_tie_that_the_lecturer_requires_is_kept(write):
    part = "{ask: pi*(s), at: {gamma: 1/2}, require: Q*(s, now) = Q*(s, wait), marks: 1}"
    assert values(write(choice("{r: 3..5}", part)), "r") == ["4"]


def test_no_part_states_the_threshold_that_another_asks_for(write):
    parts = "{threshold: gamma, marks: 1}", "{ask: V*(t), at: {gamma: 1/2}, marks: 1}"
    with pytest.raises(sm.InputError, match="only 2 fair.*gives the threshold away"):
        write(choice("{r: 3..5}", *parts), 3)


def test_a_threshold_between_values_that_have_cases(write):
    model = "{transitions: [[top, left, top, 1, 1], [top, right, low, 1, 0], [low, back, top, 1, 4]]}"
    ask = "threshold: gamma, where: 'Q*(top, right) > Q*(top, left)', marks: 1"
    (part,) = write(f" {{model: {model}, {ask}}}").variants[0].parts
    assert to_text(part.answers[0].exact) == "γ > 1/3"  # where 4γ/(1 − γ²) > 1/(1 − γ)


def test_tidy_answers_come_first(write):
    exam = write(choice("{r: [3, 5, 1237/1013, 4321/997]}", "{ask: V*(t), marks: 1}"), 2)
    assert sorted(values(exam, "r")) == ["3", "5"]


def test_every_combination_is_reached_once(write):
    question = choice("{r: 3..5}", "{ask: V*(t), marks: 1}")
    exam = write(f"{question}  -{choice('{r: 3..4}', '{ask: V*(t), marks: 1}')}", 6)
    assert len({tuple(part.at["r"] for part in variant.parts) for variant in exam.variants}) == 6


def test_variants_depend_on_the_seed_alone(write):
    question = choice("{r: 3..60}", "{ask: V*(t), marks: 1}")
    many = write(question, 40, top="seed: 7", out="many")
    with ProcessPoolExecutor(2) as cores:
        few = write(question, 8, "text,html", top="seed: 7", out="few", executor=cores)
    assert len(set(values(many, "r"))) == 40
    assert values(few, "r")[:3] == ["6", "13", "22"]  # pinned, so that it holds on every machine
    assert {k: x for k, x in contents(few.folder).items() if "html" not in k}.items() <= contents(
        many.folder
    ).items()
    assert values(write(question, 8, top="seed: 8", out="other"), "r") != values(few, "r")


def test_papers_hold_no_answer(write):
    question = choice("{r: [1234]}", "{ask: Q*(s, wait), at: {gamma: 0.7}, marks: 1}")
    for practice in "true", "false":
        exam = write(question, 1, "text,markdown,html,latex,notebook", f"practice: {practice}", practice)
        for name, content in contents(exam.folder / "papers").items():
            assert not re.search(rb"863\.8|4319|thebest|verified", content), name
        assert all(b"4319" in content for content in contents(exam.folder / "solutions").values())


def test_each_part_states_its_discount(write):
    parts = (
        "{ask: V*(s), marks: 1}",
        "{sweeps: 2, in place: yes, at: {γ: 1}, text: 'Now r is {r}.', marks: 1}",
    )
    paper = (write(choice("{r: [3]}", *parts)).folder / "papers/01.txt").read_text("utf-8")
    assert "1a. Take 0 ≤ γ < 1." in paper and "1b. Take γ = 1. Now r is 3." in paper
    assert "in the order s and t" in " ".join(paper.split())


@pytest.mark.parametrize(
    ("model", "quantity"),
    [
        ("weather", "stationary"),
        ("cyclic", "[gain(S0), bias(S0), duration(S0), Var(S0), r(S0), Q, A(S0, a0), delta(S0)]"),
        ("cyclic", "[G(1, 2, repeat(3, 4)), G_max, G_min_3, occupancy(S0, S2)]"),
        ("weather", "'Pr(wet, dry)'"),
        ("tiger", "J*_2"),
    ],
)
def test_any_quantity_can_be_asked(write, model, quantity):
    (part,) = write(f" {{model: {model}, ask: {quantity}, at: {{gamma: 1/2}}, marks: 2}}").variants[0].parts
    mdp = sm.load(model).at(gamma="1/2")
    assert [x.exact for x in part.answers] == [sm.ask(mdp, to_text(x.subject)).term for x in part.answers]


def test_every_kind_of_quantity_has_wording_that_is_typeset():
    assert set(TERMS) == {*KINDS, *OF_A_SYSTEM}
    assert not any("$" in str(x) for _, text in TERMS.values() for x in words(text, GENERAL))


def test_the_error_in_a_lecturers_own_working_is_found(write):
    working = "[V(S1) = 1, '', Now S2, V(S2) = 3.7 + 0.3V(S0)]"
    (part,) = write(f" {{model: cyclic, error: V(S2), working: {working}, marks: 2}}").variants[0].parts
    assert to_text(part.answers[0].exact) == "3"


def test_a_different_exam_is_refused_and_the_same_one_is_added_to(write):
    question = choice("{r: 3..9}", "{ask: V*(t), marks: 1}")
    before = contents(folder := write(question, 2).folder)
    with pytest.raises(sm.InputError, match="holds a different exam"):
        write(question.replace("marks: 1", "marks: 2"), 2)
    assert contents(folder) == before
    write(question, 3, "html")
    assert before.items() < contents(folder).items() and len(read_keys(folder)) == 3


def test_an_interrupted_run_leaves_nothing(write, tmp_path, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(handouts, "_documents", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write(" {model: cyclic, ask: V(S0), marks: 1}")
    assert [path.name for path in tmp_path.iterdir()] == ["exam.yaml"]


def test_a_wrong_solver_writes_nothing(write, tmp_path, monkeypatch):
    from symmdp.answers import values as topic

    monkeypatch.setattr(topic, "by_cases", lambda *_: sm.ask(sm.load("cyclic"), "r(S1)").value)
    with pytest.raises(sm.InputError, match="could not be verified"):
        write(" {model: cyclic, ask: V(S0), marks: 1}")
    assert not (tmp_path / "out").exists()


def test_a_file_reads_the_same_however_it_is_typed(write):
    (part,) = write(" {Model: cyclic, ASK: Q(S2,a2), At: {γ: '0,5'}, marks: 2,5}").variants[0].parts
    assert (part.marks, dict(part.at), to_text(part.answers[0].subject)) == (
        Fraction(5, 2),
        {"gamma": "0.5"},
        "Q(S2, a2)",
    )


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("{model: cyclic, ask: V(S9), marks: 1}", "no state S9"),
        ("{model: cyclic, ask: V(S0), mraks: 1}", "did you mean marks"),
        ("{model: cyclic, ask: V(S0)}", "needs marks"),
        ("{model: cyclic, ask: V(S0), marks: -1}", "marks must be"),
        ("{model: cyclic, ask: J, marks: 1}", "needs a start"),
        ("{model: cyclik, ask: V(S0), marks: 1}", "did you mean cyclic"),
        ("{ask: V(S0), marks: 1}", "needs a model"),
        ("{prove: return-bound, marks: 1}", "did you mean return-bounds"),
        ("{model: cyclic, vary: {gamma: [1/2, 2]}, ask: V, marks: 1}", "discount"),
        ("{model: cyclic, vary: {p: [1]}, ask: V, marks: 1}", "no parameter p"),
        ("{model: robot, threshold: gamma, marks: 1}", "fix alpha"),
        ("{model: cyclic, require: V(S0) < 0, ask: V, marks: 1}", "does not hold"),
        ("{model: cyclic, parts: [{error: V(S0), marks: 1}, {bellman: V, marks: 1}]}", "give away part 1b"),
        ("{model: cyclic, error: V(S1), working: V(S1) = 1, marks: 1}", "no line of the working is wrong"),
    ],
)
def test_a_mistake_names_the_question_and_the_cause(tmp_path, capsys, question, cause):
    (file := tmp_path / "exam.yaml").write_text(f"questions:\n  - {question}")
    assert main(["exam", str(file), "-o", str(tmp_path / "out")]) == 2
    message = capsys.readouterr().err
    assert "exam.yaml, line 2" in message and "question 1" in message and cause in message
    assert not (tmp_path / "out").exists()


LOOP = " {model: {chain: [[A, A, 1, 3]], discount: 1/4}, ask: V(A), marks: 2"


def test_a_solution_gives_its_answer_once_and_only_likely_wrong_ones(write):
    solution = (write(LOOP + "}").folder / "solutions/01.txt").read_text("utf-8")
    assert len(re.findall(r"= 4\b", solution)) == 1
    assert "V(A) = 1: The immediate reward is discounted" in solution  # (3/4)/(1 − 1/4)
    assert not re.search(r"V\(A\) = (0|−4):|0 marks", solution)


def test_a_solution_shows_what_the_scheme_gives_for_a_mistake(write):
    exam = write(LOOP + ", scheme: {sign-error: 1/2, coarse-rounding: 3/4}}")
    solution = " ".join((exam.folder / "solutions/01.txt").read_text("utf-8").split())
    assert "V(A) = −4: A sign is the wrong way round. It earns 1 mark." in solution
    assert "coarse-rounding 1.5 marks" in solution


def test_the_natural_numbers_are_set_as_such_and_read_back(write):
    paper = (write(" {prove: return-bounds, marks: 5}").folder / "papers/01.txt").read_text("utf-8")
    assert "for any t ∈ ℕ" in paper
    x = parse("t in N", GENERAL)
    assert to_latex(x) == r"t \in \mathbb{N}"
    assert parse(to_latex(x), GENERAL) == parse(to_text(x), GENERAL) == x
