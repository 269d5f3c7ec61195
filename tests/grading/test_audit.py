"""Each answer under another convention is worked out by hand."""

import json

import pytest

import symmdp as sm
from symmdp.cli import main

TIMING, COUNTING, SWEEPS = "reward timing", "horizon counting", "in-place sweeps"
LINE = [("A", "B", 1), ("B", "C", 1)]
MODELS = {
    "leaving": sm.MDP(chain=LINE, state_rewards={"A": 3, "B": 5}, terminal={"C": 16}, discount="1/2"),
    "entering": sm.MDP(chain=[("A", "B", 1, 5), ("B", "C", 1, 16)], terminal=["C"]),
    "loop": sm.MDP(chain=[("A", "B", 1, 3), ("B", "A", 1, 8)], discount="1/2"),
    "short": sm.MDP(chain=[("A", "A", 1, 8)], discount="1/2", horizon=5),
    "choice": sm.MDP(
        [("s", "now", "end", 1, 3), ("s", "wait", "t", 1, 0), ("t", "go", "end", 1, 5)],
        terminal=["end"],
        discount=1,
    ),
}


@pytest.mark.parametrize(
    ("model", "quantity", "answer", "verdict", "words"),
    [
        ("leaving", "V(A)", "19/2", "correct", None),  # 3 + 5/2 + 16/4
        ("leaving", "V(A)", 13, "wrong", "paid on entering"),  # 5 + 16/2
        ("leaving", "V(A)", 13.5, "wrong", "paid with the step"),  # 3 + (5 + 16)/2
        ("leaving", "V_2(A)", 5.5, "wrong", "starts at 0"),
        ("leaving", "V(A)", 10, "wrong", None),
        ("entering", "V(A)", "5γ + 16γ^2", "wrong", "paid on leaving"),
        ("loop", "V(A)", "9.33", "rounded", None),  # 7/(1 − 1/4)
        ("loop", "V(A)", "9.34", "wrong", None),
        ("loop", "V(A)", "9", "wrong", None),
        ("loop", "V(A)", "4.67", "wrong", "a step later"),
        ("loop", "V_1(B)", "9.5", "wrong", "in the model's order"),
        ("loop", "V_1", "V(A) = 7; V(B) = 8", "wrong", "reverse"),
        ("loop", "V_2(A)", "7.75", "wrong", "one decision more"),
        ("loop", "V_2(A)", "3.875", "wrong", "a step later"),  # with one decision more as well
        ("short", "V(A)", "15", "wrong", "one decision fewer"),
        ("short", "V_1(A)", "15", "wrong", "the time gone"),
        ("choice", "pi*_1(s)", "wait", "wrong", "one decision more"),
        ("choice", "pi*(s)", "wait", "correct", None),
        ("loop", "V(A)", "9.33 or so", "undecided", None),
        ("loop", "V(A)", "3 + V(B)/2", "undecided", None),
    ],
)
def test_an_answer_about_a_model(model, quantity, answer, verdict, words):
    found = sm.audit(MODELS[model], quantity, answer)
    assert found.verdict == verdict
    assert words in " ".join(found.export().split()) if words else not found.explanations


@pytest.mark.parametrize(
    ("part", "answer", "verdict", "conventions"),
    [
        ("1b", "6.7", "rounded", []),
        ("3b", "γ > 1/3", "correct", []),
        ("3b", "γ > 1/2", "wrong", []),
        ("3c", "1/2", "wrong", []),
        ("3d", "V_1(top) = 1; V_1(low) = 4.5; V_2(top) = 2.25; V_2(low) = 5.125", "wrong", [SWEEPS]),
        ("3e", "1, 4, 2, 4.5", "wrong", [SWEEPS]),
        ("3d", "V_1(top) = 2; V_1(low) = 4.5; V_2(top) = 2.25; V_2(low) = 5", "wrong", [COUNTING]),
        (
            "2a",
            "V(S0) = γ(3.8 + 0.6V(S1) + 0.4V(S2)); V(S1) = γ; V(S2) = γ(3.7 + 0.3V(S0))",
            "wrong",
            [TIMING],
        ),
        ("4", "line 2; V(A) = 3", "wrong", [TIMING]),
    ],
)
def test_an_answer_for_a_part(every_kind, part, answer, verdict, conventions):
    found = sm.audit(every_kind, part, answer)
    assert (found.verdict, found.conventions) == (verdict, conventions)


def test_the_command(quiz, capfd):
    assert main(["audit", "cyclic", "V(S0)", "147/22", "--at", "gamma=1"]) == 0
    capfd.readouterr()
    assert main(["audit", "cyclic", "V(S1)", "-γ", "--format", "json"]) == 1
    assert json.loads(capfd.readouterr().out)["verdict"] == "wrong"
    assert sorted(main(["audit", str(quiz), "1b", "34", "--variant", n]) for n in "12") == [0, 1]
    for arguments, cause in [(["1b", "34"], "which variant"), (["1z", "34", "--variant", "1"], "no part 1z")]:
        assert main(["audit", str(quiz), *arguments]) == 2
        assert cause in capfd.readouterr().err
