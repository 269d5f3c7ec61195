import sympy as sp

import symmdp as sm
from symmdp.algebra import Rational, variable


def test_the_gridworld_has_its_published_values():
    V = sm.value(sm.load("gridworld").at(gamma=0.9))
    assert [round(float(V[f"r0c{c}"]), 1) for c in range(5)] == [3.3, 8.8, 4.4, 5.3, 1.5]


def test_the_4x3_world_has_its_known_value():
    moves = ["right"] * 3 + ["up"] * 3 + ["left"] * 3
    world = sm.load("4x3").at(r="-1/25")
    assert sm.value(world, dict(zip(world.states, moves, strict=False)))["r2c0"] == sp.Rational(4119, 5840)


def test_the_geometry():
    world, jumps = sm.load("4x3").grid, sm.load("gridworld").grid.jumps
    assert (world.height, world.width, world.walls, world.exits) == (3, 4, {(1, 1)}, {"r0c3", "r1c3"})
    assert (world.cells["r2c1"], world.directions["up"]) == ((2, 1), (-1, 0))
    assert jumps == {"r0c1": "r4c1", "r0c3": "r2c3"}


def test_symbolic_slip_and_rewards():
    grid = {"map": "S.G", "exits": "G", "rewards": {"G": 5}, "slip": "p", "step": "r", "bump": -2}
    mdp, p, r = sm.MDP(grid=grid, parameters=["p", "r"]), variable("p"), variable("r")
    assert mdp.outcomes["r0c1"]["right"] == (("r0c2", 1 - p, r + 5), ("r0c1", p, Rational(-2)))
    assert [o.probability for o in mdp.outcomes["r0c0"]["up"]] == [1 - p / 2, p / 2]
    assert mdp.start == {"r0c0": 1}
    assert mdp.region.holds(1 - p, ">=")


def test_any_model_can_be_laid_out():
    rows = [("a", "East", "b", 1, 0), ("b", "West", "a", 1, 0)]
    grid = sm.MDP(rows, layout=[["a", "b", "#"]]).grid
    assert (grid.cells, grid.directions) == ({"a": (0, 0), "b": (0, 1)}, {"East": (0, 1), "West": (0, -1)})
