"""The task of finding where the policy of a linear-quadratic system is stable."""

from collections.abc import Sequence
from dataclasses import dataclass

from symmdp.exams.writing.tasks import Unfit
from symmdp.exams.writing.thresholds import Threshold, holds
from symmdp.explain.extensions.control import stability_test
from symmdp.model import MDP
from symmdp.model.control import LinearQuadratic
from symmdp.render.document import Block, Equations, Line, Paragraph
from symmdp.syntax.term import STABLE, Sym, Term, Words, apply


@dataclass(frozen=True)
class Stability(Threshold):
    condition: Term = STABLE

    def wording(self, mdp: MDP) -> Words:
        return "For which values of ", Sym(self.parameter), " is the policy stable?"

    def rules(self, mdp: MDP) -> Words:
        factor = "A + BK" if mdp.discount == 1 else "√γ(A + BK)"
        return (f" Stable means that the powers of {factor} tend to 0.",)

    def working(self, mdp: MDP) -> Sequence[Block]:
        assert isinstance(mdp, LinearQuadratic)
        (right,), (reason, test) = self.answers(mdp), stability_test(mdp)
        if not holds(mdp, apply("<=>", test, right.exact)):
            raise Unfit("the test of stability could not be verified")
        solved = Line(apply("<=>", STABLE, right.exact), ("solve for ", Sym(self.parameter)))
        return Paragraph(reason), Equations((Line(apply("<=>", STABLE, test)), solved))
