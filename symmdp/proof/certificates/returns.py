"""The checker's own account of the return of a sequence, and of a model's return bounds.

Let R and W be the greatest reward and terminal value. An episode that ends after t ≤ T steps returns at most
R(1 − γᵗ)/(1 − γ) + γᵗW. That is monotonic in t, so it is greatest at t = 0 or at t = T.
"""

from collections.abc import Iterator, Sequence

from symmdp.algebra import (
    NOT_FINITE,
    Exact,
    Piece,
    Rational,
    agrees,
    power,
    relation,
    to_term,
    total,
    variables,
)
from symmdp.model import MDP
from symmdp.model.quantities import resolve, sequence_of
from symmdp.proof.arithmetic import follows
from symmdp.proof.certificates.finite import require_finite
from symmdp.proof.certificates.model_rules import model_of, stated
from symmdp.proof.certificates.rows import moves
from symmdp.proof.context import Context
from symmdp.proof.derivation import Step
from symmdp.proof.language import NATURALS
from symmdp.proof.verdict import Refuted, require
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    INFINITY,
    TRUE,
    UNDEFINED,
    ZERO,
    Quantity,
    Term,
    apply,
    branches,
    cases,
    equation,
    joined,
)

Chance = tuple[Exact, Exact]  # a value, and the probability of a move that gives it


def returns(context: Context, step: Step) -> None:
    """The statement gives a return or a bound. For a bound, the witnesses are R and W."""
    for quantity, claimed in stated(context, step.statement):
        require_finite(context, claimed)
        if quantity.kind == "G":
            _sequence(context, step, quantity, claimed)
        elif quantity.kind in ("G_min", "G_max") and len(step.witness) == 2:
            _bound(context, step, quantity, claimed)
        else:
            raise Refuted(f"{to_text(quantity)} is neither a return nor a bound with its extremes")


def _sequence(context: Context, step: Step, quantity: Quantity, claimed: Term) -> None:
    """G(r, …) = r + γG(…), and rewards that repeat are followed by their own return."""
    mdp = model_of(context)
    gamma, (first, repeated) = mdp.discount, sequence_of(mdp, quantity)

    def before(rewards: Sequence[Exact], later: Exact) -> Exact:
        for r in reversed(rewards):
            later = r + gamma * later
        return later

    if gamma == 1 and repeated:
        right = agrees(claimed, _partial_sums(total(first), repeated), context.region)
        require(right, f"the value given for {to_text(quantity)} is wrong")
        return
    tail = before(repeated, Rational(0)) / (1 - power(gamma, len(repeated))) if repeated else Rational(0)
    follows(context, step.premises, equation(to_term(before(first, tail)), claimed))


def _partial_sums(start: Exact, repeated: Sequence[Exact]) -> list[Piece]:
    """They drift by the total of one round. If that is 0, they converge only if they never move."""
    drift = total(repeated)
    moving = joined("or", (relation(r, "!=") for r in repeated))
    return [
        Piece(INFINITY, (relation(drift, ">"),)),
        Piece(-INFINITY, (relation(drift, "<"),)),
        Piece(UNDEFINED, (relation(drift, "="), moving)),
        Piece(start, tuple(relation(r, "=") for r in repeated)),
    ]


def _bound(context: Context, step: Step, quantity: Quantity, claimed: Term) -> None:
    mdp, op = model_of(context), quantity.kind.removeprefix("G_")
    (R, W), T, gamma = step.witness, resolve(mdp, quantity).steps, to_term(mdp.discount)
    endings = list(_endings(mdp))
    paid = [(r, p) for actions in moves(mdp).values() for each in actions.values() for p, r, _ in each]
    _require_extreme(context, op, R, [*paid, *((Rational(0), p) for _, p in endings)], "reward")
    _require_extreme(context, op, W, [*endings, (Rational(0), Rational(1))], "terminal value")
    if T is None and mdp.discount == 1:
        _without_discount(context, claimed, R, W)
        return
    if T is None:
        whole = R / (1 - gamma)
    else:
        follows(context, (), apply("in", T, NATURALS))
        whole = R * T + W if mdp.discount == 1 else R * (1 - gamma**T) / (1 - gamma) + gamma**T * W
    bound = whole if W == ZERO else cases([(whole, equation(W, 0)), (apply(op, W, whole), TRUE)])
    follows(context, step.premises, equation(bound, claimed))


def _endings(mdp: MDP) -> Iterator[Chance]:
    arrivals = [(s, p) for actions in moves(mdp).values() for each in actions.values() for p, _, s in each]
    return ((mdp.terminal[s], p) for s, p in (*arrivals, *(mdp.start or {}).items()) if s in mdp.terminal)


def _require_extreme(context: Context, op: str, x: Term, chances: list[Chance], what: str) -> None:
    """x is a value that can occur, and none that can occur lies beyond it."""
    found = dict.fromkeys(
        (value, TRUE if p and not variables(p) else relation(p, ">")) for value, p in chances
    )
    within = "<=" if op == "max" else ">="
    bounded = (apply("=>", occurs, apply(within, to_term(value), x)) for value, occurs in found)
    attained = (joined("and", [occurs, equation(to_term(value), x)]) for value, occurs in found)
    right = context.region.implies(joined("and", [*bounded, joined("or", attained)]))
    require(right, f"{to_text(x)} is not the {op}imum {what}")


def _without_discount(context: Context, claimed: Term, R: Term, W: Term) -> None:
    """Over an unbounded horizon at γ = 1, the bound is infinite unless the extreme reward is 0."""
    passed: list[Term] = []
    for value, condition in branches(claimed):
        require(value != UNDEFINED, "a bound is never undefined")
        if value in NOT_FINITE:
            needed = apply(">" if value == INFINITY else "<", R, 0)
        else:
            needed = apply("and", equation(R, 0), equation(value, W))
        require(context.region.where(*passed, condition).implies(needed), "the bound is wrong")
        passed.append(apply("not", condition))
    require(context.region.where(*passed).is_empty(), "the cases leave out part of the range")
