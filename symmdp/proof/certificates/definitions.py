"""The equation that defines each quantity, built from the model's rows as written."""

from collections.abc import Callable, Hashable
from dataclasses import replace

from symmdp.algebra import Exact, Rational, to_term
from symmdp.model import MDP
from symmdp.model.clock import unit
from symmdp.model.events import is_about_the_return, start_of
from symmdp.model.quantities import (
    after_a_step,
    is_best_in_the_dark,
    named_policy,
    names,
    pair_of,
    resolve,
    state_of,
    steps_of,
)
from symmdp.proof.certificates.defined import require_particular
from symmdp.proof.certificates.events import bayes_rule, chain_rule
from symmdp.proof.certificates.longrun import is_unichain
from symmdp.proof.certificates.pomdp import best_action
from symmdp.proof.certificates.rows import chain_for, moves, place, weighted
from symmdp.proof.certificates.trajectories import over_episodes
from symmdp.proof.certificates.variance import ending
from symmdp.proof.verdict import Refuted, require
from symmdp.syntax import to_text
from symmdp.syntax.term import ONE, ZERO, Quantity, Term, joined


def definition(mdp: MDP, quantity: Quantity) -> Term:
    """The right side of a quantity's own equation, whose quantities are marked as it is."""
    if quantity.kind not in DEFINITIONS:
        raise Refuted(f"{to_text(quantity)} has no defining equation")
    require_particular(quantity)
    return DEFINITIONS[quantity.kind](mdp, quantity)


def _like(mdp: MDP, quantity: Quantity, kind: str, *args: Hashable) -> Quantity:
    return replace(quantity, kind=kind, args=names(mdp, *args))


def _lookahead(mdp: MDP, quantity: Quantity, s: Hashable, a: Hashable) -> Term:
    if steps_of(mdp, quantity) == 0:
        return ZERO
    later, gamma = after_a_step(mdp, quantity), to_term(mdp.discount, mdp.decimals)
    return weighted(
        mdp,
        (
            (p, to_term(r, mdp.decimals) + gamma * _like(mdp, later, "V", next))
            for p, r, next in moves(mdp)[s][a]
        ),
    )


def _over_actions(mdp: MDP, quantity: Quantity, s: Hashable, each: Callable[[Hashable], Term]) -> Term:
    """The best of the actions, or their mean under the policy."""
    if (mark := resolve(mdp, quantity).policy) == "*":
        return joined("min" if mdp.minimise else "max", map(each, moves(mdp)[s]))
    policy = mdp.policy_named(mark or "pi")
    require(s in policy, f"the policy has no action for {s}")
    return weighted(mdp, ((w, each(a)) for a, w in policy[s].items()))


def _value(mdp: MDP, quantity: Quantity) -> Term:
    if (s := state_of(mdp, quantity)) in mdp.terminal:
        return to_term(mdp.terminal[s], mdp.decimals)
    if steps_of(mdp, quantity) == 0:
        return ZERO
    return _over_actions(mdp, quantity, s, lambda a: _lookahead(mdp, quantity, s, a))


def _action_value(mdp: MDP, quantity: Quantity) -> Term:
    return _lookahead(mdp, quantity, *pair_of(mdp, quantity))


def _advantage(mdp: MDP, quantity: Quantity) -> Term:
    return replace(quantity, kind="Q") - _like(mdp, quantity, "V", state_of(mdp, quantity))


def _td_error(mdp: MDP, quantity: Quantity) -> Term:
    own = _like(mdp, quantity, "V", state_of(mdp, quantity))
    return (_action_value(mdp, quantity) if len(quantity.args) == 2 else _value(mdp, own)) - own


def _from_start(mdp: MDP, each: Callable[[Hashable], Term]) -> Term:
    if mdp.start is None:
        raise Refuted("the model has no start")
    return weighted(mdp, ((p, each(s)) for s, p in mdp.start.items()))


def _expected_return(mdp: MDP, quantity: Quantity) -> Term:
    if quantity.args or is_best_in_the_dark(mdp, quantity):
        return best_action(mdp, quantity)
    return _from_start(mdp, lambda s: _like(mdp, quantity, "V", s))


def _reward(mdp: MDP, quantity: Quantity) -> Term:
    if (s := state_of(mdp, quantity)) in mdp.terminal and len(quantity.args) == 1:
        return ZERO

    def mean(a: Hashable) -> Term:
        return weighted(mdp, ((p, to_term(r, mdp.decimals)) for p, r, _ in moves(mdp)[s][a]))

    return (
        mean(pair_of(mdp, quantity)[1]) if len(quantity.args) == 2 else _over_actions(mdp, quantity, s, mean)
    )


def _occupancy(mdp: MDP, quantity: Quantity) -> Term:
    s, counted = state_of(mdp, quantity), state_of(mdp, quantity, -1)
    require(resolve(mdp, quantity).policy != "*", "an occupancy needs a policy")
    if len(quantity.args) == 1:
        return _from_start(mdp, lambda start: _like(mdp, quantity, "occupancy", start, counted))
    now = [ONE] if s == counted and (s in mdp.terminal or steps_of(mdp, quantity) != 0) else []
    if s in mdp.terminal or steps_of(mdp, quantity) == 0:
        return joined("+", now)
    later = after_a_step(mdp, quantity)

    def ahead(a: Hashable) -> Term:
        return weighted(
            mdp, ((p, _like(mdp, later, "occupancy", next, counted)) for p, _, next in moves(mdp)[s][a])
        )

    return joined("+", [*now, to_term(mdp.discount, mdp.decimals) * _over_actions(mdp, quantity, s, ahead)])


def _ahead(mdp: MDP, quantity: Quantity) -> tuple[Exact, Term]:
    """The expected reward in the quantity's state, and the mean of the same quantity one step later."""
    chain = chain_for(mdp, quantity)
    i = place(chain, state_of(mdp, quantity))
    later = ((p, _like(mdp, quantity, quantity.kind, chain.states[j])) for j, p in chain.P[i].items())
    return chain.r[i], weighted(mdp, later)


def _gain(mdp: MDP, quantity: Quantity) -> Term:
    states, P, r = chain_for(mdp, quantity)
    if mdp.terminal or len(states) < len(mdp.states) or not is_unichain(P, mdp.domain):
        return _ahead(mdp, quantity)[1]
    shares = (_like(mdp, quantity, "stationary", s) for s in states)
    return weighted(mdp, zip((unit(mdp, "gain") * x for x in r), shares, strict=True))


def _bias(mdp: MDP, quantity: Quantity) -> Term:
    reward, later = _ahead(mdp, quantity)
    earned = to_term(unit(mdp, "bias") * reward, mdp.decimals)
    if state_of(mdp, quantity) in mdp.terminal:
        return earned
    usual = weighted(mdp, [(unit(mdp, "duration"), replace(quantity, kind="gain"))])
    return joined("+", [earned, -usual, later])


def _stationary(mdp: MDP, quantity: Quantity) -> Term:
    """As much flows into a state as out of it. A terminal state keeps what it has."""
    chain = chain_for(mdp, quantity)
    j = place(chain, state_of(mdp, quantity))
    rows = (row or {i: Rational(1)} for i, row in enumerate(chain.P))
    inflow = ((row[j], s) for s, row in zip(chain.states, rows, strict=True) if j in row)
    return weighted(mdp, ((p, _like(mdp, quantity, "stationary", s)) for p, s in inflow))


def _duration(mdp: MDP, quantity: Quantity) -> Term:
    s = state_of(mdp, quantity)
    require(s in ending(mdp, named_policy(mdp, quantity)) or None, "the episode goes on for ever")
    return (
        ZERO if s in mdp.terminal else joined("+", [to_term(unit(mdp, "duration")), _ahead(mdp, quantity)[1]])
    )


def _variance(mdp: MDP, quantity: Quantity) -> Term:
    mark, k = named_policy(mdp, quantity), steps_of(mdp, quantity)
    start = {state_of(mdp, quantity): Rational(1)} if quantity.args else start_of(mdp, quantity)
    finite = k is not None or mdp.discount != 1 or set(start) <= set(ending(mdp, mark))
    require(finite or None, "the episode goes on for ever")

    def V(x: Quantity, s: Hashable) -> Term:
        return _like(mdp, x, "V", s)

    if not quantity.args:
        J = weighted(mdp, ((p, V(quantity, s)) for s, p in start.items()))
        spread = {s: [(V(quantity, s) - J) ** 2] * (len(start) > 1) for s in start}
        return weighted(
            mdp, ((p, joined("+", [_like(mdp, quantity, "Var", s), *spread[s]])) for s, p in start.items())
        )
    if (s := state_of(mdp, quantity)) in mdp.terminal or k == 0:
        return ZERO
    later, gamma = after_a_step(mdp, quantity), to_term(mdp.discount, mdp.decimals)

    def after(r: Exact, next: Hashable) -> Term:
        error = to_term(r, mdp.decimals) + gamma * V(later, next) - V(quantity, s)
        return error**2 + gamma**2 * _like(mdp, later, "Var", next)

    return _over_actions(
        mdp, quantity, s, lambda a: weighted(mdp, ((p, after(r, t)) for p, r, t in moves(mdp)[s][a]))
    )


def _probability(mdp: MDP, quantity: Quantity) -> Term:
    return (over_episodes if is_about_the_return(quantity) else chain_rule)(mdp, quantity)


DEFINITIONS: dict[str, Callable[[MDP, Quantity], Term]] = {
    "V": _value,
    "Q": _action_value,
    "A": _advantage,
    "delta": _td_error,
    "J": _expected_return,
    "r": _reward,
    "occupancy": _occupancy,
    "gain": _gain,
    "bias": _bias,
    "stationary": _stationary,
    "duration": _duration,
    "b": bayes_rule,
    "Pr": _probability,
    "Var": _variance,
}
