"""The test of the Markov property for a coarser state."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symmdp.answers.answer import Answer
from symmdp.answers.extensions.analysis import Analysis
from symmdp.answers.topics import answer
from symmdp.errors import InputError
from symmdp.formats import describe
from symmdp.model import MDP
from symmdp.model.events import appearances, item
from symmdp.proof.certificates.markov import check_reduction
from symmdp.proof.verdict import Finding, judge, require, worst
from symmdp.render.document import Block, Fold, Heading, Paragraph, equations
from symmdp.render.model import model_blocks
from symmdp.render.subjects import working
from symmdp.solve.extensions.events import gathered
from symmdp.solve.extensions.markov import Disagreement, Items, Prediction, predictions
from symmdp.syntax.term import GIVEN, Quantity, Term

MOST_SHOWN = 3  # disagreements


@dataclass(frozen=True, repr=False)
class MarkovTest(Analysis):
    """True if the abstraction is Markov. It holds the `reduced` model, or else `disagreements`."""

    model: MDP
    reduced: MDP | None
    disagreements: tuple[tuple[Answer, Answer], ...]  # one event's probability after each of two histories
    title = "The Markov test"
    discounted = False

    def __bool__(self) -> bool:
        return self.reduced is not None

    @cached_property
    def finding(self) -> Finding:
        if self.reduced is not None:
            return judge(check_reduction, self.model, self.reduced)
        differ = judge(require, all(a.value != b.value for a, b in self.disagreements), "the histories agree")
        return worst(differ, *(each.finding for pair in self.disagreements for each in pair))

    def blocks(self) -> Iterator[Block]:
        scope = "from the model's start" if self.model.start else "from every state"
        if self.reduced is not None:
            yield Paragraph(
                (f"It is a Markov state, {scope}: the past adds nothing. This is the reduced model.",)
            )
            yield from model_blocks(self.reduced)
            return
        yield Paragraph(("It is not a Markov state. These histories end alike, and predict differently.",))
        for pair in self.disagreements:
            ending = pair[0].quantity.args[-2 if self.model.has_actions else -1 :]
            yield Heading(("After ", *(word for x in ending for word in (x, ", ")))[:-1])
            yield equations(*(each.statement for each in pair))
            yield Fold(("Working",), tuple(block for each in pair for block in working(each.derivation)))
        if set(self.model.parameters) - {self.model.ranges.discount}:
            yield Paragraph(
                ("At particular values of the parameters they may agree; fix those, and test again.",)
            )

    def asked(self) -> dict[str, Any]:
        return {"topic": "markov"}

    def entries(self) -> dict[str, Any]:
        if self.reduced is not None:
            return {"markov": True, "reduced": describe(self.reduced)}
        return {"markov": False, "disagreements": [[a.entry(), b.entry()] for a, b in self.disagreements]}


def markov_test(mdp: MDP, abstraction: Mapping[Any, Any] | Callable[[Any], Any] | None = None) -> MarkovTest:
    """Whether a coarser state predicts the next one, and the reward, as well as its whole history does.

    Histories begin at the model's start or, if it has none, in any state.

    Parameters
    ----------
    abstraction
        A function of the state, or a table in which a state that is left out stays as it is. By default it is
        what the model's `observations` say of each state.

    Examples
    --------
    >>> import symmdp as sm
    >>> test = sm.markov_test(sm.load("location"))
    >>> bool(test), [answer.exact for answer in test.disagreements[1]]
    (False, [2/3, 1])
    """
    if abstraction is not None:
        seen = [(s, o, 1) for s, o in _seen_as(mdp, abstraction).items()]
        mdp = mdp.replace(observations=seen, clock=None)
    if mdp.observations is None or not mdp.observations.by_state:
        raise InputError(
            "the Markov test needs an abstraction: observations of the form [state, observation, 1]"
        )
    _require_alike(mdp)
    expected, found = predictions(mdp)
    pairs = tuple(_answers(mdp, each) for each in found[:MOST_SHOWN])
    return MarkovTest(mdp, None if found else _reduced(mdp, expected), pairs)


def _seen_as(mdp: MDP, abstraction: Mapping[Any, Any] | Callable[[Any], Any]) -> dict[Hashable, Hashable]:
    if callable(abstraction):
        return {s: abstraction(s) for s in mdp.states}
    if not isinstance(abstraction, Mapping):
        raise InputError("an abstraction is a function of the state, or a table such as {'1L': 1, '1R': 1}")
    return {s: s for s in mdp.states} | {mdp.state(s): o for s, o in abstraction.items()}


def _require_alike(mdp: MDP) -> None:
    first: dict[Hashable, Hashable] = {}
    for s in mdp.states:
        for o in appearances(mdp, s):
            t = first.setdefault(o, s)
            if set(mdp.actions(s)) != set(mdp.actions(t)) or mdp.terminal.get(s) != mdp.terminal.get(t):
                difference = "terminal values" if s in mdp.terminal and t in mdp.terminal else "actions"
                raise InputError(
                    f"{mdp.label(o)} cannot serve as a state: it stands for {mdp.label(t)} and "
                    f"{mdp.label(s)}, which have different {difference}"
                )


def _answers(mdp: MDP, found: Disagreement) -> tuple[Answer, Answer]:
    def written(items: Items) -> Iterator[Term]:
        for sort, x in items:
            if sort == "a" and not mdp.has_actions:
                continue
            ended = sort == "o" and x not in mdp.observations.names  # type: ignore[union-attr]
            yield item(mdp, "s" if ended else sort, x)

    policy = None if mdp.policy is None or mdp.is_chain else "uniform"
    one, other = (
        answer(mdp, Quantity("Pr", (*written(found.event), GIVEN, *written(past)), policy))
        for past in found.histories
    )
    return one, other


def _reduced(mdp: MDP, expected: Mapping[tuple[Hashable, Hashable], Prediction]) -> MDP:
    start = mdp.start and gathered(
        (o, w * p) for s, w in mdp.start.items() for o, p in appearances(mdp, s).items()
    )
    return mdp.replace(
        transitions=[
            (o, a, seen, p, r) for (o, a), ahead in expected.items() for (seen, r), p in ahead.items()
        ],
        terminal={o: value for s, value in mdp.terminal.items() for o in appearances(mdp, s)},
        start=start,
        policy="uniform" if mdp.policy_name == "uniform" else None,
        **dict.fromkeys(("observations", "policies", "state_rewards", "entry_rewards")),
    )
