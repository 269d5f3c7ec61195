"""The span of some sparse vectors, kept in echelon form."""

from collections.abc import Hashable, Mapping

from symmdp.algebra.rational import Exact


class Subspace:
    def __init__(self) -> None:
        self._rows: dict[Hashable, dict[Hashable, Exact]] = {}  # by pivot, at which each is 1

    def add(self, vector: Mapping[Hashable, Exact]) -> bool:
        """Take in a vector, and say whether it lay outside."""
        rest = {key: x for key, x in vector.items() if x}
        for pivot, row in self._rows.items():
            if factor := rest.get(pivot):
                rest = {key: x for key in rest | row if (x := rest.get(key, 0) - factor * row.get(key, 0))}
        if rest:
            pivot = next(iter(rest))
            self._rows[pivot] = {key: x / rest[pivot] for key, x in rest.items()}
        return bool(rest)
