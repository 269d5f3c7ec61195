"""Finite sums and series."""

from symmdp.explain.theorems.writing import Proof, proves

CONVERGES = "converges(sum_{k=0}^{oo} f(k))"


@proves("sum_{k=0}^{n} f(k) = sum_{k=0}^{n-1} f(k) + f(n)", "n in N", kind="lemma")
def last_term(proof: Proof) -> None:
    """The last term of a sum"""
    proof.step("sum_{k=0}^{n} f(k) = sum_{k=0}^{n-1} f(k) + f(n)", by="sum-split with m = n; n = 1")


@proves("sum_{k=0}^{n-1} (f(k) - f(k + 1)) = f(0) - f(n)", "n in N", kind="lemma")
def telescoping_sum(proof: Proof) -> None:
    """A telescoping sum"""
    proof.step(
        "sum_{k=0}^{n} (f(k) - f(k + 1)) = sum_{k=0}^{n-1} (f(k) - f(k + 1)) + f(n) - f(n + 1)",
        "split off the last term",
        by="last-term with n = n",
    )
    proof.induction("sum_{k=0}^{n-1} (f(k) - f(k + 1)) = f(0) - f(n)", on="n")


@proves("sum_{k=0}^{n-1} x^k = (1 - x^n)/(1 - x)", "x != 1", "n in N")
def geometric_sum(proof: Proof) -> None:
    """The finite geometric sum"""
    proof.part("By telescoping")
    proof.step("(1 - x) sum_{k=0}^{n-1} x^k = sum_{k=0}^{n-1} (x^k - x^{k+1})", "multiply out")
    proof.step("= 1 - x^n", "the middle terms cancel", by="telescoping-sum with f(k) = x^k; n = n")
    proof.step("sum_{k=0}^{n-1} x^k = (1 - x^n)/(1 - x)", "divide, since $x != 1$")

    proof.part("By induction")
    proof.step("sum_{k=0}^{-1} x^k = (1 - x^0)/(1 - x)", "for $n = 0$, both sides are 0")
    proof.step("sum_{k=0}^{n} x^k = sum_{k=0}^{n-1} x^k + x^n", "one more term", by="last-term with n = n")
    proof.step("(1 - x^{n+1})/(1 - x) = (1 - x^n)/(1 - x) + x^n", "the formula grows by the same")
    proof.induction("sum_{k=0}^{n-1} x^k = (1 - x^n)/(1 - x)", on="n")


@proves("sum_{k=0}^{oo} x^k = 1/(1 - x)", "-1 < x < 1")
def geometric_series(proof: Proof) -> None:
    """The geometric series"""
    proof.step(
        "lim_{n -> oo} x^n = 0", "since $-1 < x < 1$", by="power-limit with x = x; m = 0", label="powers"
    )
    proof.step(
        "lim_{n -> oo} (1 - x^n)/(1 - x) = 1/(1 - x)",
        "limits are linear",
        by=["powers", "limit-linearity with b = 1/(1 - x); f(n) = 1; c = -1/(1 - x); g(n) = x^n"],
    )
    proof.step(
        "lim_{n -> oo} sum_{k=0}^{n-1} x^k = lim_{n -> oo} (1 - x^n)/(1 - x)",
        "the finite geometric sum",
        by="geometric-sum",
    )
    proof.step("sum_{k=0}^{oo} x^k = 1/(1 - x)", "a series is the limit of its partial sums")


@proves("sum_{k=0}^{oo} k x^k = x/(1 - x)^2", "-1 < x < 1", kind="lemma")
def weighted_series(proof: Proof) -> None:
    """The geometric series, with each term weighted by its index"""
    rest = "(x^{n+1}/(1 - x)^2 + n x^n/(1 - x))"
    proof.step(
        f"lim_{{n -> oo}} {rest} = 0",
        "both terms tend to 0",
        by=[
            *("power-limit with x = x; m = 0", "power-limit with x = x; m = 1"),
            "limit-linearity with b = x/(1 - x)^2; f(n) = x^n; c = 1/(1 - x); g(n) = n x^n",
        ],
    )
    proof.step(
        f"lim_{{n -> oo}} (x/(1 - x)^2 - {rest}) = x/(1 - x)^2",
        by=f"limit-linearity with b = x/(1 - x)^2; f(n) = 1; c = -1; g(n) = {rest}",
    )
    proof.step(
        f"lim_{{n -> oo}} sum_{{k=0}}^{{n-1}} k x^k = lim_{{n -> oo}} (x/(1 - x)^2 - {rest})",
        "the sum telescopes",
        by=f"telescoping-sum with f(n) = {rest}; n = n",
    )


@proves("sum_{k=0}^{oo} c f(k) = c sum_{k=0}^{oo} f(k)", CONVERGES, kind="lemma")
def series_multiple(proof: Proof) -> None:
    """A constant factor comes out of a series"""
    proof.step(
        "sum_{k=0}^{oo} c f(k) = c sum_{k=0}^{oo} f(k)",
        "limits are linear",
        by="limit-linearity with b = c; f(n) = sum_{k=0}^{n-1} f(k); c = 0; g(n) = 0",
    )


@proves(
    "sum_{k=0}^{oo} (f(k) + g(k)) = sum_{k=0}^{oo} f(k) + sum_{k=0}^{oo} g(k)",
    *(CONVERGES, "converges(sum_{k=0}^{oo} g(k))"),
    kind="lemma",
)
def series_sum(proof: Proof) -> None:
    """Convergent series can be added term by term"""
    proof.step(
        "sum_{k=0}^{oo} (f(k) + g(k)) = sum_{k=0}^{oo} f(k) + sum_{k=0}^{oo} g(k)",
        "limits are linear",
        by="limit-linearity with b = 1; f(n) = sum_{k=0}^{n-1} f(k); c = 1; g(n) = sum_{k=0}^{n-1} g(k)",
    )


@proves("sum_{k=0}^{oo} f(k) = sum_{k=0}^{m-1} f(k) + sum_{k=m}^{oo} f(k)", CONVERGES, "m in N", kind="lemma")
def series_tail(proof: Proof) -> None:
    """A series is its first terms and its tail"""
    longer, first = "sum_{k=0}^{m+n-1} f(k)", "sum_{k=0}^{m-1} f(k)"
    proof.step(
        f"lim_{{n -> oo}} {longer} = sum_{{k=0}}^{{oo}} f(k)",
        "the same partial sums, from the m-th on",
        by="limit-shift with f(n) = sum_{k=0}^{n-1} f(k); m = m",
    )
    proof.step(
        f"lim_{{n -> oo}} ({longer} - {first}) = sum_{{k=0}}^{{oo}} f(k) - {first}",
        "limits are linear",
        by=f"limit-linearity with b = 1; f(n) = {longer}; c = -1; g(n) = {first}",
    )
    proof.step(
        f"lim_{{n -> oo}} sum_{{k=m}}^{{m+n-1}} f(k) = lim_{{n -> oo}} ({longer} - {first})",
        "cut each sum in two",
        by="sum-split",
    )
