"""An optimum that the checker could not confirm may be wrong, so nothing of it is given out."""

from typing import Any, NoReturn

from symmdp.answers.answer import Answer
from symmdp.answers.optimality.choice import Choice
from symmdp.errors import LimitError
from symmdp.render.document import Block, Paragraph
from symmdp.syntax import to_source, to_text


class Undecided(Choice):
    """It has the verdict and the reason. To read a value or an action from it is a `LimitError`."""

    def __init__(self, doubtful: Answer) -> None:
        kept = ("model", "quantity", "finding", "explain")
        vars(self).update({name: getattr(doubtful, name) for name in kept})

    def _refuse(self) -> NoReturn:
        raise LimitError(f"{to_text(self.quantity)} is undecided: {self.finding.reason}")

    value = ties = sets = points = property(_refuse)

    def entry(self) -> dict[str, Any]:
        stated = {"quantity": to_source(self.quantity), "exact": "undecided"}
        return {**stated, "verdict": self.verdict, "reason": self.finding.reason}

    def blocks(self) -> list[Block]:
        return [Paragraph((self.quantity, " is undecided."))]
