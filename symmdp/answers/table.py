"""A quantity in every state, or for every state and action."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from symmdp.algebra import to_sympy
from symmdp.answers.answer import Answer
from symmdp.answers.report import Report
from symmdp.answers.topics import answer, entries, sorts_of
from symmdp.answers.values import confirmed, covered
from symmdp.display import Display
from symmdp.errors import InputError
from symmdp.explain.working import listed
from symmdp.model import MDP
from symmdp.model.quantities import names, resolve
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import Finding, Judged, judge, worst
from symmdp.syntax.term import Quantity, Words, matrix

if TYPE_CHECKING:
    from symmdp.render.document import Document


@dataclass(frozen=True, eq=False, repr=False)
class Table(Judged, Display, Mapping[Hashable, Any]):
    """SymPy expressions by state, or by pair: `V["S0"]`, `Q["S2", "a2"]`. Each is made when it is read."""

    model: MDP
    quantity: Quantity
    sorts: str | None = None  # "ss" for a matrix over the states

    @cached_property
    def quantities(self) -> dict[Hashable, Quantity]:
        return entries(self.model, self.quantity, self.sorts)

    def formula(self, *key: Hashable) -> Answer:
        """One entry, as an equation with its condition. Call it with arrays of the parameters for floats."""
        return answer(self.model, self._quantity(key if key[1:] else key[0]))

    def _quantity(self, key: Hashable) -> Quantity:
        sorts = self.sorts or sorts_of(self.model, self.quantity)
        if sorts == "s":
            return replace(self.quantity, args=names(self.model, self.model.state(key)))
        if not isinstance(key, tuple) or len(key) != 2:
            raise InputError(f"{self.quantity.kind} is indexed by a pair, such as {next(iter(self))}")
        s = self.model.state(key[0])
        second = self.model.state(key[1]) if sorts == "ss" else self.model.action(s, key[1])
        return replace(self.quantity, args=names(self.model, s, second))

    def __getitem__(self, key: Hashable) -> Any:
        return self.formula(key).exact

    def __contains__(self, key: object) -> bool:
        return key in self.quantities

    def get(self, key: Hashable, default: Any = None) -> Any:
        return self[key] if key in self.quantities else default

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.quantities)

    def __len__(self) -> int:
        return len(self.quantities)

    @property
    def matrix(self) -> Any:
        """A SymPy matrix with a row for each state."""
        rows: dict[object, list] = {}
        for quantity in self.quantities.values():
            rows.setdefault(quantity.args[0], []).append(answer(self.model, quantity).term)
        if len({len(row) for row in rows.values()}) > 1:
            raise InputError("the states have different actions, so this table is not a matrix")
        return to_sympy(matrix(rows.values()), self.model.symbols)

    def at(self, values: Mapping[Any, Any] | None = None, /, **named: Any) -> Self:
        """The table of the model that has these numbers written in."""
        return replace(self, model=self.model.at(values, **named))

    @cached_property
    def finding(self) -> Finding:
        resolved = resolve(self.model, self.quantity)
        if (
            resolved.kind == "V"
            and resolved.policy != "*"
            and resolved.steps is None
            and self.model.discount != 1
        ):
            return judge(confirmed, self.model, self.quantity)  # all the states at once, before cancelling
        return worst(*(answer(self.model, quantity).finding for quantity in self.quantities.values()))

    @cached_property
    def derivation(self) -> Derivation:
        return self.derive()

    def derive(self, method: str | None = None) -> Derivation:
        """The working by a method of your choice, such as "elimination", "series" or "matrix"."""
        return self.worked(method).derivations()[0]

    def worked(self, method: str | None = None) -> Report:
        """The working, the answers and the verdict together."""
        return Report(self.model, tuple(self.quantities.values()), True, method, self._gaps())

    def _gaps(self) -> list[Words]:
        """Why a partial policy's table leaves some states out."""
        known = covered(self.model, self.quantity)
        missing = names(self.model, *(s for s in self.model.states if s not in known))
        if not missing or self.quantity.args:
            return []
        return [("From ", *listed(missing), ", the policy can come to a state for which it has no action.")]

    def document(self) -> Document:
        return replace(self.worked(), working=False).document()

    def data(self) -> dict[str, Any]:
        return self.worked().data()
