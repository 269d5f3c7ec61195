"""The theorems, as they stand, at particular values, or for a model."""

from collections.abc import Mapping
from typing import Any

from symmdp.display import Display
from symmdp.errors import InputError
from symmdp.explain.theorems import LIBRARY, theorem
from symmdp.explain.theorems.instances import instantiated
from symmdp.formats.files import VERSION
from symmdp.model import MDP
from symmdp.proof.axioms import AXIOMS
from symmdp.proof.derivation import Derivation
from symmdp.proof.reading import reader_for
from symmdp.render.document import Block, Document, Heading, Table
from symmdp.syntax import canonical
from symmdp.syntax.term import Term


def prove(name: str, model: MDP | None = None, /, **values: object) -> Derivation:
    """A theorem with its proof, which the checker has confirmed step by step.

    Parameters
    ----------
    name
        One of `theorems()`.
    model
        States the theorem for this model, and refuses if the model breaks a hypothesis.
    **values
        Values for the theorem's variables, or for the model's parameters.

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
    given = {canonical(key): value for key, value in values.items()}
    if model is not None:
        if not isinstance(model, MDP):
            raise InputError(f"a theorem is stated for a model, such as sm.load({model!r})")
        model = model.at({key: given.pop(key) for key in [*given] if key in model.vocabulary.symbols})
    return instantiated(theorem(name), _terms(given, model), model)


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


def _terms(values: Mapping[str, object], model: MDP | None) -> dict[str, Term]:
    read, terms = reader_for(model), {}
    for name, value in values.items():
        try:
            terms[name] = read(str(value))
        except InputError as error:
            raise type(error)(f"{name} = {value}: {error}") from None
    return terms
