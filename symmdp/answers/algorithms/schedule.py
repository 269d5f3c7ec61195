"""The value of a time-dependent policy: V_k is one backup of V_{k−1}, under the policy for that decision."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from symmdp.algebra import to_sympy
from symmdp.answers.algorithms.sweeps import Sweeps
from symmdp.answers.algorithms.tabular import ByState
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.proof.certificates.iteration import check_sweeps
from symmdp.proof.verdict import Verdict
from symmdp.render.document import Document
from symmdp.solve.algorithms.iteration import followed


def follow(mdp: MDP, policies: Sequence[Any]) -> Followed:
    """The values where the first decision is made by the first policy, and so on to the last."""
    if not policies or mdp.horizon not in (None, len(policies)):
        wanted = "each decision" if mdp.horizon is None else f"each of the {mdp.horizon} decisions"
        raise InputError(f"a time-dependent policy has one policy for {wanted}, and this has {len(policies)}")
    models: list[MDP] = []
    for t, policy in enumerate(policies):
        models.append(models[-1] if t and policy == policies[t - 1] else mdp.replace(policy=policy))
        for name in sorted(set(models[-1].parameters) - set(mdp.parameters)):
            raise InputError(f"declare {name} as a parameter of the model, with replace(parameters=…)")
    return _followed(models)


def _followed(models: Sequence[MDP]) -> Followed:
    rows = followed(models[0], [model.policy_named("pi") for model in models])
    return Followed(Schedule(models[0], "pi", False, rows, models))


@dataclass(frozen=True, eq=False, repr=False)
class Schedule(Sweeps):
    title = "A time-dependent policy"
    _convention = "Each column has one more decision left, and is under the policy for that decision."
    models: Sequence[MDP]  # for each decision in turn, with that decision's policy as its own

    @cached_property
    def greedy(self) -> dict[Hashable, list[Hashable]]:
        return {}

    @cached_property
    def errors(self) -> list[float]:
        raise InputError("the values of a time-dependent policy approach no limit")

    def _model_of(self, k: int) -> MDP:
        return self.models[-k]

    def _check(self) -> None:
        for k in range(1, len(self)):
            check_sweeps(self.model, self.models[-k].policy, False, self.rows[k - 1 : k + 1])


@dataclass(frozen=True, eq=False, repr=False)
class Followed(ByState):
    """SymPy expressions by state, before the first decision. `sweeps[k]` has them with k decisions left."""

    sweeps: Schedule

    def __getitem__(self, key: Hashable) -> Any:
        mdp = self.sweeps.model
        if (s := mdp.state(key)) not in self:
            raise InputError(f"from {mdp.label(s)} the policy can come to a state for which it has no action")
        return to_sympy(self.sweeps.rows[-1][s], mdp.symbols)

    def __contains__(self, key: object) -> bool:
        return key in self.sweeps.rows[-1]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.sweeps.rows[-1])

    def __len__(self) -> int:
        return len(self.sweeps.rows[-1])

    def at(self, values: Mapping[Any, Any] | None = None, /, **named: Any) -> Followed:
        """The values in the model that has these numbers written in."""
        return _followed([model.at(values, **named) for model in self.sweeps.models])

    @property
    def verdict(self) -> Verdict:
        return self.sweeps.verdict

    def document(self) -> Document:
        return self.sweeps.document()

    def data(self) -> dict[str, Any]:
        return self.sweeps.data()
