"""The task of giving the result of an analysis: a kind, a yes or no, or a list."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from symmdp.answers.extensions.listings import Listing, Varies
from symmdp.checking.lists import MAX_LISTED
from symmdp.errors import LimitError
from symmdp.exams.keys import Expected, Kind
from symmdp.exams.writing.tasks import Task, Unfit, confirm
from symmdp.explain.working import listed
from symmdp.model import MDP
from symmdp.model.quantities import names
from symmdp.render.document import Block
from symmdp.syntax.term import Name, Quantity, Sym, Words, term

MOST_PATHS = 30  # that are shown as the working for a distribution
# What is asked, and the form of the answer.
WORDING = {
    "kind": ("What kind of model is this?", "Answer with one of: chain, hidden Markov model, MDP, POMDP."),
    "markov": (
        "Is what is observed a Markov state? That is, for each action, do all the histories that end in the "
        "same observation predict the same reward and next observation?",
        "Begin your answer with yes or no.",
    ),
    "classes": ("List the communicating classes", "Put each class in braces."),
    "closed": ("List the closed communicating classes", "Put each class in braces."),
    "distribution": (
        "Find the distribution of the return",
        "Write each possible return on its own line, and then a colon and its probability.",
    ),
    "trajectories": (
        "List every possible trajectory",
        "Write each on its own line: its states, any actions and its rewards in order, with commas between "
        "them, and then a colon and its probability.",
    ),
    "vectors": (
        "Find the α-vectors of the optimal value",
        "Leave out any that is not the only best one at some belief. Write each in brackets, in the order ",
    ),
}


@dataclass(frozen=True)
class Analyse(Task):
    listing: Listing

    @property
    def kind(self) -> Kind:  # type: ignore[override]
        return self.listing.topic

    def quantities(self, mdp: MDP) -> Sequence[Quantity]:
        """One that has the same policy and horizon, and needs the same conventions."""
        own = self.listing
        steps = None if own.horizon is None else term(own.horizon)
        match own.topic:
            case "classes" | "closed" if own.policy or mdp.policy:
                return [Quantity("Pr", policy=own.policy)]
            case "distribution" | "trajectories":
                return [Quantity("Var" if own.topic == "distribution" else "Pr", (), own.policy, steps)]
            case "vectors":
                return [Quantity("J", (), "*", steps)]
        return ()

    def answers(self, mdp: MDP) -> Sequence[Expected]:
        try:
            entries = self.listing.entries(mdp)
        except Varies as error:
            raise Unfit(error.cause) from None
        if len(entries) > MAX_LISTED:
            raise LimitError(f"a list of {len(entries):,} entries is past the limit of {MAX_LISTED}")
        confirm(self.listing.finding(mdp), self.kind)
        return [Expected(Name(self.kind), x) for x in entries]

    def wording(self, mdp: MDP) -> Words:
        own, question = self.listing, WORDING[self.kind][0]
        if question.endswith("?"):
            return (question,)
        k = mdp.horizon if own.horizon is None else own.horizon
        span = f" over {k} decision{'s' * (k != 1)}" if k is not None and "class" not in question else ""
        start: Words = () if own.start is None else (" from ", *names(mdp, own.start))
        return question, span, *start, *self._policy(mdp), "."

    def _policy(self, mdp: MDP) -> Words:
        mark = self.listing.policy
        if self.kind == "vectors" or mdp.is_chain:
            return ()
        if mark == "uniform" or (mark is None and mdp.policy is None):
            return (", when a state's actions are taken with equal probability",)
        return (", under the policy ", Sym("pi") if mark in (None, "pi") else f"“{mark}”")

    def rules(self, mdp: MDP) -> Words:
        form: Words = (" ", WORDING[self.kind][1])
        if self.kind == "vectors":
            ongoing = names(mdp, *(s for s in mdp.states if s not in mdp.terminal))
            return *form, *listed(ongoing, len(ongoing)), "."
        if self.kind == "markov" and not mdp.start:
            return " A history may begin in any state.", *form
        is_about_classes = self.kind in ("classes", "closed")
        return *form, *[" A terminal state is a closed class."] * (is_about_classes and bool(mdp.terminal))

    def working(self, mdp: MDP) -> Sequence[Block]:
        found = self.listing.result(mdp)
        if self.kind == "kind":
            return found.document().blocks
        return *(self._paths(mdp) if self.kind == "distribution" else ()), *found.blocks()

    def _paths(self, mdp: MDP) -> Sequence[Block]:
        """The table of trajectories from which a distribution is read, where it is short."""
        with suppress(LimitError):
            if len(paths := replace(self.listing, topic="trajectories").result(mdp)) <= MOST_PATHS:
                confirm(paths.finding, "the working")
                return [next(paths.blocks())]
        return ()
