"""From one line of a board proof to the small steps that the checker needs. Nothing here is trusted.

The facts that the line names are instantiated where they match it. Sums, maxima and limits on its two sides are
compared term by term. Arithmetic does the rest.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product

from symmdp.explain.theorems.matching import guesses, hole
from symmdp.proof.arithmetic import does_follow
from symmdp.proof.context import Context, supposable
from symmdp.proof.derivation import Derivation, Step
from symmdp.proof.language import (
    FIXED_SETS,
    NATURALS,
    UNDERSTOOD,
    Bindings,
    body_at,
    bounds,
    conjuncts,
    head,
    instance,
    is_limit,
    membership,
)
from symmdp.proof.rules import arbitrary
from symmdp.proof.verdict import Refuted, Unknown
from symmdp.syntax.term import (
    RELATIONS,
    Apply,
    Binder,
    Sym,
    Term,
    Words,
    apply,
    equation,
    free_symbols,
    joined,
    subterms,
)

MAX_ATTEMPTS = 400  # goals tried for one line
Terms = tuple[Term, ...]


class Stuck(Exception):
    """No proof was found. The checker's complaint about `step` says why."""

    def __init__(self, step: Step) -> None:
        self.step = step


@dataclass(frozen=True)
class Source:
    """A theorem or a quantified statement that a line may use, with any values that its author gave."""

    what: Derivation | Term
    name: Words
    given: Bindings = field(default_factory=dict)
    grounds: tuple[Step, ...] = ()  # that establish the statement


@dataclass
class Search:
    """`lines` and `hypotheses` are tried when what a line names is not enough."""

    lines: Terms = ()
    hypotheses: tuple[Source, ...] = ()
    attempts: int = 0

    def justify(self, context: Context, goal: Term, facts: Terms, sources: Sequence[Source]) -> Step:
        """A step that states the goal."""
        stages = [(facts, sources)]
        stages += [((*facts, *self.lines), sources)] if self.lines else []
        stages += [((*facts, *self.lines), [*sources, *self.hypotheses])] if self.hypotheses else []
        failures = []
        for known, usable in stages:
            try:
                return self.prove(context, goal, tuple(dict.fromkeys(known)), usable)
            except Stuck as stuck:
                failures.append(stuck)
        raise failures[min(1, len(failures) - 1) if self.lines else 0]

    def prove(self, context: Context, goal: Term, facts: Terms, sources: Sequence[Source]) -> Step:
        self.attempts += 1
        plain = Step(goal, "algebra", facts, ("arithmetic",))
        if self.attempts > MAX_ATTEMPTS:
            raise Stuck(plain)
        if set(conjuncts(goal)) <= {*conjuncts(*facts), *context.assumptions}:
            return replace(plain, premises=(goal,))
        if isinstance(goal, Binder) and goal.op == "forall":
            variable, inner = _arbitrary(context, goal, goal)
            body = self.prove(inner, body_at(goal, variable), facts, sources)
            return _around(
                body, Step(goal, "generalise", reason=(variable, " is arbitrary"), witness=(variable,))
            )
        if isinstance(goal, Apply) and goal.op == "=>":
            condition, conclusion = goal.args
            body = self.prove(
                context.assuming(supposable(condition)), conclusion, (*facts, condition), sources
            )
            return _around(body, Step(goal, "assume", reason=("supposing ", condition)))
        if not all(map(_is_plain, conjuncts(goal))):
            return _from(goal, (), [self.prove(context, part, facts, sources) for part in conjuncts(goal)])
        return self._arithmetic(context, goal, facts, sources)

    def _arithmetic(self, context: Context, goal: Term, facts: Terms, sources: Sequence[Source]) -> Step:
        def enough(steps: list[Step]) -> bool:
            return does_follow(context, (*facts, *_statements(steps)), goal)

        steps, failures = [], []
        for source in sources:
            for values in _wanted(context, source, goal, _statements(steps)):
                try:
                    others = [other for other in sources if other is not source]
                    steps.append(self._instance(context, source, values, facts, others))
                except Stuck as stuck:
                    failures.append(stuck)
        steps = list({step.statement: step for step in steps}.values())
        existing = [step for step in steps if any(map(is_limit, subterms(step.statement)))]
        comparisons = self._comparisons(
            context, _pairs(goal, _statements(steps)), (*facts, *_statements(existing)), sources
        )
        instances = len(steps)
        while not enough(steps):
            if (found := next(comparisons, None)) is None:
                cited = [stuck for stuck in failures if stuck.step.cites]
                raise cited[0] if cited else Stuck(_from(goal, facts, steps))
            steps.append(found)
        for step in steps[:instances] if len(steps) > 1 else ():
            rest = [other for other in steps if other is not step]
            if not (step in existing and steps[-1].rule == "termwise") and enough(rest):
                steps = rest
        return _from(goal, facts, steps)

    def _instance(
        self, context: Context, source: Source, values: Bindings, facts: Terms, others: list[Source]
    ) -> Step:
        changed = tuple(equation(key, value) for key, value in values.items() if key != value)
        where = (" with ", *[word for x in changed for word in (", ", x)][1:]) if changed else ()
        if isinstance(lemma := source.what, Derivation):
            step = Step(
                instance(lemma.claim, values), "cite", facts, (*source.name, *where), (), changed, (), lemma
            )
            needs = [instance(hypothesis, values) for hypothesis in lemma.hypotheses]
        else:
            general, needs, witness = lemma, [], tuple(values[x.variable] for x in _quantifiers(lemma))
            for value in witness:
                assert isinstance(general, Binder)
                needs.append(membership(value, general))
                general = body_at(general, value)
            reason = (*source.name, *where)
            step = Step(general, "instantiate", (lemma, *facts), reason, (), witness, source.grounds)
        for need in needs:
            if not does_follow(context, facts, need):
                if not step.cites:
                    raise Stuck(step)
                try:
                    shown = self._discharge(context, need, facts, others)
                except Stuck:
                    raise Stuck(step) from None
                step = replace(step, premises=(*step.premises, need), substeps=(*step.substeps, shown))
        return step

    def _discharge(self, context: Context, need: Term, facts: Terms, others: list[Source]) -> Step:
        with suppress(Stuck):
            return self.prove(context, need, facts, self.hypotheses)
        return self.justify(context, need, facts, others)

    def _comparisons(
        self, context: Context, candidates: Iterable[Apply], facts: Terms, sources: Sequence[Source]
    ) -> Iterator[Step]:
        """Those relations between two binders that can be shown term by term."""
        for statement in dict.fromkeys(candidates):
            left, right = statement.args
            assert isinstance(left, Binder) and isinstance(right, Binder)
            variable, inner = _arbitrary(context, left, statement)
            terms = apply(statement.op, body_at(left, variable), body_at(right, variable))
            step = Step(statement, "termwise", facts, ("term by term",), witness=(variable,))
            with suppress(Stuck):
                yield _around(self.prove(inner, terms, facts, sources), step)


def _pairs(goal: Term, instances: Terms) -> Iterator[Apply]:
    """Relations worth trying: across the goal, then between the goal and what has been instantiated for it."""
    links = [x for x in conjuncts(goal) if isinstance(x, Apply) and x.op in RELATIONS]
    across = [(x.op[0] + "=" if x.op[0] in "<>" else "=", *x.args) for x in links]
    for op, one, other in [*across, *(("=", x, goal) for x in instances)]:
        for left, right in product(_binders(one), _binders(other)):
            if left != right and (left.op, bounds(left)) == (right.op, bounds(right)):
                yield apply(op, left, right)


def _is_plain(x: Term) -> bool:
    return not isinstance(x, Binder) and not (isinstance(x, Apply) and x.op == "=>")


def _statements(steps: list[Step]) -> Terms:
    return tuple(step.statement for step in steps)


def _from(goal: Term, facts: Terms, steps: list[Step]) -> Step:
    if len(steps) == 1 and steps[0].statement == goal:
        return steps[0]
    return Step(goal, "algebra", (*facts, *_statements(steps)), ("arithmetic",), substeps=tuple(steps))


def _around(body: Step, step: Step) -> Step:
    """A rule that opens a scope ends in arithmetic, so it can take over an arithmetical last step."""
    if body.rule == "algebra":
        premises = tuple(dict.fromkeys((*step.premises, *body.premises)))
        return replace(step, premises=premises, substeps=body.substeps)
    return replace(step, premises=(*step.premises, body.statement), substeps=(body,))


def _binders(x: Term) -> list[Binder]:
    return [x] if isinstance(x, Binder) else [found for child in x.children for found in _binders(child)]


def _quantifiers(x: Term) -> list[Binder]:
    return [x, *_quantifiers(x.body)] if isinstance(x, Binder) and x.op == "forall" else []


def _arbitrary(context: Context, binder: Binder, statement: Term) -> tuple[Sym, Context]:
    """The most natural name for a binder's variable about which nothing is assumed, and the context with it."""
    letters = [Sym(letter) for letter, domain in UNDERSTOOD.items() if (domain,) == bounds(binder)]
    variable = letters[0] if len(letters) == 1 and binder.bounds else binder.variable
    while True:
        try:
            return variable, arbitrary(context, variable, membership(variable, binder), statement)
        except Refuted:
            variable = Sym(variable.name + "'")


def _wanted(context: Context, source: Source, goal: Term, instances: Terms) -> Iterator[Bindings]:
    """Values for all of a source's variables: those given, those that match, and else any that are to hand."""
    if isinstance(source.what, Derivation):
        body, conditions = source.what.claim, conjuncts(*source.what.hypotheses)
        whole = joined("and", [body, *conditions])
        functions = {x.op: x for x in subterms(whole) if isinstance(x, Apply) and x.op in ("f", "g", "h")}
        variables = [*sorted(free_symbols(whole) - FIXED_SETS, key=repr), *map(_pattern, functions.values())]
    else:
        quantifiers = _quantifiers(source.what)
        body, variables = quantifiers[-1].body, [x.variable for x in quantifiers]
        conditions = [membership(x.variable, x) for x in quantifiers]
    variables = [x for x in variables if head(x) not in map(head, source.given)]
    domains = dict(x.args for x in conditions if isinstance(x, Apply) and x.op == "in")  # type: ignore[misc]
    try:
        pattern = instance(body, {**{x: hole(x) for x in variables}, **source.given})
    except (Refuted, Unknown):
        pattern = body
    matches = guesses(pattern, goal) or guesses(pattern, joined("and", instances))
    for found in matches or ([{}] if source.given or not variables else []):
        values = {**found, **source.given}
        missing = [x for x in variables if isinstance(x, Sym) and x not in values]
        choices = (
            _to_hand(context, values.get(domains.get(x), domains.get(x)), goal) or [x] for x in missing
        )  # type: ignore[arg-type]
        yield from ({**values, **dict(zip(missing, chosen, strict=True))} for chosen in product(*choices))


def _pattern(x: Apply) -> Term:
    return Apply(x.op, tuple(Sym(f"x{i}") for i in range(len(x.args))))


def _to_hand(context: Context, domain: Term | None, goal: Term) -> list[Term]:
    """The goal's variables that lie in a finite set."""
    declared = (x.children[0] for x in context.declarations if x.children[1] == domain != NATURALS)
    return [x for x in dict.fromkeys(declared) if x in free_symbols(goal)]
