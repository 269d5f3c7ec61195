"""The certificate at discount 1, where satisfying the Bellman equations proves nothing.

If g = Pg and g + h = r + Ph, the expected reward over n steps telescopes to ng + h − Pⁿh. Let w be the sum
of the waves' first vectors. If h − w has mean 0 on each cyclic part of each closed class, then Pⁿ(h − w)
tends to 0, and only the waves remain.
"""

from collections.abc import Sequence
from math import gcd, lcm

from symmdp.algebra import (
    Exact,
    Piece,
    Rational,
    Region,
    components,
    reachable,
    relation,
    substitute,
    total,
    variable,
    variables,
)
from symmdp.model import MDP
from symmdp.model.certificate import LongRun
from symmdp.proof.certificates.rows import System, moves
from symmdp.proof.verdict import require
from symmdp.syntax.term import INFINITY, UNDEFINED, joined

MAX_SPLITS = 6  # on whether a probability is 0, one inside another

Rows = list[dict[int, Exact]]


def check_long_runs(equations: System, runs: Sequence[LongRun], region: Region) -> None:
    """Confirm each run where its conditions hold, and that together they cover the region."""
    covered = joined("or", (joined("and", run.conditions) for run in runs))
    require(region.implies(covered), "the cases leave out part of the range")
    for run in runs:
        part = region.where(*run.conditions) if run.conditions else region
        for x, value in run.substitution:
            require([x] == [variable(name) for name in variables(x)], "a case does not fix a parameter")
            require(part.holds(x - value, "="), "a case fixes a parameter at a value that it need not have")
        point = run.point
        P = [{j: q for j, p in row.items() if (q := substitute(p, point))} for row in equations.P]
        _check_long_run(P, [substitute(x, point) for x in equations.r], run, part)


def _check_long_run(P: Rows, r: list[Exact], run: LongRun, region: Region) -> None:
    g, h, mu = run.gain, run.bias, run.stationary
    vectors = [g, h, mu, *(vector for wave in run.waves for vector in wave)]
    require(all(run.waves) and all(len(x) == len(P) for x in vectors), "the certificate is for other states")

    def after_a_step(x: Sequence[Exact]) -> list[Exact]:
        return [total(p * x[j] for j, p in row.items()) for row in P]

    require(after_a_step(g) == list(g), "the gain does not satisfy g = Pg")
    require(after_a_step(h) == [a + b - c for a, b, c in zip(g, h, r, strict=True)], "g + h is not r + Ph")
    for wave in run.waves:
        for now, later in zip(wave, [*wave[1:], wave[0]], strict=True):
            require(after_a_step(now) == list(later), "a wave does not repeat")
    for states, period, depth in closed_classes(P, region):
        inflow = dict.fromkeys(states, Rational(0))
        for i in states:
            for j, p in P[i].items():
                inflow[j] += mu[i] * p
        require(inflow == {i: mu[i] for i in states}, "the distribution is not stationary")
        require(total(inflow.values()) == 1, "the stationary distribution does not sum to 1")
        require(not total(mu[i] * h[i] for i in states), "the bias does not have mean 0")
        for k in range(period):
            part = [i for i in states if depth[i] % period == k]
            rest = total(mu[i] * (h[i] - total(wave[0][i] for wave in run.waves)) for i in part)
            require(not rest, "the waves leave out part of the oscillation")


def closed_classes(P: Rows, region: Region) -> list[tuple[list[int], int, dict[int, int]]]:
    """Each closed class, its period, and its states' distances from one of them, throughout the region."""
    sure = [[j for j, p in row.items() if region.holds(p, ">")] for row in P]
    before = predecessors(sure)
    classes = []
    settled = reachable((i for i, row in enumerate(P) if not row), before.__getitem__)
    for i in range(len(P)):
        while i not in settled:
            ahead, behind = reachable([i], sure.__getitem__), reachable([i], before.__getitem__)
            if beyond := [j for j in ahead if j not in behind]:
                i = beyond[-1]
                continue
            require(
                all(len(sure[j]) == len(P[j]) for j in ahead) or None, "the closed classes change in a case"
            )
            period = gcd(*(ahead[j] + 1 - ahead[k] for j in ahead for k in P[j]))
            classes.append((list(ahead), period, ahead))
            settled |= behind
    return classes


def predecessors(successors: Sequence[Sequence[int]]) -> list[list[int]]:
    before: list[list[int]] = [[] for _ in successors]
    for i, row in enumerate(successors):
        for j in row:
            before[j].append(i)
    return before


def is_unichain(P: Rows, region: Region) -> bool:
    """Whether some state can be reached from every state, throughout the region."""
    sure = [[j for j, p in row.items() if region.holds(p, ">")] for row in P]
    last = components(range(len(P)), sure.__getitem__)[0]
    return len(reachable(last, predecessors(sure).__getitem__)) == len(P)


def able_to_reach(ends: set[int], P: Rows, region: Region, splits: int = MAX_SPLITS) -> set[int]:
    """States that have a way to one of the ends at every point of the region, though not always the same."""
    sure = predecessors([[j for j, p in row.items() if region.holds(p, ">")] for row in P])
    able = set(reachable(ends, sure.__getitem__))
    last_moves = (p for i, row in enumerate(P) if i not in able for j, p in row.items() if j in able)
    if not splits or (p := next((p for p in last_moves if not region.holds(p, "=")), None)) is None:
        return able
    some, none = (able_to_reach(able, P, region.where(relation(p, op)), splits - 1) for op in (">", "="))
    return some & none


def surely_finite(equations: System, region: Region) -> set[int]:
    """The states from which the rewards are certain to stop, throughout the region."""
    P, everything = equations.P, set(range(len(equations.P)))
    may_lead = predecessors([list(row) for row in P]).__getitem__
    paying = reachable((i for i in everything if P[i] and equations.r[i]), may_lead)
    stopping = able_to_reach(everything - set(paying), P, region)
    return everything - set(reachable(everything - stopping, may_lead))


def must_end(mdp: MDP, region: Region) -> bool:
    """Whether every policy is sure to reach a terminal state, throughout the region."""
    ending = set(mdp.terminal)
    while joining := {
        s
        for s, actions in moves(mdp).items()
        if s not in ending
        and all(region.holds(total(p for p, _, t in ahead if t in ending), ">") for ahead in actions.values())
    }:
        ending |= joining
    return len(ending) == len(mdp.states)


def limit(runs: Sequence[LongRun], reward: Exact, weights: Sequence[tuple[int, Exact]]) -> list[Piece]:
    """The limit, by cases, of a reward plus the expected partial sums from states with these weights."""
    pieces = []
    for run in runs:
        here = [(i, substitute(w, run.point)) for i, w in weights]
        gain, bias = (total(w * x[i] for i, w in here) for x in (run.gain, run.bias))
        # The waves obey a linear recurrence no longer than their periods together.
        periods = [len(wave) for wave in run.waves]
        steps = range(min(sum(periods), lcm(*periods)))
        lasting = {total(w * wave[n % len(wave)][i] for wave in run.waves for i, w in here) for n in steps}
        level = (*run.conditions, relation(gain, "="))
        pieces += [
            Piece(INFINITY, (*run.conditions, relation(gain, ">"))),
            Piece(-INFINITY, (*run.conditions, relation(gain, "<"))),
            Piece(UNDEFINED, (*level, joined("or", (relation(x, "!=") for x in lasting)))),
            Piece(substitute(reward, run.point) + bias, (*level, *(relation(x, "=") for x in lasting))),
        ]
    return pieces
