"""Episodes of finite length: every trajectory, and the distribution of the return G = Σ γᵗr_t.

An episode that ends adds the discounted value of its terminal state.
"""

from collections.abc import Hashable, Iterator
from functools import cache, partial
from itertools import islice

from symmdp.algebra import Exact, Piece, size, total
from symmdp.algebra.cases import case_by_case
from symmdp.errors import LimitError
from symmdp.model import MDP, Policy
from symmdp.model.certificate import Trajectory
from symmdp.model.events import choice_in, episodes, return_event
from symmdp.solve.extensions.events import ONE, ZERO, gathered
from symmdp.syntax.term import Quantity

MAX_TRAJECTORIES = 10_000
MAX_STEPS = 200_000  # in all the trajectories together
MAX_RETURNS = 300_000  # pairs of a state and a return so far, over all steps; a formula counts by its terms


def _steps(mdp: MDP, policy: Policy, s: Hashable) -> dict[tuple[Hashable, Exact, Hashable], Exact]:
    """The probability of each action, reward and next state."""
    choice = choice_in(mdp, policy, s)
    return gathered(((a, r, next), w * p) for a, w in choice.items() for next, p, r in mdp.outcomes[s][a])


def trajectories(mdp: MDP, quantity: Quantity) -> list[Trajectory]:
    start, policy, horizon = episodes(mdp, quantity)
    found = [Trajectory(s, (), p, mdp.terminal.get(s, ZERO)) for s, p in start.items()]
    steps = cache(partial(_steps, mdp, policy))

    def longer(each: Trajectory, discount: Exact) -> Iterator[Trajectory]:
        if each.last in mdp.terminal:
            yield each
            return
        for (a, r, next), p in steps(each.last).items():
            earned = discount * (r + mdp.discount * mdp.terminal.get(next, ZERO))
            yield Trajectory(
                each.start, (*each.steps, (a, r, next)), each.probability * p, each.total + earned
            )

    for t in range(horizon):
        if all(each.last in mdp.terminal for each in found):
            break
        discount = mdp.discount**t
        found = list(islice((new for old in found for new in longer(old, discount)), MAX_TRAJECTORIES + 1))
        if len(found) > MAX_TRAJECTORIES or t * max(len(found), t // 10) > MAX_STEPS:
            raise LimitError(
                f"this is past the limit of {MAX_TRAJECTORIES:,} trajectories and {MAX_STEPS:,} steps; "
                f"ask for at most {t} decisions, or for the distribution of the return"
            )
    return found


def distribution(mdp: MDP, quantity: Quantity) -> dict[Exact, Exact]:
    """The probability of each return. Trajectories that reach one state with one return are merged."""
    start, policy, horizon = episodes(mdp, quantity)
    live = {(s, ZERO): p for s, p in start.items()}
    steps, ended, room, discount = cache(partial(_steps, mdp, policy)), [], MAX_RETURNS, ONE
    for t in range(horizon + 1):
        over = [(s, g) for s, g in live if s in mdp.terminal or t == horizon]
        ended += [(g + discount * mdp.terminal.get(s, ZERO), live.pop((s, g))) for s, g in over]
        if not live:
            break
        room -= t // 100 + sum(len(steps(s)) * (size(g) + size(p) - 1) for (s, g), p in live.items())
        if room < 0:
            raise LimitError(
                f"the distribution of the return is past the limit of {MAX_RETURNS:,} terms; "
                f"ask for at most {t} decisions, or for its mean J and its variance Var"
            )
        live = gathered(
            ((next, g + discount * r), w * p)
            for (s, g), w in live.items()
            for (_, r, next), p in steps(s).items()
        )
        discount *= mdp.discount
    return gathered(ended)


def chance_of_return(mdp: MDP, quantity: Quantity) -> list[Piece]:
    """Pr(G = x), Pr(G ≥ x) and the like, by cases."""
    (op, bound), found = return_event(mdp, quantity), distribution(mdp, quantity).items()
    cases = case_by_case(mdp.domain, lambda decide: total(p for g, p in found if decide(g - bound, op)))
    return [Piece(*case) for case in cases]
