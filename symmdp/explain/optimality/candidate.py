"""One policy on trial: its values, and whether any other action would do better."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from symmdp.algebra import Exact, by_cases, evaluate, parameter, written
from symmdp.algebra.conditions import MIRRORED, essential
from symmdp.errors import InputError, LimitError
from symmdp.explain.certified import certified
from symmdp.explain.equations import mean, number, tidy
from symmdp.explain.extensions.averages import explain_averages
from symmdp.explain.linear import unknowns
from symmdp.explain.optimality.inequalities import compared, settled
from symmdp.explain.values import METHODS, value_steps
from symmdp.explain.working import all_equal, length
from symmdp.model import MDP
from symmdp.model.clock import unit
from symmdp.model.quantities import names
from symmdp.proof.derivation import Step
from symmdp.solve.extensions.averages import average
from symmdp.solve.values import pieces
from symmdp.syntax.term import Apply, Quantity, Sym, Term, Words, apply, equation, joined

MOST_PAIRS = 50  # of states and actions whose equations are all written out
IN_FULL = 2_500  # characters of evaluation, shared among the policies; any more is folded away
LONGEST_JOINED = 700  # characters in the values whose inequalities are put together
MOST_FOLDED = 24  # states times policies that are evaluated by hand at all

Earlier = tuple[str, Mapping[Hashable, Hashable]] | None  # the policy that was tried before, and its name


@dataclass(frozen=True)
class Candidate:
    model: MDP
    mark: str
    policy: Mapping[Hashable, Hashable]
    conditions: Sequence[Term]  # it is optimal under each

    @cached_property
    def others(self) -> list[tuple[Hashable, Hashable]]:
        return [(s, a) for s, own in self.policy.items() for a in self.model.actions(s) if a != own]

    def quantity(self, kind: str, *args: Hashable) -> Quantity:
        return Quantity(kind, names(self.model, *args), self.mark)

    def introduced(self, earlier: Earlier) -> Iterator[Step]:
        """The actions that it takes, where there is a choice, or how it differs from the last one."""
        mdp, name = self.model, Sym(self.mark)
        shown = [s for s, a in self.policy.items() if (earlier[1][s] != a if earlier else mdp.actions(s)[1:])]
        like: Words = (": as ", Sym(earlier[0]), ", except that") if earlier else ()
        taken = {self.quantity("pi", s): names(mdp, self.policy[s])[0] for s in shown or self.policy}
        yield Step(all_equal(taken), "policy", heading=("Try the policy ", name, *like))

    @cached_property
    def found(self) -> dict[Quantity, Exact | Term]:
        """V in each state, and Q for each action that it does not take."""
        xs = [
            *(self.quantity("V", s) for s in self.policy),
            *(self.quantity("Q", *pair) for pair in self.others),
        ]
        return {x: by_cases(pieces(self.model, x), self.model.domain) for x in xs}

    @property
    def at_most(self) -> str:
        """The relation of being no better."""
        return MIRRORED[self.model.no_worse]

    def values(self, earlier: Earlier, among: int, method: str | None) -> Iterator[Step]:
        """Evaluate it. Then compare every other action or, if there are many, those that decide."""
        pairs = {x: replace(x, kind="V", args=x.args[:1]) for x in self.found if x.kind == "Q"}
        if abridged := len(pairs) * among > MOST_PAIRS:
            pairs = {x: y for x, y in pairs.items() if self._decides(self.found[x], self.found[y])}
        every = among == 1 or not abridged
        shown = [x for x in self.found if x in pairs or x in pairs.values() or (every and x.kind == "V")]
        yield from self.introduced(earlier)
        if shown:
            yield from self._evaluated({x: written(self.found[x]) for x in shown}, among, method)
        yield from self._titled(self._comparisons(pairs), abridged)

    def _titled(self, steps: Iterable[Step], abridged: bool = False) -> Iterator[Step]:
        which = "The actions that come to do as well as " if abridged else "Compare each other action with "
        for k, step in enumerate(steps):
            yield step if k else replace(step, heading=(which, Sym(self.mark)))

    def _comparisons(self, pairs: Mapping[Quantity, Quantity]) -> Iterator[Step]:
        facts: list[Term] = []
        questions: list[Term] = []
        for x, y in pairs.items():
            if not isinstance(Q := self.found[x], Term) and not isinstance(V := self.found[y], Term):
                premises = equation(x, written(Q)), equation(y, written(V))
                yield from (steps := compared(self.model, apply(self.at_most, x, y), (Q, V), premises))
                if steps[0].statement.op == "<=>":  # type: ignore[attr-defined]
                    facts += premises
                    questions.append(apply(self.at_most, x, y))
        if len(questions) > 1 and length(*facts) <= LONGEST_JOINED:
            together = apply("=>", joined("or", self.conditions), joined("and", questions))
            yield Step(together, "algebra", tuple(facts), ("all together",))

    def _decides(self, Q: Exact | Term, V: Exact | Term) -> bool:
        """Whether an action ties with the policy's own somewhere in its region, but not everywhere."""
        if isinstance(Q, Term) or isinstance(V, Term) or Q == V:
            return False
        domain, gap = self.model.domain, essential(Q - V, self.model.domain)
        closure = domain.where(joined("or", map(_closed, self.conditions)))
        return settled(gap, domain) is None and not closure.holds(gap, "!=")

    def _evaluated(self, known: Mapping[Quantity, Term], among: int, method: str | None) -> list[Step]:
        heading: Words = ("Evaluate ", Sym(self.mark))
        steps: list[Step] = []
        if among == 1 or among * len(self.policy) <= MOST_FOLDED:
            with suppress(LimitError):
                steps = self._by(method, known)
        if not steps:
            return [certified(self.model, known, heading=heading)]
        if among == 1 or among * length(*(step.statement for step in steps)) <= IN_FULL:
            return [replace(steps[0], heading=heading), *steps[1:]]
        found = all_equal(known)
        return [Step(found, "algebra", (found,), heading=heading, substeps=tuple(steps))]

    def _by(self, method: str | None, known: Mapping[Quantity, Term]) -> list[Step]:
        """A method that suits one policy may not suit the next, which may have no loop to unroll."""
        if method in METHODS:
            with suppress(InputError):
                return value_steps(self.model, known, method)
        return value_steps(self.model, known, None if method in METHODS else method)

    def gains(self, earlier: Earlier) -> Iterator[Step]:
        """Find its gain g and its bias h. No action may raise Pg above g, or then r + Ph above g + h."""
        mdp = self.model
        xs = [self.quantity(kind, s) for kind in ("gain", "bias") for s in mdp.states]
        found = {x: by_cases(average(mdp, x), mdp.domain) for x in xs}
        yield from self.introduced(earlier)
        yield from explain_averages(mdp, {x: written(value) for x, value in found.items()}).steps
        exact = {x: value for x, value in found.items() if not isinstance(value, Term)}
        if len(exact) == len(found) and len(self.others) <= MOST_PAIRS:
            yield from self._titled(step for s, a in self.others for step in self._against_gain(s, a, exact))

    def _against_gain(self, s: Hashable, a: Hashable, found: Mapping[Quantity, Exact]) -> list[Step]:
        mdp, moves = self.model, self.model.outcomes[s][a]

        def value(x: Term) -> Exact:
            return evaluate(x, lambda y: found[y] if isinstance(y, Quantity) else parameter(y))

        left = mean(mdp, ((p, self.quantity("gain", next)) for next, p, _ in moves))
        right: Term = self.quantity("gain", s)
        if value(left) == value(right):
            scale, usual = unit(mdp, "bias"), mean(mdp, [(unit(mdp, "duration"), right)])
            ahead = ((p, number(mdp, scale * r) + self.quantity("bias", next)) for next, p, r in moves)
            left, right = tidy(mean(mdp, ahead)), usual + self.quantity("bias", s)
        facts = [equation(x, written(found[x])) for x in unknowns(left + right)]
        first, *rest = compared(mdp, apply(self.at_most, left, right), (value(left), value(right)), facts)
        which: Words = (*names(mdp, a), " in ", *names(mdp, s), *[", "] * bool(first.reason))
        return [replace(first, reason=(*which, *first.reason)), *rest]


def _closed(condition: Term) -> Term:
    if isinstance(condition, Apply) and condition.op in ("<", ">"):
        return Apply(condition.op + "=", condition.args)
    return condition.map(_closed)
