"""Statements about vectors and matrices, entry by entry. V, r, P and I are the model's own."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import TypeGuard

from symmdp.algebra import Exact, evaluate, to_term
from symmdp.checking.expansion import Expansion, name_of
from symmdp.checking.repairs import negated
from symmdp.checking.truth import Placeholders
from symmdp.errors import InputError
from symmdp.model.quantities import names
from symmdp.proof.matrices import is_matrix, matrix_value
from symmdp.proof.verdict import Refuted, Unknown
from symmdp.syntax.kinds import KINDS
from symmdp.syntax.term import Apply, Quantity, Sym, Term, apply, is_a, joined, matrix, subterms

MATRICES = ("P", "I")


def is_vector(x: Term) -> TypeGuard[Quantity]:
    return (
        isinstance(x, Quantity)
        and not x.args
        and "s" in KINDS.get(x.kind, ())
        and x.kind not in ("pi", "Q", "A")
    )


def has_vectors(x: Term, letters: set[Sym]) -> bool:
    if isinstance(x, Quantity):
        return is_vector(x)
    return x in letters or is_a(x, "matrix", "tuple") or any(has_vectors(y, letters) for y in x.children)


def entrywise(statement: Term, expansion: Expansion) -> list[Term]:
    """The statements about numbers that this one stands for. Terminal states may be left out of a vector."""
    mdp = expansion.mdp
    letters = {Sym(name) for name in MATRICES if name not in mdp.parameters}
    if not has_vectors(statement, letters):
        return [statement]
    if not isinstance(statement, Apply) or len(statement.args) != 2:
        raise InputError("vectors can only be compared")
    if is_vector(x := statement.args[0]) and is_a(table := statement.args[1], "set"):
        return [apply(statement.op, *labelled(x, pair, expansion)) for pair in table.args]
    ongoing = [s for s in mdp.states if s not in mdp.terminal]
    size = max(
        (len(x.children) for x in subterms(statement) if is_a(x, "matrix", "row", "tuple")),
        default=0,
    )
    states = ongoing if size == len(ongoing) else mdp.states
    if is_vector(x) and is_listed(statement.args[1]) and is_out_of_order([*map(mdp.label, states)]):
        raise InputError("the states could be in two orders; name each one, as in V = {1: 0.5, 2: 3}")
    left, right = (entries(Matrices(expansion, states, letters)(side)) for side in statement.args)
    if is_vector(x) and not has_vectors(statement.args[1], letters):
        right *= len(left)  # V_0 = 0 speaks of every state
    return paired(statement.op, left, right)


def paired(op: str, left: list[list[Term]], right: list[list[Term]]) -> list[Term]:
    """The relation between each entry and its fellow. A row may stand for a column."""
    shapes = [(len(side), len(side[0])) for side in (left, right)]
    if shapes[0] != shapes[1] and not (1 in shapes[0] and shapes[0] == shapes[1][::-1]):
        raise InputError("the two sides differ in shape: {} × {}, and {} × {}".format(*shapes[0], *shapes[1]))
    return [apply(op, *pair) for pair in zip(sum(left, []), sum(right, []), strict=True)]


def is_listed(x: Term) -> bool:
    return is_a(x, "tuple") or (is_a(x, "matrix") and len(x.args) == 1)


def is_out_of_order(labels: list[str]) -> bool:
    """Whether the states are numbers, which the model does not have in ascending order."""
    numbers = [int(label) for label in labels if re.fullmatch("[-+]?[0-9]{1,9}", label)]
    return len(numbers) == len(labels) and numbers != sorted(numbers)


def labelled(vector: Quantity, pair: Term, expansion: Expansion) -> tuple[Term, Term]:
    """The quantity and the value in one entry of V = {cool: 2, warm: 1}."""
    if not is_a(pair, "tuple") or len(pair.args) != 2:
        raise InputError("each value needs its state, as in {cool: 2, warm: 1}")
    return expansion(replace(vector, args=(name_of(pair.args[0]),))), pair.args[1]


class Matrices:
    def __init__(self, expansion: Expansion, states: Sequence[Hashable], letters: set[Sym]) -> None:
        self.expansion, self.states, self.letters = expansion, names(expansion.mdp, *states), letters

    def __call__(self, x: Term) -> Term:
        """x with each vector and matrix written out."""
        match x:
            case Quantity() if is_vector(x):
                return matrix([self.entry(replace(x, args=(s,)))] for s in self.states)
            case Quantity():
                return x
            case Sym("I") if x in self.letters:
                return matrix([int(s == t) for t in self.states] for s in self.states)
            case Sym("P") if x in self.letters:
                return matrix([self.expansion(apply("P", s, t)) for t in self.states] for s in self.states)
            case Apply("norm", (vector,)):
                return joined("max", (apply("abs", y) for row in entries(self(vector)) for y in row))
            case Apply("tuple", args):
                return matrix([arg] for arg in args)
            case Apply("*", (*before, Apply("matrix", (Apply("row", args),)))) if self.takes_column(before):
                return self(Apply("*", (*before, Apply("tuple", args))))
            case Apply("*", (Quantity("stationary", ()) as shares, Sym("P"))):
                return apply("transpose", self(Sym("P"))) * self(shares)
            case Apply("transpose", (Apply("tuple") as vector,)):
                return self(vector)
            case Apply("^", (base, Sym("T"))) if is_matrix(written := self(base)):
                return apply("transpose", written)
        return x.map(self)

    def takes_column(self, factors: list[Term]) -> bool:
        """Whether [a, b] after these factors can only be meant as a column."""
        last = [x for x in map(self, factors) if is_matrix(x)][-1:]
        return any(len(row.children) > 1 for x in last for row in subterms(x) if is_a(row, "row"))

    def entry(self, x: Quantity) -> Term:
        """A terminal state's reward is its value, so that v = r + γPv holds there too."""
        ended = self.expansion.state(x.args[0]) in self.expansion.mdp.terminal
        return self.expansion(replace(x, kind="V") if ended and x.kind == "r" else x)


class Entries(Placeholders):
    """Matrix arithmetic in which each quantity is a variable. A line is judged where it is defined."""

    def value(self, x: Term) -> Exact:
        return evaluate(x, self)

    def require(self, *_: object) -> None:
        pass


def entries(x: Term) -> list[list[Term]]:
    if not is_matrix(x):
        return [[x]]
    if is_a(x, "matrix"):
        return [list(row.children) for row in x.args]
    if is_a(x, "transpose"):
        return [list(column) for column in zip(*entries(x.args[0]), strict=True)]
    if is_a(x, "neg"):  # which keeps the decimals as they were written
        return [[negated(entry) for entry in row] for row in entries(x.args[0])]
    try:
        rows = matrix_value(reader := Entries(), x)  # type: ignore[arg-type]
    except (Refuted, Unknown) as error:
        raise InputError(str(error)) from None
    return [[reader.restored(to_term(entry)) for entry in row] for row in rows]
