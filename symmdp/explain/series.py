"""A loop, unrolled: x = c + wx = c + w(c + wx) = … = c·Σ wᵏ = c/(1 − w)."""

from symmdp.explain.working import Working
from symmdp.syntax.term import Quantity


def sum_series(page: Working, x: Quantity) -> None:
    decimals, form = page.model.decimals, page.form(x)
    rest = form.without(x)
    page.rewrite(x, (rest * (1 / (1 - form.weights[x]))).term(decimals), ("geometric series",))
