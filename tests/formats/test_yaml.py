import json
import random

import pytest

import symmdp as sm
from symmdp.algebra import Rational
from symmdp.formats import describe, from_description, parse_yaml, write_file, yaml_text
from symmdp.formats.models import EXAMPLES

LOOP = "chain: [[s, s, 1, 1]]\n"
CHOICE = "transitions: [[s, a, s, 1, 1], [s, b, s, 1, 0]]\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))

REFUSED = [
    ("", 1, "empty"),
    ("just words", 1, "a model is a mapping"),
    ("name: x", 1, "one of transitions, chain and grid"),
    (LOOP + CHOICE, 2, "chain and transitions"),
    (LOOP + "discont: 1", 2, "did you mean discount"),
    (LOOP + "self: 1", 2, "no key self"),
    (LOOP + "horizn:", 2, "did you mean horizon"),
    (LOOP + LOOP, 2, "repeated"),
    (LOOP + "version: 2", 2, "version 2"),
    (LOOP + "---\n" + LOOP, 3, "more than one"),
    ("chain:\n\t- [s, s, 1]", 2, "spaces, not tabs"),
    ("chain:\n  - [s, s, 1\n  - [t, t, 1]", 3, "starts on line 2"),
    ("chain: " + "[" * 99 + "]" * 99, 1, "limit"),
    (BOMB, 18, "limit"),
    (LOOP + "discount: 1.1", 2, "but is 1.1"),
    (LOOP + "discount: 2p\nparameters: {p: 0 < p < 1}", 2, "can exceed 1"),
    (LOOP + "parameters: {gamma: gamma > 1}", 2, "range of gamma is empty"),
    (LOOP + "parameters:\n  p: 1 < p < 0", 3, "range of p is empty"),
    (LOOP + "parameters:\n  p: p < q\n  q: q < p", 3, "all their ranges"),
    (LOOP + "parameters:\n  p: 0 < q < 1\n  q: real", 3, "not a range for p"),
    (LOOP + "parameters:\n  p: 0,1", 3, "not a range for p"),
    ("parameters: [r]\nchain: [[s, s, 1, 1/2r]]", 2, "cannot read 1/2r"),
    (LOOP + "state_rewards:\n  s: 1,000", 3, "two readings"),
    ("parameters: [p]\nchain: [[s, s, p], [s, s, -1 - p], [s, s, 2]]", 2, "no value of p"),
    (LOOP + "parameters:\n  p: p < V(s)", 3, ""),
    (LOOP + "parameters:\n  p: p < limit", 3, "limit is not a parameter"),
    (LOOP + "parameters: {gamma: gamma >= 1}", 2, "no value but 1"),
    (LOOP + "horizon: 2.5", 2, "whole number"),
    (LOOP + "objective: least", 2, "maximise or minimise"),
    (LOOP + "start: t", 2, "no state t"),
    (LOOP + "start: {s: 1/2}", 2, "sum to 1/2"),
    (LOOP + "start: {s:1}", 2, "space after its colon"),
    (LOOP + "notation: suton-barto", 2, "did you mean sutton-barto"),
    (LOOP + "parameters: [beta]\nnotation: economics", 3, "another parameter"),
    (CHOICE + "policy: {s: c}", 2, "s has no action c"),
    (CHOICE + "policy: {s: {a: 0.6, b: 0.6}}", 2, "sum to 1.2"),
    (CHOICE + "policies: {safe: {s: a}}\npolicy: save", 3, "did you mean safe"),
    (CHOICE + "policies: {uniform: {s: a}}", 2, "cannot be called uniform"),
    (CHOICE + "observations: [[a, s, o, 1]]", 2, "nothing is observed in s after b"),
    (CHOICE + "observations:\n - [s, o, 1]\n - [a, s, o, 1]", 4, "rows of observations"),
    ("transitions:\n - [s, a, s, 1, 0]\n - [s, b, s, 1]", 3, "[s, b, s, 1]"),
    ("transitions:\n - [s, a, s, 0,5, 0]", 2, "with a point"),
    ("chain:\n - [north, north, 1/2]\n - [north, nroth, 1/2]", 3, "did you mean north"),
    ("chain: [[s, s, 0.333], [s, s, 0.667], [t, t, 0.33], [t, t, 0.66]]", 1, "1/3 for 0.33"),
    ("chain:\n - [s, s, 1.5]\n - [s, s, -0.5]", 3, "-0.5 is negative"),
    ("chain:\n - [s, s, p]\n - [s, s, 1 - p]\nparameters: {p: p > 0}", 3, "1 - p can be negative"),
    ("chain: [[s, s, p], [s, s, 1 - q]]\nparameters: [p]", 1, "q is not a parameter"),
    ("chain: [[s, s, 1, 1/0]]", 1, "division by zero"),
    ("chain: [[s, s, 1, r/r]]\nparameters: [r]", 1, "division by zero, as at r = 0"),
    ("chain: [[s, s, 1, 1/(1 - gamma)]]", 1, "narrow the range of gamma"),
    ("chain: [[s, s, 1, 9^9^9^9]]", 1, "limit"),
    ("chain: [[s, s, 1, sqrt(2)]]", 1, "sqrt(2)"),
    ("chain: [[s, s, 1, __import__('os')]]", 1, "__import__"),
    ("terminal: [t]\nchain:\n - [s, t, 1]\n - [t, t, 1, 1]", 4, "t is terminal"),
    ("terminal: [t]\nchain: [[s, t, 1]]\nstate_rewards: {t: 5}", 3, "terminal: {t: 5}"),
    ("chain: [[s, goal, 1], [goal, goal, 1]]\nterminal: {gaol: 9}", 2, "did you mean goal"),
    ("grid:\n  map: |\n    . .\n    . . .", 4, "has 3 cells"),
    ("grid:\n  map: |\n    . .\n    . G", 4, "mark G"),
    ("grid:\n  map: ..\n  exits: [G]", 3, "no mark G"),
    ("grid:\n  map: ..\n  slip: 1.2", 3, "1.2"),
    ("grid:\n  map: ..\n  slip: p\nparameters: {p: p > 0}", 3, "can be negative"),
    ("grid:\n  map: ..\n  slipp: 0", 3, "did you mean slip"),
]


@pytest.mark.parametrize("text, line, cause", REFUSED, ids=[case[2] for case in REFUSED])
def test_bad_input_is_refused_with_its_file_line_and_cause(tmp_path, text, line, cause):
    write_file(path := tmp_path / "bad.yaml", text)
    with pytest.raises(sm.InputError) as refusal:
        sm.load(path)
    assert cause in refusal.value.cause
    assert (refusal.value.file, refusal.value.line) == (str(path), line)


def test_scalars_stay_text():
    mdp = from_description(
        parse_yaml("terminal: [no]\ntransitions: [[on, +1, no, 1, 0.1], [01, null, on, 1, 0]]")
    )
    assert [tuple(row) for row in mdp.rows] == [
        ("on", "+1", "no", 1, Rational(1, 10)),
        ("01", "null", "on", 1, 0),
    ]
    assert all(type(name) is str for name in (*mdp.states, *mdp.all_actions))


def test_anchors_merges_and_empty_keys():
    text = "transitions: [[s, a, t, 1, 0], [s, b, t, 1, 0], [t, a, s, 1, 0], [t, b, s, 1, 0]]\n"
    text += "start:\nhorizon: null\n"
    mdp = from_description(parse_yaml(text + "policies:\n  x: &x {s: a, t: a}\n  y: {<<: *x, t: b}"))
    assert (mdp.policies["y"], mdp.start, mdp.horizon) == ({"s": {"a": 1}, "t": {"b": 1}}, None, None)


AWKWARD = sm.MDP(
    [
        ("null", "a: b", "#", "p^2", "a*c/(1 + p)"),
        ("null", "a: b", "<<", "1 - p^2", "-1/3"),
        ("#", "~", "#", 1, 1e-9),
    ],
    parameters={"p": "0 < p < 1/2", "a": "a > 2p", "c": "c != 0", "beta": "beta < 0.9"},
    discount="beta",
    terminal={"<<": "a"},
    start="null",
    state_rewards={"#": 0.25},
    entry_rewards={"#": "c"},
    observations=[("null", "x", 1), ("#", "x", "p"), ("#", "y", "1 - p")],
    objective="minimise",
    horizon=0,
    notation="sutton-barto",
)
WORDED = [mdp for mdp in map(sm.load, sm.examples()) if mdp.states == mdp.vocabulary.states]
MODELS = [*WORDED, AWKWARD, AWKWARD.at(a=0.5, beta=0.5), sm.load("robot").at(rs=1)]


def test_a_state_that_is_a_tuple_comes_back_as_its_label():
    sale = sm.load("sale")
    again = from_description(parse_yaml(yaml_text(describe(sale))))
    assert (again.states, describe(again)) == (sale.vocabulary.states, describe(sale))


@pytest.mark.parametrize("mdp", MODELS, ids=[mdp.name for mdp in MODELS])
@pytest.mark.parametrize("written", [yaml_text, json.dumps])
def test_a_description_loses_nothing(mdp, written):
    again = from_description(parse_yaml(written(describe(mdp))))
    fields = (
        "states rows discount fixed terminal start state_rewards entry_rewards policy policies observations"
    )
    for field in f"{fields} horizon minimise grid notation notes parameters decimals".split():
        assert getattr(again, field) == getattr(mdp, field), field
    assert again.region.implies(mdp.region.condition) and mdp.region.implies(again.region.condition)


def test_a_damaged_file_is_read_or_refused_but_never_crashes():
    rng, refused = random.Random(0), 0
    texts = [path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.glob("*.yaml"))]
    descriptions = [describe(AWKWARD), *map(parse_yaml, texts)]
    pieces = [
        "",
        "x",
        "0",
        "-1",
        "1/0",
        "p",
        "p > 1",
        [],
        [[]],
        {},
        {"x": "y"},
        ["x"],
        [["x", ["y"], "1"]],
        [{"a": []}],
    ]

    def damaged(node):
        if not node or isinstance(node, str) or rng.random() < 0.15:
            return rng.choice(pieces)
        if isinstance(node, list):
            i = rng.randrange(len(node))
            return [*node[:i], damaged(node[i]), *node[i + 1 :]]
        key = rng.choice(list(node))
        return {**node, key: damaged(node[key])}

    for _ in range(600):
        try:
            from_description(parse_yaml(json.dumps(damaged(rng.choice(descriptions)))))
        except sm.InputError as error:
            refused += 1
            assert error.line
    assert refused > 300


def test_a_missing_model_gets_a_suggestion():
    with pytest.raises(sm.InputError, match="did you mean cyclic"):
        sm.load("cylcic")
    with pytest.raises(sm.InputError, match="did you mean robot.yaml"):
        sm.load("robott.yaml", EXAMPLES)
    with pytest.raises(sm.InputError, match="no file"):
        sm.load("a" * 400 + "/model.yaml")


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(sm.InputError, match="cannot be written"):
        write_file(tmp_path / "folder", "text")
    assert [path.name for path in tmp_path.rglob("*")] == ["folder"]
