"""Confining the parameters that have no range of their own to where the probabilities are valid."""

from collections.abc import Mapping, Sequence

from symmdp.algebra import Exact, Rational, Region, coefficients, factors, to_term, variable, variables
from symmdp.model.ranges import Conditions, region_of
from symmdp.model.scalars import as_written
from symmdp.model.written import refusal
from symmdp.syntax import to_text
from symmdp.syntax.term import Sym, Term, apply, joined


def narrow(
    declared: Conditions, unranged: Sequence[str], probabilities: Mapping[Exact, object]
) -> tuple[Conditions, list[str]]:
    """The new conditions, and a note that shows them. Each probability maps to what was written."""
    conditions, edges = dict(declared), dict[str, list[Exact]]()
    for p in sorted(probabilities, key=lambda p: len(variables(p))):
        name = next((name for name in reversed(unranged) if name in variables(p)), None)
        if name is None or region_of(conditions).holds(p, ">="):
            continue
        conditions[name] += (apply(">=", to_term(p), 0),)
        edges.setdefault(name, []).extend(_edges(p, name))
        if region_of(conditions).is_empty():
            written = probabilities[p]
            raise refusal(
                f"no value of {name} makes {as_written(written)} and the other probabilities valid", written
            )
    for name, ends in edges.items():
        conditions[name] = _as_bounds(name, conditions[name], ends)
    narrowed = [name for name in conditions if name in edges]
    if not narrowed:
        return conditions, []
    subject = " and ".join(to_text(Sym(name)) for name in narrowed) + (
        " is" if len(narrowed) == 1 else " are"
    )
    shown = to_text(joined("and", (link for name in narrowed for link in conditions[name])))
    return conditions, [f"{subject} narrowed to {shown}, where the probabilities are valid."]


def _edges(p: Exact, name: str) -> list[Exact]:
    """The values of `name` at which a factor of p that is linear in it changes sign."""
    each = (coefficients(factor, name) for factor, _ in factors(p)[1])
    return [-c[0] / c[1] for c in each if len(c) == 2 and not variables(c[1])]


def _as_bounds(name: str, own: tuple[Term, ...], edges: list[Exact]) -> tuple[Term, ...]:
    """The same conditions as bounds on `name`, where they amount to that: 2p(1 − p) ≥ 0 is 0 ≤ p ≤ 1."""
    region, x, lows, highs = Region(own), variable(name), list[Term](), list[Term]()
    for edge in dict.fromkeys([*edges, Rational(0)]):
        lows += [apply(op, to_term(edge), Sym(name)) for op in ("<=", "<") if region.holds(edge - x, op)]
        highs += [apply(op, Sym(name), to_term(edge)) for op in ("<=", "<") if region.holds(x - edge, op)]
    bounds = _without_redundant(lows + highs)
    return bounds if Region(bounds).implies(region.condition) else _without_redundant(list(own))


def _without_redundant(conditions: list[Term]) -> tuple[Term, ...]:
    kept = conditions
    for condition in conditions:
        others = [other for other in kept if other is not condition]
        kept = others if Region(others).implies(condition) else kept
    return tuple(kept)
