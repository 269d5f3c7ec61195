"""Policy iteration, round by round: evaluate the policy, and then make it greedy."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symmdp.algebra.extremes import value_term
from symmdp.answers.algorithms.tabular import MOST_LINES, caveats, names_cell, table, value_cell
from symmdp.answers.extensions.analysis import Analysis
from symmdp.answers.table import Table
from symmdp.answers.tables import under
from symmdp.errors import InputError
from symmdp.model import MDP, Policy
from symmdp.proof.certificates.iteration import check_greedy
from symmdp.proof.verdict import Finding, judge, worst
from symmdp.render.document import Block, Fold, Heading, Paragraph
from symmdp.render.model import listed, name
from symmdp.solve.algorithms import iteration
from symmdp.syntax import to_source
from symmdp.syntax.term import Quantity, Words

TIE_RULE = "Ties are exact. A state keeps its action if it is among the best, or takes the first of them."


def policy_iteration(mdp: MDP, policy: Any = None) -> Rounds:
    """The rounds of policy iteration, until the policy is greedy for its own values.

    Parameters
    ----------
    policy
        The first policy. Left out, it is the model's own or else takes each state's first action: at
        discount 1, the first that can bring a terminal state nearer.

    Examples
    --------
    >>> import symmdp as sm
    >>> rounds = sm.policy_iteration(sm.load("blackjack"), "uniform")
    >>> len(rounds), rounds[-1]["0"], rounds.policy["0"], rounds.verdict
    (3, 10/3, 'draw', 'verified')
    """
    if mdp.horizon is not None:
        raise InputError("policy iteration is for an unbounded horizon; with a horizon use value iteration")
    mdp, quantity = under(mdp, policy, "V")
    first = (
        mdp.policy_named(quantity.policy) if quantity.policy else mdp.policy or iteration.first_policy(mdp)
    )
    return Rounds(mdp, [mdp.replace(policy=each) for each in iteration.policy_iteration(mdp, first)])


@dataclass(frozen=True, eq=False, repr=False)
class Rounds(Analysis):
    """`rounds[k]` is the table of values of the k-th policy, with its working. The first is `rounds[0]`."""

    title = "Policy iteration"
    model: MDP
    models: list[MDP]  # with each round's policy as its own

    def __getitem__(self, k: int) -> Table:
        return Table(self.models[k], Quantity("V", policy="pi"))

    def __len__(self) -> int:
        return len(self.models)

    def q(self, k: int) -> Table:
        """The action values of the k-th policy."""
        return Table(self.models[k], Quantity("Q", policy="pi"))

    @property
    def policies(self) -> list[Policy]:
        return [model.policy_named("pi") for model in self.models]

    @property
    def policy(self) -> dict[Hashable, Hashable]:
        """The action of the last policy in each state."""
        return {s: next(iter(choice)) for s, choice in self.policies[-1].items()}

    @cached_property
    def finding(self) -> Finding:
        findings = [each.finding for k in range(len(self)) for each in (self[k], self.q(k))]
        for k in range(len(self)):
            findings.append(judge(check_greedy, self.model, _exact(self[k]), self._after(k)))
        return worst(*findings)

    @property
    def is_optimal(self) -> bool:
        """At discount 1 the last policy is the best of those that end, but never ending may be better."""
        return self.model.discount != 1 or _exact(self[-1]) == _exact(
            Table(self.model, Quantity("V", policy="*"))
        )

    def _after(self, k: int) -> Any:
        return self.policies[min(k + 1, len(self) - 1)]

    def blocks(self) -> Iterator[Block]:
        for k in range(len(self)):
            yield from self._round(k)
        ending = (
            "so it is optimal"
            if self.is_optimal
            else "but it is not optimal: one that never ends does better"
        )
        yield Paragraph((f"The policy no longer changes, {ending}.",))
        yield from map(Paragraph, [(TIE_RULE,), *caveats(self.model, "*")])

    def _round(self, k: int) -> Iterator[Block]:
        mdp, V, Q, policy = self.model, _exact(self[k]), _exact(self.q(k)), self.policies[k]
        after = self._after(k)
        actions = mdp.all_actions
        header: list[Words] = [
            ("state",),
            ("policy",),
            (self[k].quantity,),
            *((self.q(k).quantity, ": ", name(mdp, a)) for a in actions),
        ]

        def line(s: Hashable) -> list[Words]:
            ahead = (value_cell(mdp, Q[s, a]) if (s, a) in Q else () for a in actions)
            return [
                names_cell(mdp, [s]),
                self._choice(policy[s]),
                value_cell(mdp, V[s]),
                *ahead,
                names_cell(mdp, after[s]),
            ]

        yield Heading((f"Round {k}",))
        yield from table([*header, ("improved",)], map(line, policy), len(policy))
        if len(policy) <= MOST_LINES:
            yield Fold(("The working",), self.q(k).worked().document().blocks)

    def _choice(self, choice: Any) -> Words:
        mdp = self.model
        if len(choice) == 1:
            return names_cell(mdp, choice)
        return listed((name(mdp, a), " ", *value_cell(mdp, p)) for a, p in choice.items())

    def entries(self) -> dict[str, Any]:
        label = self.model.label
        rounds = [
            {
                "policy": {
                    label(s): {label(a): to_source(value_term(p)) for a, p in own.items()}
                    for s, own in policy.items()
                },
                "values": {label(s): to_source(value_term(x)) for s, x in _exact(self[k]).items()},
            }
            for k, policy in enumerate(self.policies)
        ]
        return {"rounds": rounds, "optimal": self.is_optimal}


def _exact(values: Table) -> dict[Hashable, Any]:
    return {key: values.formula(key).value for key in values}
