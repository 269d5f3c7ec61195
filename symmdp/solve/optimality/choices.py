"""A model as the search for an optimum reads it: numbered states, each with its options, and no costs."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, cast

from symmdp.algebra import Exact, Point, Rational, Region, substitute, total, variables
from symmdp.model import MDP
from symmdp.solve.chain import Chain

ZERO = Rational(0)
FEW_STATES = 25  # up to which a guess in floats saves less than it costs
SWEEPS = 2_000  # of that guess

Decisions = tuple[Hashable, ...]  # a deterministic policy: an action for each state, and None where it ends


class Option(NamedTuple):
    """An expected reward, and the probability of each next state."""

    reward: Exact
    row: dict[int, Exact]

    def at(self, point: Point) -> Option:
        row = {j: q for j, p in self.row.items() if (q := substitute(p, point))}
        return Option(substitute(self.reward, point), row)


@dataclass(frozen=True, eq=False)
class Choices:
    """A terminal state has the one option None, which pays its value and leads nowhere."""

    options: Sequence[Mapping[Hashable, Option]]
    gamma: Exact
    start: Option
    region: Region
    point: Point = field(default_factory=dict)  # what has been written in for parameters

    def __iter__(self) -> Iterator[Option]:
        return (option for own in self.options for option in own.values())

    @cached_property
    def probabilities(self) -> list[Exact]:
        """Those that depend on a parameter."""
        return list(dict.fromkeys(p for _, row in (*self, self.start) for p in row.values() if variables(p)))

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """The parameters of the rewards and the probabilities."""
        return variables(*self.probabilities, *(option.reward for option in self))

    def at(self, point: Point) -> Choices:
        written = {name: substitute(x, point) for name, x in self.point.items()} | dict(point)
        new = replace(self, gamma=substitute(self.gamma, point), point=written)
        if point.keys().isdisjoint(self.symbols):
            return new
        options = [{a: option.at(point) for a, option in own.items()} for own in self.options]
        return replace(new, options=options, start=self.start.at(point))

    def chain(self, policy: Decisions) -> Chain:
        taken = [own[a] for own, a in zip(self.options, policy, strict=True)]
        return Chain(range(len(taken)), [row for _, row in taken], [reward for reward, _ in taken])

    def must_end(self) -> bool:
        """Whether every policy is sure to reach a terminal state, throughout the region."""
        ending = {i for i, own in enumerate(self.options) if None in own}

        def may_end(option: Option) -> bool | None:
            return self.region.holds(total(p for j, p in option.row.items() if j in ending), ">")

        while joining := [
            i for i, own in enumerate(self.options) if i not in ending and all(map(may_end, own.values()))
        ]:
            ending.update(joining)
        return len(ending) == len(self.options)


def choices_of(mdp: MDP, fixed: Mapping[Hashable, Hashable]) -> Choices:
    """The model's choices, where some states are left only the action that `fixed` gives them."""
    unit, options = -1 if mdp.minimise else 1, list[dict[Hashable, Option]]()
    for s in mdp.states:
        options.append({None: Option(unit * mdp.terminal[s], {})} if s in mdp.terminal else {})
        for a in [fixed[s]] if s in fixed else mdp.outcomes[s]:
            reward, row = ZERO, dict[int, Exact]()
            for next, p, r in mdp.outcomes[s][a]:
                row[mdp.index[next]] = row.get(mdp.index[next], 0) + p
                reward += p * r
            options[-1][a] = Option(unit * reward, row)
    start = Option(ZERO, {mdp.index[s]: p for s, p in (mdp.start or {}).items()})
    return Choices(options, mdp.discount, start, mdp.domain)


def guess(choices: Choices) -> Decisions:
    """A policy to start from, where every parameter is fixed. Value iteration in floats finds a good one."""
    options: Any = choices.options  # all of whose numbers are rational
    if len(options) <= FEW_STATES:
        return tuple(max(own, key=lambda a: own[a].reward) for own in options)
    import numpy as np

    every = [option for own in options for option in own.values()]
    largest = max(abs(reward) for reward, _ in every) or 1
    rewards = np.array([float(reward / largest) for reward, _ in every])
    moves = [(k, j, float(p)) for k, (_, row) in enumerate(every) for j, p in row.items()]
    pairs, ahead, chances = (np.array(column) for column in zip(*moves, strict=True))
    firsts = np.cumsum([0, *map(len, choices.options)])
    gamma, V = min(float(cast(Rational, choices.gamma)), 1 - 1e-6), np.zeros(len(choices.options))
    for _ in range(SWEEPS):
        Q = rewards + gamma * np.bincount(pairs, chances * V[ahead], len(rewards))
        if np.array_equal(V, V := np.maximum.reduceat(Q, firsts[:-1])):
            break
    return tuple(
        list(own)[Q[first : first + len(own)].argmax()]
        for own, first in zip(choices.options, firsts, strict=False)
    )
