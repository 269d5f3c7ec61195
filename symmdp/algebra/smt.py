"""Satisfiability over the reals, by z3. Its effort is counted in steps, so every machine answers alike.

Some of its arithmetic goes uncounted. A clock ends such a search, which is then undecided.
"""

from math import prod
from typing import Any

import z3

from symmdp.algebra.formula import Formula, Sign, values
from symmdp.algebra.polynomial import Names, Polynomial, degrees, monomials
from symmdp.algebra.rational import Exact, Rational, RationalFunction, size, variables

MAX_STEPS = 3_000_000
MAX_TERMS = 3_000  # z3 does not count the steps of its polynomial arithmetic, so its input is limited too
MAX_TERMS_IN_ONE = 300
MAX_DEGREE = 40
MAX_EXTENSION = 16  # the degree of the field that the formula's roots generate: four square roots
LAST_RESORT = 20_000  # milliseconds, after which a search that has stalled is undecided
STEPS_A_TERM = 1_400  # with three or more long polynomials of high degree, where late steps are very slow
LONG = 15  # terms


def satisfiable(formula: Formula) -> tuple[bool | None, dict[str, Rational] | None]:
    """Whether some point satisfies the formula (None if undecided), and that point if it is rational."""
    functions = [x for x in set(values(formula)) if isinstance(x, RationalFunction)]
    if not (steps := _steps_allowed(functions)):
        return None, None
    context = z3.Context()
    names = variables(*functions)
    solver = z3.Tactic("qfnra-nlsat", context).solver()
    solver.set(rlimit=steps, timeout=LAST_RESORT)
    solver.from_string(
        "".join(f"(declare-const x{i} Real)" for i in range(len(names)))
        + f"(assert {_formula(formula, names)})"
    )
    outcome = solver.check()
    if outcome != z3.sat:
        return (False if outcome == z3.unsat else None), None
    found: list[Any] = [solver.model().eval(z3.Real(f"x{i}", context), True) for i in range(len(names))]
    if not all(map(z3.is_rational_value, found)):
        return True, None
    return True, {name: Rational(x.as_string()) for name, x in zip(names, found, strict=True)}


def _steps_allowed(functions: list[RationalFunction]) -> int:
    terms, powers = sum(map(size, functions)), {x: degrees(x.num * x.den) for x in functions}
    if terms > MAX_TERMS or any(max(each) > MAX_DEGREE for each in powers.values()):
        return 0
    highest = dict(sorted(pair for x in functions for pair in zip(x.names, powers[x], strict=True)))
    extension = prod(k or 1 for name, k in highest.items() if name.startswith("#"))
    if extension > MAX_EXTENSION or any(size(x) > MAX_TERMS_IN_ONE for x in functions):
        return 0
    curved = [x for x in functions if size(x) >= LONG and sum(k > 1 for k in powers[x]) > 1]
    return min(STEPS_A_TERM * terms, MAX_STEPS // 10) if curved[2:] else MAX_STEPS


def _formula(formula: Formula, names: Names) -> str:
    if not isinstance(formula, Sign):
        parts = " ".join(_formula(part, names) for part in formula.parts)
        return f"(and true {parts})" if formula.every else f"(or false {parts})"
    x: Exact = formula.value
    if not isinstance(x, RationalFunction):
        return str((x > 0) - (x < 0) in formula.signs).lower()
    above, below = (_polynomial(p, [names.index(name) for name in x.names]) for p in (x.num, x.den))
    allowed = " ".join(f"({'=><'[sign]} (* {above} {below}) 0)" for sign in sorted(formula.signs))
    return f"(and (not (= {below} 0)) (or false {allowed}))"


def _polynomial(poly: Polynomial, indices: list[int]) -> str:
    terms = []
    for powers, c in monomials(poly).items():
        factors = "".join(f" x{i}" * k for i, k in zip(indices, powers, strict=True))
        terms.append(f"(* 1 {c if c > 0 else f'(- {-c})'}{factors})")
    return f"(+ 0 {' '.join(terms)})"
