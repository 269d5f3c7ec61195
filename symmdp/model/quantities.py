"""What a quantity refers to in a given model."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from symmdp.algebra import Exact, to_term
from symmdp.errors import InputError, LimitError
from symmdp.model.scalars import Scalars
from symmdp.syntax import to_text
from symmdp.syntax.term import UNDEFINED, Apply, Name, Num, Quantity, Term, term

if TYPE_CHECKING:
    from symmdp.model import MDP

UNDER_A_POLICY = {"V", "Q", "A", "J", "pi", "delta", "gain", "bias", "stationary", "occupancy"}
UNDER_A_POLICY |= {"duration", "period", "Var", "Pr"}
OVER_A_HORIZON = {"V", "Q", "A", "J", "pi", "delta", "occupancy", "G_min", "G_max", "Var", "Pr", "P", "K"}


def resolve(mdp: MDP, quantity: Quantity) -> Quantity:
    """The quantity with its policy and its number of decisions written out.

    An unmarked one is under the model's policy or, where there is a choice and no policy, optimal.
    """
    policy, steps = quantity.policy, quantity.steps
    if policy is None and quantity.kind in UNDER_A_POLICY:
        policy = "pi" if mdp.policy is not None or mdp.is_chain else "*"
    if steps is None and mdp.horizon is not None and quantity.kind in OVER_A_HORIZON:
        steps = term(mdp.horizon)
    return replace(quantity, policy=policy, steps=steps)


def named_policy(mdp: MDP, quantity: Quantity) -> str:
    """The mark of the quantity's policy, for a kind that has no optimal form."""
    if (mark := resolve(mdp, quantity).policy) in (None, "*"):
        example = example_under_a_policy(mdp, quantity)
        raise InputError(f"{quantity.kind} needs a policy; give the model one, or name one, as in {example}")
    return str(mark)


def example_under_a_policy(mdp: MDP, quantity: Quantity) -> str:
    return to_text(replace(quantity, policy=next(iter(mdp.policies), "uniform")))


def is_best_in_the_dark(mdp: MDP, quantity: Quantity) -> bool:
    """Whether an optimal quantity is asked of a POMDP, whose agent must act on observations alone."""
    return mdp.observations is not None and not mdp.is_chain and resolve(mdp, quantity).policy == "*"


def steps_of(mdp: MDP, quantity: Quantity) -> int | None:
    """The number of decisions left, or None where it is unbounded."""
    if (steps := resolve(mdp, quantity).steps) is None:
        return None
    if not isinstance(steps, Num) or steps.value.denominator != 1:
        raise InputError(f"{to_text(quantity)} needs a whole number of decisions, such as 3")
    return int(steps.value)


def after_a_step(mdp: MDP, quantity: Quantity) -> Quantity:
    """The same quantity with one decision fewer, if they are counted."""
    steps = steps_of(mdp, quantity)
    return quantity if steps is None else replace(quantity, steps=term(steps - 1))


def names(mdp: MDP, *things: Hashable) -> tuple[Term, ...]:
    """States and actions, as the arguments of a quantity."""
    return tuple(Name(mdp.label(thing)) for thing in things)


def action_set(mdp: MDP, actions: Iterable[Hashable] | None) -> Term:
    """Some actions, as the value of π*(s). None is undefined."""
    return UNDEFINED if actions is None else Apply("set", names(mdp, *actions))


def state_of(mdp: MDP, quantity: Quantity, place: int = 0) -> Hashable:
    return mdp.state(quantity.args[place].text)  # type: ignore[attr-defined]


def pair_of(mdp: MDP, quantity: Quantity) -> tuple[Hashable, Hashable]:
    """The state and the action of a quantity such as Q(s, a)."""
    s = state_of(mdp, quantity)
    return s, mdp.action(s, quantity.args[1].text)  # type: ignore[attr-defined]


def sequence_of(mdp: MDP, quantity: Quantity) -> tuple[list[Exact], list[Exact]]:
    """The rewards of G(1, 2, repeat(3, 4)): those that come first, and those that then repeat for ever."""
    rewards = list(quantity.args)
    repeats = bool(rewards) and isinstance(rewards[-1], Apply) and rewards[-1].op == "repeat"
    repeated = rewards.pop().children if repeats else ()
    scalars = Scalars(mdp.parameters, mdp.fixed)
    try:
        found = [scalars.number(x) for x in rewards], [scalars.number(x) for x in repeated]
    except LimitError:
        raise
    except InputError as error:
        raise InputError(f"G takes rewards, and last perhaps repeat(…); {error.cause}") from None
    if not (repeated if repeats else rewards):
        raise InputError("G takes at least one reward, as in G(1, 2, repeat(3))")
    for divisor in scalars.divisors:
        if not mdp.domain.holds(divisor, "!="):
            raise InputError(f"a reward divides by {to_text(to_term(divisor))}, which can be 0")
    return found
