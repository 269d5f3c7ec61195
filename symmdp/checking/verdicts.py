"""What is said about a line."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

from symmdp.syntax.term import Term, Words

if TYPE_CHECKING:
    from symmdp.render.document import Block

Verdict = Literal["correct", "rounded", "tested", "follows", "undecided", "wrong", "unreadable"]


class Undecided(Exception):
    """Neither proved nor refuted within the limits."""


@dataclass(frozen=True)
class Mistake:
    """A common mistake: its name, and what a teacher would say."""

    name: str
    words: str


@dataclass(frozen=True)
class Judgement:
    """A verdict with its grounds. Hint mode hides all that could give a true value away."""

    verdict: Verdict
    note: Words = ()
    mistake: Mistake | None = None
    counterexample: Words = ()
    repaired: Term | None = None
    evidence: "tuple[Block, ...]" = ()  # such as a proof, or a model that refutes the line

    @property
    def holds(self) -> bool:
        return self.verdict in ("correct", "rounded")


def gravest(judgements: Iterable[Judgement]) -> Judgement:
    """The first of the worst: a line is as good as its weakest link."""
    return max(
        judgements,
        key=lambda each: (get_args(Verdict).index(each.verdict), bool(each.note)),
        default=Judgement("correct"),
    )
