"""Against the real packages."""

from fractions import Fraction
from functools import partial

import gymnasium
import mdptoolbox.example
import mdptoolbox.mdp
import numpy as np
import pytest
import sympy as sp
from gymnasium.envs.toy_text import FrozenLakeEnv
from scipy import sparse

import symmdp as sm
from symmdp.cli import main


def optimal_values(mdp):
    """By value iteration on the model's outcomes."""
    V = {s: float(mdp.terminal.get(s, 0)) for s in mdp.states}
    steps = {
        s: [[(t, float(p), float(r)) for t, p, r in each] for each in own.values()]
        for s, own in mdp.outcomes.items()
        if own
    }
    gamma, change = float(mdp.discount), 1
    while change > 1e-11:
        new = {
            s: max(sum(p * (r + gamma * V[t]) for t, p, r in each) for each in own)
            for s, own in steps.items()
        }
        change = max(abs(new[s] - V[s]) for s in new)
        V |= new
    return V


@pytest.mark.parametrize(
    "name, J", [("FrozenLake-v1", 0.0688909), ("CliffWalking-v1", -7.4581342), ("Taxi-v4", -1.2633231)]
)
def test_gymnasium(name, J):
    mdp = sm.from_gymnasium(gymnasium.make(name)).at(gamma=0.9)
    V = optimal_values(mdp)
    assert sum(float(p) * V[s] for s, p in mdp.start.items()) == pytest.approx(J, abs=1e-7)


@pytest.mark.parametrize("slippery", [True, False])
def test_a_frozen_lake_keeps_its_map(slippery):
    lake = sm.from_gymnasium(gymnasium.make("FrozenLake-v1", desc=["SFH", "FFG"], is_slippery=slippery))
    assert (lake.grid.layout(), lake.grid.exits) == ([[0, 1, 2], [3, 4, 5]], {2, 5})
    assert lake.grid.directions == {0: (0, -1), 1: (1, 0), 2: (0, 1), 3: (-1, 0)}  # left, down, right, up
    assert sm.from_gymnasium("Taxi-v4").grid is None


def test_gymnasium_noise_is_removed_and_repeated_rows_are_kept():
    cliff = sm.from_gymnasium(gymnasium.make("CliffWalking-v1", is_slippery=True))
    assert sorted((str(p), int(r)) for t, p, r in cliff.outcomes[36][0] if t == 36) == [
        ("1/3", -100),
        ("1/3", -1),
    ]


class RecordBonus(gymnasium.RewardWrapper):
    """Named like one of the harmless wrappers."""


class CostlyLake(FrozenLakeEnv):
    def step(self, action):
        after, reward, *rest = super().step(action)
        return after, reward - 1, *rest


def test_a_gymnasium_table_alone_may_have_any_names():
    table = {(0, 0): {"up": [(0.5, (0, 0), 1, False), (0.5, (0, 1), 3, True)]}}
    assert sm.value(sm.from_gymnasium(table, discount=1))[0, 0] == 4
    assert sm.from_gymnasium(CostlyLake().P).rows == sm.from_gymnasium("FrozenLake-v1").rows


@pytest.mark.parametrize(
    "env, cause",
    [
        ("Blackjack-v1", "no table"),
        ("os:Taxi-v4", "did you mean Taxi-v4"),
        (gymnasium.make("Taxi-v4", fickle_passenger=True), "fickle"),
        (gymnasium.wrappers.ClipReward(gymnasium.make("FrozenLake-v1"), 0, 0.5), "ClipReward"),
        (RecordBonus(gymnasium.make("FrozenLake-v1")), "RecordBonus"),
        (CostlyLake(), "the step of CostlyLake"),
        ({0: {0: [(1, 0, 1)]}}, r"P\[0\]\[0\] must list"),
        ({0: {0: [(1, 0, 1, False)], 1: []}}, "lists no outcomes"),
    ],
)
def test_gymnasium_refusals(env, cause):
    with pytest.raises(sm.InputError, match=cause):
        sm.from_gymnasium(env)


def toolbox_values(P, R, discount):
    solver = mdptoolbox.mdp.PolicyIteration(P, R, discount)
    solver.run()
    return list(solver.V)


@pytest.mark.parametrize("shape", [(3,), (3, 3), (3, 3, 3)])
def test_pymdptoolbox_in(shape):
    rng = np.random.default_rng(0)
    P, R = rng.multinomial(8, [1 / 3] * 3, size=(3, 3)) / 8, rng.integers(-5, 5, shape)
    forms = [(P, R), (P.astype(np.float32), R.tolist()), ([sparse.csr_matrix(p) for p in P], R)]
    forms += [(sparse.coo_array(P), R.view(np.matrix) if len(shape) == 2 else R)]
    forms += [(P, [sparse.coo_matrix(r) for r in R])] if len(shape) == 3 else []
    R = np.tile(R, (3, 1)).T if len(shape) == 1 else R  # pymdptoolbox trips over R[s] of one entry an action
    for form in forms:
        assert list(optimal_values(sm.from_mdptoolbox(*form, 0.9)).values()) == pytest.approx(
            toolbox_values(P, R, 0.9)
        )


def test_the_two_layouts_are_kept_apart():
    P, R = mdptoolbox.example.small()
    assert optimal_values(sm.from_mdptoolbox(P, R, 0.9))[0] == pytest.approx(42.44, abs=0.01)
    assert optimal_values(sm.from_quantecon(R, P, 0.9))[0] == pytest.approx(61.08, abs=0.01)


def test_arrays_may_hold_symbols():
    p = sp.Symbol("p")
    mdp = sm.from_mdptoolbox([[[p, 1 - p], [0, 1]]], [Fraction(1, 3), 0], discount=1).at(p=0.5)
    assert sm.value(mdp)[0] == sp.Rational(2, 3)


def test_a_float_beside_text_is_still_a_float():
    mdp = sm.from_quantecon([["r", 1 / 3, -np.inf]], [[[1]] * 3], np.array(0.9), parameters=["r"])
    assert (mdp.actions(0), str(mdp.rows[1].reward), str(mdp.discount)) == ((0, 1), "1/3", "9/10")


@pytest.mark.parametrize(
    "read, arrays, cause",
    [
        (sm.from_mdptoolbox, ([[[1, 0], [0, 1]], [[1, 0], [0, 0]]], [0, 0]), "action 1 in state 1 sum to 0"),
        (sm.from_mdptoolbox, ([[[1, 0], [0, 1]]], [[0, 0]]), "R must have shape"),
        (sm.from_mdptoolbox, ([[1, 0], [0, 1]], [0, 0]), "one matrix for each action"),
        (sm.from_mdptoolbox, ([[[1.0]]], [np.nan]), "reward of action 0 in state 0.*not a finite number"),
        (sm.from_mdptoolbox, ([[[1, 0], [1.5, -0.5]]], [0, 0]), "in state 1, for the next state 1, is -0.5"),
        (sm.from_mdptoolbox, ([[[1, None], [0, 1]]], [0, 0]), "None is not a number"),
        (sm.from_mdptoolbox, ([np.eye(2), np.eye(3)], [0, 0]), r"P\[1\] has shape \(3, 3\)"),
        (sm.from_quantecon, ([0], [[1]]), "needs s_indices"),
        (partial(sm.from_quantecon, discount=0.9), ([[0]], [[[1]]]), "calls the discount beta"),
        (sm.from_quantecon, ([[0], [-np.inf]], [[[1, 0]], [[0, 1]]]), "state 1 has no action"),
        (sm.from_quantecon, ([0, 0], [[1], [1]], 0.9, [0, 0], [1, 1]), "repeated"),
        (sm.from_quantecon, ([0], [[0.5]], 0.9, [0], [0]), "sum to 0.5"),
        (sm.from_quantecon, ([0], [[1]], 0.9, [0]), "one entry for each pair"),
    ],
)
def test_bad_arrays(read, arrays, cause):
    with pytest.raises(sm.InputError, match=cause):
        read(*arrays)


def test_pymdptoolbox_out():
    world = sm.load("4x3").replace(discount=0.9).at(r=-0.04)
    V = dict(
        zip(
            sm.array_order(world)[0], toolbox_values(*sm.to_mdptoolbox(world, without=["start"])), strict=True
        )
    )
    assert pytest.approx(optimal_values(world) | {"end": 0}) == V


def test_quantecon_out_and_in():
    from quantecon.markov import DiscreteDP

    robot = sm.load("robot").at(gamma=0.9, alpha=0.3, beta="2/3", rs=4, rw=1)
    R, Q, beta, states, actions = sm.to_quantecon(robot, without=["start", "policies"])
    V = list(optimal_values(robot).values())
    assert DiscreteDP(R, Q, beta, states, actions).solve("policy_iteration").v == pytest.approx(V)
    shuffled = sm.from_quantecon(R[::-1], Q[::-1], beta, states[::-1], actions[::-1])
    assert list(optimal_values(shuffled).values()) == pytest.approx(V)


@pytest.mark.parametrize(
    "name, options",
    [
        ("m.yaml", ""),
        ("m.json", ""),
        ("m.mdp", ""),
        ("m.npz", "--to mdptoolbox"),
        ("m.npz", "--to quantecon"),
    ],
)
@pytest.mark.parametrize("model", ["cyclic", "maze"])
def test_convert_keeps_every_value(tmp_path, model, name, options):
    arguments = f"{model} --at gamma=0.9 --without start {options} -o".split()
    assert main(["convert", *arguments, str(tmp_path / name)]) == 0
    before, after = (
        sm.value(sm.load(model).at(gamma=0.9), "uniform"),
        sm.value(sm.load(tmp_path / name), "uniform"),
    )
    assert [after[s] for s in before] == [before[s] for s in before]


@pytest.mark.parametrize(
    "arguments, name, cause",
    [
        ("robot", "m.csv", "start or policies"),
        ("robot --without start --without policies", "m.csv", "range rs > rw"),
        ("cyclic --at gamma=0.9", "m.csv", "discount 0.9"),
        ("4x3 --without start --without discount", "m.csv", "terminal values"),
        ("cyclic", "m.mdp", "symbol gamma"),
        ("cyclic --at gamma=1/3", "m.mdp", "not a decimal"),
        (
            "robot --without policies --at gamma=1 --at alpha=1 --at beta=1 --at rs=1 --at rw=0",
            "m.mdp",
            "high lacks recharge",
        ),
        ("gold", "m.prism", "horizon"),
        ("tiger", "m.prism", "observations"),
        ("4x3", "m.prism", "can go on for ever"),
        ("cyclic", "m.npz", "--to"),
    ],
)
def test_what_a_format_cannot_hold_is_refused_by_name(tmp_path, capsys, arguments, name, cause):
    assert main(["convert", *arguments.split(), "-o", str(tmp_path / name)]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def storm(mdp, path, operator="R"):
    stormpy = pytest.importorskip("stormpy")
    sm.convert(mdp, path)
    program = stormpy.parse_prism_program(str(path))
    properties = stormpy.parse_properties(f'{operator}=? [F "end"]', program)
    model = stormpy.build_model[stormpy.RationalFunction if mdp.parameters else stormpy.Rational](
        program, properties
    )
    value = stormpy.model_checking(model, properties[0]).get_value(model.initial_states[0])
    return sp.sympify(str(value).replace("x_", ""), {name: sp.Symbol(name) for name in mdp.parameters})


def test_storm_gets_our_closed_forms(tmp_path):
    rows = [
        ("S", "max", "S", "rate^2", "E"),
        ("S", "max", "F", "1 - rate^2", 10**12),
        ("S", "init", "F", 1, -1),
    ]
    awkward = sm.MDP(
        rows,
        terminal={"F": 3},
        parameters={"rate": "0 < rate < 1", "E": "real"},
        start={"S": "1/3", "F": "2/3"},
        policy="uniform",
    )
    for mdp in (
        sm.load("cyclic").replace(start="S0"),
        sm.load("blackjack").replace(policy="uniform"),
        awkward,
    ):
        V = sm.value(mdp)
        J = sum(sp.Rational(str(p)) * V[s] for s, p in mdp.start.items())
        assert sp.cancel(storm(mdp, tmp_path / "m.prism") - J) == 0


def test_storm_gets_the_optimal_value(tmp_path):
    assert storm(sm.load("blackjack"), tmp_path / "m.prism", "Rmax") == sp.Rational(10, 3)
