"""The names that a typed proof may use."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from symmdp.errors import InputError
from symmdp.proof.language import OPERATED
from symmdp.syntax import GENERAL, parse
from symmdp.syntax.term import Term

if TYPE_CHECKING:
    from symmdp.model import MDP

VOCABULARY = replace(
    GENERAL,
    symbols=(*GENERAL.symbols, "Terminal", "Rewards"),
    functions=(
        "Phi",
        "converges",
        "V'",
        "Q'",
        *OPERATED,
        *(letter + prime for letter in "fghuw" for prime in ("", "'")),
    ),
)

Reader = Callable[[str], Term]


@lru_cache(maxsize=4096)
def read(text: str) -> Term:
    """A statement about every model."""
    return parse(text, VOCABULARY)


def reader_for(model: MDP | None) -> Reader:
    """Reads with the model's names or, failing that, with those of a general proof."""
    if model is None:
        return read
    general = replace(VOCABULARY, symbols=(*VOCABULARY.symbols, *model.vocabulary.symbols))

    @cache
    def reader(text: str) -> Term:
        try:
            return parse(text, model.vocabulary)
        except InputError as error:
            try:
                return parse(text, general)
            except InputError:
                raise error from None

    return reader
