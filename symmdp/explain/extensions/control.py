"""The working for linear-quadratic control: a scalar equation is solved, and matrices are multiplied out."""

from collections.abc import Iterable, Sequence

from symmdp.algebra import to_term, variables
from symmdp.algebra.dense import Matrix
from symmdp.explain.algorithms.horizon import decisions_left
from symmdp.explain.equations import tidy
from symmdp.explain.linear import times
from symmdp.model.control import LinearQuadratic
from symmdp.proof.derivation import Derivation, Step
from symmdp.solve.extensions.control import closed_loop, quadratic
from symmdp.syntax.term import (
    ONE,
    ZERO,
    Apply,
    Sym,
    Term,
    apply,
    equation,
    joined,
    matrix,
    operands,
    substitute,
)

P = Sym("P")
MOST_WORKED = 4  # stages


def shown(system: LinearQuadratic, a: Matrix) -> Term:
    """A matrix or, in a scalar system, its entry."""
    rows = [[to_term(x, system.decimals and not variables(x)) for x in row] for row in a]
    return rows[0][0] if system.is_scalar else matrix(rows)


def _discounted(system: LinearQuadratic, *factors: Term) -> Term:
    gamma = to_term(system.discount, system.decimals)
    return Apply("*", factors if gamma == ONE else (gamma, *factors))


def _turned(system: LinearQuadratic, a: Term) -> Term:
    return a if system.is_scalar else apply("transpose", a)


def _sandwich(system: LinearQuadratic, outer: Term, inner: Term) -> tuple[Term, ...]:
    return (outer**2, inner) if system.is_scalar else (apply("transpose", outer), inner, outer)


def _derivation(
    title: str, system: LinearQuadratic, steps: Sequence[Step], supposed: Iterable[Term] = ()
) -> Derivation:
    hypotheses = dict.fromkeys(c for x in (*supposed, system.region.condition) for c in operands(x, "and"))
    return Derivation((title,), steps[-1].statement, tuple(steps), tuple(hypotheses))


def _backup(system: LinearQuadratic, K: Matrix, later: Term) -> Term:
    """Q + KᵀRK + γMᵀPM, with M multiplied out."""
    Q, R, gain, M = (shown(system, x) for x in (system.Q, system.R, K, closed_loop(system, K)[0]))
    return Apply(
        "+", (Q, Apply("*", _sandwich(system, gain, R)), _discounted(system, *_sandwich(system, M, later)))
    )


def explain_cost(system: LinearQuadratic, K: Matrix, cost: Matrix, stable: Term) -> Derivation:
    title, (M, C), answer = "The cost of a linear policy", closed_loop(system, K), shown(system, cost)
    A, B, gain, loop = (shown(system, x) for x in (system.A, system.B, K, M))
    if not system.is_scalar:
        first = Step(equation(A + B * gain, loop), "algebra", reason=("the closed loop, M = A + BK",))
        check = Step(
            equation(_backup(system, K, answer), answer),
            "algebra",
            reason=("so this P solves P = Q + KᵀRK + γMᵀPM",),
        )
        return _derivation(title, system, [first, check], [stable])
    bellman = equation(P, tidy(_backup(system, K, P)))
    margin = 1 - tidy(_discounted(system, loop**2))
    collected = equation(margin * P, shown(system, C))
    steps = [
        Step(bellman, "algebra", (bellman,), ("the Bellman equation, P = Q + K²R + γ(A + BK)²P",)),
        Step(collected, "algebra", (bellman,), ("collect ", P)),
        Step(equation(P, answer), "algebra", (collected,), ("divide, since ", apply(">", margin, 0))),
    ]
    return _derivation(title, system, steps, [bellman, stable])


def _rules(system: LinearQuadratic, k: int) -> tuple[Term, Term]:
    """The formulas for K and P with k decisions left, in letters."""
    A, B, Q, R = map(Sym, "ABQR")
    K, later = apply("K_", k) if system.policy is None else Sym("K"), apply("P_", k - 1)
    gamma = [Sym("gamma")] * (system.discount != 1)
    weight = R + Apply("*", (*gamma, *_sandwich(system, B, later)))
    pull = Apply("*", (*gamma, _turned(system, B), later, A))
    ahead = Apply("*", (*gamma, *_sandwich(system, A + B * K, later)))
    cost = Q + Apply("*", _sandwich(system, K, R)) + ahead
    return equation(K, _gain(system, weight, pull)), equation(apply("P_", k), cost)


def _gain(system: LinearQuadratic, weight: Term, pull: Term) -> Term:
    return -(pull / weight) if system.is_scalar else -Apply("*", (weight**-1, pull))


def explain_recursion(system: LinearQuadratic, stages: Sequence[tuple[Matrix, Matrix]]) -> Derivation:
    A, B, R, later = (shown(system, x) for x in (system.A, system.B, system.R, system.final))
    steps = []
    for k, (K, cost) in enumerate(stages[:MOST_WORKED], 1):
        weight = Apply("+", (R, _discounted(system, *_sandwich(system, B, later))))
        pull = _discounted(system, _turned(system, B), later, A)
        best = _gain(system, weight, pull)
        gain_rule, cost_rule = _rules(system, k)
        lines = [
            *[(gain_rule, best, K)] * (system.policy is None),
            (cost_rule, _backup(system, K, later), cost),
        ]
        for i, (rule, left, right) in enumerate(lines):
            heading = ("Then " if i else f"{decisions_left(k)}, ", rule)
            steps.append(Step(equation(left, shown(system, right)), "algebra", heading=heading))
        later = shown(system, cost)
    return _derivation("The Riccati recursion", system, steps)


def explain_steady(system: LinearQuadratic, cost: Term, condition: Term) -> Derivation:
    a, b, q, r = (shown(system, x) for x in (system.A, system.B, system.Q, system.R))
    saved = _discounted(system, a, b, P) ** 2 / (r + _discounted(system, b**2, P))
    riccati, positive = (
        equation(P, tidy(substitute(q + _discounted(system, a**2, P) - saved, {ONE**2: ONE}))),
        apply(">", P, 0),
    )
    first, second, third = (shown(system, [[x]]) for x in quadratic(system))
    parts = (times(c, x) for c, x in ((first, P**2), (second, P)) if c != ZERO)
    cleared = equation(joined("+", [*parts, third]), 0)
    steps = [
        Step(riccati, "algebra", (riccati,), ("the Riccati recursion, once it has settled",)),
        Step(cleared, "algebra", (riccati,), ("clear the fraction",)),
        Step(equation(P, cost), "algebra", (cleared,), ("the positive root",)),
    ]
    return _derivation("The least cost", system, steps, [riccati, positive, condition])
