"""A loop, unrolled: x = c + wx = c + w(c + wx) = … = c·Σ wᵏ = c/(1 − w)."""

from dataclasses import replace

from symmdp.algebra import by_terms
from symmdp.explain.linear import times
from symmdp.explain.working import LONGEST_LINE, Working, length
from symmdp.model import MDP
from symmdp.proof.derivation import Step
from symmdp.syntax.term import INFINITY, ZERO, Binder, Quantity, Sym, Term, apply, equation


def index(mdp: MDP, letter: str = "k") -> Sym:
    """A letter for counting that is not one of the model's."""
    return index(mdp, letter + "'") if letter in (*mdp.parameters, *mdp.fixed) else Sym(letter)


def series(mdp: MDP, ratio: Term, last: Term = INFINITY) -> Term:
    return Binder("sum", index(mdp), (ZERO, last), ratio ** index(mdp))


def geometric(statement: Term, ratio: Term, premises: tuple[Term, ...], count: Term | None = None) -> Step:
    """A statement that follows from the premises and the sum of ratioᵏ: of `count` terms, or of them all."""
    from symmdp.explain.theorems import cited

    if count is not None:
        return cited("geometric-sum", statement, {"x": ratio, "n": count}, premises, ("geometric sum",))
    reason = ("geometric series, since ", apply("<", ratio, 1))
    return cited("geometric-series", statement, {"x": ratio}, premises, reason)


def sum_series(page: Working, x: Quantity) -> None:
    """Solve x = c + wx by going round the loop for ever."""
    decimals, form, loop = page.model.decimals, page.form(x), page.fact(x)
    first, ratio = form.without(x).term(decimals), by_terms(form.weights[x], decimals)
    if length(twice := first + times(ratio, first + times(ratio, x))) <= LONGEST_LINE:
        page.rewrite(x, twice, ("go round again",))
    unrolled = equation(x, times(first, series(page.model, ratio)))
    page.add(replace(geometric(unrolled, ratio, (loop,)), reason=("and so on for ever",)))
    summed = first / by_terms(1 - form.weights[x], decimals)
    page.state(geometric(equation(x, summed), ratio, (unrolled,)))
    page.rewrite(x, (form.without(x) * (1 / (1 - form.weights[x]))).term(decimals))
