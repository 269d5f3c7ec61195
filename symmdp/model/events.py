"""What the arguments of Pr(…), b(s | …) and J*(…) say happened.

At each moment there is a state, then an observation, an action and a reward. Whatever is left unsaid may
have been anything. A terminal state stays as it is, and pays 0.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from symmdp.algebra import Exact, Rational, components, to_term
from symmdp.errors import InputError
from symmdp.model.labels import Action, State, find
from symmdp.model.mdp import MDP
from symmdp.model.observations import Observations
from symmdp.model.policy import Policy
from symmdp.model.quantities import named_policy, resolve, steps_of
from symmdp.model.scalars import Scalars
from symmdp.syntax import to_text
from symmdp.syntax.events import marked, sorts_after
from symmdp.syntax.term import GIVEN, Apply, Name, Quantity, Term, operands

ONE = Rational(1)
SLOTS = {"s": "state", "o": "observation", "a": "action", "r": "reward"}


class Moment(NamedTuple):
    state: State = None
    observation: Any = None
    action: Action = None
    reward: Exact | None = None
    imposed: bool = False  # the action is taken as given, whatever the policy


@dataclass(frozen=True)
class Story:
    """Moments in turn, from a first state that is drawn from `start`. The last has no action or reward."""

    model: MDP
    start: Mapping[State, Exact]
    moments: tuple[Moment, ...]
    quantity: Quantity  # under whose policy the other actions are taken

    def choices(self, moment: Moment, s: State) -> Mapping[Action, Exact]:
        """The actions in s that fit the moment, with their probabilities."""
        mdp, a = self.model, moment.action
        if s in mdp.terminal:
            return {a: ONE} if a is None or moment.imposed else {}
        if moment.imposed:
            return {a: ONE} if a in mdp.actions(s) else {}
        own = choice_in(mdp, mdp.policy_named(named_policy(mdp, self.quantity)), s)
        return {b: p for b, p in own.items() if a in (None, b)}

    def ending_in(self, s: State) -> Story:
        return Story(
            self.model, self.start, (*self.moments[:-1], self.moments[-1]._replace(state=s)), self.quantity
        )


def choice_in(mdp: MDP, policy: Policy, s: State) -> Mapping[Action, Exact]:
    if s not in policy:
        raise InputError(f"the policy has no action for state {mdp.label(s)}, which it can reach")
    return policy[s]


def sensor(mdp: MDP) -> Observations:
    if mdp.observations is None:
        raise InputError("the model has no observations; add them under observations")
    return mdp.observations


def start_of(mdp: MDP, what: Term | str) -> Mapping[State, Exact]:
    """The start, which a model with one state to act in need not state."""
    if mdp.start is None and len(mdp.states) - len(mdp.terminal) > 1:
        raise InputError(
            f"{what if isinstance(what, str) else to_text(what)} needs a start, and the model has none"
        )
    return mdp.start or {mdp.states[0]: ONE}


def history(mdp: MDP, quantity: Quantity) -> Story:
    """The story of the actions and observations in b(s | …) or J*(…)."""
    seen, moments = sensor(mdp), [Moment()]
    for k, step in enumerate(arg for arg in quantity.args if not isinstance(arg, Name)):
        action, observation = step_of(mdp, step)
        if action is None and k == 0 and seen.by_state:
            moments[0] = Moment(observation=observation)
        elif action is None and not (mdp.is_chain and (seen.by_state or len(mdp.all_actions) == 1)):
            raise InputError(f"in {to_text(quantity)}, {mdp.label(observation)} needs an action before it")
        else:
            moments[-1:] = (
                moments[-1]._replace(action=action, imposed=action is not None),
                Moment(None, observation),
            )
    return Story(mdp, start_of(mdp, quantity), tuple(moments), Quantity("Pr"))


def step_of(mdp: MDP, step: Term) -> tuple[Action, Any]:
    """The action and the observation in one step of a history. Either may be None."""
    *first, last = (getattr(x, "text", "") for x in operands(step, "tuple"))
    if first:
        return _named(mdp, "a", first[0]), _named(mdp, "o", last)
    seen = last in mdp.vocabulary.observations
    return (None, _named(mdp, "o", last)) if seen else (_named(mdp, "a", last), None)


def _named(mdp: MDP, sort: str, label: str) -> Any:
    if sort == "s":
        return mdp.state(label)
    names = mdp.all_actions if sort == "a" else sensor(mdp).names
    return find(label, names, f"the model has no {SLOTS[sort]}", mdp.label)


def sides(quantity: Quantity) -> tuple[Sequence[Term], Sequence[Term]]:
    """What Pr(…) asks about, and what it is given."""
    args = quantity.args
    return (args[: args.index(GIVEN)], args[args.index(GIVEN) + 1 :]) if GIVEN in args else (args, ())


def stories(mdp: MDP, quantity: Quantity) -> tuple[Story, Story | None]:
    """All that Pr(…) mentions, and the part that it is given, if that is more than a place to start."""
    future, past = sides(quantity)
    items = list(_items(mdp, [*past, *future]))
    whole, given = (_moments(mdp, quantity, part, len(past)) for part in (items, items[: len(past)]))
    start = {given[0].state: ONE} if given[0].state is not None else start_of(mdp, quantity)
    if mdp.horizon is not None and len(whole) - 1 > mdp.horizon:
        raise InputError(f"{to_text(quantity)} goes past the horizon of {mdp.horizon} decisions")
    sure = [sort for sort, _ in items[: len(past)]] in ([], ["s"], ["s", "a"])
    return Story(mdp, start, whole, quantity), None if sure else Story(mdp, start, given, quantity)


def _items(mdp: MDP, args: Sequence[Term]) -> Iterator[tuple[str, Any]]:
    sort = ""
    for arg in args:
        match arg:
            case Apply("=", (Name("r"), reward)):
                yield (sort := "r"), number(mdp, reward)
            case Apply("=", (Name("s" | "o" | "a" as sort), Name(label))):
                yield sort, _named(mdp, sort, label)
            case Name(label):
                fitting = (each for each in sorts_after(sort) if label in mdp.vocabulary.labels[each].names)
                yield (sort := next(fitting, "s")), _named(mdp, sort, label)
            case _:
                raise InputError(f"{to_text(arg)} is not a state, action, observation or reward")


def _moments(mdp: MDP, quantity: Quantity, items: list[tuple[str, Any]], given: int) -> tuple[Moment, ...]:
    """A given action is imposed, unless the policy's choosing it says something about a hidden state."""
    moments, last, order = [Moment()], -1, list(SLOTS)
    for k, (sort, x) in enumerate(items):
        if order.index(sort) <= last:
            moments.append(Moment())
        if sort == "o" and len(moments) == 1 and not sensor(mdp).by_state:
            moments.append(Moment())
        now, last = moments[-1], order.index(sort)
        if sort == "a" and k < given:
            if now.state is not None:
                mdp.action(now.state, x)
            now = now._replace(imposed=now.state is not None or resolve(mdp, quantity).policy == "*")
        moments[-1] = now._replace(**{SLOTS[sort]: x})
    return (*moments, *[Moment()] * (last >= order.index("a")))


def number(mdp: MDP, x: Term) -> Exact:
    scalars = Scalars(mdp.parameters, mdp.fixed)
    value = scalars.number(x)
    scalars.check_names()
    return value


def item(mdp: MDP, sort: str, x: Any) -> Term:
    """A state, observation, action or reward, written as an argument of Pr(…)."""
    if sort == "r":
        return marked(sort, to_term(x, mdp.decimals))
    name = Name(mdp.label(x))
    plain = sort == "a" or (sort == "s" and name.text not in mdp.vocabulary.labels["a"].names)
    return name if plain else marked(sort, name)


def episodes(mdp: MDP, quantity: Quantity) -> tuple[Mapping[State, Exact], Policy, int]:
    """The start, the policy and the number of decisions of the episodes that a finite return is over."""
    policy, given = mdp.policy_named(named_policy(mdp, quantity)), sides(quantity)[1]
    if [sort for sort, _ in _items(mdp, given)] not in ([], ["s"]):
        raise InputError(f"in {to_text(quantity)}, only a state to start in can be given")
    start = {s: ONE for _, s in _items(mdp, given)} or start_of(mdp, "an episode")
    if (steps := steps_of(mdp, quantity)) is not None:
        return start, policy, steps

    def ahead(s: State) -> list[State]:
        return [outcome.next for a in policy.get(s, ()) for outcome in mdp.outcomes[s][a]]

    blocks = components(start, ahead)
    if any(block[1:] or block[0] in ahead(block[0]) for block in blocks):
        raise InputError("episodes can be of any length here, so give a horizon, as in Pr_3(G = 5)")
    return start, policy, len(blocks)


def is_about_the_return(quantity: Quantity) -> bool:
    return quantity.kind == "Pr" and any(x.children[:1] == (Name("G"),) for x in quantity.args[:1])


def return_event(mdp: MDP, quantity: Quantity) -> tuple[str, Exact]:
    """The relation and the value in Pr(G ≥ x)."""
    event = quantity.args[0]
    assert isinstance(event, Apply)
    return event.op, number(mdp, event.args[1])


def appearances(mdp: MDP, s: State) -> Mapping[Any, Exact]:
    """What may be observed in a state, whatever the action. A terminal state may be seen as itself."""
    return sensor(mdp).given(None, s) or {s: ONE}
