"""The belief after a history, in every state."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from symmdp.answers.table import Table
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.events import history, sensor
from symmdp.model.quantities import names
from symmdp.syntax.quantities import Labels
from symmdp.syntax.term import Quantity, Term, apply


@dataclass(frozen=True, eq=False, repr=False)
class Belief(Table):
    """The probability of each state. The arguments of its quantity are the history alone."""

    @cached_property
    def quantities(self) -> dict[Hashable, Quantity]:
        return {s: self._quantity(s) for s in self.model.states}

    def _quantity(self, key: Hashable) -> Quantity:
        return replace(self.quantity, args=(*names(self.model, self.model.state(key)), *self.quantity.args))


def belief(mdp: MDP, seen: str | Iterable[Any] = ()) -> Belief:
    """The probability of each state after some actions and observations, by Bayes' rule, from `start`.

    Parameters
    ----------
    seen
        Text as in b(s | …), or a list of (action, observation) pairs. Where there is no choice of action,
        the observations alone will do.

    Examples
    --------
    >>> import symmdp as sm
    >>> sm.belief(sm.load("tiger"), [("listen", "hear-left")] * 2)["left"]
    289/298
    """
    sensor(mdp)
    steps = Labels(mdp.vocabulary, ()).steps(seen) if isinstance(seen, str) else [_step(mdp, x) for x in seen]
    history(mdp, quantity := Quantity("b", tuple(steps)))
    return Belief(mdp, quantity)


def _step(mdp: MDP, step: Any) -> Term:
    if step in sensor(mdp).names or not isinstance(step, tuple | list):
        return apply("tuple", *names(mdp, step))
    if len(step) != 2:
        raise InputError(f"a step of a history is an action and an observation, not {step}")
    return apply("tuple", *names(mdp, *step))
