import enum
import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

import symmdp as sm
from symmdp.algebra import Rational, variable
from symmdp.model.floats import fraction_of
from symmdp.syntax import parse

ROWS = [("s", "go", "s", "p", "r"), ("s", "go", "end", "1 - p", 0), ("s", "rest", "s", 1, 0)]


def model(**keywords):
    return sm.MDP(ROWS, **{"terminal": ["end"], "parameters": {"p": "real", "r": "r > p"}} | keywords)


def reward(x):
    return sm.MDP(chain=[("s", "s", 1, x)]).rows[0].reward


@pytest.mark.parametrize(
    "x",
    [0.3, 1 - 0.7, "0.3", ".3", "3e-1", "3/10", "30%", "0.1 + 0.2", Fraction(3, 10), Decimal("0.3")]
    + [sp.Rational(3, 10), sp.Float(0.3), np.float64(0.3), np.float32(0.3)],
)
def test_every_spelling_of_a_number_is_exact(x):
    assert reward(x) == Rational(3, 10)


def test_large_integers_are_not_rounded_by_floats_beside_them():
    mdp = sm.MDP(chain=[("s", "s", 0.5, 2**70 + 1), ("s", "s", 0.5, 0.5)])
    assert mdp.rows[0].reward == 2**70 + 1


@given(st.fractions(-1000, 1000, max_denominator=10_000))
def test_a_float_gives_back_the_fraction_that_made_it(x):
    assert fraction_of(float(x)) == x


@given(st.floats(-1e6, 1e6))
def test_no_simpler_fraction_is_as_near_to_a_long_float(x):
    found, reach = fraction_of(x), Fraction(1, 10**15) * max(1, abs(Fraction(x)))
    assert abs(found - Fraction(x)) <= reach
    if found.denominator > 1 and float(f"{x:.12g}") != x:
        assert abs(Fraction(x).limit_denominator(found.denominator - 1) - Fraction(x)) > reach


@pytest.mark.parametrize("zero", [0.0, "0"], ids=["floats", "mixed"])
def test_noisy_floats_are_rescaled_and_the_model_says_so(zero):
    mdp = sm.MDP(chain=[("s", "s", 0.1234567890123456), ("s", "s", 0.8765432109877), ("s", "s", zero)])
    assert sum(row.probability for row in mdp.rows) == 1
    assert "rescaled" in mdp.notes[0]
    assert mdp.replace(horizon=2).notes == mdp.notes


@pytest.mark.parametrize("row", [(0.5, 0.50000000001), ("0.5", "0.5000000000000001"), (1.5, -0.5)])
def test_nothing_else_is_rescaled(row):
    with pytest.raises(sm.InputError):
        sm.MDP(chain=[("s", "s", p) for p in row])


def test_rows_are_grouped_and_terminal_states_come_last():
    rows = [("T", "x", "T", 1, 0), ("b", "x", "T", 0.5, 1), ("a", "y", "b", 1, 2), ("b", "y", "a", 1, 3)]
    mdp = sm.MDP([*rows, ("b", "x", "a", 0.5, 4)], terminal=["T"])
    assert mdp.states == ("b", "a", "T")
    assert [row.reward for row in mdp.rows] == [1, 4, 3, 2]
    assert [mdp.actions(s) for s in mdp.states] == [("x", "y"), ("y",), ()]


def test_outcomes_add_up_the_rewards_that_rows_keep_apart():
    chain = [("A", "A", "1/2", 1), ("A", "B", "1/2", 2), ("A", "B", 0, 9)]
    mdp = sm.MDP(chain=chain, terminal={"B": 7}, state_rewards={"A": 10}, entry_rewards={"A": 100, "B": 1000})
    assert [row.reward for row in mdp.rows] == [1, 2, 9]
    assert [outcome.reward for outcome in mdp.outcomes["A"]["step"]] == [111, 1012]
    assert (list(mdp.columns.reward), list(mdp.columns.terminal)) == ([111, 1012, 1019], [7])


def test_columns_are_a_sparse_matrix_of_the_floats_as_given():
    P = np.random.default_rng(0).dirichlet(np.ones(5), size=(5, 2))
    c = sm.MDP((s, a, t, p, 0.5) for (s, a, t), p in np.ndenumerate(P)).columns
    assert (csr_array((c.probability, c.next, c.first_row)).toarray() == P.reshape(10, 5)).all()


def test_a_real_parameter_is_narrowed_to_valid_probabilities():
    mdp = model()
    assert mdp.parameters == ("gamma", "p", "r")
    assert mdp.notes == ("p is narrowed to 0 ≤ p ≤ 1, where the probabilities are valid.",)
    assert not mdp.region.implies(parse("gamma < 1"))
    assert mdp.domain.implies(parse("gamma < 1"))


@pytest.mark.parametrize(
    "row, shown",
    [
        (["p^2", "2p(1 - p)", "(1 - p)^2"], "0 ≤ p ≤ 1"),
        (["1/p", "1 - 1/p"], "1 ≤ p"),
        (["1 - p", "2p - 1", "1 - p", "0"], "1/2 ≤ p ≤ 1"),
        (["1 - 2p", "p", "p"], "0 ≤ p ≤ 1/2"),
        (["2p^2", "1 - 2p^2"], "1 − 2p² ≥ 0"),
    ],
)
def test_a_narrowed_range_is_shown_plainly(row, shown):
    assert f"to {shown}," in sm.MDP(chain=[("s", "s", p) for p in row], parameters=["p"]).notes[0]


@pytest.mark.parametrize(
    "written, meant",
    [("(0,1)", "0 < p < 1"), ("(0, 1]", "0 < p <= 1"), ([0, 0.5], "0 <= p <= 1/2"), ("0 < p < oo", "0 < p")],
)
def test_a_range_may_be_an_interval(written, meant):
    one, other = (sm.MDP(chain=[("s", "s", 1, "p")], parameters={"p": x}).region for x in (written, meant))
    assert one.implies(other.condition) and other.implies(one.condition)


def test_narrowing_couples_parameters():
    mdp = sm.MDP(chain=[("s", "s", p) for p in ("1 - p - q", "p", "q")], parameters=["p", "q"])
    assert mdp.at(p="1/4").at(q="3/4").outcomes["s"]["step"][0].probability == Rational(1, 4)
    for values in ({"p": 2}, {"p": 0.5, "q": 0.6}):
        with pytest.raises(sm.InputError, match="outside the range"):
            mdp.at(values)


def test_fixing_writes_the_number_in_everywhere():
    mdp = model(
        policy={"s": {"go": "p", "rest": "1 - p"}}, start={"s": "p", "end": "1 - p"}, terminal={"end": "r"}
    )
    fixed = mdp.at({"γ": 0.5}, p=1).at({sp.Symbol("r"): "3"})
    assert (fixed.parameters, fixed.fixed) == ((), {"gamma": Rational(1, 2), "p": 1, "r": 3})
    assert fixed.outcomes["s"]["go"] == (("s", 1, 3),)
    assert (fixed.policy, fixed.start, fixed.terminal) == ({"s": {"go": 1}}, {"s": 1}, {"end": 3})
    assert mdp.parameters == ("gamma", "p", "r")


@pytest.mark.parametrize(
    "values, message",
    [
        ({"gama": 1}, "did you mean gamma"),
        ({"gamma": "1.5"}, "between 0 and 1, but is 1.5"),
        ({"p": -1}, "p = -1 is outside the range 0 ≤ p ≤ 1"),
        ({"r": 0}, "outside the range"),
        ({"p": "r"}, "only at a number"),
        ({"gamma": 0.5, "γ": 0.6}, "twice"),
    ],
)
def test_fixing_refuses(values, message):
    with pytest.raises(sm.InputError, match=message):
        model().at(values)


def test_a_numeric_discount_can_be_changed_unless_a_reward_uses_it():
    plain, shaped = (sm.MDP(chain=[("s", "s", 1, r)], discount=0.9) for r in (1, "10 gamma"))
    assert plain.at(gamma=0.5).discount == Rational(1, 2)
    assert plain.replace(discount="beta").parameters == ("beta",)
    assert shaped.rows[0].reward == 9
    for mdp in (shaped, shaped.replace(horizon=1)):
        with pytest.raises(sm.InputError, match="already fixed"):
            mdp.at(gamma=0.5)


@pytest.mark.parametrize("new", ["1/2", "beta"])
@pytest.mark.parametrize("old", ["gamma", "delta"])
def test_a_new_discount_reaches_the_rewards_that_use_it(old, new):
    mdp = sm.MDP(chain=[("s", "s", 1, f"4 {old}")], discount=old).replace(discount=new)
    assert mdp.rows[0].reward == 4 * mdp.discount
    assert old not in mdp.parameters


def test_the_discount_may_be_a_formula():
    mdp = sm.MDP(chain=[("s", "s", 1, 1)], discount="2/(2 + b)", parameters={"b": "b > 0"})
    assert (mdp.parameters, mdp.at(b=2).discount) == (("b",), Rational(1, 2))


def test_sympy_symbols_declare_themselves():
    p, r, g = sp.Symbol("p", positive=True), sp.Symbol("r", negative=True), sp.Symbol("γ")
    mdp = sm.MDP(chain=[("s", "s", p, r), ("s", "s", 1 - p, 1 / r)], discount=g)
    assert mdp.symbols == mdp.replace(horizon=3).symbols == {"gamma": g, "p": p, "r": r}
    assert mdp.region.implies(parse("0 < p <= 1 and r < 0"))
    assert mdp.replace(parameters={r: r < -1}).region.holds(variable("r") + 1, "<")


def test_any_hashable_is_a_state_with_a_label_of_its_own():
    Colour = enum.Enum("Colour", "red")
    states = [(0, 1), 1, "1", Colour.red, frozenset("ba"), None]
    mdp = sm.MDP([(s, None, s, 1, 0) for s in states])
    assert mdp.vocabulary.states == ("(0, 1)", "1_2", "1", "red", "{a, b}", "None")
    assert [mdp.state(label) for label in mdp.vocabulary.states] == states
    assert [mdp.state(s) for s in states] == states


def test_a_model_is_immutable_and_pickles_without_its_cache():
    mdp = model(policy="uniform")
    mdp.cache["f"] = lambda: None
    again = pickle.loads(pickle.dumps(mdp))
    assert (again.rows, again.policy, again.cache) == (mdp.rows, mdp.policy, {})
    with pytest.raises(AttributeError):
        mdp.horizon = 3


def test_policies_in_every_spelling():
    robot = sm.load("robot")
    careful = {"high": {"search": 1}, "low": {"recharge": 1}}
    for policy in ("careful", careful, {"high": "search", "low": "recharge"}.get):
        assert robot.replace(policy=policy).policy_named("pi") == careful
    assert robot.policy_named("uniform")["low"] == dict.fromkeys(robot.actions("low"), Rational(1, 3))
    assert robot.replace(policy={"low": "wait"}).policy == {"low": {"wait": 1}}
    assert sm.load("cyclic").policy_named("pi")["S1"] == {"a1": 1}
    with pytest.raises(sm.InputError, match="no policy of its own"):
        robot.policy_named("pi")


def test_epsilon_greedy_and_back():
    robot = sm.load("robot")
    exploring = robot.replace(policy=sm.epsilon_greedy(robot, "careful", "epsilon"))
    assert exploring.at(epsilon=0.3).policy["low"]["recharge"] == Rational(8, 10)
    assert sm.likeliest(exploring.at(epsilon=0.3)) == {"high": "search", "low": "recharge"}
    with pytest.raises(sm.InputError, match="depends on a parameter"):
        sm.likeliest(model(), {"s": {"go": "p", "rest": "1 - p"}})


def test_a_function_gives_the_same_blackjack_as_the_file():
    def play(total, action):
        if action == "stop":
            return [("done", 1, total)]
        return [(total + card if total + card < 6 else "bust", 1 / 3, 0) for card in (2, 3, 4)]

    mdp = sm.MDP.from_function(
        play, start=0, actions=["draw", "stop"], terminal=lambda s: isinstance(s, str), discount=1
    )
    for game in (mdp, sm.load("blackjack")):
        assert sm.value(game, lambda s: "draw" if int(s) < 3 else "stop")[0] == sp.Rational(10, 3)


def test_an_endless_search_stops(monkeypatch):
    monkeypatch.setattr("symmdp.model.explore.MAX_EXPLORED", 50)
    with pytest.raises(sm.LimitError):
        sm.MDP.from_function(lambda n: [(n + 1, 1, 0)], start=0)
