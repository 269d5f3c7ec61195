import random
from fractions import Fraction as F

import pytest
import sympy as sp

import symmdp as sm
from tests.extensions.reference import exact, random_model, saved


@pytest.mark.parametrize("seed", range(6))
def test_stages_match_backward_induction(seed):
    models = [random_model(seed + 2 * t) for t in range(3)]
    terminal, states = models[0]["terminal"], list(models[0]["policy"])
    stages, plan = ([model[key] for model in models] for key in ("transitions", "policy"))
    mdp = sm.MDP(stages=stages, terminal=terminal, discount="1/2", policies={"given": plan})
    best = given = dict.fromkeys(states, 0) | terminal

    def Q(rows, V, s, a):
        return sum(p * (r + F(V[t], 2)) for origin, b, t, p, r in rows if (origin, b) == (s, a))

    for rows, policy in zip(stages[::-1], plan[::-1], strict=True):
        best = {s: max(Q(rows, best, s, a) for a in "ab") for s in states} | terminal
        given = {s: sum(w * Q(rows, given, s, a) for a, w in policy[s].items()) for s in states} | terminal
    for s in states:
        assert (sm.optimal(mdp)[s, 0], sm.value(mdp, "given")[s, 0]) == (best[s], given[s])


def test_formulas_in_the_time():
    sale = sm.load("sale")
    assert exact(sm.ask(sale, "J")) == F(29, 3)
    assert [sm.optimal(sale).policy["unsold", t] for t in range(3)] == ["dear", "dear", "cheap"]
    rising = sm.MDP(
        chain=[("s", "s", 1, "c*t")], time="t", horizon=3, state_rewards={"s": "2^t"}, parameters=["c"]
    )
    c, gamma = sp.symbols("c gamma")
    assert sp.expand(sm.ask(rising, "V(s, 0)").exact - 1 - (c + 2) * gamma - (2 * c + 4) * gamma**2) == 0


@pytest.mark.parametrize("seed", range(4))
def test_uniformisation_matches_the_generator(seed):
    rng, n, beta = random.Random(seed), 3, sp.Symbol("beta")
    rates = {(i, j): (rng.randint(1, 4), rng.randint(-2, 2)) for i in range(n) for j in range(n) if i != j}
    earning = {i: rng.randint(0, 5) for i in range(n)}
    G = sp.Matrix(n, n, lambda i, j: rates.get((i, j), (0, 0))[0])
    G -= sp.diag(*(G * sp.ones(n, 1)))
    flow = sp.Matrix(
        [earning[i] + sum(q * r for (s, _), (q, r) in rates.items() if s == i) for i in range(n)]
    )
    rows = [(i, "go", j, q, r) for (i, j), (q, r) in rates.items()]
    for clock in (None, 20):
        V = sm.value(mdp := sm.MDP(rates=rows, reward_rates=earning, clock=clock))
        assert V.verdict == "verified"
        assert (
            ((beta * sp.eye(n) - G) * sp.Matrix([V[i] for i in range(n)]) - flow)
            .applyfunc(sp.cancel)
            .is_zero_matrix
        )
        assert (sp.Matrix([[sm.stationary(mdp)[i] for i in range(n)]]) * G).is_zero_matrix


@pytest.mark.parametrize("seed", range(6))
def test_the_long_run_is_in_units_of_time(seed, tmp_path):
    """0 and 1 lead on to 2 and 3, which are a closed class, or to the end."""
    rng, pairs = random.Random(seed), [(0, 1), (1, 0), (0, 2), (1, 4), (2, 3), (3, 2)]
    rates = {pair: (rng.randint(1, 4), rng.randint(-2, 2)) for pair in pairs}
    earning = {i: rng.randint(0, 5) for i in range(4)}
    rows = [(i, "go", j, q, r) for (i, j), (q, r) in rates.items()]
    options = {"discount_rate": ["beta", 0, 2][seed % 3], "clock": [None, 20][seed % 2]}
    mdp = sm.MDP(rates=rows, reward_rates=earning, terminal={4: 7}, **options)
    g, h = ([table[i] for i in range(5)] for table in (sm.gain(mdp), sm.bias(mdp)))
    assert (g[4], h[4]) == (0, 7)
    for i in range(4):
        jumps = [(j, q, r) for (s, j), (q, r) in rates.items() if s == i]
        assert sum(q * (g[j] - g[i]) for j, q, _ in jumps) == 0
        assert earning[i] + sum(q * (r + h[j] - h[i]) for j, q, r in jumps) == g[i]
    assert h[2] / rates[2, 3][0] + h[3] / rates[3, 2][0] == 0
    assert saved(tmp_path, mdp, "gain", "bias", "V") == "verified"


@pytest.mark.parametrize("discount_rate", ["beta", 0, 1])
def test_a_duration_is_a_time_and_the_best_gain_a_rate(discount_rate, tmp_path):
    line = sm.MDP(rates=[("a", "b", 2), ("b", "c", 5)], terminal=["c"], discount_rate=discount_rate)
    assert sm.duration(line)["a"] == sp.Rational(7, 10)
    assert saved(tmp_path, line, "duration") == "verified"
    rows = [("up", "run", "down", 1), ("down", "slow", "up", 1), ("down", "fast", "up", 3, -2)]
    pump = sm.MDP(rates=rows, reward_rates={"up": 8}, discount_rate=discount_rate)
    assert sm.ask(pump, "gain*(up)").exact == sp.Rational(9, 2)
    assert sm.gain(pump, {"down": "slow"})["up"] == 4
    assert saved(tmp_path, pump, "gain*(up)") == "verified"
    assert sm.check(pump, "gain*(up) = (3/4)·8 - (1/4)·3·2").holds


def test_files_and_papers_keep_the_rates(tmp_path):
    rows = [("up", "down", "f"), ("down", "up", 3)]
    pump = sm.MDP(rates=rows, reward_rates={"up": 8}, parameters={"f": "0 < f < 3"})
    sm.convert(pump.at(f=1), tmp_path / "pump.yaml")
    assert sm.gain(sm.load(tmp_path / "pump.yaml"))["up"] == 6
    with pytest.raises(sm.InputError, match="--without clock"):
        sm.convert(pump.at(f=1, beta=1), tmp_path / "pump.mdp")
    sm.convert(pump.at(f=1, beta=1), tmp_path / "pump.mdp", without=["clock"])
    (tmp_path / "exam.yaml").write_text("questions: [{model: pump.yaml, ask: gain(up), marks: 1}]")
    sm.exam(tmp_path / "exam.yaml", tmp_path / "exam", formats="text")
    paper = (tmp_path / "exam/papers/01.txt").read_text()
    assert "rate" in paper and "unit of time is 8" in paper and "Give a number" in paper
    assert sm.audit(tmp_path / "exam", "1", 6).holds


def test_symbolic_rates():
    up, down = sp.symbols("lambda mu", positive=True)
    mdp = sm.MDP(rates=[("on", "off", down), ("off", "on", up)], reward_rates={"on": 1}, discount_rate=1)
    assert sp.cancel(sm.value(mdp)["on"] - (1 + up) / (1 + up + down)) == 0
    assert sm.stationary(mdp)["on"] == up / (up + down)
    assert (
        sm.MDP(rates=[("a", "b", 3), ("b", "a", 1)], discount_rate=1).discount
        == sm.MDP(arms={1: 1}, discount=0.75).discount
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time: t\nchain: [[s, s, 1, t]]", "line 1: a model with a time needs a horizon"),
        ("time: t\nhorizon: 2\nchain:\n- [s, s, 1, 1/t]", "line 4: at time 0, .*division by zero"),
        ("time: t\nhorizon: 3\nchain: [[s, s, t/2], [s, s, 1/2]]", r"\(s, 0\) sum to 1/2"),
        ("time: t\nhorizon: 999999999\nchain: [[s, s, 1]]", "line 2: .*past the limit"),
        ("stages: [[[s, a, s, 1, 0]]]\nhorizon: 2", "line 2: there are 1 stages"),
        ("rates:\n- [a, b, -1]\n- [b, a, 1]", "line 2: the rate -1 can be negative"),
        ("rates: [[a, b, 3], [b, a, 1]]\nclock: 2", "line 2: the clock must be as fast as state a"),
        ("rates: [[a, a, 3]]\ndiscount: 0.9", "line 2: a model with rates has no discount"),
        ("chain: [[a, a, 1]]\nclock: 2", "line 2: clock goes with rates"),
        ("arms: {left: 5}", "line 1: .*for a sure reward"),
    ],
)
def test_refusals(tmp_path, text, cause):
    (path := tmp_path / "model.yaml").write_text(text)
    with pytest.raises(sm.InputError, match=cause):
        sm.load(path)


PUMP = {"rates": [("up", "down", 1), ("down", "up", 3)], "reward_rates": {"up": 8}}


@pytest.mark.parametrize(
    "changes",
    [
        {"discount_rate": 2},
        {"discount_rate": "d"},
        {"clock": 10},
        {"reward_rates": {"down": -2}},
        {"rates": [("up", "down", 5), ("down", "up", 3)]},
    ],
)
def test_replace_uniformises_afresh(changes):
    changed, direct = sm.MDP(**PUMP).replace(**changes), sm.MDP(**PUMP | changes)
    assert (changed.clock, changed.parameters) == (direct.clock, direct.parameters)
    assert sm.value(changed)["up"] == sm.value(direct)["up"]


@pytest.mark.parametrize(
    "call",
    [
        lambda pump: pump.replace(horizon=2),
        lambda pump: pump.replace(discount=1),
        lambda pump: sm.variance(pump)["up"],
        lambda pump: sm.ask(pump, "Pr_2(G > 1 | up)"),
        lambda pump: sm.ask(pump, "period(up)"),
        lambda pump: sm.distribution(pump, horizon=2, start="up"),
        sm.return_bounds,
    ],
)
def test_what_uniformisation_does_not_keep_is_refused(call):
    pump = sm.MDP(**PUMP, discount_rate=1)
    with pytest.raises(sm.InputError, match="needs discrete time"):
        call(pump)
    call(pump.replace(clock=None))


def test_continuous_time_has_no_period():
    classes = sm.classes(sm.MDP(rates=[("a", "b", 1), ("b", "a", 1)]))
    assert [each.period for each in classes] == [None]
    assert "period" not in str(classes)


def test_the_diagram_shows_rates():
    drawn = " ".join(text.get_text() for text in sm.plot(sm.MDP(**PUMP)).texts)
    assert "labels: rate, reward" in drawn and "/ time" in drawn and "beta" not in drawn
