"""Backward induction, written out: from the values with no decision left up to those that were asked for."""

from collections.abc import Container, Hashable, Iterator, Mapping
from dataclasses import replace

from symmdp.algebra.extremes import value_term
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.quantities import names, resolve, state_of, steps_of
from symmdp.proof.definitions import definition
from symmdp.proof.derivation import Derivation, Step
from symmdp.solve.horizon import induction_for, value_of
from symmdp.syntax.term import Apply, Quantity, Term, Words, equation, joined, substitute, subterms

MOST_WORKED = 90  # values; of a longer induction only the last stage is worked
INDUCTION = "backward induction"  # the checker's rule


def explain_horizon(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None = None) -> Derivation:
    if method not in (None, "induction"):
        raise InputError(f"over a finite horizon the one method is induction, not {method}")
    steps = list(Working(mdp, claims).steps())
    final = [equation(quantity, value) for quantity, value in claims.items()]
    return Derivation(("Backward induction",), joined("and", final), tuple(steps), model=mdp)


def decisions_left(k: int) -> Words:
    return (f"With {k or 'no'} decision{'s' * (k > 1)} left",)


class Working:
    def __init__(self, mdp: MDP, claims: Mapping[Quantity, Term]) -> None:
        self.mdp, self.claims = mdp, claims
        self.values: dict[Term, Term] = {}  # established so far

    def steps(self) -> Iterator[Step]:
        worked, quoted = self._plan()
        for k in sorted({self._stage(x) for x in (*worked, *quoted)}):
            stage = [self._quote(x) for x in quoted if self._stage(x) == k]
            if stage:
                stage[0] = replace(stage[0], reason=("the same step, repeated from no decision left",))
            stage += [step for x in worked if self._stage(x) == k for step in self._work(x)]
            yield replace(stage[0], heading=decisions_left(k))
            yield from stage[1:]

    def _stage(self, quantity: Quantity) -> int:
        return steps_of(self.mdp, quantity) or 0

    def _plan(self) -> tuple[list[Quantity], list[Quantity]]:
        """What is worked out, each after what it uses, and what is only quoted."""
        stages = set(map(self._stage, self.claims))
        worked = self._closure(range(max(stages) + 1)) or self._closure(stages)
        used = dict.fromkeys(x for quantity in worked for x in self._uses(quantity))
        quoted = [x for x in (*used, *self.claims) if x not in worked]
        return worked, sorted(dict.fromkeys(quoted), key=self._place)

    def _closure(self, stages: Container[int]) -> list[Quantity]:
        """The claims and all that they use at these stages, or nothing if that is too much to read."""
        found = list(self.claims)
        for quantity in found:
            found += [x for x in self._uses(quantity) if x not in found and self._stage(x) in stages]
            if len(found) > MOST_WORKED:
                return []
        return sorted(found, key=self._place)

    def _place(self, x: Quantity) -> tuple[bool, int, int]:
        whole = not x.args or (x.kind, len(x.args)) == ("occupancy", 1)
        state = 0 if whole else self.mdp.index[state_of(self.mdp, x)]
        return whole, state, {"Q": 0, "V": 1}.get(x.kind, 2)

    def _has_choice(self, x: Quantity) -> bool:
        """Whether x is the value of a state with several actions to weigh up, which are worked one by one."""
        return x.kind == "V" and self._stage(x) > 0 and len(self._actions(x)) > 1

    def _actions(self, x: Quantity) -> list[Hashable]:
        return induction_for(self.mdp, x).actions(state_of(self.mdp, x))

    def _action_values(self, x: Quantity) -> list[Quantity]:
        return [replace(x, kind="Q", args=(*x.args, *names(self.mdp, a))) for a in self._actions(x)]

    def _formula(self, x: Quantity) -> Term:
        own = definition(self.mdp, x)
        if not self._has_choice(x):
            return own
        Q = self._action_values(x)
        if resolve(self.mdp, x).policy == "*":
            return Apply("min" if self.mdp.minimise else "max", tuple(Q))
        weights = (induction_for(self.mdp, x).policy or {})[state_of(self.mdp, x)].values()
        return joined("+", (value_term(w, self.mdp.decimals) * q for w, q in zip(weights, Q, strict=True)))

    def _uses(self, x: Quantity) -> list[Quantity]:
        return list(dict.fromkeys(y for y in subterms(self._formula(x)) if isinstance(y, Quantity)))

    def _value(self, x: Quantity) -> Term:
        self.values[x] = value_term(value_of(self.mdp, x), self.mdp.decimals)
        return self.values[x]

    def _quote(self, x: Quantity) -> Step:
        return Step(equation(x, self.claims.get(x, self._value(x))), INDUCTION)

    def _work(self, x: Quantity) -> Iterator[Step]:
        """The formula, the formula with the values put in, and the result."""
        formula, value = self._formula(x), self._value(x)
        parts = self._action_values(x) if self._has_choice(x) else []
        premises = tuple(equation(q, definition(self.mdp, q)) for q in parts)
        ended = x.kind == "V" and state_of(self.mdp, x) in self.mdp.terminal
        chain = [Step(equation(x, formula), "definition", premises, ("terminal",) if ended else ())]
        known = [equation(y, self.values[y]) for y in self._uses(x)]
        if known and all(map(_is_plain, known)):
            filled = equation(x, substitute(formula, self.values))
            step = Step(filled, "algebra", (chain[0].statement, *known))
            chain = [*chain, step] if x in self.claims else [replace(step, substeps=tuple(chain))]
        for result in dict.fromkeys([value, self.claims.get(x, value)]):
            if (statement := equation(x, result)) != chain[-1].statement:
                by_hand = _is_plain(statement) and all(map(_is_plain, known))
                chain.append(
                    Step(statement, "algebra", (chain[-1].statement,))
                    if by_hand
                    else Step(statement, INDUCTION)
                )
        yield from chain


def _is_plain(statement: Term) -> bool:
    return not any(isinstance(x, Apply) and x.op in ("cases", "max", "min") for x in subterms(statement))
