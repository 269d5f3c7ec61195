"""Visits, durations and other quantities of the optimal policy.

Optimal policies agree on their values, but not on where they go. So these have an answer only where one
action is best in each state. They are then found as for any other policy.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from symmdp.answers import topics
from symmdp.answers.answer import Answer, Explain
from symmdp.answers.optimality.choice import Choice
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.quantities import example_under_a_policy, names, steps_of
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import Finding, worst
from symmdp.syntax.term import Quantity, Term, term


class Followed(NamedTuple):
    model: MDP  # one that has the optimal policy under a name
    mark: str
    finding: Finding  # that it is optimal, and alone in that


def answer(mdp: MDP, quantity: Quantity) -> Answer:
    try:
        best = _followed(mdp, quantity)
        gains = _gains(mdp, best) if quantity.kind == "bias" else []
    except InputError as error:
        error.cause = (
            f"{quantity.kind} needs a policy, as in {example_under_a_policy(mdp, quantity)}: {error}"
        )
        raise
    found = topics.answer(best.model, replace(quantity, policy=best.mark))
    note = (f"The one optimal policy is called {best.mark} in the working; ask for pi* to see it.",)
    finding = worst(best.finding, found.finding, *gains)
    return Answer(mdp, quantity, found.value, finding, _ByName(found.explain, best), (note, *found.notes))


def _followed(mdp: MDP, quantity: Quantity) -> Followed:
    steps = steps_of(mdp, replace(quantity, kind="pi"))
    if (Followed, steps) not in mdp.cache:
        if mdp.observations:
            raise InputError("the optimal policy of a POMDP is not a function of the state")
        times = [None] if steps is None else map(term, range(max(steps, 1), 0, -1))
        choices = [topics.answer(mdp, Quantity("pi", policy="*", steps=k)) for k in times]
        policy, *later = map(_only_actions, choices)
        if any(each != policy for each in later):
            raise InputError("the optimal actions change with the number of decisions left")
        mark = next(name for n in count() if (name := f"best{n or ''}") not in mdp.policies)
        model = mdp.replace(policies={**mdp.policies, mark: policy})
        mdp.cache[Followed, steps] = Followed(model, mark, worst(*(each.finding for each in choices)))
    return mdp.cache[Followed, steps]


def _only_actions(choice: Answer) -> dict[Hashable, Hashable]:
    assert isinstance(choice, Choice)
    for s, tied in choice.actions.items():
        if not tied or tied[1:]:
            raise InputError(f"no one action is best in {choice.model.label(s)}, and the choice may matter")
    return {s: tied[0] for s, tied in choice.actions.items()}


def _gains(mdp: MDP, best: Followed) -> list[Finding]:
    """The bias goes with the optimal gain, so the policy must have that too."""
    findings = []
    for s in mdp.states:
        gain = Quantity("gain", names(mdp, s), "*")
        most, own = topics.answer(mdp, gain), topics.answer(best.model, replace(gain, policy=best.mark))
        if most.term != own.term:
            raise InputError("the policy with the best value is not known to have the best gain")
        findings += [most.finding, own.finding]
    return findings


@dataclass(frozen=True)
class _ByName:
    """The usual working, under the optimal policy's name. Answers share it where their policy is one."""

    explain: Explain
    best: Followed

    def __call__(self, mdp: MDP, claims: Mapping[Quantity, Term], method: str | None) -> Derivation:
        model, mark, _ = self.best
        return self.explain(model, {replace(x, policy=mark): value for x, value in claims.items()}, method)
