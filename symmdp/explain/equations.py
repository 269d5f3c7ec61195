"""Each quantity's own equation, with the model's numbers in: V(S0) = 0.6(5 + γV(S1)) + 0.4(2 + γV(S2))."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

from symmdp.algebra import Exact, by_terms
from symmdp.model import MDP
from symmdp.model.quantities import after_a_step, names, pair_of, resolve, state_of, steps_of
from symmdp.proof.derivation import Step
from symmdp.solve.chain import backup
from symmdp.syntax.term import ONE, ZERO, Apply, Quantity, Term, Words, equation, joined, substitute, term

MOST_OUTCOMES = 6  # that are written one by one; more are collected by next state

ByState = Callable[[Hashable], Term]


def number(mdp: MDP, x: Exact) -> Term:
    """An exact value, in decimals if the model is written in them."""
    return by_terms(x, mdp.decimals)


def tidy(x: Term) -> Term:
    """x without the factors 1 and the summands 0 that nobody writes."""
    x = x.map(tidy)
    if isinstance(x, Apply) and x.op in ("+", "*"):
        return joined(x.op, (arg for arg in x.args if arg != (ZERO if x.op == "+" else ONE)))
    return x


def mean(mdp: MDP, weighted: Iterable[tuple[Exact, Term]]) -> Term:
    """The sum of terms, each with its probability."""
    return joined("+", (x if p == 1 else joined("*", [number(mdp, p), x]) for p, x in weighted if p))


def lookahead(mdp: MDP, s: Hashable, a: Hashable, V: ByState) -> Term:
    """Σ p·(r + γV(s′)) for one state and action. Whatever V gives is left as it stands."""
    outcomes = [(next, number(mdp, p), number(mdp, r)) for next, p, r in mdp.outcomes[s][a]]
    blanks = {next: Quantity("V", names(mdp, next)) for next, _, _ in outcomes}
    written = tidy(backup(outcomes, number(mdp, mdp.discount), blanks.__getitem__))
    return substitute(written, {blank: V(next) for next, blank in blanks.items()})


def over_actions(mdp: MDP, quantity: Quantity, s: Hashable, each: ByState) -> Term:
    """The best over the actions of s if the quantity is optimal, and otherwise the mean under its policy."""
    if (mark := resolve(mdp, quantity).policy) == "*":
        return joined("min" if mdp.minimise else "max", map(each, mdp.actions(s)))
    return mean(mdp, ((p, each(a)) for a, p in mdp.policy_named(mark or "pi")[s].items()))


def like(mdp: MDP, quantity: Quantity, kind: str, *args: Hashable) -> Quantity:
    """Another quantity with the same marks for its policy and its horizon."""
    return replace(quantity, kind=kind, args=names(mdp, *args))


def right_side(mdp: MDP, quantity: Quantity) -> Term:
    """The right side of the equation of V, Q, A, J, δ or an occupancy, optimal or under a policy."""
    match quantity.kind, len(quantity.args):
        case "V", _:
            return _value(mdp, quantity)
        case "Q", _ if steps_of(mdp, quantity) == 0:
            return ZERO
        case "Q", _:
            return lookahead(mdp, *pair_of(mdp, quantity), next_value(mdp, quantity))
        case "J", _:
            return _from_start(mdp, lambda s: like(mdp, quantity, "V", s))
        case "occupancy", 1:
            return _from_start(mdp, lambda s: like(mdp, quantity, "occupancy", s, state_of(mdp, quantity)))
        case "occupancy", _:
            return _occupancy(mdp, quantity)
    own = like(mdp, quantity, "V", state_of(mdp, quantity))
    if quantity.kind == "A":
        return replace(quantity, kind="Q") - own
    return right_side(mdp, replace(quantity, kind="Q") if quantity.args[1:] else own) - own


def defined(mdp: MDP, quantity: Quantity, heading: Words = ()) -> Step:
    """The step that writes a quantity's equation down."""
    ended = quantity.kind == "V" and state_of(mdp, quantity) in mdp.terminal
    reason: Words = (quantity.args[0], " is terminal") if ended else ()
    return Step(equation(quantity, right_side(mdp, quantity)), "definition", reason=reason, heading=heading)


def next_value(mdp: MDP, quantity: Quantity) -> ByState:
    """The value of a state, one decision later than the quantity."""
    return lambda s: like(mdp, after_a_step(mdp, quantity), "V", s)


def _value(mdp: MDP, quantity: Quantity) -> Term:
    if (s := state_of(mdp, quantity)) in mdp.terminal:
        return number(mdp, mdp.terminal[s])
    if steps_of(mdp, quantity) == 0:
        return ZERO
    V, mark = next_value(mdp, quantity), resolve(mdp, quantity).policy
    if mark != "*":
        choices = mdp.policy_named(mark or "pi")[s]
        outcomes = [(next, w * p, r) for a, w in choices.items() for next, p, r in mdp.outcomes[s][a]]
        alike = len(choices) > 1 and len({mdp.outcomes[s][a] for a in choices}) == 1
        if alike or len(outcomes) > MOST_OUTCOMES:
            return _collected(mdp, outcomes, V)
    return over_actions(mdp, quantity, s, lambda a: lookahead(mdp, s, a, V))


def _collected(mdp: MDP, outcomes: Sequence[tuple[Hashable, Exact, Exact]], V: ByState) -> Term:
    """The expected reward, plus γ times the mean of the next value."""
    chances: dict[Hashable, Exact] = {}
    for next, p, _ in outcomes:
        chances[next] = chances.get(next, 0) + p
    ahead = mean(mdp, ((p, V(next)) for next, p in chances.items()))
    return tidy(number(mdp, backup(outcomes, 0, lambda _: 0)) + number(mdp, mdp.discount) * ahead)


def _from_start(mdp: MDP, each: ByState) -> Term:
    return mean(mdp, ((p, each(s)) for s, p in (mdp.start or {}).items()))


def _occupancy(mdp: MDP, quantity: Quantity) -> Term:
    s, counted = state_of(mdp, quantity), state_of(mdp, quantity, -1)
    now = term(int(s == counted))
    if s in mdp.terminal:
        return now
    if steps_of(mdp, quantity) == 0:
        return ZERO
    later = after_a_step(mdp, quantity)

    def ahead(a: Hashable) -> Term:
        return mean(mdp, ((o[1], like(mdp, later, "occupancy", o.next, counted)) for o in mdp.outcomes[s][a]))

    return tidy(now + number(mdp, mdp.discount) * over_actions(mdp, quantity, s, ahead))
