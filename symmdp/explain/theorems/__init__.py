"""The course's theorems, and the means to write more."""

from collections.abc import Mapping
from importlib import import_module

from symmdp.explain.theorems.library import LIBRARY, theorem
from symmdp.explain.theorems.writing import Proof
from symmdp.proof.derivation import Step
from symmdp.syntax.term import Operand, Sym, Term, Words, equation

__all__ = ["LIBRARY", "Proof", "cited", "theorem"]

for _topic in "series", "returns", "bellman", "maxima", "operators", "policies", "counterexamples":
    import_module(f"{__name__}.{_topic}")  # which enters its proofs in the library


def cited(
    name: str,
    statement: Term,
    values: Mapping[str, Operand],
    premises: tuple[Term, ...] = (),
    reason: Words = (),
    heading: Words = (),
) -> Step:
    """A step of a worked solution that follows by arithmetic from a theorem, at these values."""
    witness = tuple(equation(Sym(variable), value) for variable, value in values.items())
    return Step(statement, "cite", premises, reason, heading, witness, cites=theorem(name))
