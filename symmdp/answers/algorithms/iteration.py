"""The functions that sweep: iterative policy evaluation, value iteration and Q-value iteration."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from typing import Any

from symmdp.algebra import Rational, variables
from symmdp.answers.algorithms.sweeps import PolicyEvaluation, QIteration, Sweeps, ValueIteration, pair_named
from symmdp.answers.tables import under
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.scalars import Scalars
from symmdp.model.written import as_whole_number
from symmdp.solve.algorithms.iteration import Row, q_sweep, repeated, sweep
from symmdp.solve.chain import left_out
from symmdp.solve.values import chain_of

USUAL_SWEEPS = 4


def value_iteration(mdp: MDP, sweeps: int = USUAL_SWEEPS, initial: Any = 0, in_place: bool = False) -> Sweeps:
    """The table of V(s) ← maxₐ Σ p·(r + γV(s′)).

    Parameters
    ----------
    initial
        The values before the first sweep: one number, or a table in which a state that is left out has 0.
    in_place
        Whether each update reads the newest values, with the states taken in the model's order.

    Examples
    --------
    >>> import symmdp as sm
    >>> sweeps = sm.value_iteration(sm.load("blackjack"), 2)
    >>> sweeps[2]["0"], sweeps.greedy["0"], sweeps.verdict
    (3, ['draw'], 'verified')
    """
    first = _first_row(mdp, mdp.states, initial, mdp.state)
    return ValueIteration(mdp, "*", in_place, _rows(mdp, partial(sweep, mdp, None, in_place), first, sweeps))


def policy_evaluation(
    mdp: MDP, policy: Any = None, sweeps: int = USUAL_SWEEPS, initial: Any = 0, in_place: bool = False
) -> Sweeps:
    """The table of V(s) ← Σₐ π(a|s) Σ p·(r + γV(s′)). See `value` and `value_iteration` for the arguments."""
    mdp, quantity = under(mdp, policy, "V")
    followed = mdp.policy_named(mark := quantity.policy or "pi")
    if set(states := chain_of(mdp, mark).states) <= set(mdp.terminal):
        raise left_out(mdp, followed, mdp.states[0])
    rows = _rows(
        mdp, partial(sweep, mdp, followed, in_place), _first_row(mdp, states, initial, mdp.state), sweeps
    )
    return PolicyEvaluation(mdp, mark, in_place, rows)


def q_iteration(mdp: MDP, sweeps: int = USUAL_SWEEPS, initial: Any = 0) -> Sweeps:
    """The table of Q(s, a) ← Σ p·(r + γ max Q(s′, ·)), which is indexed by (state, action)."""
    pairs = [(s, a) for s in mdp.states for a in mdp.actions(s)]
    first = _first_row(mdp, pairs, initial, partial(pair_named, mdp))
    return QIteration(mdp, "*", False, _rows(mdp, partial(q_sweep, mdp), first, sweeps))


def _rows(mdp: MDP, step: Callable[[Row], Row], first: Row, sweeps: object) -> list[Row]:
    return repeated(mdp, step, first, as_whole_number(sweeps, "the number of sweeps"))


def _first_row(mdp: MDP, keys: Iterable[Hashable], initial: Any, key_of: Callable[[Any], Hashable]) -> Row:
    read = Scalars(mdp.parameters, mdp.fixed).number
    given = {key_of(key): read(x) for key, x in initial.items()} if isinstance(initial, Mapping) else {}
    rest = Rational(0) if isinstance(initial, Mapping) else read(initial)
    for name in sorted(set(variables(rest, *given.values())) - set(mdp.parameters)):
        raise InputError(f"the starting values use {name}, which is not a parameter of the model")
    for s in (s for s, own in mdp.terminal.items() if given.get(s, own) != own):
        raise InputError(f"{mdp.label(s)} is terminal, so it has its own value in every sweep")
    return {key: mdp.terminal.get(key, given.get(key, rest)) for key in keys}
