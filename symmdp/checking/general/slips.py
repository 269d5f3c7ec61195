"""The usual mistakes in a general statement, each as the small change that would undo it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from symmdp.algebra.conditions import MIRRORED
from symmdp.checking.general.language import GAMMA
from symmdp.checking.mistakes import MISTAKES
from symmdp.checking.repairs import MAX_REPAIRS, flipped_signs, shifted, shifted_limits, turned, variants
from symmdp.checking.verdicts import Mistake
from symmdp.proof.reading import read
from symmdp.syntax.term import Apply, Binder, Quantity, Sym, Term, is_a, joined, operands, subterms


def repairs(statement: Term) -> Iterator[tuple[Mistake, Term]]:
    """Changed statements, in the order in which their mistakes are blamed."""
    changes: dict[str, Callable[[Term], list[Term]]] = {
        "off-by-one": _other_index,
        "dropped-discount": _discounted,
        "dropped-reward": _with_reward,
        "discounted-reward": _reward_undiscounted,
        "same-state": _in_the_next_state,
        "max-for-expectation": _mean_for_max,
        "expectation-for-max": _max_for_mean,
        "flipped-inequality": partial(turned, MIRRORED),
    }
    kinds = [("off-by-one", shifted_limits(statement))]
    kinds += [(name, variants(statement, change)) for name, change in changes.items()]
    for name, changed in [*kinds, ("sign-error", flipped_signs(statement))]:
        yield from ((MISTAKES[name], x) for x in islice(changed, MAX_REPAIRS))


def _is_later(x: Term) -> bool:
    return any(is_a(y, "G_") or (isinstance(y, Quantity) and y.kind in ("V", "Q")) for y in subterms(x))


def _other_index(x: Term) -> list[Term]:
    if is_a(x, "^", "R_", "r_", "G_"):
        return [Apply(x.op, (*x.args[:-1], index)) for index in shifted(x.args[-1])]
    return []


def _discounted(x: Term) -> list[Term]:
    if not is_a(x, "+"):
        return []
    return [
        Apply("+", (*x.args[:i], GAMMA * y, *x.args[i + 1 :])) for i, y in enumerate(x.args) if _is_later(y)
    ]


def _with_reward(x: Term) -> list[Term]:
    rewards = "r", "R(s, a, s')", "r(s, a)", "R_{t+1}"
    return (
        [read(reward) + x for reward in rewards] if is_a(x, "*") and GAMMA in x.args and _is_later(x) else []
    )


def _reward_undiscounted(x: Term) -> list[Term]:
    factors = [y for y in operands(x, "*") if y != GAMMA]
    if len(factors) == len(operands(x, "*")) or not factors:
        return []
    undone = [joined("*", factors)] if not _is_later(x) else []
    return undone + [joined("*", [*factors[:-1], inner]) for inner in variants(factors[-1], _discounted)]


def _in_the_next_state(x: Term) -> list[Term]:
    if isinstance(x, Quantity) and x.kind in ("V", "Q") and x.args[:1] == (Sym("s"),):
        return [replace(x, args=(Sym("s'"), *x.args[1:]))]
    return []


def _mean_for_max(x: Term) -> list[Term]:
    if not (isinstance(x, Binder) and x.op == "max" and x.variable.name[0] == "a"):
        return []
    return [replace(x, op="sum", body=Quantity("pi", (Sym("s" + x.variable.name[1:]), x.variable)) * x.body)]


def _max_for_mean(x: Term) -> list[Term]:
    if not (isinstance(x, Binder) and x.op == "sum" and x.variable.name[0] == "a"):
        return []
    factors = (y for y in operands(x.body, "*") if not (isinstance(y, Quantity) and y.kind == "pi"))
    return [replace(x, op="max", body=joined("*", factors))]
