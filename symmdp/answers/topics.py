"""From a quantity to the module that answers it."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from importlib import import_module

from symmdp.answers.answer import Answer
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.clock import require_steps
from symmdp.model.control import LinearQuadratic
from symmdp.model.events import is_about_the_return
from symmdp.model.mdp import require_model
from symmdp.model.quantities import is_best_in_the_dark, names, resolve
from symmdp.syntax import parse_quantity, to_text
from symmdp.syntax.term import Name, Quantity

# Each module has `answer(mdp, quantity)`. A kind that is not listed goes by its policy and its horizon.
TOPICS = {
    "r": "rewards",
    **dict.fromkeys(["G", "G_min", "G_max"], "returns"),
    **dict.fromkeys(["gain", "bias", "stationary", "duration"], "extensions.averages"),
    "gain*": "optimality.optimal",
    "period": "extensions.classes",
    **dict.fromkeys(["b", "Pr"], "extensions.events"),
    "Var": "extensions.variance",
    **dict.fromkeys(["P", "K"], "extensions.riccati"),
    **dict.fromkeys(
        ["occupancy*", "bias*", "stationary*", "duration*", "period*", "Var*"], "optimality.followed"
    ),
}
FULLY_OBSERVED = ("The optimal values and actions of states are those of the fully observed model.",)

# What a quantity that is short of arguments is asked of: every state, or every state and action.
RANGES = {"V": "s", "Q": "sa", "A": "sa", "r": "sa", "delta": "s", "occupancy": "s"}
RANGES |= dict.fromkeys(["gain", "bias", "stationary", "duration", "period"], "s")


def answer(mdp: MDP, quantity: Quantity) -> Answer:
    """The checked answer for one quantity. One that is optimal for want of a policy is marked so."""
    resolved = resolve(mdp, quantity)
    if resolved.policy == "*" and quantity.kind != "Pr":
        quantity = replace(quantity, policy="*")
    if quantity not in mdp.cache:
        if mdp.start is None and (quantity.kind, len(quantity.args)) in (("J", 0), ("occupancy", 1)):
            raise InputError(f"{to_text(quantity)} needs a start, and the model has none")
        if quantity.kind in ("r", "Var", "period", "G_min", "G_max") or is_about_the_return(quantity):
            require_steps(mdp, to_text(replace(quantity, policy=None)))
        found = import_module(f"symmdp.answers.{_topic(mdp, resolved)}").answer(mdp, quantity)
        if is_best_in_the_dark(mdp, resolved) and quantity.kind not in ("J", "Pr"):
            found = replace(found, notes=(*found.notes, FULLY_OBSERVED))
        mdp.cache[quantity] = found
    return mdp.cache[quantity]


def _topic(mdp: MDP, resolved: Quantity) -> str:
    if resolved.kind == "J" and (resolved.args or is_best_in_the_dark(mdp, resolved)):
        return "extensions.pomdp"
    starred = resolved.kind + "*" * (resolved.policy == "*")
    usual = (
        "algorithms.horizon"
        if resolved.steps is not None
        else "optimality.optimal"
        if resolved.policy == "*"
        else "values"
    )
    return TOPICS.get(starred) or TOPICS.get(resolved.kind, usual)


def read(mdp: MDP, text: str | Quantity) -> Quantity:
    require_model(mdp)
    return text if isinstance(text, Quantity) else parse_quantity(str(text), mdp.vocabulary)


def usual_questions(mdp: MDP) -> list[Quantity]:
    """Every state's value, the expected return from the start, and the best policy if none is given."""
    if isinstance(mdp, LinearQuadratic):
        return [*[Quantity("K")] * (not mdp.K), Quantity("P")]
    V = Quantity("V")
    starts = mdp.start is not None and len(mdp.start) > 1 and mdp.observations is None
    best = resolve(mdp, V).policy == "*" and len(mdp.parameters) <= 1
    return [V, *[Quantity("J")] * starts, *[Quantity("pi", policy="*")] * best]


def is_whole(quantity: Quantity) -> bool:
    """Whether it has all of its arguments, and so is one answer rather than a table."""
    under_the_policy = quantity.kind == "r" and len(quantity.args) == 1
    return under_the_policy or len(quantity.args) >= len(RANGES.get(quantity.kind, ""))


def sorts_of(mdp: MDP, quantity: Quantity) -> str:
    """What a table of this quantity is indexed by."""
    return "ss" if quantity.kind == "occupancy" and mdp.start is None else RANGES[quantity.kind]


def entries(mdp: MDP, quantity: Quantity, sorts: str | None = None) -> dict[Hashable, Quantity]:
    """The quantities that `V` or `Q(s)` stands for, by state or by pair. A partial policy has fewer."""
    from symmdp.answers.values import covered

    sorts = sorts or sorts_of(mdp, quantity)
    known = covered(mdp, quantity)
    given = [mdp.state(arg.text) for arg in quantity.args if isinstance(arg, Name)]
    if sorts == "sa" and given and given[0] in mdp.terminal:
        raise InputError(f"{mdp.label(given[0])} is terminal, so it has no actions")

    def keys(s: Hashable) -> Iterator[tuple[Hashable, ...]]:
        if sorts == "s":
            yield (s,)
        elif sorts == "ss":
            yield from ((s, other) for other in known)
        else:
            yield from ((s, a) for a, moves in mdp.outcomes[s].items() if all(o.next in known for o in moves))

    found = [key for s in given or known for key in keys(s)]
    return {key if key[1:] else key[0]: replace(quantity, args=names(mdp, *key)) for key in found}
