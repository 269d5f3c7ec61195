"""Guessing the values at which a general statement is wanted. Nothing here is trusted."""

from collections.abc import Iterator

from symmdp.proof.language import bounds, conjuncts, is_expectation, is_function
from symmdp.syntax.term import (
    GIVEN,
    RELATIONS,
    Apply,
    Binder,
    Sym,
    Term,
    free_symbols,
    is_a,
    joined,
    subterms,
)

Found = dict[Term, Term]


def hole(x: Term) -> Term:
    """The placeholder for a variable, or for a function applied to its parameters."""
    if isinstance(x, Apply):
        return Apply(x.op + "?", x.args)
    assert isinstance(x, Sym)
    return Sym(x.name + "?")


def _has_holes(pattern: Term) -> bool:
    names = (x.name if isinstance(x, Sym) else x.op for x in subterms(pattern) if isinstance(x, Sym | Apply))
    return any(name.endswith("?") for name in names)


def guesses(pattern: Term, goal: Term) -> list[Found]:
    """Ways to fill the holes so that a part of the pattern occurs in the goal. Fuller ones are preferred."""
    relation = pattern.args[1] if isinstance(pattern, Apply) and pattern.op == "=>" else pattern
    sides = relation.args if isinstance(relation, Apply) and relation.op in RELATIONS else (relation,)
    targets, best = list(_scoped(goal, frozenset())), list[Found]()
    for triggers in [[(relation, frozenset[Sym]())]] + [[*_triggers(side)] for side in sides]:
        found = [m for trigger in triggers for target in targets if (m := _matched(*trigger, *target))]
        most = max(map(len, found), default=0)
        if most > max(map(len, best), default=0):
            best = [m for i, m in enumerate(found) if len(m) == most and m not in found[:i]]
    return best


def fitted(pattern: Term, x: Term) -> Found | None:
    """The values for the holes that make the pattern x, if any do."""
    return _matched(pattern, frozenset(), x, frozenset())


def _scoped(x: Term, bound: frozenset[Sym]) -> Iterator[tuple[Term, frozenset[Sym]]]:
    """Each subterm, with the variables that are bound around it."""
    yield x, bound
    for child in x.children:
        yield from _scoped(child, bound | {x.variable} if isinstance(x, Binder) else bound)


def _triggers(side: Term) -> Iterator[tuple[Term, frozenset[Sym]]]:
    for x, bound in _scoped(side, frozenset()):
        named = is_function(x) or is_expectation(x) or is_a(x, "log") or isinstance(x, Binder)
        if (named or (x is side and any(isinstance(y, Binder) for y in subterms(x)))) and _has_holes(x):
            yield x, bound


def _matched(pattern: Term, loose: frozenset[Sym], target: Term, outer: frozenset[Sym]) -> Found | None:
    """The pattern's `loose` variables match anything. The target's `outer` ones must fill no hole."""
    found: Found = {}

    def fill(key: Term, value: Term, inner: dict[Sym, Sym]) -> bool:
        escaping = (outer | set(inner.values())) - set(key.children)
        return not free_symbols(value) & escaping and found.setdefault(key, value) == value

    def match(p: Term, x: Term, inner: dict[Sym, Sym]) -> bool:
        if isinstance(p, Sym):
            return (
                fill(p, x, inner) if p.name.endswith("?") else inner.get(p, p) == x or p in loose - {*inner}
            )
        if isinstance(p, Apply) and p.op.endswith("?"):
            parameters = tuple(inner[arg] for arg in p.args if isinstance(arg, Sym) and arg in inner)
            return len(parameters) < len(p.args) or fill(Apply(p.op, parameters), x, inner)
        if isinstance(p, Binder):
            return (
                isinstance(x, Binder)
                and (p.op, len(bounds(p))) == (x.op, len(bounds(x)))
                and all(match(*pair, inner) for pair in zip(bounds(p), bounds(x), strict=True))
                and match(p.body, x.body, {**inner, p.variable: x.variable})
            )
        if is_expectation(p) and is_a(x, "E", "Pr") and p.children[1:] == (GIVEN, hole(Sym("C"))):
            x = Apply(x.op, (x.children[0], GIVEN, joined("and", conjuncts(*x.children[2:]))))
        same = type(p) is type(x) and p.map(lambda _: GIVEN) == x.map(lambda _: GIVEN)
        return same and all(match(*pair, inner) for pair in zip(p.children, x.children, strict=True))

    if not match(pattern, target, {}):
        return None
    return {_unmarked(key): value for key, value in found.items()}


def _unmarked(x: Term) -> Term:
    if isinstance(x, Apply):
        return Apply(x.op.removesuffix("?"), x.args)
    assert isinstance(x, Sym)
    return Sym(x.name.removesuffix("?"))
