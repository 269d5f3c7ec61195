"""Monte Carlo: which policy is followed, from where, and for how long."""

from math import ceil, log
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from symmdp.answers.algorithms.sampled import MOST_EXACT, NEGLIGIBLE, Simulation, float_tolerance
from symmdp.answers.tables import under
from symmdp.errors import InputError, LimitError
from symmdp.model import MDP
from symmdp.model.columns import as_float
from symmdp.model.quantities import resolve
from symmdp.model.written import as_whole_number
from symmdp.solve.algorithms.episodes import sample
from symmdp.solve.algorithms.floats import solve
from symmdp.solve.algorithms.sparse import operator_of, policy_matrix

MAX_EPISODES = 10_000_000
MAX_STEPS = 500_000_000  # of all the episodes together
LONGEST = 10_000  # steps after which an episode is cut short, unless more are asked for
USUAL_DISCOUNT = "0.9"


def simulate(
    mdp: MDP,
    policy: Any = None,
    *,
    seed: int = 0,
    episodes: int = 10_000,
    start: Any = None,
    steps: int | None = None,
) -> Simulation:
    """Sample episodes, and compare their mean return with the value that it estimates.

    Parameters
    ----------
    policy
        A name, "uniform", a table or a function. Left out, it is the model's own or else an optimal one.
    start
        A state or a distribution. Left out, it is the model's own start or else its first state.
    steps
        After how many an episode is cut short. By default, once the rest of it hardly counts.

    Examples
    --------
    >>> import symmdp as sm
    >>> runs = sm.simulate(sm.load("blackjack"), seed=0)
    >>> round(runs.exact, 3), runs.agrees, runs.episodes[0][0].action
    (3.333, True, 'draw')
    """
    mdp, quantity = under(mdp, policy, "V")
    if mdp.parameters == (mdp.ranges.discount,):
        note = f"The model leaves the discount free, so it is set to {USUAL_DISCOUNT} here."
        mdp = mdp.replace(notes=[*mdp.remarks, note]).at({mdp.parameters[0]: USUAL_DISCOUNT})
    if mdp.parameters:
        raise InputError(f"sampling needs a value for {' and '.join(mdp.parameters)}; fix each with at")
    if start is not None or mdp.start is None:
        mdp = mdp.replace(start={mdp.states[0]: 1} if start is None else start)
    episodes, seed = as_whole_number(episodes, "the number of episodes"), as_whole_number(seed, "the seed")
    length, quantity = _length(mdp, episodes, steps), resolve(mdp, quantity)
    found = sample(mdp, _policies(mdp, quantity.policy or "pi"), episodes, length, seed)
    return Simulation(mdp, quantity, seed, length, found)


def _length(mdp: MDP, episodes: int, steps: int | None) -> int:
    """The most steps that an episode is given."""
    if not 2 <= episodes <= MAX_EPISODES:
        raise LimitError(f"the number of episodes runs from 2 to the limit of {MAX_EPISODES:,}")
    allowed, gamma = MAX_STEPS // max(episodes, 1_000), as_float(mdp.discount)
    if steps is None and mdp.horizon is None:
        needed = ceil(log(NEGLIGIBLE) / log(max(gamma, NEGLIGIBLE))) if gamma < 1 else LONGEST
        return min(needed, LONGEST, allowed)
    wanted = min(as_whole_number(x, "the number of steps") for x in (steps, mdp.horizon) if x is not None)
    if wanted > allowed:
        raise LimitError(
            f"this is past the limit of {MAX_STEPS:,} steps in all; take fewer episodes or steps"
        )
    return wanted


def _policies(mdp: MDP, mark: str) -> list[csr_array]:
    """The policy as a matrix: one for each decision, or one for all."""
    if mark != "*":
        return [policy_matrix(mdp, mdp.policy_named(mark))]
    if mdp.horizon is None and len(mdp.table.next) <= MOST_EXACT:
        from symmdp.answers.optimality.best import optimal

        return [policy_matrix(mdp, {s: {a: 1} for s, a in optimal(mdp).policy.items()})]
    T = operator_of(mdp, None)
    choices, n = solve(T, float_tolerance(mdp), mdp.horizon).choices, len(mdp.states)
    distinct = {id(rows): rows for rows in choices}
    shape = n, len(T.owner)
    matrices = {key: csr_array((np.ones(n), rows, np.arange(n + 1)), shape) for key, rows in distinct.items()}
    return [matrices[id(rows)] for rows in choices]
