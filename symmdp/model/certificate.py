"""What a solver hands to the checker, beside a policy's values, when the discount is 1."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from symmdp.algebra import Exact, Rational, evaluate, to_term
from symmdp.syntax.term import RELATIONS, Apply, Term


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


def pack(data: Any) -> Term:
    """Nested sequences of exact values and relations as one Term, to be the witness of a step."""
    if isinstance(data, Sequence):
        return Apply("tuple", tuple(map(pack, data)))
    return data if isinstance(data, Term) else to_term(Rational(0) + data)


def unpack(witness: Term) -> Any:
    if isinstance(witness, Apply) and witness.op == "tuple":
        return tuple(map(unpack, witness.args))
    return witness if isinstance(witness, Apply) and witness.op in RELATIONS else evaluate(witness)
