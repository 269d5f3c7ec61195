"""Random choices that are the same on every machine: Python promises that only of `random()` itself."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Chance:
    def __init__(self, seed: str) -> None:
        self._random = Random(seed).random

    def below(self, n: int) -> int:
        return int(self._random() * 2**53) * n >> 53

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def order(self, n: int) -> Iterator[int]:
        """The numbers below n, shuffled as they are needed, so that n may be huge.

        >>> list(Chance("a seed").order(5))
        [1, 0, 4, 3, 2]
        """
        moved: dict[int, int] = {}
        for i in range(n):
            j = i + self.below(n - i)
            yield moved.get(j, j)
            moved[j] = moved.get(i, i)
