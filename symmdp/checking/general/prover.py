"""The search for a proof of a statement about every MDP. What it finds goes to the checker.

The goal is kept as d = 0 or d ≥ 0. Values are unrolled by the Bellman equations as far as the other terms
look ahead. Means are then compared outcome by outcome, and maxima term by term, until arithmetic can finish.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symmdp.algebra import coefficients, denominator, variables
from symmdp.checking.general.series import SeriesFacts
from symmdp.checking.general.shapes import (
    is_certain,
    is_choice,
    is_larger_of,
    is_maximum,
    is_over_actions,
    looks_on,
    sum_to_swap,
    total_weight,
)
from symmdp.checking.general.theory import RETURNS, Theory, theory
from symmdp.errors import InputError
from symmdp.explain.theorems import theorem
from symmdp.explain.theorems.matching import fitted, hole
from symmdp.explain.theorems.search import Search, Stuck, Terms, closed, deduced, opened
from symmdp.explain.theorems.sources import Source, natural, quantifiers
from symmdp.proof.context import Context
from symmdp.proof.derivation import Derivation, Step
from symmdp.proof.language import ACTIONS, body_at, bounds, instance, is_function, is_limit
from symmdp.proof.normal import Normaliser, Split, written
from symmdp.proof.verdict import Refuted, Unknown
from symmdp.syntax.term import (
    ONE,
    ZERO,
    Binder,
    Quantity,
    Sym,
    Term,
    apply,
    free_symbols,
    is_a,
    joined,
    operands,
    substitute,
    subterms,
)

MAX_GOALS = 120  # in the search for one proof
FAILURES = Stuck, Refuted, Unknown, Split, InputError, ZeroDivisionError
Move = Callable[[], Step]


def proof_of(claim: Term, assumptions: Terms) -> Derivation | None:
    """A derivation from the theory and the assumptions, if one is found and the checker confirms it."""
    known = theory(joined("and", [claim, *assumptions]))
    labelled = {x: label for part in known for x, label in part.items()} | dict.fromkeys(assumptions, "")
    context = Context.of(None, tuple(labelled))
    try:
        step = Prover(context, known, assumptions).prove(context, claim, ())
    except FAILURES:
        return None
    proof = Derivation((), claim, (step,), tuple(labelled), labels=tuple(labelled.values()))
    return proof if proof.verdict == "verified" else None


class Prover:
    def __init__(self, context: Context, known: Theory, assumptions: Terms) -> None:
        equations, inequalities, self.others = known
        general = [x for x in assumptions if isinstance(x, Binder)]
        ambient = {*context.region.conditions, *context.declarations}
        self.assumed = tuple(x for x in assumptions if x not in general and x not in ambient)
        self.rules = [x for x in general if is_a(y := _body(x), "=") and is_function(y.args[0])] + [
            *equations
        ]
        self.signs = tuple(Source(x, ()) for x in (*general, *inequalities))
        self.goals = 0
        self.path: list[Term] = []  # the goals that wait on the present one

    @property
    def search(self) -> Search:
        return Search(hypotheses=self.signs)

    def prove(self, context: Context, goal: Term, facts: Terms) -> Step:
        self.goals += 1
        if is_a(goal, "and"):
            return deduced(goal, (), [self.prove(context, part, facts) for part in goal.args])
        if self.goals > MAX_GOALS:
            raise Unknown("the search is past its limit")
        choices = self._chosen_actions(context, goal, facts)
        facts = (*facts, *(step.statement for step in choices))
        self.path.append(goal)
        try:
            for move in Goal(self, context, goal, facts).moves() if goal not in self.path[:-1] else ():
                with suppress(Stuck):
                    return deduced(goal, (), [*choices, move()])
        finally:
            self.path.pop()
        raise Stuck(Step(goal, "algebra"))

    def _chosen_actions(self, context: Context, goal: Term, facts: Terms) -> list[Step]:
        """π(s) is an action."""
        chosen = {y for y in subterms(goal) if is_choice(y) and free_symbols(y) <= free_symbols(goal)}
        wanted = [apply("in", y, ACTIONS) for y in sorted(chosen, key=repr)]
        sources = [Source(x, ()) for x in self.others if isinstance(x, Binder) and is_a(x.body, "in")]
        return [self.search.prove(context, x, facts, sources) for x in wanted if x not in facts]


class Goal:
    """One goal in normal form, and the ways to make it simpler."""

    def __init__(self, prover: Prover, context: Context, goal: Term, facts: Terms) -> None:
        self.prover, self.context, self.goal, self.facts = prover, context, goal, facts
        self.op = {"<": ">", "<=": ">="}.get(op := getattr(goal, "op", ""), op)
        self.reader, self.atoms = Normaliser(context), dict[Sym, Term]()
        if self.op in ("=", ">=", ">", "!="):
            left, right = goal.children[:: -1 if op != self.op else 1]
            self.reader.in_true_relation = True
            self.value = self.reader.value(left - right)
            names = (Sym(name) for name in variables(self.value))
            self.atoms = {
                name: natural(self.reader.atoms[name]) for name in names if name in self.reader.atoms
            }

    def moves(self) -> Iterator[Move]:
        endless = any(map(is_limit, subterms(self.goal)))
        if not self.atoms and self.op == "=" and not self.value and not endless:
            yield partial(deduced, self.goal, self.facts, [])
        if self.prover.assumed and self.prover.goals == 1:
            yield self._finish
        sums_first = sorted(self.atoms, key=lambda name: not isinstance(self.atoms[name], Binder))
        parts = [y for atom in self.atoms.values() for y in subterms(atom)]
        if endless or any(is_a(y, "G_") or (isinstance(y, Binder) and y.bounds[1:]) for y in parts):
            yield self._by_series
        if endless:
            return
        if rewrites := next(filter(None, map(self._rewrites, sums_first)), None):
            yield from rewrites
            return
        if self.op in ("=", ">="):
            yield from self._openings()
        yield self._finish

    def _with(self, changes: dict[Sym, Term], op: str = "") -> Term:
        """The goal, with other terms in place of some atoms."""
        return apply(
            op or self.op, substitute(written(self.value), dict([*self.atoms.items(), *changes.items()])), 0
        )

    def _from(self, *steps: Step) -> Step:
        return deduced(self.goal, self.facts, [*steps])

    def _prove(self, goal: Term, context: Context | None = None) -> Step:
        return self.prover.prove(context or self.context, goal, self.facts)

    def _instance(self, what: Derivation | Term, values: dict[Term, Term], *facts: Term) -> Step:
        return self.prover.search.instance(self.context, Source(what, ()), values, (*self.facts, *facts))

    def _finish(self, *steps: Step) -> Step:
        known = (*self.facts, *self.prover.assumed, *(step.statement for step in steps))
        plain = self._with({}) if self.atoms and not steps else self.goal
        found = self.prover.search.prove(self.context, plain, known, self.prover.signs)
        return deduced(self.goal, (*self.facts, *known[len(self.facts) :]), [*steps, found])

    def _by_series(self) -> Step:
        definition = next(x for x, label in self.prover.others.items() if label == RETURNS)
        series = SeriesFacts(
            self.context, self.prover.search, (*self.facts, *self.prover.assumed), definition
        )
        for steps in series.about(self.goal.children[0] - self.goal.children[1]):
            with suppress(Stuck):
                return self._finish(*steps)
        raise Stuck(Step(self.goal, "algebra"))

    def _rewrites(self, name: Sym) -> list[Move]:
        atom, found = self.atoms[name], list[Move]()
        for rule in self.prover.rules if self._is_due(atom) else ():
            pattern = instance(_body(rule), {x.variable: hole(x.variable) for x in quantifiers(rule)})
            values = fitted(pattern.children[0], atom)
            if values is not None and len(values) == len(quantifiers(rule)):
                found.append(partial(self._rewrite, name, rule, values))
        if not found and len(self.atoms) > 1 and is_certain(atom):
            return [
                lambda: self._from(self._prove(apply("=", atom, 1)), self._prove(self._with({name: ONE})))
            ]
        return found or ([partial(self._swap, name)] if sum_to_swap(atom) else [])

    def _is_due(self, atom: Term) -> bool:
        """V(s) is unrolled only if something else looks on from s, and likewise a mean reward."""
        others = [y for other in self.atoms.values() if other != atom for y in subterms(other)]
        if isinstance(atom, Quantity) and atom.kind == "V" and atom.steps != ZERO:
            onward = (y.args[0] if isinstance(y, Quantity) else y.children[2] for y in others if looks_on(y))
            return atom.args[0] in onward
        if is_a(atom, "R") and len(atom.args) == 3:
            return any(
                is_a(y, "w") and y.args[2:] == atom.args or is_a(y, "R") and not y.args[1:] for y in others
            )
        return True

    def _rewrite(self, name: Sym, rule: Term, values: dict[Term, Term]) -> Step:
        step = self._instance(rule, values)
        return self._from(step, self._prove(self._with({name: step.statement.children[1]})))

    def _swap(self, name: Sym) -> Step:
        outer = self.atoms[name]
        assert isinstance(outer, Binder) and (inner := sum_to_swap(outer))
        y = Sym(inner.variable.name + "''")
        body = substitute(outer.body, {inner: body_at(inner, y)})
        values = {apply("f", outer.variable, y): body, Sym("D"): bounds(outer)[0], Sym("F"): bounds(inner)[0]}
        step = self._instance(theorem("sum-swap"), values)
        return self._from(step, self._prove(self._with({name: step.statement.children[1]})))

    def _openings(self) -> Iterator[Move]:
        """Whatever must hold for every term comes before what may be chosen."""
        above = [name for name in self.atoms if name.name not in variables(denominator(self.value))]
        linear = {name: c[1] for name in above if len(c := coefficients(self.value, name.name)) == 2}
        extremes = [name for name in linear if is_maximum(self.atoms[name]) or is_larger_of(self.atoms[name])]
        against = [name for name in extremes if self.op == ">=" and not self.reader.holds(linear[name], ">=")]
        if against:
            yield partial(self._every_term, against[0])
            return
        means: dict[Binder, list[Sym]] = {}
        for name in linear:
            if isinstance(x := self.atoms[name], Binder) and x.op == "sum":
                means.setdefault(total_weight(x) or replace(x, variable=Sym("j"), body=ONE), []).append(name)
        choices = [(name, x) for name in extremes if self.op == ">=" for x in self._to_hand(self.atoms[name])]
        for of_actions in True, False:  # an action is taken before its outcome is known
            for weight, names in means.items():
                if is_over_actions(weight) == of_actions:
                    yield partial(self._every_outcome, weight, names)
            for name, x in choices:
                if is_over_actions(self.atoms[name]) == of_actions:
                    yield partial(self._one_term, name, x)
        if self.op == "=" and extremes:
            yield lambda: self._from(*(self._prove(self._with({}, op)) for op in (">=", "<=")))

    def _every_outcome(self, weight: Binder, names: list[Sym]) -> Step:
        """Σ u(x)g(x), where u is a distribution or 1, has the sign that g has throughout."""
        x, inner = opened(self.context, weight, self.goal)
        u, terms = body_at(weight, x), {}
        for name in names:
            factors = [*operands(body_at(self.atoms[name], x), "*")]  # type: ignore[arg-type]
            terms[name] = joined(
                "*", factors[: (i := factors.index(u))] + factors[i + 1 :] if u != ONE else factors
            )
        g = self._with(terms).children[0]
        if u == ONE:
            g -= self._with(dict.fromkeys(names, ZERO)).children[0]
        steps = [self._prove(apply(self.op, g, 0), inner)]
        if u != ONE and self.op == ">=":
            steps.append(self.prover.search.prove(inner, apply(">=", u, 0), self.facts, self.prover.signs))
        sums = apply(self.op, *(Binder("sum", x, bounds(weight), body) for body in (u * g, ZERO)))
        each = deduced(apply(self.op, u * g, 0), self.facts, steps)
        compared = closed(each, Step(sums, "termwise", self.facts, witness=(x,)))
        rest = apply("=", weight, 1) if u != ONE else self._with(dict.fromkeys(names, ZERO))
        return self._from(compared, self._prove(rest))

    def _every_term(self, name: Sym) -> Step:
        atom = self.atoms[name]
        if not isinstance(atom, Binder):
            options = (*atom.children, *(-y for y in atom.children if is_a(atom, "abs")))
            return self._from(*(self._prove(self._with({name: option})) for option in options))
        x, inner = opened(self.context, atom, self.goal)
        rest, slope = (natural(self.reader.term(c)) for c in coefficients(self.value, name.name))
        bound = apply("<=", -slope * body_at(atom, x), rest)
        every = Step(Binder("forall", x, bounds(atom), bound), "generalise", witness=(x,))
        every = closed(self._prove(bound, inner), every)
        values = {
            apply("f", atom.variable): atom.body,
            Sym("D"): bounds(atom)[0],
            Sym("b"): -slope,
            Sym("c"): rest,
        }
        return self._from(every, self._instance(theorem("maximum-multiple"), values, every.statement))

    def _to_hand(self, atom: Term) -> list[Term]:
        """The terms of a maximum that are worth trying, the latest first."""
        if not isinstance(atom, Binder):
            return [*atom.children, *(-y for y in atom.children if is_a(atom, "abs"))]
        members = [x for x in (*self.context.declarations, *self.facts) if is_a(x, "in")]
        return [x.args[0] for x in reversed(members) if x.args[1:] == bounds(atom)]

    def _one_term(self, name: Sym, value: Term) -> Step:
        if not isinstance(atom := self.atoms[name], Binder):
            return self._from(self._prove(self._with({name: value})))
        values = {apply("f", atom.variable): atom.body, Sym("D"): bounds(atom)[0], Sym("x"): value}
        return self._from(
            self._instance(theorem("maximum"), values), self._prove(self._with({name: body_at(atom, value)}))
        )


def _body(x: Term) -> Term:
    return quantifiers(x)[-1].body
