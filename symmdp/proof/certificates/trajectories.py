"""Certificates for a list of trajectories, and for the distribution of a finite return.

If trajectories are distinct and complete, and their probabilities add up to 1, then none is missing. The
distribution is worked back from the end: a return is a reward plus γ times the return from the next state.
"""

from collections.abc import Hashable, Mapping, Sequence

from symmdp.algebra import Exact, Piece, Rational, Region, agrees, to_term, total
from symmdp.algebra.cases import OPPOSITE, case_by_case
from symmdp.errors import LimitError
from symmdp.model import MDP
from symmdp.model.certificate import Trajectory
from symmdp.model.events import choice_in, episodes, return_event
from symmdp.proof.certificates.events import MAX_PATHS
from symmdp.proof.certificates.rows import moves
from symmdp.proof.verdict import require
from symmdp.syntax import to_text
from symmdp.syntax.term import Quantity, Term, joined

MAX_RETURNS = 3_000_000
ZERO, ONE = Rational(0), Rational(1)


def check_trajectories(mdp: MDP, quantity: Quantity, listed: Sequence[Trajectory]) -> None:
    start, policy, horizon = episodes(mdp, quantity)
    require(len({(each.start, each.steps) for each in listed}) == len(listed), "a trajectory is listed twice")
    for each in listed:
        s, probability, earned, discount = each.start, start.get(each.start, ZERO), ZERO, ONE
        for a, reward, after in each.steps:
            fitting = (p for p, r, next in moves(mdp)[s].get(a, ()) if next == after and r == reward)
            probability *= policy.get(s, {}).get(a, 0) * total(fitting)
            s, earned, discount = after, earned + discount * reward, discount * mdp.discount
        complete = len(each.steps) == horizon or (s in mdp.terminal and len(each.steps) < horizon)
        require(complete, "a trajectory is of the wrong length")
        require(probability == each.probability, "the probability of a trajectory is wrong")
        require(
            earned + discount * mdp.terminal.get(s, 0) == each.total, "the return of a trajectory is wrong"
        )
    require(total(each.probability for each in listed) == 1, "a trajectory is missing")


def returns(mdp: MDP, quantity: Quantity) -> dict[Exact, Exact]:
    """The probability of each return."""
    start, policy, horizon = episodes(mdp, quantity)

    def ahead(s: Hashable) -> list[tuple[Exact, Exact, Hashable]]:
        taken = {} if s in mdp.terminal else choice_in(mdp, policy, s)
        return [(w * p, r, next) for a, w in taken.items() for p, r, next in moves(mdp)[s][a]]

    layers, room = [set(start)], MAX_RETURNS
    while len(layers) <= horizon and layers[-1]:
        layers.append({next for s in layers[-1] for _, _, next in ahead(s)})
    later = {s: {mdp.terminal.get(s, ZERO): ONE} for s in layers.pop()}
    for layer in reversed(layers):
        if (room := room - sum(len(later[next]) for s in layer for _, _, next in ahead(s))) < 0:
            raise LimitError(f"the check is past the limit of {MAX_RETURNS:,} returns")
        later = {s: _mixed(ahead(s), mdp.discount, later) or {mdp.terminal[s]: ONE} for s in layer}
    return _mixed([(p, ZERO, s) for s, p in start.items()], ONE, later)


def _mixed(
    ahead: list[tuple[Exact, Exact, Hashable]], gamma: Exact, later: Mapping[Hashable, Mapping[Exact, Exact]]
) -> dict[Exact, Exact]:
    found: dict[Exact, Exact] = {}
    for p, r, next in ahead:
        for g, q in later[next].items():
            earned = r + gamma * g
            found[earned] = found.get(earned, 0) + p * q
    return found


def check_return(mdp: MDP, quantity: Quantity, claimed: Exact | Term, region: Region) -> None:
    """Confirm a formula for Pr(G = x), Pr(G ≥ x) or the like."""
    (op, bound), found = return_event(mdp, quantity), returns(mdp, quantity).items()
    cases = case_by_case(region, lambda decide: total(p for g, p in found if decide(g - bound, op)))
    right = agrees(claimed, [Piece(*case) for case in cases], region)
    require(right, f"the value given for {to_text(quantity)} is wrong")


def over_episodes(mdp: MDP, quantity: Quantity) -> Term:
    """Pr(G = x) or the like, as the sum over the episodes that fit of the product of their steps' chances."""
    (start, policy, horizon), (op, bound) = episodes(mdp, quantity), return_event(mdp, quantity)
    waiting = [(s, [p] * (p != 1), ZERO, 0) for s, p in start.items()]
    fitting = []
    for s, factors, earned, t in waiting:
        if len(waiting) > 4 * MAX_PATHS:
            raise LimitError("there are too many episodes to write out")
        if s not in mdp.terminal and t < horizon:
            waiting += [
                (next, [*factors, w * p], earned + mdp.discount**t * r, t + 1)
                for a, w in choice_in(mdp, policy, s).items()
                for p, r, next in moves(mdp)[s][a]
            ]
        elif mdp.domain.holds(excess := earned + mdp.discount**t * mdp.terminal.get(s, 0) - bound, op):
            fitting.append(joined("*", (to_term(p, mdp.decimals) for p in factors)))
        elif not mdp.domain.holds(excess, OPPOSITE[op]):
            raise LimitError("which episodes fit depends on the parameters")
    return joined("+", fitting)
