"""The general statements on which a line draws, and the values at which it wants them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product

from symmdp.explain.theorems.matching import guesses, hole
from symmdp.proof.context import Context
from symmdp.proof.derivation import Derivation, Step
from symmdp.proof.language import (
    ACTIONS,
    FIXED_SETS,
    NATURALS,
    REALS,
    REWARDS,
    STATES,
    Bindings,
    body_at,
    bounds,
    conjuncts,
    fresh,
    head,
    instance,
    is_expectation,
    membership,
)
from symmdp.proof.rules import arbitrary
from symmdp.proof.verdict import Refuted, Unknown
from symmdp.syntax.term import Apply, Binder, Sym, Term, Words, free_symbols, is_a, joined, subterms

LETTERS: dict[tuple[Term, ...], str] = {(STATES,): "s", (ACTIONS,): "a", (REWARDS,): "r"}


@dataclass(frozen=True)
class Source:
    """A theorem or a quantified statement that a line may use, with any values that its author gave."""

    what: Derivation | Term
    name: Words
    given: Bindings = field(default_factory=dict)
    grounds: tuple[Step, ...] = ()  # that establish the statement


def quantifiers(x: Term) -> list[Binder]:
    return [x, *quantifiers(x.body)] if isinstance(x, Binder) and x.op == "forall" else []


def with_values(name: Words, values: tuple[Term, ...]) -> Words:
    return (*name, *[word for i, x in enumerate(values) for word in (", " if i else " with ", x)])


def natural(x: Term) -> Term:
    """An instance as a person writes it: Σ_{y∈S} is Σ_s, and the conditions of an expectation are a list."""
    if isinstance(x, Binder) and (x.bounds in LETTERS or x.variable.name.startswith("#")):
        variable = fresh(Sym(LETTERS.get(x.bounds, "n" if x.op == "lim" else "k")), [x])
        limits = () if x.bounds in LETTERS else tuple(map(natural, x.bounds))
        return Binder(x.op, variable, limits, natural(body_at(x, variable)))
    if isinstance(x, Apply) and is_expectation(x):
        return Apply(x.op, (*map(natural, x.args[:1]), *conjuncts(*x.args[1:])))
    return x.map(natural)


def generalised(context: Context, source: Source) -> Source | None:
    """A line about arbitrary states, actions or times holds for them all."""
    assert isinstance(line := source.what, Term)
    general, variables = line, list[Term]()
    for declaration in reversed(context.declarations):
        variable, domain = declaration.children
        if isinstance(variable, Sym) and variable in free_symbols(line):
            try:
                arbitrary(context, variable, declaration, domain)
            except (Refuted, Unknown):
                continue
            understood = bounds(Binder("forall", variable, (), line)) == (domain,)
            general = Binder("forall", variable, () if understood else (domain,), general)
            variables.insert(0, variable)
    step = Step(general, "generalise", (line,), ("for any such values",), witness=tuple(variables))
    return replace(source, what=general, grounds=(step,)) if variables else None


def wanted(context: Context, source: Source, goal: Term, instances: tuple[Term, ...]) -> Iterator[Bindings]:
    """Values for all of a source's variables: those given, those that match, or else any to hand."""
    if isinstance(source.what, Derivation):
        body, conditions = source.what.claim, conjuncts(*source.what.hypotheses)
        whole = joined("and", [body, *conditions])
        functions = {x.op: x for x in subterms(whole) if isinstance(x, Apply) and x.op in ("f", "g", "h")}
        variables = [*sorted(free_symbols(whole) - FIXED_SETS, key=repr), *map(_pattern, functions.values())]
    else:
        binders = quantifiers(source.what)
        body, variables = binders[-1].body, [x.variable for x in binders]
        conditions = [membership(x.variable, x) for x in binders]
    variables = [x for x in variables if head(x) not in map(head, source.given)]
    domains = {x.args[0]: x.args[1] for x in conditions if is_a(x, "in")}
    try:
        pattern = instance(body, {**{x: hole(x) for x in variables}, **source.given})
    except (Refuted, Unknown):
        pattern = body
    matches = guesses(pattern, goal) or guesses(pattern, joined("and", instances))
    for found in matches or ([{}] if source.given or not variables else []):
        values = {**found, **source.given}
        missing = [x for x in variables if isinstance(x, Sym) and x not in values]
        sets = (domains.get(x, REALS) for x in missing)
        choices = (
            _to_hand(context, values.get(d, d), goal) or [x] for x, d in zip(missing, sets, strict=True)
        )
        yield from ({**values, **dict(zip(missing, chosen, strict=True))} for chosen in product(*choices))


def _pattern(x: Apply) -> Term:
    return Apply(x.op, tuple(Sym(f"x{i}") for i in range(len(x.args))))


def _to_hand(context: Context, domain: Term, goal: Term) -> list[Term]:
    """The goal's variables that lie in a finite set."""
    declared = (x.children[0] for x in context.declarations if x.children[1] == domain != NATURALS)
    return [x for x in dict.fromkeys(declared) if x in free_symbols(goal)]
