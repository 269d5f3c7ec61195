"""Kinds, classes, distributions, trajectories and α-vectors, in exams and in working. Model-labelled."""

import json

import pytest

import symmdp as sm
from symmdp.exams.grading.marking import mark_part, mark_scripts
from symmdp.exams.keys import key_of, read_keys
from symmdp.syntax import to_text

EXAM = """
questions:
  - model: tiger
    parts:
      - {id: kind, analyse: kind, marks: 1}
      - {id: vectors, analyse: vectors, horizon: 1, at: {gamma: 1}, marks: 3}
  - {id: markov, model: location, analyse: markov, marks: 1}
  - model: cyclic
    parts:
      - {id: classes, analyse: classes, marks: 3}
      - {id: closed, analyse: closed, marks: 1}
  - model: acyclic
    parts:
      - {id: paths, analyse: trajectories, start: S0, marks: 2}
      - {id: returns, analyse: distribution, start: S0, marks: 2}
  - id: coin
    model: {arms: {toss: 1/3}, discount: 1}
    analyse: distribution
    horizon: 2
    marks: 3
"""


def write(here, text, formats="text"):
    (here / "exam.yaml").write_text(text)
    return sm.exam(here / "exam.yaml", here / "exam", formats=formats).folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("lists"), EXAM, "text,pdf,moodle,qti,notebook")


@pytest.fixture(scope="module")
def parts(folder):
    return {part.id: part for part in read_keys(folder)[1].parts}


@pytest.mark.parametrize(
    ("part", "text", "marks"),
    [
        ("kind", "POMDP", 1),
        ("kind", "It is a partially observable MDP, because the tiger is not seen.", 1),
        ("kind", "pomdp.", 1),
        ("kind", "an MDP", 0),
        ("kind", "HMM", 0),
        ("kind", "MDP or POMDP", None),
        ("kind", "MDP, POMDP", None),
        ("kind", "not a POMDP", None),
        ("kind", "no", None),
        ("kind", "MDP (partially observable)", None),
        ("kind", "POMDP, with nothing hidden", None),
        ("kind", "POMDP (partially observable MDP)", 1),
        ("classes", "{S0, S2} transient, {S1} (transient), {S3}: closed", 3),
        ("closed", "{S3} transient", None),
        ("coin", "- 0: 4/9\n- 1: 4/9\n- 2: 1/9", 3),
        ("coin", "- 1: 4/9", None),
        ("markov", "No", 1),
        ("markov", "no: the last reward tells the orientation", 1),
        ("markov", "It is not Markov", 1),
        ("markov", "Yes, it is Markov.", 0),
        ("markov", "No, it is Markov", None),
        ("markov", "no idea", None),
        ("markov", "Yes, but only with the orientation", None),
        ("classes", "{S0, S2}, {S1}, {S3}", 3),
        ("classes", r"\{\{S_{3}\}, \{S_1\}, \{S_2, S_0\}\}", 3),
        ("classes", "The classes are {s0,s2}, {s1} and {s3}.", 3),
        ("classes", "S0, S2\nS1\nS3", 3),
        ("classes", "{S0, S1, S2}, {S3}", 1),
        ("classes", "{S0, S1, S2, S3}", 0),
        ("classes", "{S0}, {S2}, {S1}, {S3}", None),
        ("classes", "S0, S1, S2", None),
        ("classes", "{S0, S2}, {S1}, not {S3}", None),
        ("classes", "{S0, S9}", None),
        ("closed", "S3", 1),
        ("closed", "{S0, S2}", 0),
        ("vectors", "(-1, -1), (10, -100), (-100, 10)", 3),
        ("vectors", "listen: [-1, -1]\nopen-left: [-100, 10]\nα3 = (10, -100)", 3),
        ("vectors", "[[-1,-1],[10,-100],[-100,10]]", 3),
        ("vectors", "{(-1, -1), (10, -100)}", 2),
        ("vectors", r"\begin{pmatrix} 10 \\ -100 \end{pmatrix}, (-100,10)^T", 2),
        ("vectors", "(-1, -1), (-1, -1), (-1, -1)", 1),
        ("vectors", "(-1, -1, 0)", None),
        ("vectors", "(-1, -1), (10, -100), (-100, 10), (0, -50)", None),
        ("paths", "S0, a0, 5, S1, a1, 1, S3: 0.6\nS0, a0, 2, S2, a2, 4, S3: 2/5", 2),
        ("paths", "S0 → S1 → S3: 3/5\nS0 -> S2 -> S3: 0.4", 2),
        ("paths", "Pr(S0, a0, S1, a1, S3) = 0.6; P(S0, S2, S3) = 0.6", 1),
        ("paths", "S0, a0, 4, S1, a1, 1, S3: 0.6", 0),
        ("paths", "S0 S1 S3: 0.6", None),
        ("returns", "5 + γ: 0.6\n2 + 4γ: 0.4", 2),
        ("returns", "P(G = gamma + 5) = 3/5, P(G = 2(1 + 2gamma)) = 2/5", 2),
        ("returns", "6: 0.6\n2 + 4γ: 0.4", 1),
        ("coin", "0: 4/9, 1: 4/9, 2: 1/9", 3),
        ("coin", "{(2, 1/9), (1, 4/9), (0, 4/9)}", 3),
        ("coin", "G = 0 with probability 0.444\nG = 1 with probability 0,444\n2 -> 0.111", 3),
        ("coin", "0: 0.44\n1: 4/9\n2: 1/9", 2),
        ("coin", "0: 4/9\n1: 2/9\n1: 2/9\n2: 1/9", None),
        ("coin", "4/9, 4/9, 1/9", None),
    ],
)
def test_an_answer(parts, part, text, marks):
    assert mark_part(parts[part], text).marks(parts[part]) == marks


def test_each_key_as_it_is_shown_earns_its_marks(parts):
    for part in parts.values():
        assert mark_part(part, "\n".join(map(to_text, key_of(part)))).marks(part) == part.marks, part.id


def test_a_class_is_graded(folder, tmp_path):
    (tmp_path / "answers.csv").write_text('student,part,answer\nA,kind,POMDP\nA,classes,"{S0, S1, S2}, {S3}"')
    assert sm.grade(folder, tmp_path / "answers.csv", tmp_path / "marks").totals == {"A": 2}
    assert "{S0, S2}" in (tmp_path / "marks/feedback/A.txt").read_text()
    assert sm.audit(folder, "markov", "yes").verdict == "wrong"


def test_the_paper_does_not_name_the_kind(folder):
    question = (folder / "papers/01.txt").read_text().split("Question 1")[1].split("What kind")[0]
    assert "Markov" not in question and "hidden" not in question


def test_moodle_offers_the_choices(folder):
    assert "chain~hidden Markov model~MDP~=POMDP" in (folder / "platforms/moodle.xml").read_text()


def test_a_notebook_shows_how_a_list_was_read(folder):
    cells = json.loads((folder / "papers/01.ipynb").read_text())["cells"]
    exec(cells[1]["source"], names := {})
    assert "{S0, S2}" in names["answer"]("classes", "{s_0, s_2}").export()


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ("model: cyclic, ask: classes", "write analyse: classes"),
        ("model: cyclic, analyse: kind, horizon: 2", "does not apply"),
        ("model: cyclic, analyse: trajectories, start: S0", "horizon"),
        ("model: cyclic, analyse: markov", "needs an abstraction"),
        ("model: cyclic, ask: V, start: S0", "goes with analyse"),
        ("model: tiger, analyse: vectors, horizon: 2", "depends on gamma"),
        (
            "model: {chain: [[A, A, p], [A, B, 1 - p], [B, A, 1]], parameters: {p: real}}, analyse: classes",
            "depend on the parameters",
        ),
    ],
)
def test_refusals(tmp_path, part, cause):
    with pytest.raises(sm.InputError, match=cause):
        write(tmp_path, f"questions: [{{{part}, marks: 1}}]")


@pytest.mark.parametrize(
    ("model", "line", "verdict"),
    [
        ("cyclic", "classes = {S0, S2}, {S1}, {S3}", "correct"),
        ("cyclic", "Classes = {S0, S2}, {S1}", "wrong"),
        ("cyclic", "classes = {S0, S2}, {S1}, {S3}, {S3}", "wrong"),
        ("cyclic", "closed classes = {S3}", "correct"),
        ("cyclic", "classes = {S7}", "unreadable"),
        ("cyclic", "distribution_1(S0) = {5: 0.6, 2: 0.4}", "correct"),
        ("cyclic", "distribution_1(S0) = {5: 0.4, 2: 0.6}", "wrong"),
        ("cyclic", "trajectories_1(S2) = S2, S3: 0.7; S2, S0: 0.3", "correct"),
        ("robot", "classes^uniform_2 = {high}", "unreadable"),
        ("tiger", "kind = POMDP", "correct"),
        ("tiger", "kind = MDP", "wrong"),
        ("location", "Markov = no", "correct"),
    ],
)
def test_a_list_in_a_hand_derivation(model, line, verdict):
    report = sm.check(sm.load(model), f"1 + 1 = 2\n{line}\n2 = 3")
    assert [each.verdict for each in report.lines] == ["correct", verdict, "wrong"]


def test_alpha_vectors_by_hand():
    tiger, line = (
        sm.load("tiger").at(gamma="1/3"),
        "α-vectors_2 = (9.67, -100.33), (-100.33, 9.67), (-4/3, -4/3)",
    )
    verdicts = [
        sm.check(tiger, text).lines[0].verdict for text in (line, f"{line}, (1.783, -6.283), (-6.283, 1.783)")
    ]
    assert verdicts == ["wrong", "rounded"]


def test_a_path_that_stands_for_two_trajectories_is_not_judged():
    mdp = sm.MDP(chain=[("A", "B", 0.5, 1), ("A", "B", 0.5, 3)], terminal=["B"], start="A")
    lines = ["A, B: 1", "A, B: 0.5; A, B: 0.5", "A, 1, B: 0.5; A, 3, B: 0.5"]
    verdicts = [sm.check(mdp, f"trajectories = {line}").lines[0].verdict for line in lines]
    assert verdicts == ["unreadable", "unreadable", "correct"]


def test_the_stationary_distribution_in_its_usual_notation(tmp_path):
    exam = "questions: [{model: location, ask: stationary, marks: 4}]"
    (part,) = read_keys(write(tmp_path, exam))[1].parts
    assert mark_part(part, "π(1L) = π(2R) = 1/3, π(1R) = π(2L) = 1/6").marks(part) == 4
    swapped = mark_part(part, "π(1L) = π(1R) = 1/3, π(2R) = π(2L) = 1/6").rulings
    assert sorted(each.verdict for each in swapped) == ["correct", "correct", "wrong", "wrong"]


def test_states_that_are_pairs_can_label_answers(tmp_path):
    model = "{time: t, horizon: 2, discount: 1, chain: [[on, on, 1, t + 1]]}"
    (part,) = read_keys(write(tmp_path, f"questions: [{{model: {model}, ask: V, marks: 2}}]"))[1].parts
    assert mark_part(part, "(on, 0): 3, (on, 1): 2").marks(part) == 2
    assert mark_part(part, "(on, 0): 4\n(on, 1): 2").marks(part) == 1


def test_full_marks_are_never_called_partly_right(tmp_path):
    parts = "[{id: a, ask: V(S1), marks: 1}, {id: b, ask: [V(S0), V(S3)], marks: 2}]"
    folder = write(tmp_path, f"questions: [{{model: acyclic, parts: {parts}}}]")
    (tmp_path / "in.csv").write_text("student,a,b\nAda,2,V(S0) = 3.8 + 2.8γ; V(S3) = 0\n", "utf-8")
    last = sm.grade(folder, tmp_path / "in.csv", tmp_path / "out").marks[-1]
    assert (last.marks, last.verdict) == (2, "follows")


def test_what_may_follow_from_a_wrong_list_goes_to_a_person(tmp_path):
    parts = "[{analyse: distribution, start: S0, marks: 2}, {ask: V(S0), marks: 1}]"
    exam = f"questions: [{{model: acyclic, at: {{gamma: 1/2}}, parts: {parts}}}]"
    parts = read_keys(write(tmp_path, exam))[1].parts
    scripts = [("5.5: 0.5, 4: 0.5", "4.75"), ("5.5: 0.6, 4: 0.4", "4.75"), ("5.5: 0.5, 4: 0.5", "4.9")]
    assert [own[1].marks(parts[1]) for own in mark_scripts(parts, scripts)] == [None, 0, 1]


def test_a_threshold_is_in_the_letter_asked_for(tmp_path):
    rates = "[[good, run, worn, 2], [worn, run, dead, 1, -6], [worn, fix, good, 4, -2]]"
    model = f"{{rates: {rates}, reward_rates: {{good: 10, worn: {{run: 6, fix: -1}}}}, terminal: [dead]}}"
    (part,) = read_keys(write(tmp_path, f"questions: [{{model: {model}, threshold: beta, marks: 1}}]"))[
        1
    ].parts
    texts = ("β = 22/9", "22/9", "β = 3", "γ = 22/9", "γ = 18/29", "Λ = 22/9")
    assert [mark_part(part, text).marks(part) for text in texts] == [1, 1, 0, None, None, None]
