"""Comparing two values, and solving for where one is the greater."""

from collections.abc import Sequence

from symmdp.algebra import Exact, Rational, Region, evaluate, to_term, variables, written
from symmdp.algebra.conditions import essential, inequality, where_holds
from symmdp.algebra.textbook import rounded
from symmdp.explain.working import length
from symmdp.model import MDP
from symmdp.proof.derivation import Step
from symmdp.syntax import to_text
from symmdp.syntax.term import Apply, Sym, Term, Words, apply

LONGEST_INEQUALITY = 160  # characters; a longer one is not written out
LONGEST_REASON = 50
EASY_DENOMINATOR = 20


def settled(difference: Exact, region: Region) -> str | None:
    """The relation of a difference to 0, if it is the same throughout the region."""
    return next((op for op in ("=", "<", ">", "<=", ">=") if region.holds(difference, op)), None)


def compared(mdp: MDP, question: Apply, sides: tuple[Exact, Exact], premises: Sequence[Term]) -> list[Step]:
    """Whether one quantity is ≤, or ≥, another: one step if the answer never changes, or else its solutions.

    The premises give the values of the two sides.
    """
    op = settled(sides[0] - sides[1], mdp.domain)
    if op is None or (op[1:] and op != question.op):
        return _solved(mdp, question, sides, tuple(premises))
    shown = apply(op, *(to_term(side, mdp.decimals and not variables(side)) for side in sides))
    reason: Words = ("a tie",) if op == "=" else _since(op, sides, shown)
    return [Step(Apply(op, question.args), "algebra", tuple(premises), reason)]


def _since(op: str, sides: tuple[Exact, Exact], shown: Term) -> Words:
    """Nobody compares long fractions by eye, so they are rounded if that keeps them apart."""
    numbers = [x for x in sides if isinstance(x, Rational)]
    if numbers[1:] and "/" in to_text(shown) and max(x.denominator for x in numbers) > EASY_DENOMINATOR:
        left, right = map(rounded, numbers)
        if evaluate(left) != evaluate(right):
            return "roughly ", apply(op, left, right)
    return ("since ", shown) if length(shown) <= LONGEST_REASON else ()


def _solved(mdp: MDP, question: Apply, sides: tuple[Exact, Exact], premises: tuple[Term, ...]) -> list[Step]:
    cleared = essential(sides[0] - sides[1], mdp.domain)
    clearing: Words = ("clear the factors that keep one sign",)
    solving: Words = clearing if variables(cleared)[1:] else ("solve for ", *map(Sym, variables(cleared)))
    answer = where_holds(cleared, question.op, mdp.domain)
    on_the_way: dict[Term, Words] = {
        apply(question.op, *map(written, sides)): (),
        inequality(cleared, question.op): clearing,
    }
    lines = [
        (form, reason)
        for form, reason in on_the_way.items()
        if length(form) <= LONGEST_INEQUALITY and to_text(form) != to_text(answer)
    ]
    return [
        Step(apply("<=>", question, form), "algebra", premises, reason)
        for form, reason in (*lines, (answer, solving))
    ]
