"""A policy's equations as matrices: v = r + γPv, and so v = (I − γP)⁻¹r."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import prod

from symmdp.algebra import Exact, Rational, by_terms, fixed_point
from symmdp.explain.equations import number, tidy
from symmdp.explain.linear import Linear, unknowns
from symmdp.explain.working import Working, all_equal, length
from symmdp.model import MDP
from symmdp.model.quantities import resolve, state_of
from symmdp.proof.derivation import Step
from symmdp.solve.values import chain_of
from symmdp.syntax.term import ONE, Quantity, Sym, Term, Words, equation, matrix

LARGEST_MATRIX = 10  # rows, which is what a page holds
LARGEST_INVERTED = 4  # rows, which is what a person inverts
WIDEST = 90  # characters in a row of a matrix

v, r, P, IDENTITY, GAMMA = map(Sym, ("v", "r", "P", "I", "gamma"))


def column(entries: Iterable[Term]) -> Term:
    return matrix([entry] for entry in entries)


def table(mdp: MDP, rows: Iterable[Iterable[Exact]]) -> Term:
    return matrix((by_terms(x, mdp.decimals) for x in row) for row in rows)


def fits(x: Term) -> bool:
    """Whether a matrix is narrow enough to print."""
    return (
        sum(2 + max(map(length, each)) for each in zip(*(row.children for row in x.children), strict=True))
        <= WIDEST
    )


@dataclass(frozen=True)
class Transitions:
    """The part of a policy's P that leads from some states to the same states."""

    model: MDP
    rows: Sequence[Sequence[Exact]]

    @classmethod
    def among(cls, mdp: MDP, xs: Sequence[Quantity]) -> "Transitions":
        chain = chain_of(mdp, resolve(mdp, xs[0]).policy or "pi")
        places = [chain.index[state_of(mdp, x)] for x in xs]
        return cls(mdp, [[chain.P[i].get(j, Rational(0)) for j in places] for i in places])

    @property
    def discounted(self) -> Term:
        """γP."""
        return tidy(number(self.model, self.model.discount) * table(self.model, self.rows))

    @property
    def complement(self) -> Term:
        """I − γP."""
        gamma, rows = self.model.discount, enumerate(self.rows)
        return table(self.model, ((int(i == j) - gamma * p for j, p in enumerate(row)) for i, row in rows))

    def solve(self, b: Sequence[Exact]) -> list[Exact]:
        """(I − γP)⁻¹b, over as many states as b has."""
        rows = [{j: p for j, p in enumerate(row[: len(b)]) if p} for row in self.rows[: len(b)]]
        x = fixed_point(b, self.model.discount, rows)
        return [x[i] for i in range(len(b))]

    def inverse(self) -> tuple[Term, Term]:
        """The determinant of I − γP, as the product of its pivots, and its adjugate."""
        n = len(self.rows)
        units = [[Rational(int(i == j)) for i in range(n)] for j in range(n)]
        determinant = 1 / prod(self.solve(unit[: j + 1])[j] for j, unit in enumerate(units))
        columns = [[determinant * x for x in self.solve(unit)] for unit in units]
        return by_terms(determinant, self.model.decimals), table(self.model, zip(*columns, strict=True))


def over(determinant: Term, adjugate: Term) -> Term:
    return adjugate if determinant == ONE else 1 / determinant * adjugate


def write_matrices(page: Working, xs: Sequence[Quantity]) -> list[Exact]:
    """Add v = r + γPv for these unknowns, and return r, which takes in the values that are known."""
    mdp = page.model
    known = list(
        dict.fromkeys(y for x in xs for y in unknowns(page.latest[x]) if y not in xs and y in page.latest)
    )
    rewards = [Linear.of(page.written_in(page.latest[x], known)).constant for x in xs]
    right = table(mdp, zip(rewards)) + Transitions.among(mdp, xs).discounted * column(xs)
    reason: Words = (in_letters(mdp),)
    if any(page.form(y).constant for y in known):
        reason += (", with the terminal values in ", r)
    page.add(
        Step(equation(column(xs), right), "algebra", page.facts([*xs, *known]), reason, ("Matrix form",))
    )
    return rewards


def in_letters(mdp: MDP) -> Term:
    return equation(v, r + discounted(mdp) * v)


def discounted(mdp: MDP) -> Term:
    """γP, in letters."""
    return P if mdp.discount == 1 else GAMMA * P


def invert(page: Working, xs: Sequence[Quantity], rewards: Sequence[Exact]) -> bool:
    """Go on from the matrix form to the values, if the inverse is small enough to show."""
    mdp, transitions = page.model, Transitions.among(page.model, xs)
    if len(xs) > LARGEST_INVERTED or not fits((inverse := transitions.inverse())[1]):
        return False
    b, letters = table(mdp, zip(rewards)), IDENTITY - discounted(mdp)
    collected = equation(transitions.complement * column(xs), b)
    page.add(Step(collected, "algebra", (page.steps[-1].statement,), (equation(letters * v, r),)))
    solved = equation(column(xs), over(*inverse) * b)
    page.add(Step(solved, "algebra", (collected,), (equation(v, letters**-1 * r),), ("Invert",)))
    found = zip(xs, transitions.solve(rewards), strict=True)
    values = {x: page.claims.get(x, Linear(value, {}).term(mdp.decimals)) for x, value in found}
    page.state(Step(all_equal(values), "algebra", (solved,), ("multiply out",)))
    return True
