"""Tasks about the values of one parameter: where a condition holds, and where the optimal policy changes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from symmdp.algebra import Real, Region, Span, real_to_term, to_term
from symmdp.algebra.spans import spans
from symmdp.answers.optimality.choice import Choice
from symmdp.answers.topics import answer
from symmdp.checking import MISTAKES
from symmdp.checking.expansion import Expansion
from symmdp.checking.infinite import compared, is_finite
from symmdp.checking.truth import Setting
from symmdp.checking.verdicts import Undecided
from symmdp.exams.keys import Expected, WrongAnswer
from symmdp.exams.writing.tasks import Task, Unfit, confirm, mistaken, worked
from symmdp.model import MDP
from symmdp.model.quantities import names, state_of
from symmdp.render.document import Block, Equations, Heading, Line
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    ZERO,
    Apply,
    Name,
    Quantity,
    Sym,
    Term,
    Words,
    apply,
    branches,
    joined,
    substitute,
    subterms,
)


def in_values(mdp: MDP, condition: Term) -> Term:
    """The condition with each π*(s) = a written as Q*(s, a) ≥ Q*(s, b), for every other action b."""
    match condition:
        case Apply("=", (Quantity("pi", (state,), "*") as best, Name() as action)):
            others = (b for b in names(mdp, *mdp.actions(state_of(mdp, best))) if b != action)
            own, *rivals = (replace(best, kind="Q", args=(state, a)) for a in (action, *others))
            return joined("and", (apply("<=" if mdp.minimise else ">=", own, rival) for rival in rivals))
    return condition.map(lambda child: in_values(mdp, child))


def holds(mdp: MDP, condition: Term) -> bool:
    """Whether a condition is shown to hold throughout the range of the parameters."""
    try:
        return bool(Setting(mdp, mdp.domain).decide(Expansion(mdp)(in_values(mdp, condition))))
    except (Undecided, ZeroDivisionError):
        return False


def _without_cases(condition: Term, region: Region) -> Term:
    """The same condition, said of each case of its formulas in turn, with the infinite ones settled."""
    if not (found := next((x for x in subterms(condition) if branches(x)[1:]), None)):
        return condition if is_finite(condition) else compared(condition, region)
    ways, passed = [], list[Term]()
    for value, case in branches(found):
        own = _without_cases(substitute(condition, {found: value}), region.where(*passed, case))
        ways.append(joined("and", [*passed, case, own]))
        passed.append(apply("not", case))
    return joined("or", ways)


@dataclass(frozen=True)
class InOneParameter(Task):
    parameter: str

    def boundaries(self, mdp: MDP) -> list[Real]:
        """The values of the parameter that the answer names."""
        raise NotImplementedError


@dataclass(frozen=True)
class Threshold(InOneParameter):
    kind = "threshold"
    condition: Term

    def quantities(self, mdp: MDP) -> Sequence[Quantity]:
        return list(
            dict.fromkeys(x for x in subterms(in_values(mdp, self.condition)) if isinstance(x, Quantity))
        )

    def answers(self, mdp: MDP) -> Sequence[Expected]:
        subject, solved = in_values(mdp, self.condition), self._written(mdp, self._solutions(mdp))
        if not self.boundaries(mdp):
            raise Unfit(f"{to_text(self.condition)} has no threshold inside the range of {self.parameter}")
        if not holds(mdp, apply("<=>", subject, solved)):
            raise Unfit("the threshold could not be verified")
        return [Expected(subject, solved)]

    def boundaries(self, mdp: MDP) -> list[Real]:
        whole = spans(mdp.domain, self.parameter)
        ends = (x for span in self._solutions(mdp) for x in (span.low, span.high) if x is not None)
        return [x for x in ends if any(span.surrounds(x) for span in whole)]

    def wrong(self, mdp: MDP, right: Expected) -> Iterator[WrongAnswer]:
        match right.exact:
            case Apply("<" | "<=" | ">" | ">=" as op, sides):
                flipped = op.translate(str.maketrans("<>", "><"))
                yield mistaken(MISTAKES["flipped-inequality"], Apply(flipped, sides))
                yield mistaken(MISTAKES["wrong-boundary"], Apply(op[0] + "=" * (len(op) == 1), sides))

    def wording(self, mdp: MDP) -> Words:
        opening = "For which values of ", Sym(self.parameter), " is "
        match self.condition:
            case Apply("=", (Quantity("pi", (state,), "*", None), Name() as action)):
                return *opening, action, " an optimal action in the state ", state, "?"
        return *opening, self.condition, "?"

    def working(self, mdp: MDP) -> Sequence[Block]:
        (right,), closed = self.answers(mdp), self._closed(mdp)
        lines = [(closed, "put the values in"), (self._gathered(mdp, closed), "take one side from the other")]
        steps = {
            x: reason for x, reason in lines if x is not None and holds(mdp, apply("<=>", x, right.exact))
        }
        chain = [Line(apply("<=>", right.subject, x), (reason,)) for x, reason in steps.items()]
        chain.append(Line(apply("<=>", right.subject, right.exact), ("solve for ", Sym(self.parameter))))
        quantities = self.quantities(mdp)
        return (
            *(worked(mdp, quantities) if quantities else ()),
            Heading(("The condition",)),
            Equations(tuple(chain)),
        )

    def _closed(self, mdp: MDP) -> Term:
        return Setting(mdp, mdp.domain).closed(Expansion(mdp)(in_values(mdp, self.condition)))

    def _gathered(self, mdp: MDP, closed: Term) -> Term | None:
        """A comparison of two rational functions, as that of their difference with 0."""
        match closed:
            case Apply("=" | "<" | "<=" | ">" | ">=" as op, (left, right)) if right != ZERO and is_finite(
                closed
            ):
                if (gap := mdp.domain.value(left - right)) is not None:
                    return apply(op, to_term(gap, mdp.decimals), 0)
        return None

    def _solutions(self, mdp: MDP) -> list[Span]:
        if self not in mdp.cache:
            try:
                condition = _without_cases(self._closed(mdp), mdp.domain)
            except Undecided as error:
                raise Unfit(str(error)) from None
            mdp.cache[self] = spans(mdp.domain.where(condition), self.parameter)
        return mdp.cache[self]

    def _written(self, mdp: MDP, solutions: list[Span]) -> Term:
        whole = spans(mdp.domain, self.parameter)
        return joined("or", (joined("and", span.bounds(whole)) for span in solutions))


@dataclass(frozen=True)
class Switch(InOneParameter):
    kind = "switch"

    def quantities(self, mdp: MDP) -> Sequence[Quantity]:
        return [Quantity("pi", policy="*")]

    def answers(self, mdp: MDP) -> Sequence[Expected]:
        if not (points := self.boundaries(mdp)):
            raise Unfit(f"the optimal policy does not change with {self.parameter}")
        return [Expected(Sym(self.parameter), Apply("set", tuple(map(real_to_term, points))))]

    def boundaries(self, mdp: MDP) -> list[Real]:
        best = answer(mdp, *self.quantities(mdp))
        assert isinstance(best, Choice)
        confirm(best.finding, "the optimal policy")
        return list(best.points)

    def wording(self, mdp: MDP) -> Words:
        return "Find every value of ", Sym(self.parameter), " at which the optimal policy changes."

    def working(self, mdp: MDP) -> Sequence[Block]:
        return worked(mdp, self.quantities(mdp))
