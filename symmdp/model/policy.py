"""A policy π(a | s), as a mapping from each state where it is defined to its actions' probabilities."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import TYPE_CHECKING, Any

from symmdp.algebra import Exact, Rational, RationalFunction, to_sympy
from symmdp.errors import InputError, suggestion
from symmdp.model.labels import Action, State, spelling
from symmdp.model.scalars import Scalars
from symmdp.model.written import as_mapping, quoted, refusal

if TYPE_CHECKING:
    from symmdp.model.mdp import MDP

Policy = Mapping[State, Mapping[Action, Exact]]
RESERVED = ("pi", "π", "uniform", "*")


def read_policies(mdp: MDP, given: object, scalars: Scalars) -> dict[str, Policy]:
    policies = as_mapping(given, "policies", "{safe: {high: wait}}")
    for name in policies:
        if not isinstance(name, str) or not name or name in RESERVED:
            raise refusal(f"a policy under policies cannot be called {quoted(name)}", name)
    return {str(name): read_policy(mdp, table, scalars) for name, table in policies.items()}


def read_policy(mdp: MDP, given: object, scalars: Scalars) -> Policy:
    """The policy of a table or a function, either giving an action or a distribution for a state."""
    if isinstance(given, str) and given == "uniform":
        return uniform(mdp)
    if callable(given):
        choices = {state: given(state) for state in mdp.states if state not in mdp.terminal}
    else:
        table = as_mapping(given, "a policy", "{high: wait, low: {wait: 1/2, search: 1/2}}")
        choices = {mdp.state(key): choice for key, choice in table.items()}
    policy = {}
    for state in mdp.states:
        actions = mdp.actions(state)
        if (choice := choices.get(state)) is not None:
            policy[state] = _read_choice(mdp, state, choice, scalars)
        elif len(actions) == 1:
            policy[state] = {actions[0]: Rational(1)}
    return policy


def _read_choice(mdp: MDP, state: State, choice: object, scalars: Scalars) -> dict[Action, Exact]:
    if not isinstance(choice, Mapping):
        return {mdp.action(state, choice): Rational(1)}
    return scalars.weights(choice, lambda key: mdp.action(state, key), f"the policy in {spelling(state)}")


def named(mdp: MDP, mark: str) -> Policy:
    if mark == "pi" and mdp.policy is not None:
        return mdp.policy
    if mark == "uniform" or (mark == "pi" and mdp.is_chain):
        return uniform(mdp)
    if mark in mdp.policies:
        return mdp.policies[mark]
    names = [*mdp.policies, "uniform"]
    if mark == "pi":
        raise InputError(f"the model has no policy of its own; give it one, or name {' or '.join(names)}")
    advice = suggestion(mark, names) or f"; there is {' or '.join(names)}"
    raise refusal(f"the model has no policy {quoted(mark)}{advice}", mark)


def spare_names(mdp: MDP) -> Iterator[str]:
    """π₁, π₂ and so on, as names for further policies."""
    return (name for k in count(1) if (name := f"pi{k}") not in mdp.policies)


def mapped(policy: Policy, change: Callable[[Exact], Exact]) -> Policy:
    return {state: without_zeros(choice, change) for state, choice in policy.items()}


def without_zeros(weights: Mapping[Any, Exact], change: Callable[[Exact], Exact]) -> dict[Any, Exact]:
    return {key: new for key, p in weights.items() if (new := change(p)) != 0}


def uniform(mdp: MDP) -> Policy:
    """The policy that takes each of a state's actions equally often."""
    actions = ((state, mdp.actions(state)) for state in mdp.states if state not in mdp.terminal)
    return {state: dict.fromkeys(own, Rational(1, len(own))) for state, own in actions}


def epsilon_greedy(mdp: MDP, policy: object, epsilon: object) -> dict[State, dict[Action, Any]]:
    """Follow `policy`, but with probability ε take an action uniformly at random. ε may be a symbol.

    Examples
    --------
    >>> from symmdp.model import MDP
    >>> mdp = MDP([("s", "stay", "s", 1, 1), ("s", "rest", "s", 1, 0)])
    >>> epsilon_greedy(mdp, {"s": "stay"}, "epsilon")
    {'s': {'stay': 1 - epsilon/2, 'rest': epsilon/2}}
    """
    mdp = mdp.replace(policy=policy)
    scalars, greedy = Scalars(mdp.parameters, mdp.fixed), mdp.policy_named("pi")
    chance = scalars.number(epsilon)
    if not isinstance(chance, RationalFunction) and not 0 <= chance <= 1:
        raise InputError(f"epsilon is a probability, so it cannot be {quoted(epsilon)}")
    symbols = {**mdp.ranges.symbols, **scalars.symbols}
    return {
        state: {
            a: to_sympy((1 - chance) * greedy[state].get(a, 0) + chance * p, symbols) for a, p in own.items()
        }
        for state, own in uniform(mdp).items()
        if state in greedy
    }


def likeliest(mdp: MDP, policy: object = "pi") -> dict[State, Action]:
    """The deterministic policy that takes each state's likeliest action, the first if several tie.

    Examples
    --------
    >>> from symmdp.model import MDP
    >>> mdp = MDP([("s", "stay", "s", 1, 1), ("s", "rest", "s", 1, 0)])
    >>> likeliest(mdp, {"s": {"stay": 0.3, "rest": 0.7}})
    {'s': 'rest'}
    """
    mdp = mdp.replace(policy=policy)
    chosen = {}
    for state, choice in mdp.policy_named("pi").items():
        taken = [action for action in mdp.actions(state) if action in choice]
        best = [a for a in taken if all(mdp.region.holds(choice[a] - p, ">=") for p in choice.values())]
        if not best:
            raise InputError(
                f"the likeliest action in {spelling(state)} depends on a parameter; fix it first"
            )
        chosen[state] = best[0]
    return chosen
