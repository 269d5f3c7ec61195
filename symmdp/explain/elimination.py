"""Solving a policy's equations by hand: outer states first, and a cycle one unknown at a time.

Each unknown in turn is written in terms of those still to come, until the last one depends on itself alone:
x = c + wx, with 0 ≤ w < 1. That gives x = c/(1 − w), by dividing or as the geometric series c·Σ wᵏ.
"""

from collections.abc import Collection, Mapping

from symmdp.algebra import Rational, by_terms, components, reachable, variables
from symmdp.explain.linear import Linear, times, unknowns
from symmdp.explain.series import sum_series
from symmdp.explain.working import LONGEST_LINE, Working, length, listed, substituting
from symmdp.proof.derivation import Step
from symmdp.syntax.term import Quantity, Words, apply, equation

Graph = Mapping[Quantity, Collection[Quantity]]  # from each unknown to those in its equation


def eliminate(page: Working, graph: Graph, wanted: Collection[Quantity], method: str | None = None) -> None:
    """Find the wanted unknowns, whose equations are on the page. A sure cycle is summed as a series."""
    blocks = _outer_first(graph)
    cycles = [block for block in blocks if is_cycle(graph, block)]
    outer: Words = (f"Outside the cycle{'s' * (len(cycles) > 1)}" if cycles else "Work back from the end",)
    page.heading = ("Only the first reward counts",) if page.model.discount == 0 else outer
    for block in blocks:
        if block in cycles:
            used = {*wanted, *(y for x in graph if x not in block for y in graph[x])}
            sure = all(len(graph[x]) == 1 for x in block) and page.model.discount != 1
            _solve_cycle(page, graph, block, used, method == "series" or (method is None and sure))
            page.heading = ("The states that lead there",)
        else:
            page.put_in(block[0], list(graph[block[0]]))
            page.conclude(block[0])
    page.heading = ()


def is_cycle(graph: Graph, block: list[Quantity]) -> bool:
    return len(block) > 1 or block[0] in graph[block[0]]


def _outer_first(graph: Graph) -> list[list[Quantity]]:
    """The sets of unknowns that depend on one another, by the number of cycles that lie beyond them."""
    place = {x: i for i, x in enumerate(graph)}
    blocks = [sorted(block, key=place.__getitem__) for block in components(graph, graph.__getitem__)]
    depth: dict[Quantity, int] = {}
    for block in blocks:
        beyond = max((depth.get(y, 0) for x in block for y in graph[x]), default=0)
        depth |= dict.fromkeys(block, beyond + is_cycle(graph, block))
    return sorted(blocks, key=lambda block: (depth[block[0]], not is_cycle(graph, block)))


def _solve_cycle(
    page: Working, graph: Graph, block: list[Quantity], used: set[Quantity], as_series: bool
) -> None:
    inside = {x: [y for y in graph[x] if y in block] for x in block}
    order = _order(inside, sorted(block, key=lambda x: x not in used))
    page.heading = _title(inside, order[-1])
    for i, x in enumerate(order):
        _reduce(page, x, order[:i])
        if x in page.form(x).weights:
            (sum_series if as_series else _divide)(page, x)
        if page.is_known(x):
            page.conclude(x)
    page.heading = ("Substitute back",)
    needed = reachable((x for x in block if x in used), lambda x: unknowns(page.latest[x]))
    for x in reversed(order):
        if x in needed and (others := unknowns(page.latest[x])):
            ratios = any(page.form(y).denominator != 1 for y in others)
            page.put_in(x, others, 0 if ratios else LONGEST_LINE)
            page.conclude(x)


def _order(graph: Graph, preferred: list[Quantity]) -> list[Quantity]:
    """An order of elimination that keeps the equations short, and ends on a preferred unknown."""
    for last in preferred:
        cut = {x: [y for y in graph[x] if y != last] for x in graph}
        blocks = components([last], cut.__getitem__)
        if not any(is_cycle(cut, block) for block in blocks):  # every cycle passes through it
            return [x for (x,) in blocks]
    last, order = preferred[0], []
    distance, left = reachable([last], graph.__getitem__), {x: set(graph[x]) for x in graph}

    def cost(x: Quantity) -> tuple[int, bool, int]:
        return len(left[x] - {x}) * sum(x in left[y] for y in left if y != x), x in left[x], -distance[x]

    while len(left) > 1:
        order.append(x := min((x for x in left if x != last), key=cost))
        gone = left.pop(x)
        left = {y: (ahead | gone) - {x} if x in ahead else ahead for y, ahead in left.items()}
    return [*order, last]


def _title(graph: Graph, first: Quantity) -> Words:
    if len(graph) == 1:
        return ("The loop at ", first.args[0])
    if all(len(ahead) == 1 for ahead in graph.values()):
        path = [word for x in reachable([first], graph.__getitem__) for word in (x.args[0], " → ")]
        return ("The cycle ", *path, first.args[0])
    return ("The cycles through ", *listed([x.args[0] for x in graph]))


def _reduce(page: Working, x: Quantity, earlier: list[Quantity]) -> None:
    """Clear the equation of x of all that is known or has been eliminated."""
    known = [y for y in unknowns(page.latest[x]) if page.is_known(y)]
    if any(page.form(y).denominator != 1 for y in known):
        page.put_in(x, known)
        known = []
    collected = Linear.of(page.written_in(page.latest[x], known))
    right = collected.term(page.model.decimals)
    if eliminated := _first_to_go(page, collected, earlier):
        right = page.written_in(right, eliminated)
    others = [*known, *eliminated]
    page.rewrite(x, right, substituting(others) if others else ("expand",), others)
    page.put_in(x, ())
    while eliminated := _first_to_go(page, page.form(x), earlier):
        page.put_in(x, eliminated)


def _first_to_go(page: Working, form: Linear, earlier: list[Quantity]) -> list[Quantity]:
    """The eliminated unknowns in the form, apart from those that substituting the others would bring back."""

    def brings(y: Quantity) -> list[Quantity]:
        return [z for z in unknowns(page.latest[y]) if z in earlier]

    present = [y for y in form.weights if y in earlier]
    back = reachable((z for y in present for z in brings(y)), brings)
    return [y for y in present if y not in back]


def _divide(page: Working, x: Quantity) -> None:
    """From x = c + wx to (1 − w)x = c, with no fractions left in it, and then to x."""
    decimals, form = page.model.decimals, page.form(x)
    factor = form.clearing(decimals) if variables(form.weights[x]) or len(form.weights) > 1 else Rational(1)
    pivot, rest = (1 - form.weights[x]) * factor, form.without(x) * factor
    divisor, above = by_terms(pivot, decimals), rest.term(decimals)
    cleared: Words = () if factor == 1 else ("multiply by ", by_terms(factor, decimals), " and ")
    collected = Step(
        equation(times(divisor, x), above), "algebra", (page.fact(x),), (*cleared, "collect ", x)
    )
    if pivot == 1:
        page.state(collected)
        return
    page.add(collected)
    simplified = (rest * (1 / pivot)).term(decimals)
    quotient, reason = simplified, ("divide by ", divisor)
    if variables(pivot):
        sign = apply(">" if page.region.holds(pivot, ">") else "!=", divisor, 0)
        quotient, reason = above / divisor, ("divide, since ", sign)
    page.state(Step(equation(x, quotient), "algebra", (collected.statement,), reason))
    if not rest.weights or length(simplified) < length(quotient):
        page.rewrite(x, simplified)
