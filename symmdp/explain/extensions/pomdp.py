"""The working for the best value from observations alone: backward induction over beliefs."""

from collections.abc import Mapping
from dataclasses import replace

from symmdp.algebra.extremes import value_term
from symmdp.explain.algorithms.horizon import decisions_left
from symmdp.explain.equations import number
from symmdp.explain.linear import unknowns
from symmdp.explain.working import all_equal, listed
from symmdp.model import MDP
from symmdp.model.quantities import names, steps_of
from symmdp.proof.certificates.definitions import definition
from symmdp.proof.certificates.pomdp import belief_after
from symmdp.proof.derivation import Derivation, Step
from symmdp.proof.verdict import judge
from symmdp.solve.extensions.pomdp import beliefs_of
from symmdp.syntax.term import Apply, Quantity, Term, Words, equation, substitute, subterms, term

MOST_WORKED = 16  # beliefs; with more, only the first decision is worked
MOST_STATES = 4  # of a belief that is written out


def explain_plans(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None = None) -> Derivation:
    tree = _Tree(mdp, claims)
    if not tree.grow():
        tree = _Tree(mdp, claims)
        tree.grow(deep=False)
    steps: list[Step] = []
    for k in sorted({k for k, _ in tree.first}):
        first, *rest = (step for x in tree.shown() if steps_of(mdp, x) == k for step in tree.lines(x))
        order = (" (in turn ", *listed(names(mdp, *mdp.all_actions)), ")") * (first.rule == "definition")
        steps += [replace(first, heading=(decisions_left(k), *order)), *rest]
    return Derivation(("The best plan from observations",), all_equal(claims), tuple(steps), model=mdp)


class _Tree:
    """Histories that lead to the same belief have the same value, so only the first of them is shown."""

    def __init__(self, mdp: MDP, claims: Mapping[Quantity, Term]) -> None:
        self.mdp, self.claims = mdp, claims
        self.first: dict[tuple[int, int], Quantity] = {}
        self.values: dict[Term, Term] = {}
        self.worked: dict[Quantity, Term] = {}

    def grow(self, deep: bool = True) -> bool:
        """Find the histories to work out, unless they are too many."""
        mdp, beliefs, queue = self.mdp, beliefs_of(self.mdp), list(self.claims)
        for x in queue:
            if judge(belief_after, mdp, x).verdict != "verified":  # the history may be impossible
                continue
            b, k = belief_after(mdp, x)
            self.values[x] = value_term(beliefs.value(k, b), mdp.decimals)
            is_new = self.first.setdefault((k, beliefs.number(b)[1]), x) == x
            if x not in self.worked and (x in self.claims or (deep and is_new)):
                self.worked[x] = definition(mdp, x)
                queue += unknowns(self.worked[x])
            if deep and len(self.worked) > MOST_WORKED:
                return False
        return True

    def shown(self) -> list[Quantity]:
        return list(dict.fromkeys([*self.first.values(), *self.claims]))

    def lines(self, x: Quantity) -> list[Step]:
        value, reason = self.claims.get(x, self.values[x]), self._belief(x)
        if x not in self.worked:
            return [Step(equation(x, value), "plans", reason=reason)]
        used = unknowns(self.worked[x])
        known = tuple(Step(equation(y, self.values[y]), "plans") for y in used if y in self.values)
        if len(known) == len(used) and all(_is_plain(step.statement) for step in known):
            filled = equation(x, substitute(self.worked[x], self.values))
            lines = [Step(filled, "definition", tuple(s.statement for s in known), reason, substeps=known)]
        else:
            lines = [Step(equation(x, self.worked[x]), "definition", reason=reason)]
        by_hand = _is_plain(value) and not unknowns(lines[0].statement.children[1])
        if equation(x, value) != lines[0].statement:
            lines.append(Step(equation(x, value), "algebra" if by_hand else "plans", (lines[0].statement,)))
        return lines

    def _belief(self, x: Quantity) -> Words:
        mdp, b = self.mdp, belief_after(self.mdp, x)[0]
        if len(mdp.states) > MOST_STATES:
            return ()
        return (
            "belief ",
            Apply("tuple", tuple(number(mdp, b[s]) if s in b else term(0) for s in mdp.states)),
        )


def _is_plain(x: Term) -> bool:
    return not any(isinstance(y, Apply) and y.op in ("cases", "max", "min") for y in subterms(x))
