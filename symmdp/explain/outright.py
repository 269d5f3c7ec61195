"""Where solving by hand would run to pages: the answer, and its check by substitution."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from symmdp.algebra import by_cases, written
from symmdp.explain.certified import certified
from symmdp.explain.linear import unknowns
from symmdp.explain.working import Working, length
from symmdp.proof.derivation import Step
from symmdp.solve.values import pieces
from symmdp.syntax.term import Quantity, Term, equation

LONGEST_SOLUTION = 1_200  # characters; the rest of a longer one is folded away
LONGEST_CHECK = 900  # characters, in all the lines of the check


def state_solution(page: Working, xs: Sequence[Quantity], wanted: Collection[Quantity]) -> None:
    """Give the values of the unknowns, whose equations are on the page, and check as many as fit."""
    equations = {x: page.latest[x] for x in xs}
    values = {x: page.claims.get(x) or value_of(page, x) for x in xs}
    if length(*values.values()) > LONGEST_SOLUTION:
        values = {x: values[x] for x in xs if x in wanted}
    fitting = first_that_fit(values, LONGEST_SOLUTION) or [*values][:1]
    step = certified(page.model, {x: values[x] for x in fitting}, heading=("Solve them together",))
    if rest := {x: values[x] for x in values if x not in fitting}:
        step = replace(
            step, reason=(f"and {len(rest)} more like it",), substeps=(certified(page.model, rest),)
        )
    page.state(step)
    checks = {
        x: equation(page.written_in(equations[x], others), values[x])
        for x in fitting
        if all(map(page.is_known, others := unknowns(equations[x])))
    }
    shown = first_that_fit(dict(sorted(checks.items(), key=lambda item: length(item[1]))), LONGEST_CHECK)
    page.heading = (
        "Check by substitution",
        *["; the other equations hold likewise"] * (len(shown) < len(xs)),
    )
    for x in filter(shown.__contains__, xs):
        page.add(Step(checks[x], "algebra", reason=("the equation of ", x.args[0])))
    page.heading = ()
    page.latest |= rest


def first_that_fit(lines: Mapping[Quantity, Term], room: int) -> list[Quantity]:
    return [x for x, used in zip(lines, accumulate(map(length, lines.values())), strict=True) if used <= room]


def value_of(page: Working, x: Quantity) -> Term:
    """The solver's value for x in the case that is being worked."""
    if (key := (value_of, x, page.conditions)) not in page.model.cache:
        page.model.cache[key] = written(by_cases(pieces(page.model, x), page.region))
    return page.model.cache[key]
