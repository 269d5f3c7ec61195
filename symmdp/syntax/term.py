"""Term: mathematics as it is written. Nothing here simplifies, so 0.6(5 + γV) stays as it stands.

An `Apply` is one of these operators, or else a function named by its `op`, such as a proof's R(t).

====================================  ================================================================
``+  *``                              any number of arguments; a − b is ``+`` of a and ``neg`` b
``neg  /  ^``
``=  !=  <  <=  >  >=  ~  in``        two arguments; 0 < p < 1 is ``and`` of its links
``and  or  not  =>  <=>``             TRUE is the empty ``and``, FALSE the empty ``or``
``max  min  abs  sqrt  log  ceil``
``cases``                             value, condition, value, condition…; the first that holds counts
``root``                              a polynomial in x, and k: its k-th real root, ascending from 0
``matrix  row  transpose``            a matrix of rows; a vector is a matrix with one column
``set  tuple  repeat  dots``
``oo  undefined``                     no arguments
``stable``                            no arguments: that a linear-quadratic system's policy is stable
``given``                             the bar among a function's arguments, as in p(s', r | s, a)
``norm``                              the maximum norm, or with a second argument p, the p-norm
``E  E_pi  Pr``                       expectation, under a policy, and probability
``G_  R_`` …                          a name that ends in _ takes its argument as a subscript: G_t
====================================  ================================================================
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TypeGuard


class Term:
    """A node of the tree. Arithmetic builds a larger tree; `==` compares trees."""

    __slots__ = ()

    @property
    def children(self) -> tuple[Term, ...]:
        return ()

    def map(self, change: Callable[[Term], Term]) -> Term:
        """This node with `change` applied to each child."""
        return self

    def __add__(self, other: Operand) -> Term:
        return Apply("+", (*operands(self, "+"), term(other)))

    def __radd__(self, other: Operand) -> Term:
        return term(other) + self

    def __sub__(self, other: Operand) -> Term:
        return self + -term(other)

    def __rsub__(self, other: Operand) -> Term:
        return term(other) - self

    def __mul__(self, other: Operand) -> Term:
        return Apply("*", (*operands(self, "*"), term(other)))

    def __rmul__(self, other: Operand) -> Term:
        return term(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return apply("/", self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return apply("/", other, self)

    def __pow__(self, other: Operand) -> Term:
        return apply("^", self, other)

    def __neg__(self) -> Term:
        return apply("neg", self)


Operand = Term | int | Fraction
Words = tuple[str | Term, ...]  # prose with mathematics in it; the strings are plain text


@dataclass(frozen=True, slots=True)
class Num(Term):
    """A rational number, never negative. `places` is set when it is written as a decimal."""

    value: Fraction
    places: int | None = field(default=None, compare=False)

    def __hash__(self) -> int:
        return hash(self.value.as_integer_ratio())  # a Fraction's own hash takes a modular inverse


@dataclass(frozen=True, slots=True)
class Sym(Term):
    """A parameter or a variable. Greek letters go by their ASCII names: `gamma`, `r_max`, `s'`."""

    name: str


@dataclass(frozen=True, slots=True)
class Name(Term):
    """The label of a state, action or observation of a model."""

    text: str


@dataclass(frozen=True, slots=True)
class Apply(Term):
    op: str
    args: tuple[Term, ...] = ()
    _hash: int = field(default=0, init=False, repr=False, compare=False)

    def __hash__(self) -> int:
        if not self._hash:
            object.__setattr__(self, "_hash", hash((self.op, self.args)))
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        return Apply, (self.op, self.args)  # without the hash, which differs between processes

    @property
    def children(self) -> tuple[Term, ...]:
        return self.args

    def map(self, change: Callable[[Term], Term]) -> Term:
        return Apply(self.op, tuple(map(change, self.args)))


@dataclass(frozen=True, slots=True)
class Quantity(Term):
    """V(s), Q*_3(s, a), J^safe, pi*(s), G_max_T and the like.

    `policy` is None when unmarked, "*" when optimal, and otherwise a name. `steps` counts the decisions left.
    """

    kind: str
    args: tuple[Term, ...] = ()
    policy: str | None = None
    steps: Term | None = None

    @property
    def children(self) -> tuple[Term, ...]:
        return self.args if self.steps is None else (*self.args, self.steps)

    def map(self, change: Callable[[Term], Term]) -> Term:
        return replace(self, args=tuple(map(change, self.args)), steps=self.steps and change(self.steps))


@dataclass(frozen=True, slots=True)
class Binder(Term):
    """`sum`, `max`, `min`, `argmax`, `lim` or `forall`, over a variable.

    `bounds` is the first and last index, one set (or the point of a limit), or empty where it is understood.
    """

    op: str
    variable: Sym
    bounds: tuple[Term, ...]
    body: Term

    @property
    def children(self) -> tuple[Term, ...]:
        return (*self.bounds, self.body)

    def map(self, change: Callable[[Term], Term]) -> Term:
        return Binder(self.op, self.variable, tuple(map(change, self.bounds)), change(self.body))


ZERO, ONE = Num(Fraction(0)), Num(Fraction(1))
TRUE, FALSE = Apply("and"), Apply("or")
INFINITY, UNDEFINED = Apply("oo"), Apply("undefined")
GIVEN, DOTS, STABLE = Apply("given"), Apply("dots"), Apply("stable")
RELATIONS = ("=", "!=", "<", "<=", ">", ">=")


def term(x: Operand) -> Term:
    if isinstance(x, Term):
        return x
    return Num(Fraction(x)) if x >= 0 else -Num(Fraction(-x))


def apply(op: str, *args: Operand) -> Apply:
    return Apply(op, tuple(map(term, args)))


def equation(left: Operand, right: Operand) -> Apply:
    return apply("=", left, right)


def is_a(x: Term, *ops: str) -> TypeGuard[Apply]:
    return isinstance(x, Apply) and x.op in ops


def operands(x: Term, op: str) -> tuple[Term, ...]:
    """The summands, factors or conjuncts of x: x alone when it is not an `op`."""
    return x.args if isinstance(x, Apply) and x.op == op else (x,)


def joined(op: str, parts: Iterable[Term]) -> Term:
    """The flat sum, product, conjunction, disjunction, maximum or minimum of any number of terms."""
    args = tuple(arg for part in parts for arg in operands(part, op))
    if len(args) == 1:
        return args[0]
    return {"+": ZERO, "*": ONE}[op] if not args and op in "+*" else Apply(op, args)


def cases(branches: Iterable[tuple[Term, Term]]) -> Term:
    """A formula by cases, from (value, condition) pairs that cover the range. One case is just its value."""
    args = tuple(part for branch in branches for part in branch)
    return args[0] if len(set(args[::2])) == 1 else Apply("cases", args)


def branches(x: Term) -> list[tuple[Term, Term]]:
    """The (value, condition) pairs of x, whether or not it is a formula by cases."""
    args = operands(x, "cases")
    return [(x, TRUE)] if len(args) == 1 else list(zip(args[::2], args[1::2], strict=True))


def matrix(rows: Iterable[Iterable[Operand]]) -> Apply:
    return Apply("matrix", tuple(apply("row", *row) for row in rows))


def subterms(x: Term) -> Iterator[Term]:
    waiting = [x]
    while waiting:
        yield (x := waiting.pop())
        waiting += x.children[::-1]


def free_symbols(x: Term) -> set[Sym]:
    found: set[Sym] = set()
    waiting = [x]
    for part in waiting:
        if isinstance(part, Sym):
            found.add(part)
        elif isinstance(part, Binder):
            found |= free_symbols(part.body) - {part.variable}
            waiting += part.bounds
        elif not (isinstance(part, Apply) and part.op == "root"):
            waiting += part.children
    return found


def substitute(x: Term, values: Mapping[Term, Term]) -> Term:
    """Replace subterms all at once, renaming a bound variable that would capture a free one."""
    if x in values:
        return values[x]
    if isinstance(x, Apply) and x.op == "root":
        return x
    if not isinstance(x, Binder):
        return x.map(lambda child: substitute(child, values))
    inner = {old: new for old, new in values.items() if x.variable not in free_symbols(old)}
    taken, variable = set().union(*map(free_symbols, inner.values())), x.variable
    while variable in taken or (variable != x.variable and variable in free_symbols(x.body)):
        variable = Sym(variable.name + "'")
    bounds = tuple(substitute(bound, values) for bound in x.bounds)
    return Binder(x.op, variable, bounds, substitute(x.body, {**inner, x.variable: variable}))
