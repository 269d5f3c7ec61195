"""The theorems by name. Each is built when it is first wanted, and checked once."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from symmdp.errors import InputError, suggestion
from symmdp.proof.axioms import AXIOMS, axiom
from symmdp.proof.derivation import Derivation


class Entry(NamedTuple):
    title: str
    kind: str  # theorem, lemma or counterexample
    build: Callable[[], Derivation]


LIBRARY: dict[str, Entry] = {}


@cache
def theorem(name: str) -> Derivation:
    """A theorem, lemma, counterexample or axiom."""
    if name in AXIOMS:
        return axiom(name)
    if name not in LIBRARY:
        advice = suggestion(name, [*LIBRARY, *AXIOMS]) or "; symmdp prove lists them"
        raise InputError(f"there is no theorem {name}{advice}")
    return LIBRARY[name].build()
