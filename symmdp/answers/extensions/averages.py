"""Gain, bias, the stationary distribution and the duration of an episode, under a policy."""

from collections.abc import Mapping
from typing import Any

from symmdp.algebra import by_cases
from symmdp.answers.answer import Answer
from symmdp.answers.table import Table
from symmdp.answers.tables import under
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.quantities import named_policy
from symmdp.proof.certificates.averages import Averages
from symmdp.proof.certificates.rows import chain_for
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import judge
from symmdp.solve.extensions.averages import average, endings_of, runs_of
from symmdp.syntax.term import Quantity, Term, Words


def gain(mdp: MDP, policy: Any = None) -> Table:
    """The long-run mean reward of a step, from each state. It does not depend on the discount.

    Examples
    --------
    >>> ring = MDP(chain=[("A", "B", 1, 0), ("B", "C", 1, 0), ("C", "A", 1, 1)])
    >>> gain(ring)["A"], bias(ring)["A"], stationary(ring)["A"]
    (1/3, -1/3, 1/3)
    """
    return Table(*under(mdp, policy, "gain"))


def bias(mdp: MDP, policy: Any = None) -> Table:
    """How much more than the gain each state earns in all. Its mean in the long run is 0."""
    return Table(*under(mdp, policy, "bias"))


def stationary(mdp: MDP, policy: Any = None) -> Table:
    """The long-run share of time in each state. It is from `start` where that makes a difference."""
    return Table(*under(mdp, policy, "stationary"))


def duration(mdp: MDP, policy: Any = None) -> Table:
    """The expected number of steps until a terminal state. It is infinite if one may never be reached."""
    return Table(*under(mdp, policy, "duration"))


def answer(mdp: MDP, quantity: Quantity) -> Answer:
    mark = lasting_policy(mdp, quantity)
    value = by_cases(average(mdp, quantity), mdp.domain)
    finding = judge(lambda: _confirmed(mdp, quantity, mark).check(quantity, value))
    return Answer(mdp, quantity, value, finding, _explain, horizon_note(mdp))


def lasting_policy(mdp: MDP, quantity: Quantity) -> str:
    """The mark of the quantity's policy, for a kind that has no optimal form and no horizon."""
    if quantity.steps is not None:
        raise InputError(f"{quantity.kind} is about the long run, so it takes no number of decisions")
    return named_policy(mdp, quantity)


def horizon_note(mdp: MDP) -> tuple[Words, ...]:
    return (
        () if mdp.horizon is None else ((f"The long run takes no account of the horizon of {mdp.horizon}.",),)
    )


def _confirmed(mdp: MDP, quantity: Quantity, mark: str) -> Averages:
    timed, shares = quantity.kind == "duration", quantity.kind == "stationary"
    if (key := (Averages, mark, timed, shares)) not in mdp.cache:
        runs, endings = runs_of(mdp, mark, timed), endings_of(mdp, mark) if shares else ()
        mdp.cache[key] = Averages(mdp, mdp.domain, chain_for(mdp, quantity), runs, endings)
    return mdp.cache[key]


def _explain(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None) -> Derivation:
    from symmdp.explain.extensions.averages import explain_averages

    return explain_averages(mdp, claims, method)
