"""The exact discount map against a numerical sweep, and exact optima of large models at one point."""

import numpy as np
from harness import compare, random_rows, report, seconds, shown
from quantecon.markov import DiscreteDP

import symmdp as sm

STATES, ACTIONS, POINTS = 20, 3, 1_000


def discount_map(mdp: sm.MDP) -> None:
    best = sm.optimal(mdp)
    assert best.regions and best.verdict == "verified"


def as_arrays(rows: list) -> DiscreteDP:
    R, Q = np.zeros((STATES, ACTIONS)), np.zeros((STATES, ACTIONS, STATES))
    for s, a, after, p, r in rows:
        R[s, a] += p * r
        Q[s, a, after] += p
    return DiscreteDP(R, Q, 0.5)


def sweep(peer: DiscreteDP) -> list[tuple[int, ...]]:
    """The policy at each discount, by policy iteration, which is the peer's fastest method here."""
    policies = []
    for peer.beta in np.arange(POINTS) / POINTS:
        policies.append(tuple(peer.solve("policy_iteration").sigma))
    return policies


def against_a_sweep(seed: int) -> None:
    rows = random_rows(STATES, ACTIONS, seed)
    peer, regions = as_arrays(rows), sm.optimal(sm.MDP(rows)).regions
    seen = set(sweep(peer)[1:])  # which also compiles the peer; at discount 0 its ties are arbitrary
    assert seen <= {tuple(region.policy[s] for s in range(STATES)) for region in regions}
    work = (
        f"verified discount map, {STATES} states, {len(regions)} regions of which the sweep finds {len(seen)}"
    )
    compare(work, seconds(discount_map, lambda: sm.MDP(rows)), "QuantEcon", seconds(lambda: sweep(peer)), 1)


def at_a_point(states: int) -> None:
    rows = random_rows(states, 4)
    time = seconds(discount_map, lambda: sm.MDP(rows, discount="9/10"), runs=3)
    report(f"verified exact optimum, {states} random states, 4 actions", shown(time))


if __name__ == "__main__":
    for seed in range(3):
        against_a_sweep(seed)
    for states in (100, 500):
        at_a_point(states)
