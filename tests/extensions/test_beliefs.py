import random
from collections import Counter
from fractions import Fraction as F

import numpy as np
import pytest
import sympy as sp
from scipy.optimize import linprog

import symmdp as sm
from symmdp.algebra import Rational
from symmdp.algebra.dominance import Pruning, prune
from symmdp.proof.certificates.events import check_chance
from symmdp.proof.certificates.pomdp import check_by_beliefs, check_by_vectors
from symmdp.proof.verdict import judge
from symmdp.solve.extensions import pomdp
from tests.extensions.reference import exact, random_model

TIGER = sm.load("tiger")


def step(model, weights, a, o):
    """The weights after an action and an observation. A terminal state stays."""
    rows = [*model["transitions"], *((s, a, s, 1, 0) for s in model["terminal"])]
    seen = {(b, t): q for b, t, p, q in model["observations"] if p == o}
    found = Counter()
    for s, b, t, p, _ in rows:
        found[t] += (b == a) * weights.get(s, 0) * p * seen.get((a, t), 0)
    return +found


def best(model, weights, k, choose):
    """The best over all trees of actions. An ended episode is paid for at once, and dropped."""
    paid = sum(weights.get(s, 0) * value for s, value in model["terminal"].items())
    live = {s: w for s, w in weights.items() if s not in model["terminal"]}
    if not k or not live:
        return paid
    values = []
    for a in "ab":
        rows = [(live.get(s, 0) * p, t, r) for s, b, t, p, r in model["transitions"] if b == a]
        now = sum(p * (r + model["discount"] * model["terminal"].get(t, 0)) for p, t, r in rows)
        ahead = ({s: w for s, w in step(model, live, a, o).items() if s != "end"} for o in "xy")
        values.append(now + model["discount"] * sum(best(model, w, k - 1, choose) for w in ahead))
    return paid + choose(values)


def sensor(accuracy="0 <= q <= 1"):
    rows = [("L", "hearL", "q"), ("L", "hearR", "1 - q"), ("R", "hearL", "1 - q"), ("R", "hearR", "q")]
    moves = [(s, "listen", s, 1, -1) for s in "LR"] + [
        (s, "open", "out", 1, r) for s, r in (("L", 9), ("R", -20))
    ]
    start, parameters = {"L": "1/2", "R": "1/2"}, {"q": accuracy}
    return sm.MDP(moves, observations=rows, start=start, terminal=["out"], parameters=parameters, discount=1)


@pytest.mark.parametrize("seed", range(12))
def test_beliefs_and_values_match_brute_force(seed):
    model, rng = random_model(seed, observed=True), random.Random(seed)
    choose = min if seed % 3 == 0 else max
    mdp = sm.MDP(**model, objective=choose.__name__)
    weights, history = model["start"], []
    for _ in range(3):
        a = rng.choice("ab")
        if possible := [o for o in "xy" if step(model, weights, a, o)]:
            history.append((a, rng.choice(possible)))
            weights = step(model, weights, *history[-1])
    belief = {s: F(weights.get(s, 0)) / sum(weights.values()) for s in mdp.states}
    assert {s: exact(sm.belief(mdp, history).formula(s)) for s in mdp.states} == belief
    for k in range(4):
        assert exact(sm.ask(mdp, f"J*_{k}")) == best(model, model["start"], k, choose)
    if history:
        text = ", ".join(map(" ".join, history))
        assert exact(sm.ask(mdp, f"J*_2({text})")) == best(model, belief, 2, choose)
    vectors = sm.alpha_vectors(mdp, 3)
    assert (vectors.verdict, vectors.value(belief)) == ("verified", best(model, belief, 3, choose))


@pytest.mark.parametrize("seed", range(8))
def test_pruning_keeps_just_the_vectors_that_are_somewhere_best(seed):
    rng, n = random.Random(seed), 2 + seed % 4
    vectors = list({tuple(rng.randint(-3, 3) for _ in range(n)) for _ in range(25)})

    def margin(i):
        rivals = np.delete(vectors, i, axis=0) - vectors[i]
        bounds, upper = [(0, 1)] * n + [(None, None)], np.c_[rivals, np.ones(len(rivals))]
        return -linprog([0] * n + [-1], upper, [0] * len(rivals), [[1] * n + [0]], [1], bounds).fun

    kept = prune([tuple(map(Rational, v)) for v in vectors * 2]).kept
    assert sorted(kept) == [i for i in range(len(vectors)) if margin(i) > 1e-9]


def test_the_tiger():
    assert exact(sm.ask(TIGER, "b(left | listen hear-left, listen hear-left)")) == F(289, 298)
    mdp = TIGER.at(gamma="3/4")
    assert [exact(sm.ask(mdp, f"J*_{k}")) for k in (1, 2, 3)] == [-1, F(-7, 4), F(181, 200)]
    assert exact(sm.ask(mdp, "J*_6")) == sm.alpha_vectors(mdp, 6).value({"left": 0.5, "right": 0.5})
    assert "fully observed" in str(sm.ask(mdp, "V*(left)"))
    assert exact(sm.ask(mdp.replace(horizon=3), "J")) == F(181, 200)


def test_the_plot_is_the_upper_envelope():
    vectors = sm.alpha_vectors(TIGER.at(gamma="3/4"), 2)
    bold = [line for line in sm.plot(vectors).lines if line.get_linewidth() > 1]
    assert len(bold) == len(vectors) == 5
    for x, y in (point for line in bold for point in line.get_xydata()):
        assert y == pytest.approx(max(float(x * v["left"] + (1 - x) * v["right"]) for _, v in vectors))


def test_symbolic_values_are_those_of_each_fixed_model():
    answer = sm.ask(sensor(), "J*_3")
    assert (answer.verdict, answer.derivation.verdict) == ("verified", "verified")
    for q in (0, F(1, 10), F(1, 2), F(4, 5), 1):
        assert answer.exact.subs(sp.Symbol("q"), q) == answer.at(q=q).exact


def test_a_history_that_may_be_impossible_is_excluded():
    answer = sm.ask(sensor(), "b(L | hearL, listen hearR, listen hearL)")
    assert (answer.verdict, answer.derivation.verdict) == ("verified", "verified")
    assert [answer.exact.subs(sp.Symbol("q"), q) for q in (F(3, 4), 0)] == [F(3, 4), sp.nan]
    with pytest.raises(sm.InputError, match="probability 0"):
        answer.at(q=1)


def test_filtering_and_prediction_in_a_hidden_markov_model():
    weather = sm.load("weather").at(q="3/4")
    assert exact(sm.ask(weather, "b(rain | wet)")) == F(3, 5)
    assert exact(sm.ask(weather, "b(rain | wet, step)")) == F(11, 25)
    assert exact(sm.belief(weather, ["wet", "wet"]).formula("rain")) == F(33, 47)
    assert exact(sm.ask(weather, "Pr(wet, wet)")) == F(5, 12) * F(47, 100)


def test_too_many_beliefs_hand_over_to_vectors_and_then_stop(monkeypatch):
    expected = sm.ask(TIGER.at(gamma="3/4"), "J*_5").value
    monkeypatch.setattr(pomdp, "MAX_BELIEFS", 3)
    answer = sm.ask(TIGER.at(gamma="3/4"), "J*_5")
    assert (answer.value, answer.verdict) == (expected, "verified")
    monkeypatch.setattr(pomdp, "MAX_OPERATIONS", 200)
    with pytest.raises(sm.LimitError, match="ask for fewer"):
        sm.ask(TIGER.at(gamma="3/4"), "J*_5")


@pytest.mark.parametrize(
    ("model", "text", "cause"),
    [
        (TIGER, "J*", "needs a horizon"),
        (TIGER, "b(left | hear-left)", "needs an action"),
        (TIGER, "b(left | listen hear-lfet)", "did you mean hear-left"),
        (TIGER, "J^uniform_2(listen hear-left)", "only the best value"),
        (TIGER.replace(start=None), "b(left | listen hear-left)", "needs a start"),
        (sm.load("cyclic"), "b(S0)", "no observations"),
    ],
)
def test_refusals(model, text, cause):
    with pytest.raises(sm.InputError, match=cause):
        sm.ask(model, text)


def test_the_checker_rejects_changed_answers():
    mdp = TIGER.at(gamma="3/4")
    belief, value = sm.ask(mdp, "b(left | listen hear-left)"), sm.ask(mdp, "J*_3")
    assert judge(check_chance, mdp, belief.quantity, 1 - belief.value, mdp.domain).verdict == "refuted"
    assert judge(check_by_beliefs, mdp, value.quantity, value.value + 1).verdict == "refuted"
    *earlier, last = pomdp.Planner(mdp, 3).prunings
    assert judge(check_by_vectors, mdp, value.quantity, value.value, [*earlier, last]).verdict == "verified"
    first = last.kept[0]
    alone = Pruning([first], [[(first, Rational(1))]] * len(last.mixtures))
    assert "dropped" in judge(check_by_vectors, mdp, value.quantity, value.value, [*earlier, alone]).reason
