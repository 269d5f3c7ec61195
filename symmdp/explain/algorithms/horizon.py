"""Backward induction, written out: from the values with no decision left up to those that were asked for.

Of a long induction only the last stage is worked, and values that are too long to read are rounded.
"""

from collections.abc import Container, Hashable, Iterator, Mapping
from dataclasses import replace

from symmdp.algebra import Rational
from symmdp.algebra.extremes import Mixture, Spline, length, value_term
from symmdp.algebra.textbook import rounded
from symmdp.errors import InputError, LimitError
from symmdp.explain.equations import right_side
from symmdp.explain.working import all_equal, by_state
from symmdp.model import MDP
from symmdp.model.quantities import names, resolve, state_of, steps_of
from symmdp.proof.derivation import Derivation, Step
from symmdp.solve.algorithms.horizon import induction_for, value_of
from symmdp.syntax.term import Apply, Quantity, Term, apply, equation, joined, substitute, subterms

MOST_WORKED = 90  # values
LONGEST_NUMBER = 50  # binary digits; a longer one is rounded
LONGEST_FORMULA = 4_000
INDUCTION = "backward induction"  # the checker's rule
REPEATED = "by the same step, from no decision left"


def explain_horizon(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None = None) -> Derivation:
    if method not in (None, "induction"):
        raise InputError(f"over a finite horizon the one method is induction, not {method}")
    claims = by_state(mdp, claims)
    return Derivation(
        ("Backward induction",), all_equal(claims), tuple(Stages(mdp, claims).steps()), model=mdp
    )


def decisions_left(k: int) -> str:
    return f"With {k or 'no'} decision{'s' * (k > 1)} left"


class Stages:
    def __init__(self, mdp: MDP, claims: Mapping[Quantity, Term]) -> None:
        self.mdp, self.claims = mdp, claims
        self.values: dict[Term, Term] = {}  # those that have been stated exactly, and are one formula

    def steps(self) -> Iterator[Step]:
        asked = set(map(self._stage, self.claims))
        worked = self._closure(range(max(asked) + 1)) or self._closure(asked)
        needed = dict.fromkeys([*(y for x in worked for y in self._uses(x)), *self.claims])
        quoted = sorted((x for x in needed if x not in worked), key=self._place)
        for k in sorted(set(map(self._stage, needed))):
            stage = [step for x in quoted if self._stage(x) == k for step in self._results(x)]
            stage[:1] = [replace(step, reason=(REPEATED,)) for step in stage[:1]]
            stage += [step for x in worked if self._stage(x) == k for step in self._work(x)]
            yield replace(stage[0], heading=(decisions_left(k),))
            yield from stage[1:]

    def _stage(self, x: Quantity) -> int:
        return steps_of(self.mdp, x) or 0

    def _closure(self, stages: Container[int]) -> list[Quantity]:
        """The claims and all that they use at these stages, or nothing if that is too much to read."""
        found = list(self.claims)
        for x in found:
            found += [y for y in self._uses(x) if y not in found and self._stage(y) in stages]
            if len(found) > MOST_WORKED:
                return []
        return sorted(found, key=self._place)

    def _place(self, x: Quantity) -> tuple[bool, int, int]:
        """Within a stage, each value comes after those that it uses."""
        from_start = (x.kind, len(x.args)) in (("J", 0), ("occupancy", 1))
        state = 0 if from_start else self.mdp.index[state_of(self.mdp, x)]
        return from_start, state, {"Q": 0, "V": 1}.get(x.kind, 2)

    def _choices(self, x: Quantity) -> dict[Hashable, Quantity]:
        """The action values that a state's value is worked from, where it has several to weigh up."""
        if x.kind != "V" or not self._stage(x):
            return {}
        actions = induction_for(self.mdp, x).actions(state_of(self.mdp, x))
        return {a: replace(x, kind="Q", args=(*x.args, *names(self.mdp, a))) for a in actions if actions[1:]}

    def _formula(self, x: Quantity) -> Term:
        mdp = self.mdp
        if not (Q := self._choices(x)):
            return right_side(mdp, x)
        if (mark := resolve(mdp, x).policy or "pi") == "*":
            return Apply("min" if mdp.minimise else "max", tuple(Q.values()))
        weights = mdp.policy_named(mark)[state_of(mdp, x)]
        return joined("+", (value_term(w, mdp.decimals) * Q[a] for a, w in weights.items()))

    def _uses(self, x: Quantity) -> list[Quantity]:
        if x.kind == "pi":
            return [replace(x, kind="V")]
        return list(dict.fromkeys(y for y in subterms(self._formula(x)) if isinstance(y, Quantity)))

    def _work(self, x: Quantity) -> list[Step]:
        """The formula, the formula with the values put in, and the result."""
        if x.kind == "pi":
            return [
                replace(step, reason=("the actions that attain ", *self._uses(x)))
                for step in self._results(x)
            ]
        formula, uses = self._formula(x), self._uses(x)
        premises = tuple(equation(q, right_side(self.mdp, q)) for q in self._choices(x).values())
        ended = x.kind == "V" and state_of(self.mdp, x) in self.mdp.terminal
        chain = [Step(equation(x, formula), "definition", premises, ("terminal",) * ended)]
        by_hand = all(y in self.values for y in uses)
        if uses and by_hand:
            known = (chain[0].statement, *(equation(y, self.values[y]) for y in uses))
            filled = Step(equation(x, substitute(formula, self.values)), "algebra", known)
            chain = [*chain, filled] if x in self.claims else [replace(filled, substeps=tuple(chain))]
        for result in (step for step in self._results(x) if step.statement != chain[-1].statement):
            follows = by_hand and x in self.values
            chain.append(Step(result.statement, "algebra", (chain[-1].statement,)) if follows else result)
        return chain

    def _results(self, x: Quantity) -> list[Step]:
        """The value in the model's own numbers and then as claimed. A long fraction is shown rounded."""
        claimed = [Step(equation(x, self.claims[x]), INDUCTION)] if x in self.claims else []
        if x.kind == "pi":
            return claimed
        value = value_of(self.mdp, x)
        if isinstance(value, Rational) and length(value) > LONGEST_NUMBER:
            return [Step(apply("~", x, rounded(value)), INDUCTION, substeps=tuple(claimed))]
        if length(value) > LONGEST_FORMULA:
            raise LimitError("its formulas would run to many pages; fix a parameter, or ask for fewer steps")
        own = value_term(value, self.mdp.decimals)
        if not isinstance(value, Spline | Mixture):
            self.values[x] = own
        elif claimed:
            return claimed
        return list(dict.fromkeys([Step(equation(x, own), INDUCTION), *claimed]))
