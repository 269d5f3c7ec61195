"""The names that a piece of mathematics may use, and the ways in which people spell them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from symmdp.errors import InputError, suggestion
from symmdp.syntax.plain import plain
from symmdp.syntax.symbols import GREEK

SPELT_OUT = str.maketrans({letter: name for name, letter in GREEK.items()})
UNMARKED = SPELT_OUT | dict.fromkeys(map(ord, "_{}() "))


def canonical(name: str) -> str:
    r"""The name by which a symbol goes: γ and \gamma are gamma, and r_{\max} is r_max."""
    return re.sub(r"[{}\s]", "", plain(name).translate(SPELT_OUT))


def folded(text: str) -> str:
    """A plain spelling without the marks that only make a subscript: S_{0} is S0."""
    return text.translate(UNMARKED)


def loosest(text: str) -> str:
    """Nor do case, a plus sign in front, or the comma in a_{1,2} tell two names apart."""
    return folded(re.sub(r"(?<=_\{\w),(?=\w\})", "", text)).casefold().removeprefix("+")


class Names:
    """Finds the name that a spelling stands for: an exact match, or else the only one that fits."""

    def __init__(self, sort: str, names: Iterable[str]) -> None:
        self.sort, self.names = sort, dict.fromkeys(names)

    @cached_property
    def loosely(self) -> list[tuple[Callable[[str], str], dict[str, list[str]]]]:
        keys: list[Callable[[str], str]] = [str, folded, loosest]
        tables: list[dict[str, list[str]]] = [{} for _ in keys]
        for name in self.names:
            spelling = plain(name.replace(r"\frac", ""))
            for key, table in zip(keys, tables, strict=True):
                table.setdefault(key(spelling), []).append(name)
        return list(zip(keys, tables, strict=True))

    def fitting(self, text: str) -> list[str]:
        text = text.strip()
        if text in self.names:
            return [text]
        return next((table[key(text)] for key, table in self.loosely if key(text) in table), [])

    def find(self, text: str) -> str | None:
        fits = self.fitting(text)
        return fits[0] if len(fits) == 1 else None

    def missing(self, text: str) -> InputError:
        """Why `find` found nothing."""
        if fits := self.fitting(text):
            return InputError(f"{text.strip()} could be the {self.sort} {' or '.join(fits)}")
        return InputError(f"there is no {self.sort} {text.strip()}{suggestion(text.strip(), self.names)}")


@dataclass(frozen=True)
class Vocabulary:
    """What exists. It decides that `rs` is one symbol, while `pV(2)` is a product.

    Attributes
    ----------
    symbols, functions
        Names as `canonical` gives them. A function takes the bracket that follows it as its arguments.
    states, actions, observations, policies
        The labels of a model.
    open
        An unknown word is one new symbol, and not an error.
    general
        There is no model: any letter is a variable, and may carry an index, as in G_t.
    horizon
        The model's number of decisions, if that is bounded.
    dimensions, parameters
        In a linear-quadratic system: the sizes of the state and of the control, and the model's own symbols.
    """

    symbols: tuple[str, ...] = ()
    states: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    observations: tuple[str, ...] = ()
    policies: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    open: bool = False
    general: bool = False
    horizon: int | None = None
    dimensions: tuple[int, ...] = ()
    parameters: tuple[str, ...] = ()

    @cached_property
    def labels(self) -> dict[str, Names]:
        """The labels of each sort, by its letter in a quantity's signature."""
        return {
            "s": Names("state", self.states),
            "a": Names("action", self.actions),
            "o": Names("observation", self.observations),
            "p": Names("policy", (*self.policies, "uniform")),
        }

    @cached_property
    def by_fold(self) -> dict[str, list[str]]:
        table: dict[str, list[str]] = {}
        for name in dict.fromkeys(self.symbols):
            table.setdefault(folded(name), []).append(name)
        return table

    def symbol(self, text: str) -> str | None:
        """The symbol with this plain spelling. r_1, r_{1} and r1 are alike, where only one of them exists."""
        fits = self.by_fold.get(folded(text))
        if not fits:
            return None
        if (exact := text.translate(SPELT_OUT)) in fits:
            return exact
        if text.isalpha() and all(letter.translate(SPELT_OUT) in self.symbols for letter in text):
            return None
        if len(fits) > 1:
            raise InputError(f"{text} could be {' or '.join(fits)}")
        return fits[0]


GENERAL = Vocabulary(symbols=("gamma", "r_min", "r_max"), functions=("Phi",), general=True)
