"""Answers that are published, or that can be worked out by hand."""

import json
import pickle

import pytest
import sympy
from sympy import Rational, nan, oo, sqrt

import symmdp as sm
from symmdp.algebra import Region
from symmdp.answers.optimality import attaining
from symmdp.answers.optimality.attaining import attains
from symmdp.cli import main
from symmdp.solve.optimality import breakpoints

gamma, p, r = sympy.symbols("gamma p r")


def episodic(*rows, **keywords):
    """A model in which each action leads to one state for certain."""
    ends = ["end"] * any(row[2] == "end" for row in rows)
    return sm.MDP([(s, a, t, 1, reward) for s, a, t, reward in rows], terminal=ends, **keywords)


def race(*rewards):
    """Take 0 at once, or these rewards in turn: the advantage of waiting is the polynomial they spell."""
    chain = [(k, "on", k + 1 if k + 1 < len(rewards) else "end", x) for k, x in enumerate(rewards)]
    return episodic((0, "stop", "end", 0), *chain)


def test_the_4x3_world_changes_policy_eight_times():
    best = sm.optimal(sm.load("4x3"))
    expected = [-1.6497, -1.5643, -0.7311, -0.4526, -0.0850, -0.0448, -0.0274, -0.0221]
    assert [round(float(x), 4) for x in best.breakpoints] == expected
    assert len(best.regions) == 9 and best.verdict == "verified"
    assert best["r2c0"].subs(r, Rational(-1, 25)) == best.at(r="-1/25")["r2c0"] == Rational(4119, 5840)
    assert "−40888/24785 ≈ −1.64971" in str(best)


def test_the_4x3_world_has_no_bound_once_a_step_pays():
    best = sm.optimal(sm.load("4x3").replace(parameters={"r": "real"}))
    assert [best["r2c0"].subs(r, x) for x in (0, Rational(1, 1000))] == [1, oo]
    assert best.breakpoints[-1] == 0 and best.verdict == "verified"


def test_regions_hold_a_policy_and_a_closed_form(dice):
    low, high = sm.optimal(dice).regions
    assert (low.ends, low.policy, low.values["in"]) == ((0, Rational(9, 10)), {"in": "quit"}, 10)
    assert (high.ends, high.actions) == ((Rational(9, 10), 1), {"in": ("stay",)})
    assert sympy.cancel(high.values["in"] - 12 / (3 - 2 * gamma)) == 0
    with pytest.raises(sm.InputError, match="depends on gamma"):
        _ = sm.optimal(dice).policy


def test_a_region_a_billionth_wide_is_found():
    low, high = Rational(1, 3), Rational(1, 3) + Rational(1, 10**9)
    best = sm.optimal(race(-low * high, low + high, -1))
    assert best.breakpoints == [low, high]
    assert [region.policy[0] for region in best.regions] == ["stop", "on", "stop"]


def test_close_irrational_breakpoints_are_told_apart():
    tiny = Rational(1, 10**20)
    best = sm.optimal(race(-(Rational(1, 4) + tiny / 2), 0, 1 + tiny, 0, -1))
    assert best.breakpoints[0] == sqrt(2) / 2 and 0 < (best.breakpoints[1] - sqrt(2) / 2).evalf(40) < 1e-19
    assert best.formula(0).verdict == "verified"


@pytest.mark.parametrize("rewards", [("-1/4", 1, -1), ("-1/4", 0, 1, 0, -1)])
def test_a_root_that_only_touches_is_a_tie_and_no_breakpoint(rewards):
    mdp = race(*rewards)
    assert sm.optimal(mdp).breakpoints == [] and len(sm.optimal(mdp).regions) == 1
    touch = Rational(1, 2) if len(rewards) == 3 else sqrt(2) / 2
    assert len(sm.ask(mdp, "pi*(0)").exact.subs(gamma, touch)) == 2


def test_a_breakpoint_of_degree_three():
    (x,) = sm.optimal(race(-1, 1, 0, 1)).breakpoints
    assert x == sympy.CRootOf(sympy.Symbol("x") ** 3 + sympy.Symbol("x") - 1, 0)


def test_a_range_with_a_gap_has_no_breakpoint_in_it():
    mdp = episodic(("s", "a", "end", "r"), ("s", "b", "end", 0), discount="1/2", parameters={"r": "r != 0"})
    best = sm.optimal(mdp)
    assert [region.policy["s"] for region in best.regions] == ["b", "a"] and best.verdict == "verified"
    assert best.breakpoints == []


def test_the_blackwell_policy_breaks_ties_by_the_later_terms():
    mdp = episodic(("s", "late", "t", 0), ("s", "soon", "end", 1), ("t", "on", "end", 1), discount=1)
    assert sm.optimal(mdp).actions["s"] == ("late", "soon")
    assert sm.optimal(mdp).blackwell["s"] == "soon"


def test_the_blackwell_policy_ignores_a_narrowed_range(dice):
    assert sm.optimal(dice.replace(parameters={"gamma": "gamma <= 1/2"})).blackwell == {"in": "stay"}


def test_an_action_that_ties_by_idling_is_marked():
    mdp = episodic(("s", "idle", "s", 0), ("s", "go", "end", 1), discount=1)
    best = sm.optimal(mdp)
    assert (best.actions, best.policy, best.idle) == ({"s": ("idle", "go")}, {"s": "go"}, {"s": ("idle",)})
    assert sm.ask(mdp, "pi*(s)").entry()["idle"] == ["idle"]
    assert "idle ties, but no optimal policy takes it" in str(best)


def test_two_tied_actions_may_each_be_taken_but_not_together():
    rows = [(s, a, t, x) for s, u in ("AB", "BA") for a, t, x in (("pass", u, 0), ("go", "end", 1))]
    mdp = episodic(*rows, discount=1)
    assert attains(mdp, {"A": "pass"}) and attains(mdp, {"B": "pass"})
    assert attains(mdp, {"A": "pass", "B": "pass"}) is False


@pytest.mark.parametrize(("leaving", "value"), [(0, nan), ("3/4", nan), (1, 1), (2, 2)])
def test_a_policy_that_swings_above_the_best_leaves_it_undefined(leaving, value):
    """Circling gives the partial sums 1, 0, 1, 0…"""
    mdp = episodic(("A", "on", "B", 1), ("B", "on", "A", -1), ("A", "leave", "end", leaving), discount=1)
    found = sm.ask(mdp, "V*(A)")
    assert (found.exact, found.verdict) == (value, "verified")


def test_too_many_rival_policies_leave_the_verdict_unknown():
    """Every move pays a difference of potentials, so every cycle cancels."""
    rows = [(i, f"to{j}", j, j - i) for i in range(6) for j in range(6) if i != j]
    found = sm.ask(episodic(*rows, discount=1), "V*(0)")
    assert found.verdict == "unknown" and "limit of 1,000" in found.finding.reason
    assert found.data()["answers"][0]["exact"] == "undecided" and "V*(0) is undecided." in str(found.worked())
    best = sm.optimal(found.model)
    for read in (lambda: found.exact, lambda: best[0], lambda: best.actions, lambda: best.regions):
        with pytest.raises(sm.LimitError, match="undecided"):
            read()


def test_too_many_ties_are_noted_and_not_examined(monkeypatch):
    monkeypatch.setattr(attaining, "MAX_TRIED", 0)
    found = sm.ask(episodic(("s", "a", "s", 1), ("s", "b", "s", 0), discount=1), "pi*(s)")
    assert found.actions == ("a", "b") and "too many ties" in str(found)


def test_a_probability_at_the_closed_end_of_its_range():
    rows = [("s", "try", "s", "p", 0), ("s", "try", "end", "1-p", 1), ("s", "quit", "end", 1, "1/2")]
    best = sm.optimal(sm.MDP(rows, terminal=["end"], discount=1, parameters={"p": "0 <= p <= 1"}))
    assert [best["s"].subs(p, x) for x in (0, Rational(99, 100), 1)] == [1, 1, Rational(1, 2)]
    assert [region.policy["s"] for region in best.regions] == ["try", "quit"] and best.breakpoints == []


def test_the_recycling_robot_has_three_regions():
    best = sm.optimal(sm.load("robot"))
    assert sorted(region.policy["low"] for region in best.regions) == ["recharge", "search", "wait"]
    point = {"gamma": "9/10", "alpha": "4/5", "beta": "1/2", "rs": "10", "rw": "3"}
    assert best["high"].subs({best.model.symbols[k]: Rational(x) for k, x in point.items()}) == Rational(
        5000, 59
    )
    assert best.formula("high").verdict == "verified"


def test_every_policy_is_listed_when_the_regions_cannot_be_explored(dice, monkeypatch):
    mdp = dice.replace(terminal={"end": "r"}, parameters={"r": "real"})
    monkeypatch.setattr(Region, "counterexample", lambda region, condition: None)
    best = sm.optimal(mdp)
    assert best["in"].subs({gamma: Rational(1, 2), r: -100}) == -19
    assert best.formula("in").verdict == "verified"


def test_limits_give_advice(dice, monkeypatch):
    monkeypatch.setattr(breakpoints, "MAX_SWEPT", 1)
    with pytest.raises(sm.LimitError, match="fix gamma"):
        _ = sm.optimal(dice).breakpoints


def test_a_large_maze_is_solved_from_a_guess_in_floats():
    rows = [
        (i, a, t, int(t == "end")) for i in range(300) for a, t in (("back", max(i - 1, 0)), ("on", i + 1))
    ]
    mdp = episodic(*rows[:-1], (299, "on", "end", 1))
    assert sm.optimal(mdp.at(gamma=0.9))[0] == Rational(9, 10) ** 299
    undiscounted = sm.optimal(mdp.at(gamma=1))
    assert set(undiscounted.policy.values()) == {"on"} and undiscounted.verdict == "verified"


def test_the_optimal_gain_of_several_classes():
    rows = [("s", "left", "a", 9), ("s", "right", "b", 0), ("a", "stay", "a", 1), ("b", "stay", "b", "r")]
    found = sm.ask(episodic(*rows, parameters={"r": "real"}), "gain*(s)")
    assert [found.exact.subs(r, x) for x in (0, 3)] == [1, 3] and found.verdict == "verified"


def test_a_span_can_be_pickled():
    span = sm.optimal(race(-1, 1, 0, 1)).regions[0].where
    assert pickle.loads(pickle.dumps(span)).conditions == span.conditions


def test_json_has_actions_at_a_point_and_breakpoints_over_a_range(dice, tmp_path, capsys):
    sm.convert(dice, path := tmp_path / "dice.yaml")
    assert main(["solve", str(path), "pi*(in)", "--at", "gamma=0.9", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["answers"][0]["actions"] == ["stay", "quit"]
    assert main(["solve", str(path), "pi*", "--format", "json"]) == 0
    (entry,) = json.loads(capsys.readouterr().out)["answers"]
    assert entry["breakpoints"] == ["9/10"]
    assert [region["policy"] for region in entry["regions"]] == [{"in": "quit"}, {"in": "stay"}]


def test_the_answers_are_stated_once_and_only_real_choices_are_shown():
    rows = [
        ("top", "left", "L", 1),
        ("top", "right", "R", 0),
        ("L", "back", "top", 0),
        ("R", "back", "top", 2),
    ]
    report = sm.optimal(sm.MDP([(s, a, t, 1, r) for s, a, t, r in rows])).worked()
    text = str(report)
    assert text.count("π*(top) =") == 1 and "π*(L)" not in text and "V^{π₁}(top)" in text
    assert "back" in report.data()["answers"][-1]["exact"]


def test_the_working_leaves_out_states_that_cannot_be_reached():
    rows = [("early", "sell", "end", 1), ("early", "wait", "late", 0), ("late", "sell", "end", 3)]
    report = sm.ask(episodic(*rows, ("late", "wait", "late", 1)), "pi*(late)").worked()
    assert report.verdict == "verified" and "early" not in str(report) and "π₃" not in str(report)


def test_long_fractions_are_compared_in_decimals():
    report = sm.optimal(episodic(("s", "a", "end", "22/71"), ("s", "b", "end", "23/74"), discount=1)).worked()
    assert "roughly 0.309859 < 0.310811" in str(report)
