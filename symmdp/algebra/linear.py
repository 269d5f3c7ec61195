"""The linear system x = b + γPx, solved exactly.

P is sparse, and I − γP must have non-zero principal minors, as it does for a Markov chain that is
discounted or sure to end. There are three methods, by which entries are symbolic.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from math import prod

from flint import fmpq_mat, fmpq_poly, fmpz, fmpz_mat

from symmdp.algebra.graph import components
from symmdp.algebra.polynomial import Names, Polynomial, constant, degrees, monomials
from symmdp.algebra.rational import (
    Exact,
    Rational,
    RationalFunction,
    parts,
    ratio,
    total,
    variable,
    variables,
)
from symmdp.errors import LimitError

MAX_LINKED_STATES = 2_000  # that all lead to one another, when every parameter is fixed
MAX_SYMBOLIC_STATES = 1_000
MAX_WORK = 400_000_000  # products of terms, in an elimination with symbolic probabilities

Rows = Sequence[Mapping[int, Exact]]


@dataclass(frozen=True)
class Vector:
    """Entries over one denominator. Cancelling costs more than solving, so it waits until one is read."""

    numerators: Sequence[Exact]
    denominator: Exact = Rational(1)

    def __getitem__(self, i: int) -> Exact:
        return self.numerators[i] / self.denominator

    def __len__(self) -> int:
        return len(self.numerators)


def fixed_point(b: Sequence[Exact], gamma: Exact, P: Rows) -> Vector:
    """The x for which x = b + γPx."""
    symbolic = variables(*(p for row in P for p in row.values()))
    if not symbolic and not variables(gamma):
        return _by_blocks(b, gamma, P)
    if len(b) > MAX_SYMBOLIC_STATES:
        raise LimitError(
            f"a closed form for {len(b):,} states is past the limit of {MAX_SYMBOLIC_STATES:,}; "
            f"fix {' and '.join(sorted({*symbolic, *variables(gamma)}))}"
        )
    return _by_elimination(b, gamma, P) if symbolic else _by_characteristic_polynomial(b, gamma, P)


def _by_monomial(b: Sequence[Exact]) -> tuple[list[Exact], list[list[int]]]:
    """Write a vector as a sum of integer columns, each times a weight: symbols are more right-hand sides."""
    if not (names := variables(*b)):
        scale = reduce(fmpz.lcm, (x.denominator for x in b), fmpz(1))
        return [Rational(1, scale)], [[(x * scale).numerator for x in b]]
    *entries, scale = _cleared([*b, Rational(1)], names)
    terms = [monomials(entry) for entry in entries]
    used = sorted({powers for entry in terms for powers in entry})
    weights = [
        prod(variable(name) ** k for name, k in zip(names, powers, strict=True)) / ratio(names, scale)
        for powers in used
    ]
    return weights, [[entry.get(powers, 0) for entry in terms] for powers in used]


def _cleared(xs: Sequence[Exact], names: Names) -> list[Polynomial]:
    """Polynomials in the same proportions as the values."""
    fractions = [parts(x, names) for x in xs]
    scale = reduce(lambda a, b: a * (b / a.gcd(b)), (den for _, den in fractions))
    return [num * (scale / den) for num, den in fractions]


def _by_blocks(b: Sequence[Exact], gamma: Rational, P: Rows) -> Vector:
    """Numbers: solve each strongly connected block once all that it leads to is known."""
    x: dict[int, Exact] = {}
    for block in components(range(len(b)), P.__getitem__):
        known = [b[i] + gamma * total(p * x[j] for j, p in P[i].items() if j in x) for i in block]
        if len(block) == 1:
            x[block[0]] = known[0] / (1 - gamma * P[block[0]].get(block[0], 0))
            continue
        if len(block) > MAX_LINKED_STATES:
            raise LimitError(
                f"{len(block):,} states that all lead to one another are past the limit of "
                f"{MAX_LINKED_STATES:,} for exact answers; give a tolerance to solve in floats"
            )
        place = {i: k for k, i in enumerate(block)}
        A = fmpq_mat(len(block), len(block))
        for i, k in place.items():
            A[k, k] = 1
            for j in P[i].keys() & place.keys():
                A[k, place[j]] -= gamma * P[i][j]
        weights, columns = _by_monomial(known)
        for i, row in zip(block, A.solve(fmpq_mat(columns).transpose()).tolist(), strict=True):
            x[i] = total(w * entry for w, entry in zip(weights, row, strict=True))
    return Vector([x[i] for i in range(len(b))])


def _by_characteristic_polynomial(b: Sequence[Exact], gamma: RationalFunction, P: Rows) -> Vector:
    """γ alone. With P = M/q for an integer matrix M, and t = γ/q, the denominator is det(I − tM) = Σ cₖtᵏ.

    The numerators' coefficients are x₀ = b and xₖ = Mxₖ₋₁ + cₖb.
    """
    n, q = len(b), reduce(fmpz.lcm, (p.denominator for row in P for p in row.values()), fmpz(1))
    M = fmpz_mat(n, n)
    for i, row in enumerate(P):
        for j, p in row.items():
            M[i, j] = (p * q).numerator
    c = M.charpoly().coeffs()[::-1]
    t = fmpq_poly([0, 1], q)

    def in_gamma(coefficients: list[int]) -> Exact:
        return ratio(gamma.names, (fmpq_poly(coefficients)(t) * q**n).numer())

    numerators: list[Exact] = [Rational(0)] * n
    weights, columns = _by_monomial(b)
    scale = weights[0] if len(weights) == 1 and not variables(*weights) else Rational(1)
    for weight, column in zip(weights, columns, strict=True):
        x = [first := fmpz_mat(n, 1, column)]
        for k in range(1, n):
            x.append(M * x[-1] + first * c[k])
        series = zip(*(xk.entries() for xk in x), strict=True)
        weight /= scale
        numerators = [old + weight * in_gamma(list(new)) for old, new in zip(numerators, series, strict=True)]
    return Vector(numerators, in_gamma(c) / scale)


def _by_elimination(b: Sequence[Exact], gamma: Exact, P: Rows) -> Vector:
    """Symbolic probabilities: fraction-free elimination, cheapest pivot first (Markowitz's order)."""
    n = len(b)
    names = variables(gamma, *b, *(p for row in P for p in row.values()))
    rows: dict[int, dict[int, Polynomial]] = {}  # row i says Σⱼ row[j]·xⱼ = row[n]
    for i in range(n):
        entries = {j: -gamma * p for j, p in P[i].items()} | {i: 1 - gamma * P[i].get(i, 0), n: b[i]}
        rows[i] = dict(zip(entries, _cleared(list(entries.values()), names), strict=True))
    users = [{i for i in rows if j in rows[i]} for j in range(n)] + [set()]
    budget, pivots = _Budget(names, variables(gamma, *(p for row in P for p in row.values()))), []
    while rows:
        k = min(rows, key=lambda i: (len(rows[i]) - 2) * (len(users[i]) - 1))
        pivots.append((k, pivot := rows.pop(k)))
        for j in pivot:
            users[j].discard(k)
        for i in users[k]:
            rows[i] = _eliminated(rows[i], pivot, k, budget)
            for j in pivot.keys() - {k}:
                users[j].add(i)

    x = {n: -constant(names, 1)}  # over the common denominator −x[n]
    for k, row in reversed(pivots):
        rest = -sum(budget.product(entry, x[j]) for j, entry in row.items() if j != k)
        common = rest.gcd(row[k])
        if not (extra := row[k] / common).is_one():
            x = {j: budget.product(value, extra) for j, value in x.items()}
        x[k] = rest / common
    return Vector([ratio(names, x[i]) for i in range(n)], ratio(names, -x[n]))


@dataclass
class _Budget:
    """Stops an elimination that is swelling, and names the parameter that is most to blame."""

    names: Names
    in_matrix: Names
    spent: int = 0

    def product(self, a: Polynomial, b: Polynomial) -> Polynomial:
        self.spent += len(a) * len(b)
        if self.spent > MAX_WORK:
            spans = Counter(dict(zip(self.names, degrees(max(a, b, key=len)), strict=True)))
            worst = max(self.in_matrix, key=lambda name: (name != "gamma", spans[name]))
            raise LimitError(
                f"the closed form in {', '.join(self.names)} would be enormous, and is past the limit "
                f"on the work of an elimination; fix {worst} first"
            )
        return a * b


def _eliminated(
    row: dict[int, Polynomial], pivot: dict[int, Polynomial], k: int, budget: _Budget
) -> dict[int, Polynomial]:
    """The row without xₖ, divided by the gcd of its entries."""
    common = row[k].gcd(pivot[k])
    keep, remove = pivot[k] / common, row[k] / common
    new = {j: budget.product(entry, keep) for j, entry in row.items() if j != k}
    for j in pivot.keys() - {k}:
        new[j] = new.get(j, 0) - budget.product(pivot[j], remove)
    divisor = reduce(lambda a, b: a if a.is_one() else a.gcd(b), sorted(new.values(), key=len))
    return {j: entry / divisor for j, entry in new.items()}
