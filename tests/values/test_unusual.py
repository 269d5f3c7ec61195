"""Unusual models and questions, with answers worked by hand."""

import json
import random
from fractions import Fraction as F

import pytest
import sympy as sp

import symmdp as sm
from symmdp.cli import main
from symmdp.formats.cassandra import from_cassandra
from symmdp.formats.spreadsheet import from_table
from symmdp.formats.yaml_text import parse_yaml

gamma = sp.Symbol("gamma")


def dice(quit=10, **keywords):
    rows = [("in", "stay", "in", "2/3", 4), ("in", "stay", "end", "1/3", 4), ("in", "quit", "end", 1, quit)]
    return sm.MDP(rows, terminal=["end"], start="in", **{"discount": 1} | keywords)


def saved(subject, folder, change=lambda data: None):
    data = json.loads(subject.export("json"))
    change(data)
    (folder / "saved.json").write_text(json.dumps(data))
    return sm.verify(folder / "saved.json").verdict


@pytest.mark.parametrize(("first", "second"), [(1, "1"), ("1", 1), ((0, 1), "(0, 1)")])
def test_names_that_are_spelt_alike_keep_their_own_values(first, second):
    rows = [(first, first, second, 1, 1), (first, second, "end", 1, 5), (second, first, "end", 1, 2)]
    mdp = sm.MDP(rows, terminal=["end"], policy={first: first})
    assert dict(sm.value(mdp)) == {first: 1 + 2 * gamma, second: 2, "end": 0}
    assert (sm.q(mdp)[first, first], sm.q(mdp)[first, second]) == (1 + 2 * gamma, 5)


@pytest.mark.parametrize(
    ("text", "value"),
    [("occupancy(in)", 3), ("duration(in)", 3), ("Var", 96), ("bias(in)", 12), ("stationary(end)", 1)],
)
def test_without_a_policy_a_quantity_is_under_the_one_optimal_policy(text, value, tmp_path):
    found = sm.ask(dice(), text)
    assert (found.exact, found.quantity.policy, found.derivation.verdict) == (value, "*", "verified")
    assert saved(found, tmp_path) == "verified"


def test_an_optimal_quantity_ignores_the_policies_of_the_model():
    mdp = dice(policies={"best": {"in": "quit"}}, policy="best")
    assert (sm.duration(mdp)["in"], sm.duration(mdp, "*")["in"]) == (1, 3)


@pytest.mark.parametrize(
    ("mdp", "cause"),
    [
        (dice(quit=12), "no one action is best in in"),
        (dice(discount="gamma"), "depend on gamma"),
        (dice(horizon=3), "change with the number of decisions"),
    ],
)
def test_where_optimal_policies_differ_it_is_refused(mdp, cause):
    with pytest.raises(sm.InputError, match=f"needs a policy.*{cause}"):
        sm.ask(mdp, "occupancy(in)")


def test_the_bias_needs_the_optimal_gain():
    rows = [("a", "grab", "b", 1, 2), ("a", "wait", "a", 1, 1), ("b", "rest", "b", 1, 0)]
    with pytest.raises(sm.InputError, match="best gain"):
        sm.bias(sm.MDP(rows, discount=0.1))["a"]


@pytest.mark.parametrize("name", ["play-on", "1", "pi_2"])
def test_answers_under_any_name_of_a_policy_can_be_verified(name, tmp_path):
    assert saved(sm.value(dice(policies={name: {"in": "stay"}}), name), tmp_path) == "verified"


@pytest.mark.parametrize("policy", ["uniform", "*"])
def test_saved_bellman_equations_are_checked_against_the_model(policy, tmp_path):
    def change(data):
        data["equations"][0]["equals"] += " + 1"

    equations = sm.bellman(dice(), policy)
    assert (saved(equations, tmp_path), saved(equations, tmp_path, change)) == ("verified", "refuted")


def test_the_sign_of_a_gain_is_given_as_a_plain_condition():
    rows = [("b", "c", 1, "r"), ("c", "b", "p", -1), ("c", "c", "1 - p", 0)]
    V = sm.value(sm.MDP(chain=rows, discount=1, parameters={"p": "0 < p < 1", "r": "real"}))
    assert V.verdict == "verified"
    assert {s.name for _, condition in V["b"].args for s in condition.free_symbols} == {"r"}


def test_cases_with_one_value_share_one_condition():
    rows = [("b", "c", 1, "r"), ("c", "b", "p", -1), ("c", "c", "1 - p", 0)]
    V = sm.value(sm.MDP(chain=rows, discount=1, parameters={"p": "0 <= p <= 1", "r": "real"}))
    assert (V.verdict, V.derivation.verdict) == ("verified", "verified")
    assert "Or(" not in V.formula("b").entry()["exact"]


@pytest.mark.parametrize("text", ["Q_0(in, stay)", "A^uniform_0(in, stay)", "delta_0(in, quit)"])
def test_with_no_decision_left_an_action_is_worth_nothing(text):
    found = sm.ask(dice(), text)
    assert (found.exact, found.derivation.verdict) == (0, "verified")


@pytest.mark.parametrize("output", [["-o", "./dice.json"], ["--output=dice.json"]])
def test_a_command_does_not_write_over_its_input(output, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sm.convert(dice(), "dice.json")
    assert main(["solve", "dice.json", *output]) == 2
    assert sm.load("dice.json").states == ("in", "end")


def test_a_bound_over_T_steps_has_its_numbers_worked_out():
    assert sm.ask(sm.load("cyclic").at(gamma=0.5), "G_max_T").entry()["exact"] == "10*(1 - (1/2)**T)"


def test_a_closed_form_in_many_parameters_is_refused_before_it_swells():
    draw, names = random.Random(1), "abcdefgh"
    moves = [(i, draw.choice(names), draw.randrange(40)) for i in range(40)]
    rows = [row for i, p, j in moves for row in [(i, (i + 1) % 40, p, i), (i, j, f"1 - {p}", 1)]]
    with pytest.raises(sm.LimitError, match="enormous.*fix [a-h]"):
        sm.value(sm.MDP(chain=rows, parameters={p: f"0 < {p} < 1" for p in names}))[0]


def test_the_noise_of_a_printed_float_is_not_kept():
    mdp = from_cassandra("discount: 0.9 states: 2 actions: 1 T: 0 : * 0.85 0.15000000000000002")
    assert F(str(mdp.rows[1].probability)) == F(3, 20)
    assert "rescaled" in mdp.notes[0]


@pytest.mark.parametrize(
    ("read", "cause"),
    [
        (lambda: parse_yaml("terminal: [(1,1)]"), "put quotes"),
        (lambda: from_table("state,next,p\ntiger-left,tiger left,1"), "did you mean tiger-left"),
        (lambda: from_table("state,next,p\nhigh,high\N{ZERO WIDTH SPACE},1"), "did you mean high"),
        (lambda: from_table("state,next,p\nroomA,roomB,1"), "a row that stays there"),
        (lambda: dice(discount="1.10"), "is 1.10"),
        (lambda: dice(parameters={"oo": "real"}), "oo cannot name"),
        (lambda: dice().at(0.9), "mapping"),
        (lambda: sm.value("cyclic"), "not a model"),
        (lambda: sm.ask(sm.load("cyclic"), "G_max_100000"), "fix gamma"),
    ],
)
def test_a_refusal_says_what_to_do(read, cause):
    with pytest.raises(sm.InputError, match=cause):
        read()
