"""The optimum by its definition, from every deterministic policy. It shares no code with symmdp."""

import random
from fractions import Fraction
from itertools import product

import numpy as np

END = "end"
FAR = 12 * 2**11  # steps: a multiple of every period that a few states can have


def random_rows(seed, rewards=(-2, -1, 0, 0, 1, 2), chances=("1/2", "1/3")):
    """A small model with many ties, cycles and sure moves. A reward or a chance may be a formula."""
    rng = random.Random(seed)
    states = [f"s{i}" for i in range(rng.randint(1, 4))]
    targets, rows = states + [END] * rng.randint(0, 1), []
    for s in states:
        for a in "abc"[: rng.choice([1, 2, 2, 2, 3])]:
            p = rng.choice(chances)
            for chance in ["1"] if rng.random() < 0.6 else [p, f"1 - {p}"]:
                rows.append((s, a, rng.choice(targets), chance, str(rng.choice(rewards))))
    return rows


def numbers(rows, **point):
    """The rows with each chance and reward as a fraction."""

    def number(text):
        if text.startswith("1 - "):
            return 1 - number(text[4:])
        return -number(text[1:]) if text[0] == "-" else Fraction(point.get(text, text))

    return [(s, a, t, number(p), number(r)) for s, a, t, p, r in rows]


def policies(rows):
    actions = {s: list(dict.fromkeys(a for t, a, *_ in rows if t == s)) for s, *_ in rows}
    return [dict(zip(actions, chosen, strict=True)) for chosen in product(*actions.values())]


def discounted(rows, policy, gamma):
    """A policy's values, by Gaussian elimination in fractions."""
    states = list(policy)
    M = [[Fraction(s == t) for t in states] + [Fraction(0)] for s in states]
    for s, a, t, p, r in rows:
        if policy[s] == a:
            M[states.index(s)][-1] += p * r
            if t != END:
                M[states.index(s)][states.index(t)] -= gamma * p
    for k in range(len(states)):
        M[k] = [x / M[k][k] for x in M[k]]
        M = [
            row if i == k else [x - row[k] * y for x, y in zip(row, M[k], strict=True)]
            for i, row in enumerate(M)
        ]
    return {s: row[-1] for s, row in zip(states, M, strict=True)}


def best_discounted(rows, gamma, best=max):
    """V*, and the actions with Q* = V*."""
    values = [discounted(rows, policy, gamma) for policy in policies(rows)]
    V = {s: best(own[s] for own in values) for s in values[0]}
    Q = {}
    for s, a, t, p, r in rows:
        Q[s, a] = Q.get((s, a), 0) + p * (r + gamma * V.get(t, 0))
    return V, {s: tuple(a for t, a in Q if t == s and Q[t, a] == V[s]) for s in V}


def partial_sums(rows, policy):
    """Each state's expected partial sums at twelve late steps, and its gain, in floats."""
    place = {s: i for i, s in enumerate([*policy, END])}
    M = np.zeros((len(place) + 1,) * 2)
    M[-1, -1] = 1
    for s, a, t, p, r in rows:
        if policy[s] == a:
            M[place[s], place[t]] += p
            M[place[s], -1] += p * r
    sums = [(far := np.linalg.matrix_power(M, FAR))[:, -1]]
    for _ in range(11):
        sums.append(M @ sums[-1])
    gain = (far @ sums[0] - sums[0]) / FAR
    return {s: ([x[place[s]] for x in sums], gain[place[s]]) for s in policy}


def limit(sums, gain):
    """The value, or None if there is none, and the lim sup."""
    if abs(gain) > 1e-8:
        return np.sign(gain) * np.inf, np.sign(gain) * np.inf
    return sums[0] if np.ptp(sums) < 1e-6 else None, max(sums)


def best_total(rows):
    """V* at discount 1, with nan where it is undefined; the policies that attain it; and the best gains."""
    every = [(policy, partial_sums(rows, policy)) for policy in policies(rows)]
    V, gains = {}, {}
    for s in every[0][0]:
        limits = [limit(*sums[s]) for _, sums in every]
        V[s] = max((value for value, _ in limits if value is not None), default=np.nan)
        if any(value is None and top > V[s] + 1e-6 for value, top in limits):
            V[s] = np.nan
        gains[s] = max(sums[s][1] for _, sums in every)

    def attains(sums, s):
        return np.isnan(V[s]) or ((value := limit(*sums[s])[0]) is not None and close(value, V[s]))

    return V, [policy for policy, sums in every if all(attains(sums, s) for s in V)], gains


def close(x, y):
    return bool(np.isclose(float(x), float(y), rtol=0, atol=1e-6, equal_nan=True))
