"""The linear system x = b + γPx, solved exactly.

P is sparse, and I − γP must have non-zero principal minors, as it does for a Markov chain that is
discounted or sure to end. There are three methods, by which entries are symbolic.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from math import prod
from operator import mul
from random import Random

from flint import fmpq_mat, fmpz, fmpz_mat, fmpz_mod_poly_ctx, fmpz_poly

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
from symmdp.progress import tracked

MAX_LINKED_STATES = 2_000  # that all lead to one another, when every parameter is fixed
MAX_SYMBOLIC_STATES = 1_000
MAX_WORK = 400_000_000  # products of terms, in an elimination with symbolic probabilities
MAX_SPREAD = 2_000_000  # terms that one of its products could have; with many parameters, few of them merge
LARGE = 150  # states, from which Wiedemann's method beats the characteristic polynomial
MERSENNE = (607, 1279, 2203, 3217, 4423, 9689, 11213, 19937)  # e for which 2ᵉ − 1 is prime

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

    def first_failure(self, b: Sequence[Exact], gamma: Exact, P: Rows) -> int | None:
        """The first i for which xᵢ = bᵢ + γΣⱼPᵢⱼxⱼ is not an identity. Nothing is cancelled on the way."""
        given = [*b, *(p for row in P for p in row.values())]
        names = variables(self.denominator, gamma, *self.numerators, *given)
        *x, below = _cleared([*self.numerators, self.denominator], names)
        discounted, whole = _cleared([gamma, Rational(1)], names)
        for i, row in enumerate(P):
            own, free, *weights = _cleared([Rational(1), b[i], *row.values()], names)
            ahead = sum(w * x[j] for w, j in zip(weights, row, strict=True))
            if whole * (own * x[i] - free * below) - discounted * ahead:
                return i
        return None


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
    if not symbolic and gamma == variable(gamma.names[0]):
        q = _common_denominator(p for row in P for p in row.values())
        if len(b) * (q + 1).bit_length() < MERSENNE[-1] - 1:
            return _by_recurrence(b, gamma, P, q)
    return _by_elimination(b, gamma, P)


def _by_monomial(b: Sequence[Exact]) -> tuple[list[Exact], list[list[int]]]:
    """Write a vector as a sum of integer columns, each times a weight: symbols are more right-hand sides."""
    names = variables(*b)
    *entries, scale = _cleared([*b, Rational(1)], names)
    if not names:
        return [Rational(1, scale)], [entries]
    terms = [monomials(entry) for entry in entries]
    used = sorted({powers for entry in terms for powers in entry})
    weights = [
        prod(variable(name) ** k for name, k in zip(names, powers, strict=True)) / ratio(names, scale)
        for powers in used
    ]
    return weights, [[entry.get(powers, 0) for entry in terms] for powers in used]


def _common_denominator(numbers: Iterable[Rational]) -> fmpz:
    return reduce(fmpz.lcm, [x.denominator for x in numbers], fmpz(1))


def _cleared(xs: Sequence[Exact], names: Names) -> list[Polynomial]:
    """Polynomials, or integers if the values are all numbers, in the same proportions as the values."""
    if all(isinstance(x, Rational) for x in xs):
        scale = _common_denominator(xs)
        return [(x * scale).numerator for x in xs]
    fractions = [parts(x, names) for x in xs]
    scale = reduce(lambda a, b: a if a == b else a * (b / a.gcd(b)), (den for _, den in fractions))
    return [num if den == scale else num * (scale / den) for num, den in fractions]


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


def _by_recurrence(b: Sequence[Exact], gamma: RationalFunction, P: Rows, q: fmpz) -> Vector:
    """γ alone. Write P = M/q with M in integers, and let Σ cₖMᵈ⁻ᵏb = 0 with c₀ = 1.

    In t = γ/q, the denominator is Σ cₖtᵏ, and the numerators' coefficients are x₀ = b, xₖ = Mxₖ₋₁ + cₖb.
    """
    n = len(b)
    M = fmpz_mat(n, n)
    for i, row in enumerate(P):
        for j, p in row.items():
            M[i, j] = (p * q).numerator
    weights, columns = _by_monomial(b)
    c = (M.charpoly().coeffs() if n < LARGE else _minimal_polynomial(M, columns, q))[::-1]
    scales = [q ** (len(c) - 1 - k) for k in range(len(c))]  # from powers of t to powers of γ

    def numerators(column: list[int]) -> list[Exact]:
        x = [first := fmpz_mat(n, 1, column)]
        for ck in c[1:-1]:
            x.append(M * x[-1] + first * ck)
        series = zip(*((xk * scale).entries() for xk, scale in zip(x, scales, strict=False)), strict=True)
        return [ratio(gamma.names, fmpz_poly(list(coefficients))) for coefficients in series]

    denominator = ratio(gamma.names, fmpz_poly([ck * scale for ck, scale in zip(c, scales, strict=True)]))
    if len(columns) == 1 and isinstance(weights[0], Rational):
        return Vector(numerators(columns[0]), denominator / weights[0])
    by_state = zip(*map(numerators, columns), strict=True)
    return Vector([total(map(mul, weights, row)) for row in by_state], denominator)


def _minimal_polynomial(M: fmpz_mat, columns: list[list[int]], q: int) -> list[int]:
    """Wiedemann's method: the shortest recurrence of the numbers uMᵏb, for a random u and mixture b.

    Its roots are at most q in size, which bounds its coefficients, so one large prime modulus recovers them.
    The chance that it misses a factor is about n/2⁶⁰, and the checker would then refute the answer.
    """
    n, rng = M.nrows(), Random(0)
    u, mixture = (fmpz_mat(1, size, [rng.getrandbits(60) for _ in range(size)]) for size in (n, len(columns)))
    x, sequence = (mixture * fmpz_mat(columns)).transpose(), []
    for _ in range(2 * n):
        sequence.append((u * x)[0, 0])
        x = M * x
    prime = next(2**e - 1 for e in MERSENNE if e > ((q + 1) ** n).bit_length() + 1)
    residues = map(int, fmpz_mod_poly_ctx(prime).minpoly(sequence).coeffs())
    return [c - prime if 2 * c > prime else c for c in residues]


def _by_elimination(b: Sequence[Exact], gamma: Exact, P: Rows) -> Vector:
    """Symbolic or very long probabilities: fraction-free elimination, in Markowitz's order."""
    n = len(b)
    names = variables(gamma, *b, *(p for row in P for p in row.values()))
    one = constant(names, 1)
    rows: dict[int, dict[int, Polynomial]] = {}  # row i says Σⱼ row[j]·xⱼ = row[n]
    for i in range(n):
        entries = {j: -gamma * p for j, p in P[i].items()} | {i: 1 - gamma * P[i].get(i, 0), n: b[i]}
        rows[i] = {j: one * x for j, x in zip(entries, _cleared([*entries.values()], names), strict=True)}
    users = [{i for i in rows if j in rows[i]} for j in range(n)] + [set()]
    budget, pivots = _Budget(names, variables(gamma, *(p for row in P for p in row.values()))), []
    for _ in tracked(range(n), "Eliminating", n):
        k = min(rows, key=lambda i: (len(rows[i]) - 2) * (len(users[i]) - 1))
        pivots.append((k, pivot := rows.pop(k)))
        for j in pivot:
            users[j].discard(k)
        for i in users[k]:
            rows[i] = _eliminated(rows[i], pivot, k, budget)
            for j in pivot.keys() - {k}:
                users[j].add(i)

    x = {n: -one}  # over the common denominator −x[n]
    for k, row in tracked(reversed(pivots), "Substituting back", n):
        rest: Polynomial = -sum(budget.product(entry, x[j]) for j, entry in row.items() if j != k)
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
        pairs = len(a) * len(b)
        self.spent += pairs * (1 + a.leading_coefficient().bit_length() // 64)
        swollen = (
            pairs > MAX_SPREAD
            and prod(j + k + 1 for j, k in zip(degrees(a), degrees(b), strict=True)) > MAX_SPREAD
        )
        if swollen or self.spent > MAX_WORK:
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
