"""The names that a piece of mathematics may use, and the ways in which people spell them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Vocabulary:
    symbols: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    observations: tuple[str, ...] = ()
    policies: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    open: bool = False
    general: bool = False
