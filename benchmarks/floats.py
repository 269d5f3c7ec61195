"""Large models in floats, against QuantEcon's DiscreteDP: to 1e-6 at γ = 0.99, and memory at 100,000 states.

Both tools are given the same floats, and neither is timed while it builds its model. QuantEcon's time is that
of its fastest method, after its code has been compiled, and asked for the same guarantee.
"""

import sys

import numpy as np
from harness import compare, process, random_rows, report, seconds
from scipy.sparse import csr_matrix

import symmdp as sm

GAMMA, TOLERANCE = 0.99, 1e-6
MOVES = [(-1, 0), (1, 0), (0, -1), (0, 1)]
METHODS = {"mpi": 10_000, "vi": 10_000, "pi": 250}  # the most iterations: on ties the last may cycle


def grid_rows(side, step, prize):
    """A move slips to either side with probability 0.1. The last cell is the goal, and absorbs."""
    goal = side * side - 1
    for s in range(goal):
        row, column = divmod(s, side)
        for a, (down, right) in enumerate(MOVES):
            for (i, j), p in (((down, right), 0.8), ((right, down), 0.1), ((-right, -down), 0.1)):
                after = s + i * side + j if 0 <= row + i < side and 0 <= column + j < side else s
                yield s, a, after, p, step + prize * (after == goal)
    yield from ((goal, a, goal, 1.0, 0.0) for a in range(4))


def float_rows(states):
    return [(s, a, after, float(p), float(r)) for s, a, after, p, r in random_rows(states, 4)]


def peer_of(rows):
    from quantecon.markov import DiscreteDP

    s, a, after, p, r = map(np.array, zip(*rows, strict=True))
    n, pair = s.max() + 1, 4 * s + a
    P, R = csr_matrix((p, (pair, after)), (4 * n, n)), np.bincount(pair, p * r)
    return DiscreteDP(R, P, GAMMA, np.repeat(np.arange(n), 4), np.tile(np.arange(4), n))


def race(work, rows, methods):
    peer = peer_of(rows)

    def theirs(method):  # its answer is within epsilon/2
        return peer.solve(method, epsilon=2 * TOLERANCE, max_iter=METHODS[method]).v

    def ours(mdp):
        return sm.optimal(mdp, tolerance=TOLERANCE)

    def build():
        return sm.MDP(rows, discount=GAMMA)

    assert abs(ours(build()).array - theirs("mpi")).max() < 2 * TOLERANCE
    first_times = {method: seconds(lambda method=method: theirs(method), runs=1) for method in methods}
    fastest = min(first_times, key=first_times.get)
    compare(
        work, seconds(ours, build, 9), f"QuantEcon {fastest}", seconds(lambda: theirs(fastest), runs=9), 1
    )


def main():
    race("slippery 150×150 grid, −1 a move", list(grid_rows(150, -1.0, 0.0)), METHODS)
    race("slippery 150×150 grid, +1 at the goal", list(grid_rows(150, 0.0, 1.0)), METHODS)
    race(
        "random, 20,000 states and 4 actions", float_rows(20_000), ["mpi", "vi"]
    )  # factorising takes minutes
    _, peak = process(sys.executable, __file__, "memory", runs=1)
    report(
        "memory, 100,000 states and 4 actions, built and solved", f"{peak:.0f} MB, target 1024", peak < 1024
    )


if __name__ == "__main__":
    if sys.argv[1:] == ["memory"]:
        sm.optimal(sm.MDP(float_rows(100_000), discount=GAMMA), tolerance=TOLERANCE)
    else:
        main()
