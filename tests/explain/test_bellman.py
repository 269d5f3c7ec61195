import json

import pytest
import sympy

import symmdp as sm
from symmdp.cli import main
from symmdp.explain import equations


def test_the_three_forms():
    text = str(sm.bellman(sm.load("cyclic")))
    assert "V^π(s) = Σ_a π(a | s) Σ_{s', r} p(s', r | s, a)(r + γV^π(s'))" in text
    assert "Q(S2, a2) = 0.7(4 + γV(S3)) + 0.3(3 + γV(S0))" in text
    assert "Matrix form" in text and text.endswith("verified")


@pytest.mark.parametrize("seed", range(6))
def test_the_matrices_give_the_values(random_model, seed):
    mdp = random_model(seed, discount="1/2")
    found = sm.bellman(mdp)
    solved = (sympy.eye(found.P.rows) - found.P / 2).solve(found.r)
    assert list(solved) == list(sm.value(mdp).values())
    assert found.verdict == sm.bellman(mdp, "*").verdict == "verified"


def test_without_a_policy_they_are_the_optimality_equations(capsys):
    rows = [("s", "go", "end", 1, 3), ("s", "stay", "s", 1, 1)]
    found = sm.bellman(sm.MDP(rows, terminal=["end"], objective="minimise", horizon=2))
    assert "V*_2(s) = min(3 + γV*_1(end), 1 + γV*_1(s))" in str(found) and found.verdict == "verified"
    with pytest.raises(sm.InputError, match="not linear"):
        _ = found.P
    assert main(["bellman", "robot", "--policy", "*", "--notation", "berkeley"]) == 0
    assert "V*(s) = max_a Σ_{s'} T(s, a, s')(R(s, a, s') + γV*(s'))" in capsys.readouterr().out


def test_a_large_model_is_summarised():
    found = sm.bellman(sm.MDP(chain=[(i, (i + 1) % 100, 1, i) for i in range(100)]))
    assert "94 more" in str(found) and len(json.loads(found.export("json"))["equations"]) == 100


def test_a_broken_backup_changes_the_verdict(monkeypatch):
    backup = equations.backup
    monkeypatch.setattr(equations, "backup", lambda outcomes, gamma, V: backup(outcomes, 1, V))
    assert sm.bellman(sm.load("cyclic")).verdict == "refuted"


def test_expected_rewards():
    rows = [("s", "a", "s", "1/4", 8), ("s", "a", "end", "3/4", 0), ("s", "b", "end", 1, 5)]
    mdp = sm.MDP(rows, terminal=["end"], state_rewards={"s": 1})
    found = [sm.ask(mdp, asked) for asked in ("r(s, a)", "r^uniform(s)", "r(end)")]
    assert [(x.exact, x.verdict) for x in found] == [(x, "verified") for x in (3, sympy.Rational(9, 2), 0)]
    with pytest.raises(sm.InputError, match=r"needs a policy, or an action as in r\(s, a\)"):
        sm.ask(mdp, "r(s)")
