"""The kind of a model, from two questions: does the agent choose, and does it see the state?"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from symmdp.answers.extensions.analysis import question
from symmdp.display import Display
from symmdp.formats.files import VERSION
from symmdp.model import MDP
from symmdp.render.document import Document, Paragraph
from symmdp.solve.extensions.events import gathered

NAMES = {
    (False, False): "chain",
    (False, True): "hidden Markov model",
    (True, False): "MDP",
    (True, True): "POMDP",
}
SPECIAL = {
    "bandit": "It has one state, so an action affects only the reward.",
    "contextual bandit": "The next state depends on neither the state nor the action.",
    "Markov reward process": "Its steps pay rewards.",
}


@dataclass(frozen=True, repr=False)
class Kind(Display):
    name: str  # chain, hidden Markov model, MDP or POMDP
    special: str | None  # bandit, contextual bandit or Markov reward process
    chooses: bool
    hidden: bool
    model: MDP = field(compare=False)

    def document(self) -> Document:
        choice = "The agent has a choice of actions" if self.chooses else "No state has a choice of actions"
        sight = "the state is hidden behind observations" if self.hidden else "the state is seen"
        lines = [f"{choice}, and {sight}: this is {'an' if self.name == 'MDP' else 'a'} {self.name}."]
        lines += [f"{SPECIAL[self.special]} That makes it a {self.special}."] if self.special else []
        return Document((), tuple(Paragraph((line,)) for line in lines))

    def data(self) -> dict[str, Any]:
        found = {"name": self.name, "special": self.special, "chooses": self.chooses, "hidden": self.hidden}
        return {"version": VERSION, **found, **question(self.model, {"topic": "kind"})}


def kind(mdp: MDP) -> Kind:
    """Whether a model is a chain, a hidden Markov model, an MDP or a POMDP.

    Examples
    --------
    >>> import symmdp as sm
    >>> sm.kind(sm.load("tiger")).name, sm.kind(sm.MDP(arms={"left": 0.2, "right": 0.7})).special
    ('POMDP', 'bandit')
    """
    chooses, hidden = not mdp.is_chain, _is_hidden(mdp)
    return Kind(NAMES[chooses, hidden], None if hidden else _special(mdp), chooses, hidden, mdp)


def _is_hidden(mdp: MDP) -> bool:
    """Whether one observation can come from two states."""
    sources: dict[tuple[Hashable, Hashable], Hashable] = {}
    table = mdp.observations.table if mdp.observations else {}
    return any(sources.setdefault((a, o), s) != s for (a, s), seen in table.items() for o in seen)


def _special(mdp: MDP) -> str | None:
    steps = [outcomes for actions in mdp.outcomes.values() for outcomes in actions.values()]
    if mdp.is_chain:
        return "Markov reward process" if any(o.reward for outcomes in steps for o in outcomes) else None
    first, *rest = (gathered((o.next, o.probability) for o in outcomes) for outcomes in steps)
    if any(other != first for other in rest):
        return None
    return "bandit" if len(mdp.states) - len(mdp.terminal) == 1 else "contextual bandit"
