"""The long run of a chain: closed classes, period, gain and bias.

The gain g and the bias h satisfy g = Pg and g + h = r + Ph, and h has mean 0 over each closed class. So the
expected reward over n steps is ng + h − Pⁿh. The last term dies away unless a class is periodic.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import gcd

from symmdp.algebra import (
    Exact,
    Point,
    Rational,
    Region,
    coefficients,
    components,
    factors,
    fixed_point,
    reachable,
    relation,
    substitute,
    total,
    variable,
    variables,
)
from symmdp.algebra.cases import MAX_CASES
from symmdp.errors import LimitError
from symmdp.model.certificate import LongRun
from symmdp.solve.chain import Chain
from symmdp.syntax.term import Term

Rows = Sequence[Mapping[int, Exact]]
ZERO, ONE = Rational(0), Rational(1)


def closed_classes(P: Rows) -> list[list[int]]:
    """The sets of states that lead to one another and never elsewhere. A terminal state is not one."""
    blocks = components(range(len(P)), P.__getitem__)
    return [sorted(b) for b in blocks if P[b[0]] and set().union(*(P[i] for i in b)) <= set(b)]


def phases(P: Rows, states: list[int]) -> tuple[int, dict[int, int]]:
    """The period of a closed class, and the step of the cycle at which each of its states is visited."""
    depth = reachable(states[:1], P.__getitem__)
    period = gcd(*(depth[i] + 1 - depth[j] for i in states for j in P[i]))
    return period, {i: depth[i] % period for i in states}


def until(P: Rows, stops: Mapping[int, Exact], r: Sequence[Exact] | None = None) -> list[Exact]:
    """The expected reward until the chain reaches one of `stops`, plus the value given for that state."""
    b = [stops.get(i, ZERO if r is None else r[i]) for i in range(len(P))]
    if not any(b):
        return b
    x = fixed_point(b, ONE, [{} if i in stops else row for i, row in enumerate(P)])
    return [x[i] for i in range(len(P))]


def stationary(P: Rows, states: list[int]) -> dict[int, Exact]:
    """The shares of time in a closed class, from the visits between returns to its first state."""
    place = {i: k for k, i in enumerate(states)}
    arrivals: list[dict[int, Exact]] = [{} for _ in states]
    for i in states:
        for j, p in P[i].items():
            arrivals[place[j]][place[i]] = p
    visits = until(arrivals, {0: ONE})
    length = total(visits)
    return {i: visits[k] / length for i, k in place.items()}


def long_run(chain: Chain) -> LongRun:
    """Gain and bias, where every move of the chain's closed classes is possible."""
    P, r = chain.P, chain.r
    classes = closed_classes(P)
    mu = {i: share for c in classes for i, share in stationary(P, c).items()}

    def means(x: Sequence[Exact]) -> list[Exact]:
        return until(P, {c[0]: total(mu[i] * x[i] for i in c) for c in classes})

    gain = means(r)
    relative = until(P, {c[0]: ZERO for c in classes}, [x - g for x, g in zip(r, gain, strict=True)])
    bias = [x - mean for x, mean in zip(relative, means(relative), strict=True)]
    return LongRun(gain, bias, [mu.get(i, ZERO) for i in range(len(P))], _waves(P, classes, mu, bias))


def _waves(
    P: Rows, classes: list[list[int]], mu: dict[int, Exact], h: list[Exact]
) -> list[list[list[Exact]]]:
    """The lasting part of Pⁿh: for each period d, its d vectors, found on the pairs (n mod d, state)."""
    n, waves = len(P), []
    cycles = [phases(P, c) for c in classes]
    for d in sorted({period for period, _ in cycles} - {1}):
        stops = {k * n + i: ZERO for k in range(d) for i in mu}
        for phase in (phase for period, phase in cycles if period == d):
            level = [d * total(mu[i] * h[i] for i in phase if phase[i] == k) for k in range(d)]
            stops |= {k * n + i: level[(phase[i] + k) % d] for k in range(d) for i in phase}
        if any(stops.values()):
            x = until(
                [{(k - 1) % d * n + j: p for j, p in row.items()} for k in range(d) for row in P], stops
            )
            waves.append([x[k * n : (k + 1) * n] for k in range(d)])
    return waves


def long_runs(chain: Chain, region: Region) -> list[LongRun]:
    """The long run in each part of the region. It changes where a probability's being 0 closes a class."""
    found: list[LongRun] = []
    waiting: list[tuple[tuple[Term, ...], Point]] = [((), {})]
    while waiting:
        conditions, point = waiting.pop()
        part, here = region.where(*conditions) if conditions else region, chain_at(chain, point)
        if (factor := _may_vanish(here.P, part)) is None:
            substitution = [(variable(name), value) for name, value in point.items()]
            found.append(long_run(here)._replace(conditions=conditions, substitution=substitution))
            continue
        zero, other = relation(factor, "="), relation(factor, "!=")
        name, value = solved_for(factor, part.where(zero))
        fixed = {old: substitute(x, {name: value}) for old, x in point.items()} | {name: value}
        waiting.append(((*conditions, zero), fixed))
        if not part.where(other).is_empty():
            waiting.append(((*conditions, other), point))
        if len(found) + len(waiting) > MAX_CASES:
            raise LimitError(f"the value at discount 1 is past the limit of {MAX_CASES} cases; fix {name}")
    return found


def chain_at(chain: Chain, point: Point) -> Chain:
    if not point:
        return chain
    P = [{j: q for j, p in row.items() if (q := substitute(p, point))} for row in chain.P]
    return replace(chain, P=P, r=[substitute(x, point) for x in chain.r])


def _may_vanish(P: Rows, region: Region) -> Exact | None:
    """A factor that can be 0, of the probability of a move on which leaving or circling a class depends."""
    sure = [{j: p for j, p in row.items() if region.holds(p, ">")} for row in P]
    for block in components(range(len(P)), sure.__getitem__):
        if set().union(*(sure[i] for i in block)) <= set(block):
            unsure = [(j in block, p) for i in block for j, p in P[i].items() if j not in sure[i]]
            if unsure:
                _, p = min(unsure, key=lambda move: move[0])  # a way out, if there is one
                return next(f for f, k in factors(p)[1] if k > 0 and not region.holds(f, "!="))
    return None


def solved_for(factor: Exact, region: Region) -> tuple[str, Exact]:
    """One variable in terms of the others, where the factor is 0."""
    for name in variables(factor):
        constant, *rest = coefficients(factor, name)
        if len(rest) == 1 and region.holds(rest[0], "!="):
            return name, -constant / rest[0]
    point = region.point() or {}
    for name in variables(factor):
        if name in point and region.holds(variable(name) - point[name], "="):
            return name, point[name]
    raise LimitError(
        "at discount 1, where this model's probabilities vanish is past the limit of what is solved; "
        f"fix {variables(factor)[0]}, or keep the probabilities above 0 by its range"
    )
