from dataclasses import replace
from fractions import Fraction as F
from math import gcd

import numpy as np
import pytest
import sympy as sp

import symmdp as sm
from symmdp.algebra import Rational
from symmdp.model.certificate import Class, Structure
from symmdp.proof.certificates.averages import Averages
from symmdp.proof.certificates.classes import check_structures
from symmdp.proof.certificates.rows import system
from symmdp.proof.verdict import judge
from symmdp.solve.extensions.averages import endings_of, runs_of
from symmdp.syntax.term import equation
from tests.extensions.reference import exact, random_model

RING = [("A", "B", 1, 0), ("B", "C", 1, 0), ("C", "A", 1, 1)]
FORK = [("s", "a", "1/4", 0), ("s", "b", "3/4", 0), ("a", "a", 1, 0), ("b", "b", 1, 4)]
SWITCH = [("on", "on", "1 - a", 1), ("on", "off", "a", 1), ("off", "on", "b"), ("off", "off", "1 - b")]
UNIT = {"a": "0 <= a <= 1", "b": "0 <= b <= 1"}


def arrays(model, states):
    P, r = np.zeros((len(states), len(states))), np.zeros(len(states))
    for s, a, t, p, reward in model["transitions"]:
        weight = float(model["policy"][s].get(a, 0) * p)
        P[states.index(s), states.index(t)] += weight
        r[states.index(s)] += weight * (reward + model["terminal"].get(t, 0))
    for s in model["terminal"]:
        P[states.index(s), states.index(s)] = 1
    return P, r


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 8, 9, 10, 11, 12, 17, 19, 20])
def test_the_long_run_matches_the_limiting_and_deviation_matrices(seed):
    model = random_model(seed, states=5, actions="a" if seed % 3 else "ab", most=1 + seed // 8)
    mdp = sm.MDP(**model)
    P, r = arrays(model, mdp.states)
    one = np.eye(len(P))
    limit = np.linalg.matrix_power((one + P) / 2, 2**16)
    bias = (np.linalg.inv(one - P + limit) - limit) @ r + [model["terminal"].get(s, 0) for s in mdp.states]
    start = np.array([float(model["start"].get(s, 0)) for s in mdp.states])
    for table, expected in (
        (sm.gain(mdp), limit @ r),
        (sm.bias(mdp), bias),
        (sm.stationary(mdp), start @ limit),
    ):
        assert [float(table[s]) for s in mdp.states] == pytest.approx(expected, abs=1e-7)
        assert (table.verdict, table.derivation.verdict) == ("verified", "verified")
        assert not any("solve, with" in str(step.reason) for step in table.derivation.steps)  # but by hand
    for i, s in enumerate(mdp.states):
        period = gcd(*(n for n in range(1, 20) if np.linalg.matrix_power(P, n)[i, i] > 0))
        assert sm.ask(mdp, f"period({s})").exact == (period or sp.nan)
        assert sm.ask(mdp, f"bias({s})").derivation.verdict == "verified"
        alive = P * [t not in mdp.terminal for t in mdp.states]
        ends = np.linalg.matrix_power(alive, 2**16)[i].sum() < 1e-9
        steps = (s not in mdp.terminal) * sum(
            np.linalg.matrix_power(alive, n)[i].sum() for n in range(600 * ends)
        )
        duration = sm.ask(mdp, f"duration({s})")
        assert float(duration.exact) == pytest.approx(steps if ends else np.inf, rel=1e-4)
        assert (duration.verdict, duration.derivation.verdict) == ("verified", "verified")
    assert sm.classes(mdp).verdict == "verified"


def test_a_periodic_chain_has_a_bias_at_every_discount():
    for discount in (1, "gamma", 0):
        ring = sm.MDP(chain=RING, discount=discount)
        assert [exact(sm.ask(ring, x)) for x in ("gain(A)", "bias(A)", "bias(C)")] == [
            F(1, 3),
            F(-1, 3),
            F(1, 3),
        ]


def test_several_classes_need_a_start():
    with pytest.raises(sm.InputError, match="needs a start"):
        sm.ask(sm.MDP(chain=FORK), "stationary(a)")
    assert exact(sm.ask(sm.MDP(chain=FORK, start="s"), "stationary(b)")) == F(3, 4)


def test_probabilities_that_vanish_make_cases():
    mdp = sm.MDP(chain=SWITCH, parameters=UNIT)
    a, b = mdp.symbols["a"], mdp.symbols["b"]
    for text in ("stationary(on)", "gain(on)", "gain(off)", "bias(on)", "period(on)"):
        answer = sm.ask(mdp, text)
        assert (answer.verdict, answer.derivation.verdict) == ("verified", "verified")
        for x, y in (0, 1), (1, 1), (1, 0), (F(1, 3), F(1, 2)), *[(0, 0)] * (text != "stationary(on)"):
            assert answer.exact.subs({a: x, b: y}, simultaneous=True) == answer.at(a=x, b=y).exact
    assert sm.stationary(mdp).derivation.steps[0].substeps  # the main case is worked by hand
    assert "undefined" in str(sm.ask(mdp, "stationary(on)"))
    assert len(sm.classes(mdp).cases) == 7


def test_an_episode_that_may_not_end_lasts_for_ever():
    mdp = sm.MDP(
        chain=[("s", "s", "1 - a"), ("s", "end", "a")], terminal=["end"], parameters={"a": UNIT["a"]}
    )
    duration, a = sm.duration(mdp)["s"], mdp.symbols["a"]
    assert (duration.subs(a, 0), duration.subs(a, F(1, 4))) == (sp.oo, 4)


@pytest.mark.parametrize(
    ("text", "cause"), [("bias(high)", "needs a policy"), ("gain^uniform_3(high)", "no number of decisions")]
)
def test_refusals(text, cause):
    with pytest.raises(sm.InputError, match=cause):
        sm.ask(sm.load("robot").replace(policy=None), text)


def test_the_checker_rejects_changed_answers():
    mdp = sm.MDP(chain=FORK, start="s")
    chain, runs, endings = system(mdp, "pi"), runs_of(mdp, "pi"), endings_of(mdp, "pi")
    found = Averages(mdp, mdp.domain, chain, runs, endings)
    for text in ("gain(s)", "bias(s)", "stationary(b)"):
        answer = sm.ask(mdp, text)
        assert judge(found.check, answer.quantity, answer.value + 1).verdict == "refuted"
    skewed = [[[Rational(1, 2), *x[1:]] for x in endings[0]]]
    claim = answer.quantity, Rational(1, 2)
    assert judge(Averages(mdp, mdp.domain, chain, runs, skewed).check, *claim).verdict == "refuted"
    for wrong in Class([0], True, 0), Class([0], False, 1):
        classes = [wrong, Class([1], True, 1), Class([2], True, 1)]
        assert judge(check_structures, chain, [Structure(classes)], mdp.domain).verdict == "refuted"


def test_a_false_normalisation_is_refuted():
    working = sm.stationary(sm.MDP(chain=RING)).derivation
    law = next(step for step in working.steps if step.rule == "long run")
    false = replace(law, statement=equation(law.statement.args[0], 2))
    assert replace(working, steps=(false,), claim=false.statement).verdict == "refuted"


def test_a_walk_ends_by_one_way_or_the_other():
    rows = [(i, i + step, p, 1) for i in (1, 2) for step, p in ((1, "a"), (-1, "1 - a"))]
    walk = sm.MDP(chain=rows, terminal=[0, 3], parameters={"a": UNIT["a"]}, discount=1)
    for text, fair in ("duration(1)", 2), ("Var(1)", 2):
        answer = sm.ask(walk, text)
        assert (answer.verdict, answer.derivation.verdict) == ("verified", "verified")
        assert answer.exact.subs(walk.symbols["a"], F(1, 2)) == fair
