"""Linear-quadratic control: the state moves by x′ = Ax + Bu, and each step costs xᵀQx + uᵀRu."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from symmdp.algebra import Exact, Rational, Region
from symmdp.algebra.dense import Matrix, characteristic, transposed
from symmdp.errors import InputError, LimitError
from symmdp.model.declarations import Declarations
from symmdp.model.ranges import Ranges, region_of
from symmdp.model.scalars import Scalars
from symmdp.model.written import as_whole_number, check_keys, line_of, quoted, refusal
from symmdp.syntax.term import free_symbols

MAX_DIMENSION = 8  # of the state and of the control
MAX_HORIZON = 1_000
KEYS = ("A", "B", "Q", "R", "final", "discount", "parameters", "horizon", "policy")


class LinearQuadratic:
    """A system to control. Each matrix is a list of rows, or a number.

    Parameters
    ----------
    A, B, Q, R
        R is positive definite, and Q positive semidefinite.
    final
        The matrix of the cost at the horizon. By default it is 0.
    policy
        The matrix K of a policy u = Kx. A name in it that is not declared is any real number.
    discount, parameters, horizon
        As for an `MDP`, except that the discount is 1 by default.

    Examples
    --------
    >>> LinearQuadratic(A=[[1, 1], [0, 1]], B=[0, 0.5], Q=[[1, 0], [0, 0]], R=1).B
    [[0], [1/2]]
    >>> LinearQuadratic(A=1, B=1, Q=1, R=2)
    LinearQuadratic(A=1, B=1, Q=1, R=2)
    """

    def __init__(self, **keywords: Any) -> None:
        check_keys(keywords, KEYS, "a linear-quadratic system")
        self.keywords = given = {key: x for key, x in keywords.items() if x is not None}
        for key in (key for key in "ABQR" if key not in given):
            raise InputError(f"a linear-quadratic system needs A, B, Q and R, and this one has no {key}")
        declarations = Declarations(given.get("parameters"), given.get("discount", 1))
        scalars = declarations.scalars
        entries = {key: _entries(given[key], key) for key in ("policy", *"ABQR", "final") if key in given}
        for x in (x for row in entries.get("policy", ()) for x in row):
            for name in sorted(
                symbol.name for symbol in free_symbols(scalars.term(x)) if symbol.name not in scalars.fixed
            ):
                scalars.declare(name)
        found = {key: [[scalars.number(x) for x in row] for row in rows] for key, rows in entries.items()}
        self.ranges: Ranges = declarations.settle()[0]
        for name in {"P", "K"} & self.ranges.conditions.keys():
            raise InputError(f"{name} stands for an answer here, so it cannot name a parameter")
        self.region: Region = region_of(self.ranges.conditions)
        self.discount: Exact = declarations.discount
        self.decimals = scalars.decimals
        self.horizon = _horizon(given["horizon"]) if "horizon" in given else None
        self.A, self.B, self.Q, self.R = (found[key] for key in "ABQR")
        self.policy: Matrix | None = found.get("policy")
        self.final: Matrix = found.get("final") or [[Rational(0)] * len(self.A) for _ in self.A]
        self._check(found)

    def _check(self, found: Mapping[str, Matrix]) -> None:
        n, m = len(self.A), len(self.B[0])
        shapes = {"A": (n, n), "B": (n, m), "Q": (n, n), "R": (m, m), "final": (n, n), "policy": (m, n)}
        for key, a in found.items():
            if (len(a), len(a[0])) != shapes[key]:
                cause = "{} must be {}×{}, but is {}×{}".format(key, *shapes[key], len(a), len(a[0]))
                raise refusal(cause, self.keywords[key])
            if key in ("Q", "R", "final"):
                op, kind = (">", "definite") if key == "R" else (">=", "semidefinite")
                if a != transposed(a) or not all(self.region.holds(c, op) for c in characteristic(a)[0]):
                    advice = " throughout the range; narrow it under parameters" * bool(
                        self.ranges.conditions
                    )
                    raise refusal(f"{key} must be symmetric and positive {kind}{advice}", self.keywords[key])

    def __repr__(self) -> str:
        return f"LinearQuadratic({', '.join(f'{key}={x!r}' for key, x in self.keywords.items())})"

    @property
    def is_scalar(self) -> bool:
        return len(self.A) == len(self.R) == 1

    def replace(self, **keywords: Any) -> LinearQuadratic:
        return LinearQuadratic(**self.keywords | keywords)

    def at(self, values: Mapping[Any, object] | None = None, /, **named: object) -> LinearQuadratic:
        """The system with these numbers written in for parameters."""
        ranges = self.ranges.at([*(values or {}).items(), *named.items()], Scalars())
        declared = {ranges.symbols.get(name, name): spec for name, spec in ranges.declarations().items()}
        plain = (
            {"discount": ranges.fixed[ranges.discount]} if ranges.discount and ranges.plain_discount else {}
        )
        return self.replace(parameters=declared, **plain)


def _entries(given: Any, key: str) -> list[list[Any]]:
    """The rows of a matrix. A flat list is one row for a policy, and otherwise one column."""
    given = given.tolist() if hasattr(given, "tolist") else given
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [[given]]
    rows = [list(row) if isinstance(row, list | tuple) else [row] for row in given]
    if isinstance(given, Mapping) or len({len(row) for row in rows}) != 1 or not rows[0]:
        raise refusal(
            f"{key} must be a number, or rows of one length such as [[1, 1], [0, 1]], not {quoted(given)}",
            given,
        )
    if max(len(rows), len(rows[0])) > MAX_DIMENSION:
        raise LimitError(f"{key} is past the limit of {MAX_DIMENSION} rows or columns", line_of(given))
    return [list(given)] if key == "policy" and not isinstance(next(iter(given)), list | tuple) else rows


def _horizon(given: object) -> int:
    if not 0 < (horizon := as_whole_number(given, "the horizon")) <= MAX_HORIZON:
        raise LimitError(f"the horizon must be from 1 up to the limit of {MAX_HORIZON:,}", line_of(given))
    return horizon
