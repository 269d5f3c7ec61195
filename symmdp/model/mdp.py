"""A Markov decision process ⟨S, A, p, r, γ⟩ whose numbers may be rational functions of parameters."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property, partial
from itertools import islice, pairwise
from typing import Any, NoReturn

from symmdp.algebra import Exact, Point, Region, substitute, to_sympy
from symmdp.algebra.order import Order
from symmdp.display import Display
from symmdp.errors import InputError
from symmdp.model import policy as policies
from symmdp.model.clock import Clock
from symmdp.model.columns import Columns, columns_of
from symmdp.model.continuous import OWN_KEYS
from symmdp.model.explore import Step, explore
from symmdp.model.grid import Grid
from symmdp.model.labels import Action, State, find, spelling, unique_labels
from symmdp.model.observations import Observations
from symmdp.model.policy import Policy
from symmdp.model.ranges import Ranges, below_one, region_of
from symmdp.model.reading import keywords_with, read_into, rescaling_note
from symmdp.model.scalars import Scalars
from symmdp.model.table import CHAIN_ACTION, Outcome, Row, Table
from symmdp.model.written import as_mapping, quoted
from symmdp.syntax import Notation, Vocabulary
from symmdp.syntax.term import Sym


class MDP(Display):
    """An immutable model. Its keywords are the keys of a model file.

    Parameters
    ----------
    transitions
        Rows (state, action, next state, probability, reward). Or give `chain`, `grid`, `arms`, `stages` or
        `rates`.
    discount
        A number or a name. By default it is the parameter gamma.
    parameters
        The range of each other symbol, as in `{"p": "0 < p < 1/2", "r": "real"}`.
    terminal
        The terminal states, or a mapping from each to its value.
    **keywords
        name, start, state_rewards, entry_rewards, horizon, objective, policies, policy, observations,
        layout, notation and notes.

    Examples
    --------
    >>> dice = MDP([("in", "stay", "in", "2/3", 4), ("in", "stay", "end", "1/3", 4),
    ...             ("in", "quit", "end", 1, 10)], terminal=["end"])
    >>> dice.states, dice.actions("in"), dice.parameters
    (('in', 'end'), ('stay', 'quit'), ('gamma',))
    >>> dice.at(gamma=0.9).discount
    9/10
    """

    name: str | None
    table: Table
    ranges: Ranges
    discount: Exact
    horizon: int | None
    minimise: bool  # the numbers are costs
    terminal: Mapping[State, Exact]
    start: Mapping[State, Exact] | None
    state_rewards: Mapping[State, Exact]
    entry_rewards: Mapping[State, Exact]
    policies: Mapping[str, Policy]
    policy: Policy | None
    policy_name: str | None  # where `policy` is the uniform one, or one of `policies`
    observations: Observations | None
    grid: Grid | None
    clock: Clock | None  # where time is continuous
    notation: Notation
    decimals: bool  # the author wrote decimals
    remarks: tuple[str, ...]  # the notes that were made on reading

    def __init__(self, transitions: Iterable[Any] | None = None, /, **keywords: Any) -> None:
        read_into(self, keywords if transitions is None else {"transitions": transitions, **keywords})

    @classmethod
    def from_function(cls, step: Step, *, start: object, actions: object = None, **keywords: Any) -> MDP:
        """The model of all the states that can be reached from `start`.

        Parameters
        ----------
        step
            `step(state, action)` yields (next state, probability, reward). Without `actions` it is
            `step(state)`, and the model is a chain.
        actions
            A list, or a function from a state to its list. A state with none is terminal.
        **keywords
            As for `MDP`. `terminal` may also be a test of a state.

        Examples
        --------
        >>> def roll(score, action):
        ...     return [("out", 1, score)] if action == "stop" else [(score + 1, 1 / 2, 0), ("out", 1 / 2, 0)]
        >>> choices = lambda score: ["roll", "stop"] if score < 2 else ["stop"]
        >>> MDP.from_function(roll, start=0, actions=choices, terminal=["out"]).states
        (0, 1, 2, 'out')
        """
        return cls(start=start, **keywords | explore(step, start, actions, keywords.get("terminal")))

    @property
    def states(self) -> tuple[State, ...]:
        """Those with actions, in the order of their first rows, and then the terminal ones."""
        return self.table.states

    def actions(self, state: State) -> tuple[Action, ...]:
        i = self.index[self.state(state)]
        return self.table.actions[self.table.first_pair[i] : self.table.first_pair[i + 1]]

    @cached_property
    def index(self) -> Mapping[State, int]:
        return {state: i for i, state in enumerate(self.states)}

    @cached_property
    def all_actions(self) -> tuple[Action, ...]:
        return tuple(dict.fromkeys(self.table.actions))

    @cached_property
    def is_chain(self) -> bool:
        """Whether no state has a choice of actions."""
        return all(end - first <= 1 for first, end in pairwise(self.table.first_pair))

    @property
    def no_worse(self) -> str:
        """The relation between two values by which the first is at least as good."""
        return "<=" if self.minimise else ">="

    @property
    def has_actions(self) -> bool:
        """False for a model written as a chain, whose one action need not be shown."""
        return self.all_actions != (CHAIN_ACTION,)

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        """The transitions as written, without `state_rewards` and `entry_rewards`."""
        return tuple(self.table.rows())

    @cached_property
    def outcomes(self) -> Mapping[State, Mapping[Action, tuple[Outcome, ...]]]:
        """What can follow each state and action, with all the rewards of the step added up."""
        found: dict[State, dict[Action, list[Outcome]]] = {state: {} for state in self.states}
        leaving, entering = self.state_rewards, self.entry_rewards
        for state, action, after, p, r in self.rows:
            if p:
                reward = r + leaving.get(state, 0) + entering.get(after, 0) if leaving or entering else r
                found[state].setdefault(action, []).append(Outcome(after, p, reward))
        return {state: {a: tuple(each) for a, each in own.items()} for state, own in found.items()}

    @cached_property
    def columns(self) -> Columns:
        """The transitions in floats."""
        return columns_of(self)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """What a reader should know about how the model was read."""
        rescaled, ticks = rescaling_note(islice(self.table.rescaled(), 4)), self.clock and [self.clock.note]
        return tuple(dict.fromkeys((*self.remarks, *rescaled, *(ticks or ()))))

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names that are free, the discount first."""
        return tuple(self.ranges.conditions)

    @property
    def fixed(self) -> Mapping[str, Exact]:
        """The names that stand for numbers, as gamma does where the discount is one."""
        return self.ranges.fixed

    @cached_property
    def symbols(self) -> Mapping[str, Any]:
        """The SymPy symbol of each free parameter: the caller's own, where one was given."""
        return {name: to_sympy(Sym(name), self.ranges.symbols) for name in self.parameters}

    @cached_property
    def region(self) -> Region:
        """The range of the parameters."""
        return region_of(self.ranges.conditions)

    @cached_property
    def domain(self) -> Region:
        """The range, with a free discount below 1. This is where formulas hold."""
        return below_one(self.region, self.discount)

    @cached_property
    def order(self) -> Order:
        """Which of two values is the better: the greater reward or the smaller cost, over the domain."""
        return Order(self.domain, self.parameters, self.minimise)

    def at(self, values: Mapping[Any, object] | None = None, /, **named: object) -> MDP:
        """The model with these numbers written in for parameters, which are given by name or by symbol."""
        given = [*as_mapping(values, "the values", '{"gamma": 0.9}').items(), *named.items()]
        if not given:
            return self
        scalars = Scalars(self.parameters, self.fixed)
        ranges = self.ranges.at(given, scalars)
        model = self._with(ranges.fixed)
        discount = ranges.fixed.get(ranges.discount or "", model.discount)
        vars(model).update(ranges=ranges, discount=discount, decimals=self.decimals or scalars.decimals)
        return model

    def replace(self, **keywords: Any) -> MDP:
        """The model with other values for some keywords. `parameters` adds to those that it has.

        A new discount takes the place of a free one wherever that appears. With `clock=None`, a
        continuous-time model becomes the discrete model of its ticks.
        """
        model, old = self, self.ranges.discount
        if "discount" in keywords and old and old in self.parameters:
            new = Scalars().number("gamma" if keywords["discount"] is None else keywords["discount"])
            try:
                model = self._with({old: new})
            except ZeroDivisionError:
                raise InputError(f"a discount of {keywords['discount']} makes a division by zero") from None
        model = type(self)(**keywords_with(model, keywords))
        vars(model)["decimals"] |= self.decimals
        if not keywords.keys() & set(OWN_KEYS):
            vars(model)["clock"] = self.clock
        return model

    def _with(self, point: Point) -> MDP:
        """A copy with values for parameters in each of its numbers. The ranges are left as they were."""
        change, model = partial(substitute, point=point), copy(self)
        for key in ("terminal", "state_rewards", "entry_rewards"):
            vars(model)[key] = {state: change(x) for state, x in getattr(self, key).items()}
        vars(model).update(
            table=self.table.map(change, change),
            discount=change(self.discount),
            start=self.start and policies.without_zeros(self.start, change),
            policies={name: policies.mapped(policy, change) for name, policy in self.policies.items()},
            policy=self.policy and policies.mapped(self.policy, change),
            observations=self.observations and self.observations.map(change),
            clock=self.clock and self.clock.map(change),
        )
        return model

    def policy_named(self, mark: str) -> Policy:
        """The model's own policy for "pi", the uniform one for "uniform", or one of `policies`."""
        return policies.named(self, mark)

    def label(self, name: State | Action) -> str:
        """The text that stands for a state, an action or an observation."""
        return self._labels[name] if name in self._labels else spelling(name)

    def state(self, key: object) -> State:
        """The model's own state, from that state or its label."""
        try:
            return self.states[self.index[key] if key in self.index else self._by_label[spelling(key)]]
        except (KeyError, TypeError):
            return find(key, self.states, "the model has no state")

    def action(self, state: object, key: object) -> Action:
        """The model's own action in a state, from that action or its label."""
        state = self.state(state)
        for action in self.actions(state):
            if action == key:
                return action
        ended = " is terminal, so it" if state in self.terminal else ""
        return find(
            key, self.actions(state), f"the state {self.label(state)}{ended} has no action", self.label
        )

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The names that mathematics about this model may use."""
        kinds = self.states, self.all_actions, self.observations.names if self.observations else ()
        states, actions, observations = (tuple(map(self.label, names)) for names in kinds)
        symbols = (*self.parameters, *self.fixed)
        return Vocabulary(symbols, states, actions, observations, tuple(self.policies), horizon=self.horizon)

    @cached_property
    def _labels(self) -> Mapping[Any, str]:
        return unique_labels(self.states, self.all_actions)

    @cached_property
    def _by_label(self) -> Mapping[str, int]:
        return {self.label(state): i for i, state in enumerate(self.states)}

    @cached_property
    def cache(self) -> dict[Any, Any]:
        """A place for results that are derived from this model."""
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key in MDP.__annotations__}

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a model cannot be changed; make another with replace({name}=…)")


def require_model(mdp: object) -> None:
    if not isinstance(mdp, MDP):
        raise InputError(f"{quoted(mdp)} is not a model; make one with load or MDP")
