import csv
import io
import json
import shutil
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

import symmdp as sm
from symmdp.cli import main
from symmdp.exams.grading import grade as grading
from symmdp.exams.grading import marking
from symmdp.exams.keys import read_keys

HEADER = ("student", "variant", "part", "answer")


@pytest.fixture
def v(quiz):
    """The variant in which r is 17."""
    return next(n for n, variant in read_keys(quiz).items() if variant.parts[0].at["r"] == "17")


@pytest.fixture
def rows(v):
    return [
        *[("Ada", v, "1a", "17/(1-γ)"), ("Ada", v, "1b", "34"), ("Ada", v, "2", "By the geometric series.")],
        *[("Ben", 3 - v, "1a", "23γ/(1-γ)"), ("Ben", 3 - v, "1b", "23"), ("Ben", 3 - v, "2", "")],
    ]


@pytest.fixture
def run(quiz, tmp_path):
    def graded(rows, **options):
        save(tmp_path / "class.csv", [HEADER, *rows])
        return sm.grade(quiz, tmp_path / "class.csv", tmp_path / "out", **options)

    return graded


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def save(path, rows, **dialect):
    with open(path, "w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows(rows)


def table(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        text = file.read()
    return list(csv.DictReader(io.StringIO(text), delimiter=text[len("student")]))


def marks(out):
    return {(row["student"], row["part"]): row["marks"] for row in table(out / "marks.csv")}


def edit(path, who, part, **cells):
    found = [row | cells if (row["student"], row["part"]) == (who, part) else row for row in table(path)]
    save(path, [found[0].keys(), *(row.values() for row in found)], delimiter=";")


def snapshot(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_command_writes_marks_feedback_a_summary_and_a_list(quiz, rows, tmp_path, out, capfd):
    save(tmp_path / "class.csv", [HEADER, *rows])
    assert main(["grade", str(quiz), str(tmp_path / "class.csv"), "-o", str(out)]) == 0
    assert list(marks(out).values()) == ["4", "2", "", "0", "2", ""]
    assert [(x["total"], x["so_far"]) for x in table(out / "totals.csv")] == [("", "6"), ("", "2")]
    assert [(x["student"], x["part"]) for x in table(out / "review.csv")] == sorted(
        [("Ada", "2"), ("Ben", "2")], key=lambda x: next(r[1] for r in rows if r[0] == x[0])
    )
    summary, ben = capfd.readouterr().out, (out / "feedback" / "Ben.txt").read_text("utf-8")
    assert "discounted-reward" in summary and "Not yet marked: 2" in summary
    assert "immediate reward is discounted" in ben and "own earlier answer" in ben and "46" in ben
    assert "17" not in ben and "34" not in ben and "Ada" not in ben


def test_a_second_run_changes_nothing(run, rows, out):
    run(rows)
    first = snapshot(out)
    run(rows)
    assert snapshot(out) == first


def test_a_persons_marks_survive(run, rows, out):
    run(rows)
    edit(out / "review.csv", "Ada", "2", marks="4,5", comment="Say why it converges.")
    edit(out / "marks.csv", "Ben", "1a", marks="1")
    for _ in range(2):
        grades = run(rows)
        assert grades.totals == {"Ada": 10.5, "Ben": None} and marks(out)["Ben", "1a"] == "1"
    assert "Say why it converges." in (out / "feedback" / "Ada.txt").read_text("utf-8")
    edit(out / "review.csv", "Ada", "2", marks="5")
    edit(out / "review.csv", "Ben", "1a", marks="")
    assert run(rows).totals["Ada"] == 11 and marks(out)["Ben", "1a"] == "0"


def test_a_row_can_be_added_by_hand(run, rows, out):
    run(rows)
    with open(out / "review.csv", "a") as file:
        file.write("ben,,1A,3\n")
    run(rows)
    assert marks(out)["Ben", "1a"] == "3"


def test_a_decision_about_an_answer_that_has_changed_is_set_aside(run, rows, out, v):
    run(rows)
    edit(out / "marks.csv", "Ada", "1b", marks="1.5")
    run(rows)
    rows[1] = ("Ada", v, "1b", "35")
    for _ in range(2):
        assert "changed since it was given 1.5" in run(rows).problems[0]
        assert marks(out)["Ada", "1b"] == ""
    edit(out / "review.csv", "Ada", "1b", marks="1.5")
    assert not run(rows).problems and marks(out)["Ada", "1b"] == "1.5"


def test_a_decision_outlasts_a_run_without_its_student(run, rows, out):
    run(rows)
    edit(out / "review.csv", "Ada", "2", marks="3")
    assert "Ada" in run(rows[3:]).problems[0] and not (out / "feedback" / "Ada.txt").exists()
    assert run(rows).totals["Ada"] == 9


def test_a_student_is_known_again_after_a_spreadsheet_has_reformatted_the_id(run, out, v):
    rows = [("00123456789012", v, "2", "A proof")]
    run(rows)
    edit(out / "review.csv", "00123456789012", "2", student="1.23457E+11", marks="5")
    assert run(rows).totals == {"00123456789012": 5}


@pytest.mark.parametrize(
    ("cell", "cause"), [("6", "more than the 5"), ("3/5", "a number"), ("-1", "a number")]
)
def test_impossible_marks_are_refused_and_nothing_is_lost(run, rows, out, cell, cause):
    run(rows)
    edit(out / "review.csv", "Ada", "2", marks=cell)
    before = snapshot(out)
    with pytest.raises(sm.InputError, match=rf"review.csv, line \d: .*{cause}"):
        run(rows)
    assert snapshot(out) == before


def test_two_different_decisions_are_refused(run, rows, out):
    run(rows)
    edit(out / "review.csv", "Ada", "2", marks="3")
    edit(out / "marks.csv", "Ada", "2", marks="4")
    with pytest.raises(sm.InputError, match="given 4 here, but 3 in review.csv"):
        run(rows)


@pytest.mark.parametrize(
    ("extra", "problem", "waiting"),
    [
        (("Ada", "", "1b", "34"), "duplicate answer to part 1b", []),
        (("ADA", "", "1b", "35"), "duplicate answer to part 1b", ["1b"]),
        (("Ada", "9", "1b", ""), "more than one variant", ["1a", "1b"]),
        (("Ada", "", "1z", "34"), "unknown part", []),
        (("Cy", "9", "1b", "34"), "unknown variant", ["1a", "1b"]),
        (("Cy", "", "1b", "34"), "no variant", ["1a", "1b"]),
        (("Cy", "1", "1z", "34"), "unknown part", ["1a", "1b"]),
        (("", "1", "1b", "34"), "no student", []),
    ],
)
def test_what_does_not_fit_is_reported_and_not_given_zero(run, rows, out, extra, problem, waiting):
    grades = run([*rows, extra])
    assert any(problem in each and "class.csv, line" in each for each in grades.problems)
    assert [mark.part.id for mark in grades.waiting if mark.part.id != "2"] == waiting
    assert all(row["key"] == "" for row in table(out / "review.csv") if not row["variant"])


def test_a_misspelt_name_is_not_passed_over(run, rows, v):
    assert run([rows[0], ("ada.", v, "1b", "34")]).students["Ada"][1].marks == 2
    assert run([rows[0], ("Adda", v, "1b", "34")]).problems == [
        "part 1b is missing for Ada",
        "part 1a is missing for Adda",
    ]


def test_a_roster_finds_unknown_students_and_another_variant_claimed(run, rows, tmp_path, out, v):
    save(tmp_path / "roster.csv", [("Student", "Variant"), ("ada", 3 - v), ("Dee", 1)])
    problems = "\n".join(run(rows, roster=tmp_path / "roster.csv").problems)
    assert "Dee has submitted nothing" in problems and "Ben is an unknown student" in problems
    assert marks(out)["Ada", "1a"] == "" and "answer is" not in (out / "feedback" / "Ada.txt").read_text(
        "utf-8"
    )


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffResults\n\nSTUDENT;Variant;Part;Answer\r\n;;;\r\n"
        'Ada;0{v};1A;17/(1-γ)\r\nAda;{v}.0;Q1(b);"34,0"\r\n',
        "answer\tpart\tstudent\tvariant\ttime\n17/(1-γ)\t1a\tAda\t{v}\t9:00\n34\t1 b\tAda\t\t9:05\n",
        "Student,Variant,1a,Q1b,2\nAda,{v},17/(1-γ),34,\n",
    ],
)
def test_a_sheet_reads_the_same_however_it_is_saved(quiz, tmp_path, v, text):
    (tmp_path / "class.csv").write_text(text.format(v=v), "utf-8")
    grades = sm.grade(quiz, tmp_path / "class.csv")
    assert [mark.marks for mark in grades.marks] == [4, 2, None] and not grades.problems


def test_a_quote_that_is_never_closed_does_not_swallow_the_class(quiz, tmp_path):
    (tmp_path / "class.csv").write_text('student,variant,part,answer\nAda,1,1b,"34\nBen,1,1b,34\n')
    with pytest.raises(sm.InputError, match="line 2: .*quot"):
        sm.grade(quiz, tmp_path / "class.csv")


def test_a_folder_of_text_files(quiz, tmp_path, v):
    files = {
        "Ada.txt": f"Variant: {v}\n\n1a: V(A) = 17 + γV(A)\nV(A) = 17/(1-γ)\n1b:\n34\n"
        "2: Proof.\n1. One\n2. Two\n",
        "Ben.md": f"variant {v}\n## Q1(a)\n17/(1-γ)\n1b) 34\n",
        "Cy/1a.txt": f"variant: {v}\n17/(1-γ)",
        "Cy/1b.txt": "34",
        "Dee.txt": f"variant: {v}\n17/(1-γ) and 34",
        ".hidden": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    (tmp_path / "Eve.pdf").write_bytes(b"%PDF\xff\xfe")
    grades = sm.grade(quiz, tmp_path)
    assert [mark.marks for mark in grades.marks] == [4, 2, None] * 3 + [None] * 6
    assert grades.marks[2].answer == "Proof.\n1. One\n2. Two"
    assert {each.split(":")[0].split(",")[0] for each in grades.problems[:2]} == {"Dee.txt", "Eve.pdf"}


def test_names_and_answers_stay_text(run, out, tmp_path, v):
    names = ["=1+1", "../../x", "a/b", "a?b", "CON", "<i>x</i>", "Zoë", "n" * 300]
    run([(name, v, "2", "@SUM(1)<script>alert(1)</script>") for name in names], format="html")
    assert len(list((out / "feedback").iterdir())) == len(names)
    assert {path.name for path in tmp_path.iterdir()} == {"class.csv", "out"}
    for path in (out / "feedback").iterdir():
        assert not any(tag in path.read_text("utf-8") for tag in ("<script>alert", "<i>x", "<b>1"))
    cells = [cell for path in out.glob("*.csv") for row in table(path) for cell in row.values()]
    assert "'=1+1" in cells and not any(cell.startswith(("=", "@", "+")) for cell in cells)


def test_gradescope_shows_nothing_early_and_gives_no_score_to_what_is_waiting(run, rows, out):
    run(rows[3:], gradescope=True)
    results = json.loads((out / "results.json").read_text())
    assert results["score"] == 2 and [test.get("score") for test in results["tests"]] == [0, 2, None]
    assert {(x["visibility"], x["output_format"]) for x in (results, *results["tests"])} == {
        ("after_published", "text")
    }


def test_gradescope_is_told_of_a_submission_that_cannot_be_read(quiz, tmp_path, out):
    (tmp_path / "submission").mkdir()
    assert main(["grade", str(quiz), str(tmp_path / "submission"), "-o", str(out), "--gradescope"]) == 2
    assert "Not yet marked" in json.loads((out / "results.json").read_text())["output"]


@pytest.mark.parametrize("again", [False, True])
def test_an_interrupted_run_leaves_the_folder_as_it_was(run, rows, out, tmp_path, monkeypatch, again):
    run(rows[:3])
    if not again:
        shutil.rmtree(out)
    before, feedback = snapshot(out), grading.feedback

    def interrupted(title, marks):
        if marks[0].student == "Ben":
            raise KeyboardInterrupt
        return feedback(title, marks)

    monkeypatch.setattr(grading, "feedback", interrupted)
    with pytest.raises(KeyboardInterrupt):
        run(rows)
    assert snapshot(out) == before and out.exists() == again


def test_other_files_are_not_overwritten(run, rows, every_kind, out, tmp_path):
    run(rows)
    with pytest.raises(sm.InputError, match="different exam"):
        sm.grade(every_kind, tmp_path / "class.csv", out)
    (out / "summary.json").unlink()
    with pytest.raises(sm.InputError, match="would be overwritten"):
        run(rows)


def test_identical_answers_are_judged_once(run, v, monkeypatch):
    calls, mark_part = [], marking.mark_part
    monkeypatch.setattr(marking, "mark_part", lambda *args: calls.append(args[1]) or mark_part(*args))
    run([row for n in range(150) for row in [(n, v, "1a", "17/(1-γ)"), (n, v, "1b", 34 + n % 2)]])
    assert sorted(calls) == ["", "17/(1-γ)", "34", "35"]


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, lambda n: ProcessPoolExecutor(n, get_context("spawn"))])
def test_an_executor_changes_nothing(run, rows, out, pool):
    run(rows)
    alone = snapshot(out)
    with pool(2) as executor:
        run(rows, executor=executor)
    assert snapshot(out) == alone


def test_a_sheet_without_any_answer_is_reported(run, v):
    grades = run([("Ada", f"{v}.00E+00", part, "") for part in ("1a", "1b")])
    assert grades.problems == ["class.csv: every answer is blank"]


def test_a_file_may_mix_its_styles_of_heading(quiz, tmp_path, v):
    (tmp_path / "Ada.txt").write_text(f"variant: {v}\nQ1(a): 17/(1-g)\n1b) 34\n")
    assert [mark.marks for mark in sm.grade(quiz, tmp_path).marks] == [4, 2, None]


def test_a_number_that_may_head_an_answer_is_left_to_a_person(every_kind, tmp_path):
    (tmp_path / "Ada.txt").write_text("1b: 6.68\n4) line 2; V(A) = 6\n")
    assert {mark.part.id: mark.marks for mark in sm.grade(every_kind, tmp_path).marks}["4"] is None
