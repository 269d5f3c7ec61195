"""The extensions' quantities can be saved, checked by hand and typeset, and have their commands."""

import json

import pytest

import symmdp as sm
from symmdp.cli import main
from tests.extensions.reference import saved

QUESTIONS = [
    ("location", "stationary(2R)", "1/3"),
    ("location", "gain(1L)", "1/2"),
    ("location", "period(1L)", "1"),
    ("cyclic", "duration(S0)", "25/11"),
    ("cyclic", "bias(S0)", "147/22"),
    ("acyclic", "Var(S0)", "54(1 - γ)^2/25"),
    ("tiger", "b(left | listen hear-left)", "0.85"),
    ("tiger", "J*_2", "-1 - γ"),
    ("tiger", "J*_1(listen hear-left, listen hear-left)", "995/149"),
    ("bandit", "Pr(risky, 4, steady, 0)", "p(1 - p)/40"),
    ("bandit", "Pr(G >= 8)", "p^2/16"),
    ("location", "Pr(cell2 | cell2, left)", "2/3"),
    ("sale", "V*(unsold, 2)", "5"),
]


@pytest.mark.parametrize(("name", "quantity", "value"), QUESTIONS)
def test_a_quantity_is_checked_by_hand_and_saved(tmp_path, name, quantity, value):
    mdp = sm.load(name)
    right, wrong = (sm.check(mdp, f"{quantity} = {x}").lines[0].verdict for x in (value, f"{value} + 1/7"))
    assert (right, wrong) == ("correct", "wrong")
    assert saved(tmp_path, mdp, quantity) == "verified"
    assert (
        saved(tmp_path, mdp, quantity, change=lambda s: s.replace('"exact": "', '"exact": "1 + '))
        == "refuted"
    )
    assert all(sm.solution(mdp, quantity).export(format) for format in ("latex", "html"))


def test_a_wrong_belief_is_followed_through():
    work = """b(left | listen hear-left) = 0.7
        b(right | listen hear-left) = 0.3
        b(left | listen hear-left, listen hear-left) = 119/128"""
    first, _, last = work.splitlines()
    for text in work, f"{first}\n{last}":
        assert sm.check(sm.load("tiger"), text).lines[-1].verdict == "follows"


@pytest.mark.parametrize(
    ("arguments", "key", "expected"),
    [
        ("tiger kind", "name", "POMDP"),
        ("cyclic classes", "verdict", "verified"),
        ("location markov", "markov", False),
        ("acyclic trajectories --start S0", "mean", "(19 + 11*gamma)/5"),
        ("bandit distribution --at p=1 --horizon 1", "variance", "3"),
        ("tiger vectors --at gamma=1 --horizon 2", "verdict", "verified"),
    ],
)
def test_analyse(capsys, arguments, key, expected):
    assert main(["analyse", *arguments.split(), "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)[key] == expected
    assert main(["analyse", *arguments.split()]) == 0


def test_control(tmp_path, capsys):
    (path := tmp_path / "system.yaml").write_text("A: 1\nB: 1\nQ: 1\nR: 1\npolicy: k\n")
    assert main(["control", str(path), "--at", "k=-1", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["P"] == "2"
