"""The working for linear-quadratic control: a scalar equation is solved, and matrices are multiplied out."""

from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement

from symmdp.algebra import by_terms, to_term, variable
from symmdp.algebra.dense import Matrix, added, characteristic, multiplied, scaled, transposed
from symmdp.explain.algorithms.horizon import decisions_left
from symmdp.explain.equations import tidy
from symmdp.explain.linear import times
from symmdp.model.control import LinearQuadratic
from symmdp.proof.derivation import Derivation, Step
from symmdp.solve.extensions.control import closed_loop, lyapunov, quadratic
from symmdp.syntax.term import (
    ONE,
    ZERO,
    Apply,
    Sym,
    Term,
    Words,
    apply,
    equation,
    joined,
    operands,
    substitute,
)

P = Sym("P")
MOST_WORKED = 5  # stages, besides the last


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
    Q, R, gain, M = (system.shown(x) for x in (system.Q, system.R, K, closed_loop(system, K)[0]))
    return Apply(
        "+", (Q, Apply("*", _sandwich(system, gain, R)), _discounted(system, *_sandwich(system, M, later)))
    )


def explain_cost(system: LinearQuadratic, K: Matrix, cost: Matrix, stable: Term) -> Derivation:
    title, (M, C), answer = "The cost of a linear policy", closed_loop(system, K), system.shown(cost)
    A, B, gain, loop = (system.shown(x) for x in (system.A, system.B, K, M))
    if not system.is_scalar:
        first = Step(equation(A + B * gain, loop), "algebra", reason=("the closed loop, M = A + BK",))
        steps = _by_entries(system, K, cost)
        return _derivation(title, system, [first, *steps], [steps[0].statement, stable])
    bellman = equation(P, tidy(_backup(system, K, P)))
    margin = 1 - tidy(_discounted(system, loop**2))
    collected = equation(margin * P, system.shown(C))
    steps = [
        Step(bellman, "algebra", (bellman,), ("the Bellman equation, P = Q + K²R + γ(A + BK)²P",)),
        Step(collected, "algebra", (bellman,), ("collect ", P)),
        Step(equation(P, answer), "algebra", (collected,), ("divide, since ", apply(">", margin, 0))),
    ]
    return _derivation(title, system, steps, [bellman, stable])


def _by_entries(system: LinearQuadratic, K: Matrix, cost: Matrix) -> list[Step]:
    """The Bellman equation of a symmetric P is a linear system in the entries on and above its diagonal."""
    n, (M, C) = len(system.A), closed_loop(system, K)
    P = [[variable(f"p_{min(i, j) + 1}{max(i, j) + 1}") for j in range(n)] for i in range(n)]
    right = added(C, scaled(system.discount, multiplied(transposed(M), P, M)))
    whole = equation(system.shown(P), _backup(system, K, system.shown(P)))
    lines = [
        equation(to_term(P[i][j]), by_terms(right[i][j], system.decimals))
        for i, j in combinations_with_replacement(range(n), 2)
    ]
    solved = equation(system.shown(P), system.shown(cost))
    return [
        Step(whole, "algebra", (whole,), heading=("The Bellman equation, P = Q + KᵀRK + γMᵀPM",)),
        *(Step(x, "algebra", (whole,), heading=("Entry by entry",) * (x is lines[0])) for x in lines),
        Step(solved, "algebra", tuple(lines), heading=("Solve these linear equations",)),
    ]


def stability_test(system: LinearQuadratic) -> tuple[Words, Term]:
    """Why a condition says that the policy is stable, and the condition."""
    assert system.K
    M, gamma = closed_loop(system, system.K)[0], system.discount
    loop: Words = ("The closed loop is ", equation(Sym("A") + Sym("B") * Sym("K"), system.shown(M)), ". ")
    if len(M) == 1:
        test = apply("<", tidy(_discounted(system, to_term(M[0][0]) ** 2)), 1)
        return (*loop, "Each step multiplies the discounted cost by the left side below."), test
    if len(M) == 2:
        trace, determinant = characteristic(M)[0]
        size, other = tidy(_discounted(system, to_term(trace) ** 2)), to_term(1 + gamma * determinant)
        test = apply(
            "and", apply("<", apply("abs", to_term(gamma * determinant)), 1), apply("<", size, other**2)
        )
        rule = "With trace t and determinant d, it is stable when |γd| < 1 and γt² < (1 + γd)²."
        return (*loop, rule), test
    rule = "It is stable when det(sI + I − T) has positive coefficients, where T takes P to γMᵀPM."
    return (*loop, rule), joined("and", (apply(">", to_term(x), 0) for x in lyapunov(system, system.K)[1]))


def _rules(system: LinearQuadratic, k: int) -> tuple[Term, Term]:
    """The formulas for K and P with k decisions left, in letters."""
    A, B, Q, R = map(Sym, "ABQR")
    K, later = apply("K_", k) if system.K is None else Sym("K"), apply("P_", k - 1)
    gamma = [Sym("gamma")] * (system.discount != 1)
    weight = R + Apply("*", (*gamma, *_sandwich(system, B, later)))
    pull = Apply("*", (*gamma, _turned(system, B), later, A))
    ahead = Apply("*", (*gamma, *_sandwich(system, A + B * K, later)))
    cost = Q + Apply("*", _sandwich(system, K, R)) + ahead
    return equation(K, _gain(system, weight, pull)), equation(apply("P_", k), cost)


def _gain(system: LinearQuadratic, weight: Term, pull: Term) -> Term:
    return -(pull / weight) if system.is_scalar else -Apply("*", (weight**-1, pull))


def explain_recursion(system: LinearQuadratic, stages: Sequence[tuple[Matrix, Matrix]]) -> Derivation:
    A, B, R = (system.shown(x) for x in (system.A, system.B, system.R))
    steps = []
    for k in sorted({*range(1, len(stages) + 1)[:MOST_WORKED], len(stages)}):
        (K, cost), later = stages[k - 1], system.shown(stages[k - 2][1] if k > 1 else system.final)
        weight = Apply("+", (R, _discounted(system, *_sandwich(system, B, later))))
        pull = _discounted(system, _turned(system, B), later, A)
        best = _gain(system, weight, pull)
        gain_rule, cost_rule = _rules(system, k)
        lines = [
            *[(gain_rule, best, K)] * (system.K is None),
            (cost_rule, _backup(system, K, later), cost),
        ]
        for i, (rule, left, right) in enumerate(lines):
            heading = ("Then " if i else f"{decisions_left(k)}, ", rule)
            steps.append(Step(equation(left, system.shown(right)), "algebra", heading=heading))
    return _derivation("The Riccati recursion", system, steps)


def explain_steady(system: LinearQuadratic, K: Term, cost: Term, condition: Term) -> Derivation:
    a, b, q, r = (system.shown(x) for x in (system.A, system.B, system.Q, system.R))
    saved = _discounted(system, a, b, P) ** 2 / (r + _discounted(system, b**2, P))
    riccati, positive = (
        equation(P, tidy(substitute(q + _discounted(system, a**2, P) - saved, {ONE**2: ONE}))),
        apply(">", P, 0),
    )
    first, second, third = (system.shown([[x]]) for x in quadratic(system))
    parts = (times(c, x) for c, x in ((first, P**2), (second, P)) if c != ZERO)
    cleared = equation(joined("+", [*parts, third]), 0)
    best = tidy(
        substitute(-(_discounted(system, a, b, P) / (r + _discounted(system, b**2, P))), {ONE**2: ONE})
    )
    rule = substitute(_rules(system, 1)[0], {apply("K_", 1): Sym("K"), apply("P_", 0): P})
    steps = [
        Step(riccati, "algebra", (riccati,), ("the Riccati recursion, once it has settled",)),
        Step(cleared, "algebra", (riccati,), ("clear the fraction",)),
        Step(equation(P, cost), "algebra", (cleared,), ("the positive root",)),
        Step(equation(best, K), "algebra", (equation(P, cost),), heading=("The best gain, ", rule)),
    ]
    return _derivation("The least cost", system, steps, [riccati, positive, condition])
