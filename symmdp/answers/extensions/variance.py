"""The variance of the return under a policy."""

from collections.abc import Hashable, Mapping
from typing import Any

from symmdp.algebra import Rational
from symmdp.answers import topics
from symmdp.answers.answer import Answer
from symmdp.answers.table import Table
from symmdp.answers.tables import under
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.events import start_of
from symmdp.model.quantities import named_policy, state_of, steps_of
from symmdp.proof.certificates.variance import check_moments, check_variance, ending
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import Finding, judge, worst
from symmdp.solve.extensions.averages import places
from symmdp.solve.extensions.variance import Moments, bounded, mixed, unbounded
from symmdp.solve.values import chain_of
from symmdp.syntax.term import Quantity, Term


def variance(mdp: MDP, policy: Any = None) -> Table:
    """The variance of the return from each state. `ask(mdp, "Var")` gives it from `start`.

    Examples
    --------
    >>> coin = MDP(chain=[("s", "s", 0.5, 1), ("s", "s", 0.5, -1)])
    >>> variance(coin)["s"]
    1/(1 - gamma**2)
    """
    return Table(*under(mdp, policy, "Var"), "s")


def answer(mdp: MDP, quantity: Quantity) -> Answer:
    mark, k = named_policy(mdp, quantity), steps_of(mdp, quantity)
    start = {state_of(mdp, quantity): Rational(1)} if quantity.args else start_of(mdp, quantity)
    if k is None:
        places(mdp, mark, start)
        moments, certified = _unbounded(mdp, mark)
        for s in start.keys() - moments.keys():
            raise InputError(
                f"at discount 1 the variance needs episodes that surely end, and one from {mdp.label(s)} may "
                "not; give a horizon, as in Var_10, or a lower discount, or keep the probabilities above 0"
            )
    else:
        after = mdp.cache.get((bounded, mark)) or mdp.cache.setdefault((bounded, mark), bounded(mdp, mark))
        moments, certified = {s: after(k, s) for s in start}, Finding("verified")
    value = mixed(start, moments)
    return Answer(
        mdp, quantity, value, worst(certified, judge(check_variance, mdp, quantity, value, moments)), _explain
    )


def _unbounded(mdp: MDP, mark: str) -> tuple[dict[Hashable, Moments], Finding]:
    if (unbounded, mark) not in mdp.cache:
        states = ending(mdp, mark) if mdp.discount == 1 else chain_of(mdp, mark).states
        moments = unbounded(mdp, mark, states) if states else {}
        mdp.cache[unbounded, mark] = moments, judge(check_moments, mdp, mark, moments)
    return mdp.cache[unbounded, mark]


def _explain(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None) -> Derivation:
    from symmdp.explain.extensions.variance import explain_variances

    return explain_variances(mdp, claims, lambda x: topics.answer(mdp, x).term)
