"""Linear-quadratic control: the state moves by x′ = Ax + Bu, and each step costs xᵀQx + uᵀRu."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from types import MappingProxyType
from typing import Any, NoReturn

from symmdp.algebra import Rational, to_term, variables
from symmdp.algebra.dense import Matrix, characteristic, transposed
from symmdp.errors import InputError, LimitError
from symmdp.model.declarations import Declarations
from symmdp.model.mdp import MDP
from symmdp.model.scalars import Scalars
from symmdp.model.written import as_mapping, as_whole_number, check_keys, line_of, quoted, refusal
from symmdp.syntax import DEFAULT, Vocabulary, notation
from symmdp.syntax.term import Num, Quantity, Term, free_symbols, is_a, matrix, subterms, term

MAX_DIMENSION = 8  # of the state and of the control
MAX_HORIZON = 1_000
KEYS = ("A", "B", "Q", "R", "final", "discount", "parameters", "horizon", "policy", "name", "notation")


class LinearQuadratic(MDP):
    """An MDP whose states and actions are real vectors. Its quantities are P and K.

    Parameters
    ----------
    A, B, Q, R
        Each is a list of rows, or a number. R is positive definite, and Q positive semidefinite.
    final
        The matrix of the cost at the horizon. By default it is 0.
    policy
        The matrix K of a policy u = Kx. A name in it that is not declared is any real number.
    discount, parameters, horizon, name, notation
        As for an `MDP`, except that the discount is 1 by default.

    Examples
    --------
    >>> LinearQuadratic(A=[[1, 1], [0, 1]], B=[0, 0.5], Q=[[1, 0], [0, 0]], R=1).B
    [[0], [1/2]]
    """

    keywords: Mapping[str, Any]
    A: Matrix
    B: Matrix
    Q: Matrix
    R: Matrix
    final: Matrix
    K: Matrix | None  # the policy

    minimise, notes = True, ()
    start = policy = policy_name = observations = grid = clock = None
    terminal = state_rewards = entry_rewards = MappingProxyType({})
    policies = MappingProxyType({})

    def __init__(self, **keywords: Any) -> None:
        check_keys(keywords, KEYS, "a linear-quadratic system")
        given = {key: x for key, x in keywords.items() if x is not None}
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
        vars(self).update(
            {key: found[key] for key in "ABQR"},
            keywords=given,
            final=found.get("final") or [[Rational(0)] * len(found["A"]) for _ in found["A"]],
            K=found.get("policy"),
            ranges=declarations.settle()[0],
            discount=declarations.discount,
            decimals=scalars.decimals,
            horizon=_horizon(given["horizon"]) if "horizon" in given else None,
            name=given.get("name") and str(given["name"]),
            notation=notation(given.get("notation", DEFAULT)),
        )
        self._check(found)

    def _check(self, found: Mapping[str, Matrix]) -> None:
        for name in {"P", "K"} & {*self.parameters, *self.fixed}:
            raise InputError(f"{name} stands for an answer here, so it cannot name a parameter")
        n, m = len(self.A), len(self.B[0])
        shapes = {"A": (n, n), "B": (n, m), "Q": (n, n), "R": (m, m), "final": (n, n), "policy": (m, n)}
        for key, a in found.items():
            if (len(a), len(a[0])) != shapes[key]:
                cause = "{} must be {}×{}, but is {}×{}".format(key, *shapes[key], len(a), len(a[0]))
                raise refusal(cause, self.keywords[key])
            if key in ("Q", "R", "final"):
                op, kind = (">", "definite") if key == "R" else (">=", "semidefinite")
                if a != transposed(a) or not all(self.region.holds(c, op) for c in characteristic(a)[0]):
                    advice = " throughout the range; narrow it under parameters" * bool(self.parameters)
                    raise refusal(f"{key} must be symmetric and positive {kind}{advice}", self.keywords[key])

    @property
    def table(self) -> NoReturn:  # type: ignore[override]
        """Whatever lists the states comes here."""
        raise InputError("a linear-quadratic system has no list of states; ask for P or K")

    @property
    def is_scalar(self) -> bool:
        return len(self.A) == len(self.R) == 1

    @property
    def matrices(self) -> dict[str, Matrix]:
        """Those that define it, by their keywords."""
        optional = {"final": self.final if any(map(any, self.final)) else None, "policy": self.K}
        return {key: getattr(self, key) for key in "ABQR"} | {key: a for key, a in optional.items() if a}

    def shown(self, a: Matrix) -> Term:
        """A matrix or, in a scalar system, its entry."""
        rows = [[to_term(x, self.decimals and not variables(x)) for x in row] for row in a]
        return rows[0][0] if self.is_scalar else matrix(rows)

    def of_entries(self, x: Quantity) -> Term:
        """P or K as the matrix of its entries. A scalar, or an entry, stays as it is."""
        if self.is_scalar or x.args:
            return x
        rows, columns = (range(1, len(a) + 1) for a in (self.A if x.kind == "P" else self.R, self.A))
        return matrix([replace(x, args=(term(i), term(j))) for j in columns] for i in rows)

    def entries(self, x: Quantity) -> list[Quantity]:
        return [y for y in subterms(self.of_entries(x)) if isinstance(y, Quantity)]

    @cached_property
    def letters(self) -> Mapping[str, Term]:
        """What A, B, Q and R stand for. Scalars go by small letters too. A parameter's name comes first."""
        names = "ABQR" + "abqr" * self.is_scalar
        taken = {*self.parameters, *self.fixed}
        return {name: self.shown(self.matrices[name.upper()]) for name in names if name not in taken}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(
            (*self.parameters, *self.fixed, *self.letters, *"x" * self.is_scalar),
            policies=("pi",) * bool(self.K),
            horizon=self.horizon,
            dimensions=(len(self.A), len(self.R)),
            parameters=(*self.parameters, *self.fixed),
        )

    def replace(self, **keywords: Any) -> LinearQuadratic:
        system = LinearQuadratic(**{**self.keywords, **keywords})
        vars(system)["decimals"] |= self.decimals
        return system

    def at(self, values: Mapping[Any, object] | None = None, /, **named: object) -> LinearQuadratic:
        """The system with these numbers written in for parameters."""
        if not (given := [*as_mapping(values, "the values", '{"gamma": 0.9}').items(), *named.items()]):
            return self
        ranges = self.ranges.at(given, scalars := Scalars())
        declared = {ranges.symbols.get(name, name): spec for name, spec in ranges.declarations().items()}
        plain = (
            {"discount": ranges.fixed[ranges.discount]} if ranges.discount and ranges.plain_discount else {}
        )
        system = self.replace(parameters=declared, **plain)
        vars(system)["decimals"] |= scalars.decimals
        return system

    def __getstate__(self) -> dict[str, Any]:
        return {key: x for key, x in vars(self).items() if key != "cache"}


def entry(whole: Term, x: Quantity) -> Term:
    """The entry of a matrix that x names, if it names one."""
    match x.args:
        case (Num(i), Num(j)) if is_a(whole, "matrix"):
            return whole.args[int(i) - 1].children[int(j) - 1]
    return whole


def wholes(mdp: MDP, xs: Sequence[Term]) -> list[Term]:
    """These quantities, with P or K itself in place of all of its entries."""

    def whole(x: Term) -> Term:
        if not (isinstance(mdp, LinearQuadratic) and isinstance(x, Quantity)):
            return x
        bare = replace(x, args=())
        return bare if all(y in xs for y in mdp.entries(bare)) else x

    return list(dict.fromkeys(map(whole, xs)))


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
