"""Statements about a linear-quadratic system, entry by entry."""

from symmdp.answers.topics import answer
from symmdp.checking.vectors import entries, paired
from symmdp.checking.verdicts import Undecided
from symmdp.model.control import LinearQuadratic
from symmdp.proof.matrices import is_matrix
from symmdp.syntax.control import STATE
from symmdp.syntax.term import (
    ONE,
    ZERO,
    Apply,
    Num,
    Quantity,
    Sym,
    Term,
    is_a,
    joined,
    matrix,
)

MAX_FOLLOWED = 4  # state variables and controls together; past that, formulas in all the entries explode


def is_small(system: LinearQuadratic) -> bool:
    return sum(system.vocabulary.dimensions) <= MAX_FOLLOWED


def about_entries(statement: Term, system: LinearQuadratic) -> list[Term]:
    """The statements about numbers that this one stands for."""
    if not isinstance(statement, Apply) or len(statement.args) != 2:
        return [statement]
    left, right = (multiplied_out(side, system) for side in per_unit(statement).children)
    if not (is_matrix(left) or is_matrix(right)):
        return [Apply(statement.op, (left, right))]
    if statement.op not in ("=", "~"):
        raise Undecided("matrices are compared only by =; compare their entries, as in P(1, 1) > 0")
    rows = entries(left)
    return paired(
        statement.op, rows, [[ZERO] * len(row) for row in rows] if right == ZERO else entries(right)
    )


def multiplied_out(x: Term, system: LinearQuadratic, is_side: bool = True) -> Term:
    """x as a matrix that is written out or, if it has just one entry, as that."""
    match x:
        case Quantity() if is_side or is_small(system):
            x = system.of_entries(x)
        case Quantity():
            x = answer(system, x).term
        case Sym("I") if "I" not in system.parameters:
            x = matrix([int(i == j) for j in range(len(system.A))] for i in range(len(system.A)))
        case Apply("tuple", args):
            x = matrix([[multiplied_out(arg, system, False) for arg in args]])
        case _:
            x = x.map(lambda child: multiplied_out(child, system, False))
    if not is_matrix(x):
        return x.args[0] if is_a(x, "transpose") else x
    rows = entries(x)
    return rows[0][0] if len(rows) == len(rows[0]) == 1 else matrix(rows)


def per_unit(statement: Apply) -> Apply:
    """V(x) = 1.6x² is P = 1.6, so that a rounded coefficient is seen to be one."""
    (left, degree), (right, other) = map(_coefficient, statement.args)
    return Apply(statement.op, (left, right)) if degree == other and statement.op in ("=", "~") else statement


def _coefficient(x: Term) -> tuple[Term, int]:
    """The c and n with x = c·STATEⁿ."""
    match x:
        case _ if x == STATE:
            return ONE, 1
        case Apply("^", (base, Num(n))) if base == STATE and n.denominator == 1:
            return ONE, int(n)
        case Apply("neg", (inner,)):
            c, degree = _coefficient(inner)
            return -c, degree
        case Apply("/", (top, bottom)):
            c, degree = _coefficient(top)
            return c / bottom, degree
        case Apply("+", args):
            summands, degrees = zip(*map(_coefficient, args), strict=True)
            return (joined("+", summands), degrees[0]) if len(set(degrees)) == 1 else (x, 0)
        case Apply("*", args):
            parts = [*map(_coefficient, args)]
            return joined("*", (c for c, n in parts if not n or c != ONE)), sum(n for _, n in parts)
    return x, 0
