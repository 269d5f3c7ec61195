"""The return of a sequence of rewards, and the bounds that a model puts on every return."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from symmdp.algebra import NOT_FINITE, evaluate, written
from symmdp.answers import topics
from symmdp.answers.answer import Answer
from symmdp.answers.report import Report
from symmdp.errors import InputError
from symmdp.explain.bounds import Bound, hypotheses
from symmdp.explain.equations import number
from symmdp.explain.returns import explain_returns
from symmdp.model import MDP
from symmdp.model.quantities import sequence_of
from symmdp.proof.derivation import Derivation, Step
from symmdp.solve.returns import sequence_return
from symmdp.syntax import to_text
from symmdp.syntax.term import Quantity, Sym, apply, equation, free_symbols, term


def discounted_return(rewards: Iterable[Any] = (), repeat: Iterable[Any] = (), **keywords: Any) -> Answer:
    """The return of some rewards, after which others may repeat for ever.

    Parameters
    ----------
    **keywords
        `discount` and `parameters`, as for `MDP`. By default the discount is the parameter gamma.

    Examples
    --------
    >>> G = discounted_return([2], repeat=[7])
    >>> G.at(gamma=0.9).exact, G.at(gamma=0).exact, G.at(gamma=1).exact
    (65, 2, oo)
    >>> discounted_return(repeat=["r", 0], discount=0.5, parameters={"r": "real"}).exact
    4*r/3
    """
    first, repeated = _listed(rewards), _listed(repeat)
    if not (paid := [*first, *repeated]):
        raise InputError("a return needs at least one reward")
    mdp = MDP(chain=[(k, k + 1, 1, r) for k, r in enumerate(paid)], terminal=[len(paid)], **keywords)
    terms = [number(mdp, row.reward) for row in mdp.rows]
    tail = [apply("repeat", *terms[len(first) :])] if repeated else []
    return topics.answer(mdp, Quantity("G", (*terms[: len(first)], *tail)))


def _listed(rewards: Iterable[Any]) -> list[Any]:
    if isinstance(rewards, str) or not isinstance(rewards, Iterable):
        raise InputError(f"give the rewards as a list, such as [1, 2], not as {rewards!r}")
    return list(rewards)


@dataclass(frozen=True, repr=False)
class Bounds(Report):
    """The least and the greatest return. It unpacks as `low, high`."""

    def __iter__(self) -> Iterator[Answer]:
        return iter(self.answers())


def return_bounds(mdp: MDP, horizon: int | str | None = None) -> Bounds:
    """Bounds on every return, from the least and the greatest reward.

    Parameters
    ----------
    horizon
        A whole number, or a letter such as "T". By default it is the model's, if that has one.

    Examples
    --------
    >>> import symmdp as sm
    >>> low, high = sm.return_bounds(sm.load("cyclic"))
    >>> low.exact, high.exact
    (0, 5/(1 - gamma))
    """
    is_letter = isinstance(horizon, str) and horizon.isalpha()
    if not (horizon is None or is_letter or (isinstance(horizon, Integral) and horizon >= 0)):
        raise InputError(f'the horizon is a whole number or a letter such as "T", not {horizon!r}')
    T = None if horizon is None else Sym(str(horizon)) if is_letter else term(int(horizon))
    bounds = Bounds(mdp, [Quantity(kind, steps=T) for kind in ("G_min", "G_max")], working=True)
    bounds.answers()  # so that bad input is refused now
    return bounds


def answer(mdp: MDP, quantity: Quantity) -> Answer:
    if quantity.policy is not None or (quantity.kind == "G" and quantity.steps is not None):
        raise InputError(f"{to_text(quantity)} has a mark that {quantity.kind} does not take")
    if quantity.kind == "G":
        value = sequence_return(mdp, *sequence_of(mdp, quantity))
        step = Step(equation(quantity, written(value)), "return")
    else:
        bound = Bound(mdp, quantity)
        value, step = bound.formula, bound.stated(bound.formula)
        if not free_symbols(value) and value not in NOT_FINITE:
            value = evaluate(value)
    checked = Derivation((), step.statement, (step,), hypotheses([quantity]), mdp)
    return Answer(mdp, quantity, value, checked.finding, explain_returns)
