import json
from dataclasses import replace
from fractions import Fraction

import pytest

import symmdp as sm
from symmdp.algebra import Rational
from symmdp.cli import main
from tests.iterate.small import END, RACECAR, actions, mean, random_rows, recursion

GAMMA = Fraction(3, 4)
CAR = sm.MDP(RACECAR, terminal=["over"], discount=0.5)


@pytest.mark.parametrize("seed", range(6))
def test_sweeps_agree_with_the_recursion(seed):
    rows, best = random_rows(seed), min if seed % 2 else max
    mdp = sm.MDP(rows, terminal={END: 1}, discount=GAMMA, objective=f"{best.__name__}imise")
    (V, Q), (average, _) = recursion(rows, GAMMA, best, 1), recursion(rows, GAMMA, mean, 1)
    tables = sm.value_iteration(mdp, 3), sm.policy_evaluation(mdp, "uniform", 3), sm.q_iteration(mdp, 3)
    assert tables[0][3] == {s: V(3, s) for s in mdp.states}
    assert tables[1][3] == {s: average(3, s) for s in mdp.states}
    assert tables[2][3] == {(s, a): Q(3, s, a) for s, own in actions(rows).items() for a in own}
    for table in (*tables, sm.value_iteration(mdp, 3, initial=5, in_place=True)):
        assert table.verdict == "verified"
        assert all(error <= bound + 1e-12 for error, bound in zip(table.errors, table.bounds, strict=True))


def test_in_place_reads_the_newest_values():
    table = sm.value_iteration(CAR, 2, in_place=True)
    assert [row["warm"] for row in table] == [0, Fraction(3, 2), Fraction(67, 32)]
    assert "max(0.5(1 + 0.5·2) + 0.5(1 + 0.5·0), −10 + 0.5·0)" in str(table.cell(1, "warm"))
    assert replace(table, in_place=False).verdict == "refuted"


def test_starting_values():
    assert sm.value_iteration(CAR, 1, initial={"warm": 8})[1] == {"cool": 4, "warm": 3, "over": 0}
    assert sm.q_iteration(CAR, 1, initial={("cool", "fast"): 4})[1]["cool", "slow"] == 3
    for start, message in (({"over": 1}, "terminal"), ("x", "x"), ({"wram": 1}, "warm")):
        with pytest.raises(sm.InputError, match=message):
            sm.value_iteration(CAR, initial=start)


@pytest.mark.parametrize("make", [sm.value_iteration, sm.q_iteration])
def test_a_wrong_cell_is_refuted(make):
    table = make(CAR, 30)
    table.rows[15][next(iter(table.rows[15]))] += Rational(1, 10**9)
    assert table.verdict == "refuted"


@pytest.mark.parametrize("seed", range(8))
def test_policy_iteration_and_the_programme_find_the_optimum(seed):
    rows, best = random_rows(seed, leak=seed < 4), min if seed % 2 else max
    gamma = 1 if seed < 4 else GAMMA
    mdp = sm.MDP(rows, terminal=[END], discount=gamma, objective=f"{best.__name__}imise")
    rounds, programme = sm.policy_iteration(mdp), sm.linear_programme(mdp)
    assert rounds.verdict == programme.verdict == "verified" and rounds.is_optimal
    assert dict(rounds[-1]) == dict(programme.solution)
    assert float(rounds[-1]["s0"]) == pytest.approx(recursion(rows, float(gamma), best)[0](90, "s0"))
    assert min(programme.slack.values()) == 0 == max(programme.slack[pair] for pair in rounds.policy.items())


def test_policy_iteration_keeps_an_action_that_ties():
    mdp = sm.MDP([("s", a, "s", 1, r) for a, r in (("a", 1), ("b", 1), ("c", 0))], discount=0.5)
    assert sm.policy_iteration(mdp, {"s": "b"}).policy == {"s": "b"}
    assert sm.policy_iteration(mdp, {"s": "c"}).policy == {"s": "a"}


def test_at_discount_one_never_ending_may_be_better():
    mdp = sm.MDP([("s", "idle", "s", 1, 0), ("s", "go", END, 1, -1)], terminal=[END], discount=1)
    assert "not optimal" in str(sm.policy_iteration(mdp))
    assert sm.linear_programme(mdp).verdict == "unknown"
    with pytest.raises(sm.InputError, match="may never end from s"):
        sm.policy_iteration(mdp, {"s": "idle"})


def test_a_wrong_solution_of_the_programme_is_refuted():
    programme = sm.linear_programme(CAR)
    assert replace(programme, values={**programme.values, "cool": Rational(4)}).verdict == "refuted"


@pytest.mark.parametrize("algorithm", ["value", "q", "policy", "programme"])
def test_the_command(algorithm, capsys):
    assert main(["iterate", "blackjack", algorithm]) == 0
    assert "10/3" in capsys.readouterr().out
    assert main(["iterate", "blackjack", algorithm, "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["verdict"] == "verified"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("blackjack q --in-place", "--in-place does not apply"),
        ("blackjack evaluation", "no policy"),
        ("blackjack --sweeps 1000000", "past the limit"),
        ("gold policy", "horizon"),
        ("4x3 programme", "fix the parameters"),
    ],
)
def test_the_command_refuses(arguments, message, capsys):
    assert main(["iterate", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
