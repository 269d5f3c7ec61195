"""`optimal`: the optimal values, with the policy, the ties and the regions."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symmdp.algebra import Span, variable
from symmdp.algebra.stretches import switches
from symmdp.answers.optimality.attaining import confirmed, idle_actions
from symmdp.answers.optimality.choice import Ties, asked_states, breakpoints, steady_actions
from symmdp.answers.optimality.regions import PolicyRegion, regions_of
from symmdp.answers.report import Report
from symmdp.answers.table import Table
from symmdp.errors import InputError, LimitError
from symmdp.model import MDP
from symmdp.model.clock import require_steps
from symmdp.proof.verdict import Finding, judge
from symmdp.solve.optimality.optimal import actions
from symmdp.syntax.term import Quantity

BEST_VALUE, BEST_ACTIONS = Quantity("V", policy="*"), Quantity("pi", policy="*")


def optimal(mdp: MDP, tolerance: float | None = None) -> Any:
    """V* in every state, and the policies that attain it, throughout the range of the parameters.

    Parameters
    ----------
    tolerance
        Solve in floats, to within this error. Every parameter must then be fixed.

    Examples
    --------
    >>> import symmdp as sm
    >>> dice = sm.MDP([("in", "stay", "in", "2/3", 4), ("in", "stay", "end", "1/3", 4),
    ...                ("in", "quit", "end", 1, 10)], terminal=["end"])
    >>> best = sm.optimal(dice)
    >>> best.breakpoints, best.blackwell, best.verdict
    ([9/10], {'in': 'stay'}, 'verified')
    >>> best.at(gamma=0.9).actions
    {'in': ('stay', 'quit')}
    """
    if tolerance is not None:
        from symmdp.answers.algorithms.floats import approximate

        return approximate(mdp, BEST_VALUE, tolerance)
    if mdp.horizon is not None:
        from symmdp.answers.algorithms.plan import Plan

        return Plan(mdp, BEST_VALUE)
    return Best(mdp, BEST_VALUE)


@dataclass(frozen=True, eq=False, repr=False)
class Best(Table):
    """V* by state, and the optimal policies."""

    @cached_property
    def _ties(self) -> Ties:
        return {s: actions(self.model, s) for s in asked_states(self.model, BEST_ACTIONS)}

    def _confirmed(self) -> MDP:
        if self.verdict != "verified":
            raise LimitError(f"the optimal policy is undecided: {self.finding.reason}")
        return self.model

    @property
    def regions(self) -> list[PolicyRegion]:
        """The parts of the range, each with its `condition`, `policy`, tied `actions` and `values`."""
        return regions_of(self._confirmed())

    @cached_property
    def breakpoints(self) -> list[Any]:
        """The values of the one free parameter, ascending, on whose two sides the optimal actions differ."""
        return breakpoints(self._confirmed(), self._ties)

    @property
    def policy(self) -> dict[Hashable, Hashable]:
        """A deterministic policy that attains V*, if one does so throughout the range."""
        first, *others = (region.policy for region in self.regions)
        if any(policy != first for policy in others):
            raise InputError(
                f"the optimal policy depends on {' and '.join(self.model.parameters)}; "
                "read .regions, or fix a value with .at(…)"
            )
        return first

    @property
    def actions(self) -> dict[Hashable, tuple[Hashable, ...] | None]:
        """All the actions with Q* = V* in each state, or None where V* is undefined."""
        return steady_actions(self._confirmed(), self._ties)

    @property
    def idle(self) -> dict[Hashable, tuple[Hashable, ...]]:
        """The actions that tie at discount 1, but that no optimal deterministic policy takes."""
        return idle_actions(self._confirmed(), self._ties)

    @cached_property
    def blackwell(self) -> dict[Hashable, Hashable]:
        """A policy that is optimal for every discount close enough to 1."""
        mdp, name = self.model, self.model.ranges.discount or "gamma"
        require_steps(mdp, "the Blackwell policy")
        if others := [other for other in mdp.parameters if other != name]:
            raise InputError(f"the Blackwell policy needs a value for {' and '.join(others)}")
        last = self.regions[-1].where if mdp.discount == variable(name) else None
        if not isinstance(last, Span) or last.high != 1:
            mdp = mdp.replace(discount=name, parameters={name: "real"})
        return regions_of(mdp)[-1].policy

    @cached_property
    def finding(self) -> Finding:
        """To confirm the optimal actions, the checker confirms the values of all the states at once."""
        return judge(lambda: confirmed(self.model).check_ties(self._ties, switches(*self._ties.values())))

    def worked(self, method: str | None = None) -> Report:
        """The working, the values, the optimal actions and the verdict together."""
        return Report(self.model, (*self.quantities.values(), BEST_ACTIONS), working=True, method=method)
