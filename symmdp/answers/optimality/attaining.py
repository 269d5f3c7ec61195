"""The confirmed optimum, and which actions an optimal policy can take. At discount 1 a tie is not enough."""

from collections.abc import Hashable, Mapping

from symmdp.algebra.piecewise import formula, is_formula
from symmdp.answers.optimality.choice import Ties
from symmdp.errors import LimitError
from symmdp.model import MDP
from symmdp.model.quantities import names
from symmdp.proof.certificates.optimal import Optimality
from symmdp.proof.verdict import Refuted, Unknown
from symmdp.solve.optimality.criteria import Total
from symmdp.solve.optimality.optimal import optimum
from symmdp.syntax.term import UNDEFINED, Quantity

# Tied actions times states, in finding the actions that no optimal policy takes:
MAX_TRACED = 2_000_000  # by following paths
MAX_TRIED = 10_000  # by solving again, where some values are infinite or undefined


def confirmed(
    mdp: MDP, fixed: Mapping[Hashable, Hashable] | None = None, average: bool = False
) -> Optimality:
    """The optimum, once the checker has confirmed it."""
    if (key := (Optimality, frozenset((fixed or {}).items()), average)) not in mdp.cache:
        certificate = [part.certificate for part in optimum(mdp, fixed, average)]
        mdp.cache[key] = Optimality(mdp, certificate, fixed, average)
    return mdp.cache[key]


def attains(mdp: MDP, fixed: Mapping[Hashable, Hashable]) -> bool | None:
    """Whether, throughout the range, some optimal deterministic policy takes all of these actions.

    So with an action for every state, it is whether that policy attains V*. None is undecided.
    """
    try:
        best = confirmed(mdp)
        if False in (plain := best.allows(fixed)) or all(plain):
            return all(plain)
        for s in mdp.states:
            V = Quantity("V", names(mdp, s), "*")
            defined = [(where, value) for where, value in best.values(V) if value != UNDEFINED]
            within = formula(confirmed(mdp, fixed).values(V), mdp.domain)
            if not (same := is_formula(within, defined, mdp.domain)):
                return same
    except (Refuted, Unknown, LimitError):
        return None
    return True


def idle_actions(mdp: MDP, ties: Ties) -> dict[Hashable, tuple[Hashable, ...]]:
    """The actions that tie, but that no optimal deterministic policy ever takes. That needs discount 1."""
    if not isinstance(optimum(mdp)[0].best, Total):
        return {}
    tied = [(s, a) for s, own in ties.items() for a in mdp.actions(s) if any(a in (t or ()) for _, t in own)]
    if len(tied) * len(mdp.states) > MAX_TRACED:
        raise _too_many_ties()
    plain = {(s, a): confirmed(mdp).allows({s: a}) for s, a in tied}
    if sum(found == [None] for found in plain.values()) * len(mdp.states) > MAX_TRIED:
        raise _too_many_ties()

    def is_idle(s: Hashable, a: Hashable) -> bool:
        if plain[s, a] == [None]:
            return len(ties[s]) == 1 and attains(mdp, {s: a}) is False
        whole = len(ties[s]) == len(plain[s, a])  # no region is cut by a tie
        return whole and all(
            taken is False for taken, (_, own) in zip(plain[s, a], ties[s], strict=True) if a in (own or ())
        )

    idle: dict[Hashable, tuple[Hashable, ...]] = {}
    for s, a in tied:
        if is_idle(s, a):
            idle[s] = (*idle.get(s, ()), a)
    return idle


def _too_many_ties() -> LimitError:
    return LimitError("there are too many ties to say which of them an optimal policy takes")
