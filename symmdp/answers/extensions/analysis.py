"""A result that is more than one number, such as a list of trajectories or a set of α-vectors."""

from collections.abc import Iterable
from typing import Any, ClassVar

from symmdp.answers.validity import range_of
from symmdp.display import Display
from symmdp.formats import describe
from symmdp.formats.files import VERSION
from symmdp.model import MDP
from symmdp.model.written import as_whole_number
from symmdp.proof.verdict import Finding, Judged
from symmdp.render.document import Block, Document, Paragraph
from symmdp.render.subjects import status


class Analysis(Judged, Display):
    """Shows its `blocks`, where they hold, and the checker's finding. Its JSON is its `entries`."""

    title: ClassVar[str]
    model: MDP

    @property
    def discounted(self) -> bool:
        """Whether the discount bears on the result."""
        return True

    def asked(self) -> dict[str, Any]:
        """The topic and options of `symmdp analyse` that give this result, if it is one of its own."""
        return {}

    def blocks(self) -> Iterable[Block]:
        raise NotImplementedError

    def entries(self) -> dict[str, Any]:
        raise NotImplementedError

    @property
    def finding(self) -> Finding:
        raise NotImplementedError

    def document(self) -> Document:
        where = map(Paragraph, range_of(self.model, self.discounted))
        blocks = (*self.blocks(), *where, status(self.finding))
        return Document((self.title,), blocks, self.model.notation)

    def data(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            **self.entries(),
            **question(self.model, self.asked()),
            "verdict": self.verdict,
        }


def question(mdp: MDP, asked: dict[str, Any]) -> dict[str, Any]:
    """What `verify` needs in order to find a saved result again."""
    given = {key: x for key, x in asked.items() if x is not None}
    return {"analysis": given, "model": describe(mdp)} if given else {}


def horizon_of(mdp: MDP, horizon: object) -> int | None:
    """The number of decisions that was asked for, or else the model's own."""
    return mdp.horizon if horizon is None else as_whole_number(horizon, "the horizon")
