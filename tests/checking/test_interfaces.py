import json

import pytest
from IPython.core.interactiveshell import InteractiveShell

import symmdp as sm
from symmdp.answers.topics import read
from symmdp.checking import wrong_answers
from symmdp.cli import main
from symmdp.proof.verdict import Finding
from symmdp.syntax import to_text

CYCLIC = sm.load("cyclic")
SLIP = "V(S2) = 0.7·4 + 0.3(3 + V(S0))"
LOOPS = sm.MDP([("top", "left", "top", 1, 1), ("top", "right", "R", 1, 0), ("R", "back", "top", 1, 4)])
IDLE = sm.MDP([("s", "stay", "s", 1, 0), ("s", "go", "end", 1, 1)], terminal=["end"], discount=1)


def verdicts(*args, **options):
    return [line.verdict for line in sm.check(*args, **options).lines]


def test_a_wrong_line_has_a_counterexample_and_a_repair():
    (entry,) = sm.check(CYCLIC, SLIP).data()["lines"]
    assert entry["counterexample"].startswith("At γ = 1/2, the left side is 863/194")
    assert verdicts(CYCLIC, entry["repaired"]) == ["correct"]


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "html", "json"])
def test_a_hint_names_the_mistake_and_gives_no_value(format):
    full, hint = (sm.check(CYCLIC, SLIP, hint=hint).export(format) for hint in (False, True))
    assert "discount is missing" in hint
    assert "863" in full and "863" not in hint and "epaired" not in hint


def test_typed_text_stays_text():
    report = sm.check(CYCLIC, r"V(S1) = <script>\input{x} #panic()")
    assert "<script>" not in report.export("html") and r"\input{" not in report.export("latex")
    assert report.export("pdf").startswith(b"%PDF")


@pytest.mark.parametrize(
    ("mdp", "text", "ask", "reaches"),
    [
        (CYCLIC, "V(S0) = 3.8 + 0.6γ + 0.4γV(S2)", "V(S0)", False),
        (CYCLIC, "V(S0)\n= (95 + 52γ)/(25 - 3γ²)", "V(S0)", True),
        (CYCLIC, "V(S1) = 1", "V", False),
        (CYCLIC, "let γ = 0\nV(S0) = 3.8", "V(S0)", False),
        (LOOPS.at(gamma="1/2"), "π*(top) = right", "pi*", True),
    ],
)
def test_true_statements_need_not_reach_the_answer(mdp, text, ask, reaches):
    report = sm.check(mdp, text, ask=ask)
    assert (report.holds, report.reaches) == (True, reaches)


def test_solving_ends_in_the_parameter_alone():
    condition = "Q*(top,right) > Q*(top,left)"
    assert [sm.check(LOOPS, text, solving=condition).reaches for text in ("3γ > 1", "γ > 1/3")] == [
        False,
        True,
    ]


def test_a_tie_that_no_optimal_policy_takes():
    assert verdicts(IDLE, "π*(s) = go\nπ*(s) = {stay, go}\nπ*(s) = stay\nπ* = {s: stay}") == [
        "correct",
        "correct",
        "wrong",
        "wrong",
    ]


def test_an_unconfirmed_answer_grounds_no_verdict(monkeypatch):
    monkeypatch.setattr("symmdp.answers.values.judge", lambda *_: Finding("unknown"))
    assert verdicts(sm.load("cyclic"), "V(S1) = 1\nV(S1) = 2") == ["undecided"] * 2


def test_the_notation_of_the_model_is_read():
    assert verdicts(CYCLIC.replace(notation="economics"), "V(S2) = 3.7 + 0.3βV(S0)") == ["correct"]


def test_dividing_is_noted():
    (line,) = sm.check(CYCLIC, "(γ + γ²)/γ = 1 + γ").data()["lines"]
    assert line["verdict"] == "correct" and "γ ≠ 0" in line["note"]


@pytest.mark.parametrize(
    "text",
    [
        "V(S1) = " + "1 + " * 5000 + "1",
        "V(S1) = " + "(" * 200 + "1" + ")" * 200,
        "let x0 = γ\n" + "\n".join(f"let x{i + 1} = x{i} + x{i}" for i in range(20)),
    ],
    ids=["length", "nesting", "abbreviations"],
)
def test_a_line_past_a_limit_does_not_stop_the_others(text):
    *others, last = sm.check(CYCLIC, text + "\nV(S1) = 1").data()["lines"]
    assert any("limit" in line.get("note", "") for line in others) and last["verdict"] == "correct"


def test_wrong_answers_are_wrong_for_their_reasons():
    quantity = read(CYCLIC, "V(S0)")
    found = wrong_answers(CYCLIC, quantity)
    assert ("dropped-discount", "147/22") in [(mistake.name, to_text(x)) for mistake, x in found]
    for _, x in found:
        (line,) = sm.check(CYCLIC, f"V(S0) = {to_text(x)}").lines
        assert line.verdict == "wrong" and line.mistake


def test_command(tmp_path, capfd):
    work = tmp_path / "work.txt"
    work.write_text("So\r\nV(S₁) = 1\r\n", encoding="utf-8-sig")
    assert main(["check", "cyclic", str(work), "--format", "json"]) == 0
    assert json.loads(capfd.readouterr().out)["lines"] == [
        {"line": 2, "read_as": "V(S1) = 1", "verdict": "correct", "mistake": None}
    ]
    work.write_text("V(S1) = 2")
    assert main(["check", "cyclic", str(work)]) == 1
    work.write_text("Only words.")
    assert main(["check", "cyclic", str(work)]) == 2
    assert "work.txt: there is no mathematics" in capfd.readouterr().err


def test_cell_magic():
    shell = InteractiveShell()
    shell.extension_manager.load_extension("symmdp")
    shell.user_ns["mine"] = CYCLIC
    assert shell.run_cell_magic("check", "mine --at gamma=1", "V(S0) = 147/22").holds
    assert not shell.run_cell_magic("check", "cyclic --hint", "V(S0) = 147/22").holds


def test_no_note_of_a_hint_quotes_a_true_value():
    work = "V(S0)^γ = 2\n1/(V(S0) - 4) = 2/(2V(S0) - 8)"
    plain, hinted = (sm.check(sm.load("cyclic"), work, hint=hint) for hint in (False, True))
    assert all("52γ" in line["note"] for line in plain.data()["lines"])
    assert "52" not in hinted.export("json") + hinted.export("text")


def test_gamma_is_unknown_where_the_discount_has_another_name():
    mdp = sm.MDP([("s", "a", "s", 1, 1)], discount="beta")
    report = sm.check(mdp, "V(s) = 1 + βV(s)\nV(s) = 1 + γV(s)")
    assert [line.verdict for line in report.lines] == ["correct", "unreadable"]
