"""Opening and saving, whatever the format."""

import gc
import json

import numpy as np
import pytest

import symmdp as sm
from symmdp.formats import describe

ARRAYS = {"layout": "mdptoolbox", "P": [[[0.5, 0.5], [0, 1]]], "R": [3, 0]}


@pytest.mark.parametrize(
    "call",
    [
        lambda path: sm.load(3),
        lambda path: sm.load(None),
        lambda path: sm.load("cyclic", folder=3),
        lambda path: sm.convert(sm.load("cyclic"), 3),
        lambda path: sm.convert(sm.load("cyclic"), 3, to="yaml"),
        lambda path: sm.convert(sm.load("cyclic"), f"{path}\0.yaml"),
        lambda path: sm.convert(sm.load("cyclic"), path, without=3),
        lambda path: sm.convert("cyclic", path),
        lambda path: sm.to_quantecon("cyclic"),
        lambda path: sm.array_order("cyclic"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_refused(tmp_path, call):
    with pytest.raises(sm.InputError):
        call(tmp_path / "m.yaml")
    assert not list(tmp_path.iterdir())


def test_a_long_file_is_not_scanned_for_garbage_as_it_grows(tmp_path):
    sm.convert(sm.MDP(chain=[(i, i, 1, 0) for i in range(2000)]), tmp_path / "m.csv")
    gc.collect()
    before = sum(generation["collections"] for generation in gc.get_stats())
    sm.load(tmp_path / "m.csv")
    assert sum(generation["collections"] for generation in gc.get_stats()) - before <= 2


@pytest.mark.parametrize("enabled", [False, True])
def test_the_collector_is_left_as_it_was_found(tmp_path, enabled):
    (tmp_path / "empty.csv").touch()
    (gc.enable if enabled else gc.disable)()
    try:
        sm.load("cyclic")
        with pytest.raises(sm.InputError):
            sm.load(tmp_path / "empty.csv")
        assert gc.isenabled() == enabled
    finally:
        gc.enable()


def test_json_keeps_any_name_however_it_is_escaped(tmp_path):
    names = ("😀", "\\ud83d\\ude00", "a\x85b\x7f", "a \u2028 b")
    mdp = sm.MDP(chain=[(name, name, 1) for name in names])
    sm.convert(mdp, tmp_path / "ours.json")
    (tmp_path / "ascii.json").write_text(json.dumps(describe(mdp)))
    assert sm.load(tmp_path / "ours.json").states == sm.load(tmp_path / "ascii.json").states == names


@pytest.mark.parametrize(
    "entries, cause",
    [
        ({"version": 2}, "version 2"),
        ({"beta": 0.9}, "no key beta"),
        ({"start": 0}, "no key start"),
        ({"states": ["a", "a", "b"]}, "each index from 0 to 1 once"),
        ({"states": ["a"]}, "each index from 0 to 1 once"),
    ],
)
def test_nothing_in_an_archive_is_ignored(tmp_path, entries, cause):
    np.savez(tmp_path / "m.npz", **ARRAYS, **entries)
    with pytest.raises(sm.InputError, match=cause):
        sm.load(tmp_path / "m.npz")


def test_an_archive_may_name_its_states_alone(tmp_path):
    np.savez(tmp_path / "m.npz", **ARRAYS, discount=0.5, states=["on", "off"])
    assert dict(sm.value(sm.load(tmp_path / "m.npz"))) == {"on": 4, "off": 0}


def test_a_linear_quadratic_system_is_no_table(tmp_path):
    with pytest.raises(sm.InputError, match="a table cannot hold a linear-quadratic system"):
        sm.convert(sm.LinearQuadratic(A=1, B=1, Q=1, R=1), tmp_path / "m.csv")
