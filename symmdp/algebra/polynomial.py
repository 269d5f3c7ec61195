"""Integer polynomials in named variables, on FLINT: dense in one variable, sparse in several."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from flint import fmpz_mpoly_ctx, fmpz_poly

Polynomial = Any  # fmpz_poly or fmpz_mpoly; both have +, -, *, exact /, gcd and factor
Names = tuple[str, ...]
Powers = tuple[int, ...]


@cache
def _context(names: Names) -> Any:
    return fmpz_mpoly_ctx.get(tuple(map(ascii, names)), "lex")


def build(names: Names, coefficients: Mapping[Powers, int]) -> Polynomial:
    if len(names) != 1:
        return _context(names).from_dict(dict(coefficients))
    return fmpz_poly([coefficients.get((k,), 0) for k in range(max(coefficients, default=(0,))[0] + 1)])


def constant(names: Names, value: int) -> Polynomial:
    return fmpz_poly([value]) if len(names) == 1 else _context(names).constant(value)


def monomials(poly: Polynomial) -> dict[Powers, int]:
    """The non-zero coefficients, by the powers of the variables."""
    if isinstance(poly, fmpz_poly):
        return {(k,): c for k, c in enumerate(poly.coeffs()) if c}
    return {tuple(map(int, powers)): c for powers, c in poly.terms()}


def degrees(poly: Polynomial) -> Powers:
    return (poly.degree(),) if isinstance(poly, fmpz_poly) else poly.degrees()


def rename(poly: Polynomial, old: Names, new: Names) -> Polynomial:
    """The same polynomial over other variables, which include all that it uses."""
    if old == new:
        return poly
    if len(old) > 1 and len(new) > 1:
        return poly.project_to_context(_context(new))
    if poly.is_constant():
        return constant(new, poly.leading_coefficient())
    if len(old) == 1 and poly.degree() == 1:
        return _context(new).gen(new.index(old[0])) * poly[1] + poly[0]
    if poly.is_constant():
        return constant(new, poly.leading_coefficient() if poly else 0)
    places = [old.index(name) if name in old else None for name in new]
    moved = {tuple(0 if i is None else powers[i] for i in places): c for powers, c in monomials(poly).items()}
    return build(new, moved)
