"""The theorems, as they stand, at particular values, or for a model."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

from symmdp.display import Display
from symmdp.errors import InputError, within
from symmdp.explain.theorems import LIBRARY, theorem
from symmdp.explain.theorems.instances import instantiated, with_potential
from symmdp.formats.files import VERSION
from symmdp.model import MDP
from symmdp.proof.axioms import AXIOMS
from symmdp.proof.derivation import Derivation
from symmdp.proof.reading import reader_for
from symmdp.render.document import Block, Document, Heading, Table
from symmdp.syntax import canonical
from symmdp.syntax.term import Term

Key = TypeVar("Key")
POTENTIAL = re.compile(r"(?:Phi|Φ)\((.+)\)")  # as the command line gives one state's


def prove(name: str, model: MDP | None = None, /, **values: object) -> Derivation:
    """A theorem with its proof, which the checker has confirmed step by step.

    Parameters
    ----------
    name
        One of `theorems()`.
    model
        States the theorem for this model, and refuses if the model breaks a hypothesis.
    **values
        Values for the theorem's variables, or for the model's parameters. With a model, `Phi` maps
        states to their potentials.

    Examples
    --------
    >>> import symmdp as sm
    >>> from symmdp.syntax import to_text
    >>> sm.prove("return-bounds").verdict
    'verified'
    >>> to_text(sm.prove("return-bounds", sm.load("cyclic")).claim)
    '0 ≤ G_t ≤ 5/(1 − γ)'
    """
    if name in AXIOMS:
        raise InputError(f"{name} is an axiom, and so has no proof")
    if model is None and not values:
        return theorem(name)
    if not isinstance(model, MDP | None):
        raise InputError(f"a theorem is stated for a model, such as sm.load({model!r})")
    given, potential = dict[str, object](), dict[object, object]()
    for key, value in values.items():
        if canonical(key) == "Phi" and isinstance(value, Mapping):
            potential |= value
        elif found := POTENTIAL.fullmatch(key):
            potential[found[1].strip()] = value
        else:
            given[canonical(key)] = value
    if model is not None:
        model = model.at({key: given.pop(key) for key in [*given] if key in model.vocabulary.symbols})
    proof = instantiated(theorem(name), _terms(given, model), model)
    return with_potential(proof, _terms(potential, model)) if potential else proof


class Catalogue(Display, dict[str, str]):
    """The title of each theorem, counterexample and lemma, by name."""

    def document(self) -> Document:
        blocks: list[Block] = []
        for kind in "theorem", "counterexample", "lemma":
            rows = tuple(((name,), (title,)) for name, title in self.items() if LIBRARY[name].kind == kind)
            blocks += [Heading((f"{kind.capitalize()}s",)), Table(((("name",), ("statement",))), rows)]
        return Document((), tuple(blocks))

    def data(self) -> dict[str, Any]:
        listed = [{"name": name, "kind": LIBRARY[name].kind, "title": title} for name, title in self.items()]
        return {"version": VERSION, "theorems": listed}


def theorems() -> Catalogue:
    """All that `prove` can prove."""
    return Catalogue({name: entry.title for name, entry in LIBRARY.items()})


def _terms(values: Mapping[Key, object], model: MDP | None) -> dict[Key, Term]:
    read, terms = reader_for(model), {}
    for name, value in values.items():
        with within(f"{name} = {value}"):
            terms[name] = read(str(value))
    return terms
