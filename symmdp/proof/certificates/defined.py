"""Whether a quantity has a value at all, judging by the model's rows. That value may still be infinite."""

from collections.abc import Collection, Hashable

from symmdp.algebra import Region, components, reachable
from symmdp.algebra.cases import Decide, case_by_case
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.events import episodes, is_about_the_return, start_of
from symmdp.model.quantities import (
    OVER_A_HORIZON,
    is_best_in_the_dark,
    pair_of,
    resolve,
    sequence_of,
    state_of,
    steps_of,
)
from symmdp.proof.certificates.events import chances
from symmdp.proof.certificates.longrun import is_unichain
from symmdp.proof.certificates.pomdp import belief_after
from symmdp.proof.certificates.rows import chain_for, moves, place
from symmdp.proof.language import is_random
from symmdp.proof.verdict import Refuted, Unknown, require
from symmdp.syntax import to_text
from symmdp.syntax.term import UNDEFINED, Name, Quantity, free_symbols

# How many states and actions make each kind one number. With fewer it is a table, or for π an action.
ARGUMENTS = dict.fromkeys(["V", "gain", "bias", "stationary", "duration", "period"], (1,)) | {
    **dict.fromkeys(["Q", "A", "pi"], (2,)),
    **dict.fromkeys(["r", "delta", "occupancy"], (1, 2)),
    **dict.fromkeys(["G_min", "G_max"], (0,)),
    "Var": (0, 1),
}
OPTIMA = {"V", "Q", "A", "J", "delta", "gain"}  # the rest depend on which optimal policy is taken


def require_particular(quantity: Quantity) -> None:
    """The model's own rules speak of one quantity at a time, about states and actions that they name."""
    whole = _is_well_formed(quantity) or (quantity.kind, len(quantity.args)) == ("pi", 1)
    require(whole, f"{to_text(quantity)} is not one of the model's quantities")
    require(not _is_general(quantity), f"{to_text(quantity)} is not about the model's own states and actions")


def _is_general(quantity: Quantity) -> bool:
    """Whether it is about a variable state, action or time, as in a theorem."""
    if quantity.kind in ("G", "G_min", "G_max", "b", "Pr"):
        return False
    named = quantity.kind == "J" or all(isinstance(x, Name) for x in quantity.args)
    return not named or is_random(quantity) or bool(quantity.steps and free_symbols(quantity.steps))


def is_defined(mdp: MDP, quantity: Quantity, region: Region) -> bool:
    """Whether it is known to have a value throughout the region."""
    if _is_general(quantity):
        return quantity.kind not in ("stationary", "period", "duration")
    if (key := (is_defined, quantity, region.conditions)) not in mdp.cache:
        try:
            mdp.cache[key] = _is_defined(mdp, quantity, region)
        except (InputError, Refuted, Unknown):
            mdp.cache[key] = False
    return mdp.cache[key]


def _is_well_formed(quantity: Quantity) -> bool:
    """Whether it has the arguments that its kind needs, and no number of decisions that it cannot take."""
    kind, args = quantity.kind, quantity.args
    if quantity.steps is not None and kind not in OVER_A_HORIZON:
        return False
    if kind in ARGUMENTS:
        return len(args) in ARGUMENTS[kind]
    return kind == "J" or (bool(args) and (kind != "b" or isinstance(args[0], Name)))


def _is_defined(mdp: MDP, x: Quantity, region: Region) -> bool:
    if not _is_well_formed(x):
        return False
    if x.kind in ("G", "G_min", "G_max"):
        return x.kind != "G" or bool(sequence_of(mdp, x))
    if is_about_the_return(x):
        start, _, steps = episodes(mdp, x)
        return _can_act(mdp, x, start, steps)
    if x.kind in ("b", "Pr"):
        never = (where for value, where in chances(mdp, x, region) if value == UNDEFINED)
        return all(region.where(*where).is_empty() for where in never)
    if x.kind == "J" and (x.args or is_best_in_the_dark(mdp, x)):
        return bool(belief_after(mdp, x))
    if x.kind in ("stationary", "period"):
        return _in_the_long_run(mdp, x, region)
    return _under_a_policy(mdp, x)


def _under_a_policy(mdp: MDP, x: Quantity) -> bool:
    if not x.args or (x.kind, len(x.args)) == ("occupancy", 1):
        return _can_act(mdp, x, start_of(mdp, x), steps_of(mdp, x))
    s, steps = state_of(mdp, x), 1 if x.kind in ("r", "pi") else steps_of(mdp, x)
    is_cell = x.kind in ("V", "Q") and x.policy is None and x.steps is not None  # of any table of sweeps
    if x.kind == "occupancy" or not x.args[1:]:
        return is_cell or _can_act(mdp, x, [s], steps)
    after = [move.next for move in moves(mdp)[s][pair_of(mdp, x)[1]]]
    later = is_cell or x.kind in ("r", "pi") or _can_act(mdp, x, after, steps and steps - 1)
    return later and (x.kind in ("r", "Q") or _can_act(mdp, x, [s], steps))


def _can_act(mdp: MDP, x: Quantity, start: Collection[Hashable], steps: int | None) -> bool:
    """Whether the quantity's policy has an action wherever it may need one."""
    if all(s in mdp.terminal for s in start):
        return True
    if (mark := resolve(mdp, x).policy) == "*":
        return x.kind in OPTIMA
    policy = mdp.policy_named(mark or "pi")
    if len(policy) + len(mdp.terminal) == len(mdp.states):
        return True
    depth = reachable(start, lambda s: (move.next for a in policy.get(s, ()) for move in moves(mdp)[s][a]))
    return all(s in policy or s in mdp.terminal for s, k in depth.items() if steps is None or k < steps)


def _in_the_long_run(mdp: MDP, x: Quantity, region: Region) -> bool:
    """A period needs a way back. A share of time needs a start, or only one class to end up in."""
    chain = chain_for(mdp, x)
    i = place(chain, state_of(mdp, x))
    if x.kind == "stationary":
        if not set(mdp.start or mdp.states) <= set(chain.states):
            return False
        if mdp.start or is_unichain(chain.P, region):
            return True

    def in_one_case(decide: Decide) -> bool:
        def ahead(j: int) -> list[int]:
            return [k for k, p in chain.P[j].items() if decide(p, ">")] or [j]

        if x.kind == "period":
            return i in reachable(ahead(i), ahead)
        classes = map(set, components(range(len(chain.P)), ahead))
        return sum(all(each.issuperset(ahead(j)) for j in each) for each in classes) == 1

    return all(yes or region.where(*where).is_empty() for yes, where in case_by_case(region, in_one_case))
