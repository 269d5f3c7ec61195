import itertools
import random
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import symmdp as sm
from symmdp.algebra import Rational
from symmdp.formats.cassandra import from_cassandra, to_cassandra

PREAMBLE = "discount: 0.9 values: reward\nstates: a b c\nactions: x y\n"
POMDP = """# Names, indices, matrices and wildcards
values: cost discount:0.75 states: dry wet actions: wait mop observations: shine dull
start: 0.25 0.75
T: wait identity
T:mop:* reset
T: mop : wet 0.333333 0.666666
O: * uniform
O: wait : 1   0.9
              1e-1
R: * : * : * : * 2
R: wait : wet : * : shine -1.0e1
R: mop : dry  1 2 3 4
"""


def test_a_pomdp():
    mdp = from_cassandra(POMDP)
    assert [" ".join(map(str, row)) for row in mdp.rows] == [
        "dry wait dry 1 2",
        "dry mop dry 1/4 3/2",
        "dry mop wet 3/4 7/2",
        "wet wait wet 1 -44/5",
        "wet mop dry 1/3 2",
        "wet mop wet 2/3 2",
    ]
    assert (mdp.minimise, mdp.discount, mdp.start["wet"]) == (True, Rational(3, 4), Rational(3, 4))
    assert mdp.observations.given("wait", "wet") == {"shine": Rational(9, 10), "dull": Rational(1, 10)}
    assert "T: mop : wet" in mdp.notes[0]
    assert mdp.replace(discount="gamma").parameters == ("gamma",)


@pytest.mark.parametrize(
    "start, states",
    [
        ("start: b", "b"),
        ("start: 0", "a"),
        ("start: uniform", "abc"),
        ("start exclude: 1", "ac"),
        ("start include: c 0", "ac"),
    ]
    + [("start: 0 0 1", "c"), ("observations: 1 O: * uniform", "abc")],
)
def test_the_start(start, states):
    assert from_cassandra(f"{PREAMBLE}{start} T: * identity").start == dict.fromkeys(
        states, Rational(1, len(states))
    )


@given(st.lists(st.tuples(*map(st.sampled_from, ("xy*", "abc*", "abc*")), st.integers(0, 3)), max_size=12))
def test_the_last_entry_for_a_cell_wins(entries):
    dense = dict.fromkeys(itertools.product("xy", "abc", "abc"), 0)
    for *place, value in entries:
        dense |= {
            cell: value for cell in dense if all(p in (c, "*") for p, c in zip(place, cell, strict=True))
        }
    text = "".join(f"R: {a} : {s} : {t} {v}\nT: {a} : {s} : {t} {v / 100}\n" for a, s, t, v in entries)
    for a, s in itertools.product("xy", "abc"):
        text += f"T: {a} : {s} : c {(100 - dense[a, s, 'a'] - dense[a, s, 'b']) / 100}\n"
    rows = {(row.action, row.state, row.next): row for row in from_cassandra(PREAMBLE + text).rows}
    assert set(rows) == {cell for cell, value in dense.items() if value or cell[2] == "c"}
    for cell, row in rows.items():
        assert row.reward == dense[cell]
        assert cell[2] == "c" or row.probability == Rational(dense[cell], 100)


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ("states: 2\nactions: 2\nT: * uniform", 3, "expected discount"),
        ("discount: 0.9\nstate: 2", 2, "did you mean states"),
        ("discount: 1.5 states: 1 actions: 1\nT: * identity", 1, "1.5"),
        ("discount: 1 states: a reset actions: 1", 1, "keyword"),
        ("discount: 1 states: 99999999999 actions: 1", 1, "limit"),
        ("discount: 1 states: 5000 actions: 1\nT: * uniform", 2, "limit"),
        (PREAMBLE + "T: x identity", 4, "no probabilities are given for T: y : a"),
        (PREAMBLE + "T: * : d : a 1", 4, "no state d"),
        (PREAMBLE + "T: * : 3 : a 1", 4, "from 0 to 2"),
        (PREAMBLE + "T: * : *\n.5 .5 0", 5, "decimal such as"),
        (PREAMBLE + "T: * : * 1/3 1/3 1/3", 4, "decimal such as"),
        (PREAMBLE + "T: * : * 0.3333 0.3333 0.3333", 4, "sum to 0.9999"),
        (PREAMBLE + "T: * : * 1.5 -0.5 0", 4, "negative"),
        (PREAMBLE + "T: * : * 1 0\nR: * : * : * 1", 4, "a row of 3 numbers, but the entry ends"),
        (PREAMBLE + "T: *\n1 0 0\n0 0.9 0\n0 0 1", 6, "T: x : b sum to 0.9"),
        (PREAMBLE + "T: * identity\nR: x : a 1 2\n\nR: y : a : a 1", 5, "a number for each state"),
        (PREAMBLE + "T: * identity\nR: x : a : a : * 1", 5, "a colon too many"),
        (PREAMBLE + "T: * : * 1, 0, 0", 4, "separated by spaces"),
        (PREAMBLE + "T: * : * reset", 4, "the file gives none"),
        (PREAMBLE + "T: x :", 4, "ends where the state"),
        (PREAMBLE + "start: 1/3 1/3 1/3", 4, "decimal such as"),
        (PREAMBLE + "start: 0.5", 4, "needs 3 probabilities"),
        (PREAMBLE + "start include exclude: a", 4, "found exclude"),
        ("discount: 1\nstates: start goal\nactions: 1", 2, "start cannot be a name"),
        ("discount: 1 states: 1\nactions: L R\nT: * identity", 2, "R cannot be a name"),
        ("discount: 1 states: a b a actions: 1", 1, "a is listed twice"),
        (PREAMBLE + "T: * : * 1 0 0 0", 4, "too many numbers"),
        (PREAMBLE + "T: * identity\nO: * uniform", 5, "no observations"),
    ],
)
def test_a_malformed_file_gets_its_line_and_cause(text, line, cause):
    with pytest.raises(sm.InputError, match=cause) as refusal:
        from_cassandra(text)
    assert refusal.value.line == line


def test_a_damaged_file_is_read_or_refused_but_never_crashes():
    rng, refused = random.Random(0), 0
    words = POMDP.replace("\n", " \n ").split(" ")
    for _ in range(1500):
        damaged = list(words)
        damaged[rng.randrange(len(words))] = rng.choice(
            [*words, "-", "0", "²", "start", "exclude", "1e999", "9" * 5000]
        )
        try:
            from_cassandra(" ".join(damaged))
        except sm.InputError as error:
            refused += 1
            assert error.line
    assert refused > 700


@given(st.lists(st.lists(st.integers(1, 30), min_size=3, max_size=3), min_size=6, max_size=6))
def test_a_round_trip_keeps_fractions_exactly(weights):
    pairs = zip(itertools.product("abc", "xy"), weights, strict=True)
    rows = [
        (s, a, t, Fraction(w, sum(row)), w / 4 - 3)
        for (s, a), row in pairs
        for t, w in zip("abc", row, strict=True)
    ]
    mdp = sm.MDP(rows, discount=0.95, start="b")
    again = from_cassandra(to_cassandra(mdp))
    assert (again.rows, again.start, again.discount) == (mdp.rows, mdp.start, mdp.discount)


def test_a_round_trip_keeps_a_pomdp():
    for mdp in (sm.load("tiger").at(gamma=0.75), from_cassandra(POMDP)):
        again = from_cassandra(to_cassandra(mdp))
        for field in ("rows", "observations", "start", "minimise"):
            assert getattr(again, field) == getattr(mdp, field)


def test_names_that_the_format_forbids_are_replaced_and_listed():
    text = to_cassandra(sm.MDP([("T", "go\non", "T", 1, 1)], discount=0.5))
    assert "# a0_go_on is 'go\\non'" in text
    assert from_cassandra(text).states == ("s0_T",)


def test_a_hidden_markov_model_would_lose_its_first_observation():
    steps, seen = [("a", "b", 1), ("b", "a", 1)], [("a", "x", 1), ("b", "y", 1)]
    hidden = sm.MDP(chain=steps, observations=seen, start={"a": 0.25, "b": 0.75}, discount=0.5)
    with pytest.raises(sm.InputError, match="the first of which comes before any step"):
        to_cassandra(hidden)
