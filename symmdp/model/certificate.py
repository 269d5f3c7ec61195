"""What a solver hands to the checker, beside its answer."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from symmdp.algebra import Exact, Rational, Region, Vector, evaluate, to_term, variables
from symmdp.syntax.term import RELATIONS, Apply, Term

MAX_RIVALS = 1_000  # policies that are evaluated one by one, to see whether V* is defined at discount 1

Tied = tuple[Hashable, ...] | None  # the actions with Q* = V* in a state, or None where V* is undefined


class LongRun(NamedTuple):
    """A chain's expected reward over n steps is n·gain + bias − Σ wave[n mod its period] + o(1).

    Each vector has an entry for every state of the chain, in the model's order. It holds where the
    `conditions` do, and there each variable of `substitution` equals the value beside it.
    """

    gain: Sequence[Exact]
    bias: Sequence[Exact]
    stationary: Sequence[Exact]  # sums to 1 over each closed class
    waves: Sequence[Sequence[Sequence[Exact]]]
    conditions: Sequence[Term] = ()
    substitution: Sequence[tuple[Exact, Exact]] = ()

    @property
    def point(self) -> dict[str, Exact]:
        return {variables(x)[0]: value for x, value in self.substitution}


class Class(NamedTuple):
    """States that all lead to one another, by their places in the chain."""

    states: Sequence[int]
    closed: bool
    period: int  # 0 for a state that the chain never returns to


class Structure(NamedTuple):
    """The communicating classes of a chain, where the `conditions` hold."""

    classes: Sequence[Class]
    conditions: Sequence[Term] = ()


class Optimum(NamedTuple):
    """A deterministic policy that is optimal throughout `where`, and its values, with costs negated.

    A policy lists an action for each state in the model's order, with None for a terminal one. At discount 1,
    `rivals` holds each policy that might swing above the best value without having one, and its long run.
    """

    where: Region
    policy: tuple[Hashable, ...]
    solution: Vector | LongRun
    rivals: Sequence[tuple[tuple[Hashable, ...], LongRun]] = ()


class Trajectory(NamedTuple):
    start: Hashable
    steps: tuple[tuple[Hashable, Exact, Hashable], ...]  # action, reward and next state
    probability: Exact
    total: Exact  # its return

    @property
    def last(self) -> Hashable:
        return self.steps[-1][2] if self.steps else self.start


class Surd(NamedTuple):
    """whole + weight·√square."""

    whole: Exact
    weight: Exact
    square: Exact


def pack(data: Any) -> Term:
    """Nested sequences of exact values and relations as one Term, to be the witness of a step."""
    if isinstance(data, Sequence):
        return Apply("tuple", tuple(map(pack, data)))
    return data if isinstance(data, Term) else to_term(Rational(0) + data)


def unpack(witness: Term) -> Any:
    if isinstance(witness, Apply) and witness.op == "tuple":
        return tuple(map(unpack, witness.args))
    return witness if isinstance(witness, Apply) and witness.op in RELATIONS else evaluate(witness)
