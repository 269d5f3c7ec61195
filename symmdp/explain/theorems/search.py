"""From one line of a board proof to the small steps that the checker needs. Nothing here is trusted.

The facts that the line names are instantiated where they match it. Sums, maxima and limits on its two sides
are compared term by term. Arithmetic does the rest.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

from symmdp.explain.theorems.sources import Source, natural, quantifiers, wanted, with_values
from symmdp.proof.arithmetic import does_follow
from symmdp.proof.checker import RULES, SCOPES
from symmdp.proof.context import Context, supposable
from symmdp.proof.derivation import Derivation, Step
from symmdp.proof.language import (
    Bindings,
    body_at,
    bounds,
    conjuncts,
    instance,
    is_limit,
    membership,
)
from symmdp.proof.rules import arbitrary
from symmdp.proof.verdict import Refuted, judge
from symmdp.syntax.term import (
    RELATIONS,
    ZERO,
    Apply,
    Binder,
    Sym,
    Term,
    apply,
    equation,
    subterms,
)

MAX_ATTEMPTS = 400  # goals tried for one line
Terms = tuple[Term, ...]


class Stuck(Exception):
    """No proof was found. The checker's complaint about `step` says why."""

    def __init__(self, step: Step) -> None:
        self.step = step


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
            variable, inner = opened(context, goal, goal)
            body = self.prove(inner, body_at(goal, variable), facts, sources)
            return closed(
                body, Step(goal, "generalise", reason=(variable, " is arbitrary"), witness=(variable,))
            )
        if isinstance(goal, Apply) and goal.op == "=>":
            condition, conclusion = goal.args
            body = self.prove(
                context.assuming(supposable(condition)), conclusion, (*facts, condition), sources
            )
            return closed(body, Step(goal, "assume", reason=("supposing ", condition)))
        if not all(map(_is_plain, conjuncts(goal))):
            return deduced(goal, (), [self.prove(context, part, facts, sources) for part in conjuncts(goal)])
        return self._arithmetic(context, goal, facts, sources)

    def _arithmetic(self, context: Context, goal: Term, facts: Terms, sources: Sequence[Source]) -> Step:
        def enough(steps: list[Step]) -> bool:
            return does_follow(context, (*facts, *_statements(steps)), goal)

        steps, failures = list[Step](), list[Stuck]()
        for source in sources:
            for values in wanted(context, source, goal, _statements(steps)):
                try:
                    others = [other for other in sources if other is not source]
                    steps.append(self.instance(context, source, values, facts, others))
                except Stuck as stuck:
                    failures += [stuck] if stuck.step.cites else []
        steps = list({step.statement: step for step in steps}.values())
        existing = [step for step in steps if _has_limit(step.statement)]
        pairs, instances = iter(dict.fromkeys(_pairs(goal, _statements(steps)))), len(steps)
        done = enough(steps)
        while not done:
            if (pair := next(pairs, None)) is None:
                raise failures[0] if failures else Stuck(deduced(goal, facts, steps))
            try:
                steps.append(self._compared(context, pair, (*facts, *_statements(existing)), sources))
                done = enough(steps)
            except Stuck as stuck:
                if {*pair.args} == {*_binders(goal)}:
                    failures.append(Stuck(deduced(goal, facts, [*steps, stuck.step])))
        for step in steps[:instances] if len(steps) > 1 or facts else ():
            rest = [other for other in steps if other is not step]
            if not (step in existing and steps[-1].rule == "termwise") and enough(rest):
                steps = rest
        return deduced(goal, facts, steps)

    def instance(
        self, context: Context, source: Source, values: Bindings, facts: Terms, others: Sequence[Source] = ()
    ) -> Step:
        """A source at these values, with its hypotheses shown."""
        changed = tuple(equation(key, value) for key, value in values.items() if key != value)
        reason = with_values(source.name, changed)
        if isinstance(lemma := source.what, Derivation):
            claim = natural(instance(lemma.claim, values))
            step = Step(claim, "cite", facts, reason, witness=changed, cites=lemma)
            needs = [natural(instance(hypothesis, values)) for hypothesis in lemma.hypotheses]
        else:
            general, needs, witness = lemma, [], tuple(values[x.variable] for x in quantifiers(lemma))
            for value in witness:
                assert isinstance(general, Binder)
                needs.append(membership(value, general))
                general = body_at(general, value)
            step = Step(
                general, "instantiate", (lemma, *facts), reason, witness=witness, substeps=source.grounds
            )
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

    def _discharge(self, context: Context, need: Term, facts: Terms, others: Sequence[Source]) -> Step:
        with suppress(Stuck):
            return self.prove(context, need, facts, self.hypotheses)
        return self.justify(context, need, facts, others)

    def _compared(self, context: Context, pair: Apply, facts: Terms, sources: Sequence[Source]) -> Step:
        """A relation between two binders, shown term by term."""
        left, right = pair.args
        assert isinstance(left, Binder) and isinstance(right, Binder)
        variable, inner = opened(context, left, pair)
        terms = apply(pair.op, body_at(left, variable), body_at(right, variable))
        step = Step(pair, "termwise", facts, ("term by term",), witness=(variable,))
        try:
            return closed(self.prove(inner, terms, facts, sources), step)
        except Stuck as stuck:
            raise Stuck(replace(step, substeps=(stuck.step,))) from None


def _pairs(goal: Term, instances: Terms) -> Iterator[Apply]:
    """Relations worth trying: across the goal, then between the goal and the instances made for it."""
    links = [x for x in conjuncts(goal) if isinstance(x, Apply) and x.op in RELATIONS]
    across = [(x.op[0] + "=" if x.op[0] in "<>" else "=", x.args[0], x.args[1]) for x in links]
    for op, one, other in across + [("=", x, goal) for x in instances]:
        for left, right in product(_binders(one), _binders(other)):
            if left != right and (left.op, bounds(left)) == (right.op, bounds(right)):
                yield apply(op, left, right)
    for op, one, other in across:  # a sum has the sign of its terms
        if isinstance(one, Binder) and other == ZERO:
            yield apply(op, one, replace(one, body=ZERO))


def _is_plain(x: Term) -> bool:
    return not isinstance(x, Binder) and not (isinstance(x, Apply) and x.op == "=>")


def _statements(steps: Sequence[Step]) -> Terms:
    return tuple(step.statement for step in steps)


def deduced(goal: Term, facts: Terms, steps: list[Step]) -> Step:
    """The goal by arithmetic, with the steps that it rests on for its detail."""
    if len(steps) == 1 and steps[0].statement == goal:
        return steps[0]
    return Step(goal, "algebra", (*facts, *_statements(steps)), ("arithmetic",), substeps=tuple(steps))


def closed(body: Step, step: Step) -> Step:
    """A rule that opens a scope ends in arithmetic, so it can take over an arithmetical last step."""
    if body.rule == "algebra":
        premises = tuple(dict.fromkeys((*step.premises, *body.premises)))
        return replace(step, premises=premises, substeps=body.substeps)
    return replace(step, premises=(*step.premises, body.statement), substeps=(body,))


def trimmed(context: Context, step: Step) -> Step:
    """A step that cites no more than it needs. The search hands every step all that it knows."""
    context = replace(context, facts=context.facts | set(filter(_has_limit, step.premises)))
    inner = SCOPES[step.rule](context, step) if step.rule in SCOPES else context
    step = replace(step, substeps=tuple(trimmed(inner, substep) for substep in step.substeps))
    needed = {*_statements(step.substeps), *step.premises[: step.rule == "instantiate"], step.statement}
    spare = [x for x in step.premises if x not in needed and (step.rule != "termwise" or not _has_limit(x))]
    for dropped in [spare, *([x] for x in spare if len(spare) > 1)] if spare else ():
        shorter = replace(step, premises=tuple(x for x in step.premises if x not in dropped))
        if shorter != step and judge(RULES[step.rule], inner, shorter).verdict == "verified":
            step = shorter
    return step


def _has_limit(x: Term) -> bool:
    return any(map(is_limit, subterms(x)))


def _binders(x: Term) -> list[Binder]:
    return [x] if isinstance(x, Binder) else [found for child in x.children for found in _binders(child)]


def opened(context: Context, binder: Binder, statement: Term) -> tuple[Sym, Context]:
    """A name for a binder's variable about which nothing is assumed, and the context that declares it."""
    variable = binder.variable
    while True:
        try:
            return variable, arbitrary(context, variable, membership(variable, binder), statement)
        except Refuted:
            variable = Sym(variable.name + "'")
