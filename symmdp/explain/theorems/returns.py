"""Returns: their recursion, their bounds, and what is lost by cutting them short."""

from symmdp.explain.theorems.setting import BOUNDED, DISCOUNT, RETURN
from symmdp.explain.theorems.writing import Proof, proves


@proves("sum_{k=0}^{oo} gamma^k c = c/(1 - gamma)", DISCOUNT, kind="lemma")
def constant_return(proof: Proof) -> None:
    """The return of a constant reward"""
    proof.step("sum_{k=0}^{oo} gamma^k = 1/(1 - gamma)", by="geometric-series", label="series")
    proof.step(
        "sum_{k=0}^{oo} gamma^k c = c/(1 - gamma)",
        "multiply by $c$",
        by=["series", "series-multiple with c = c; f(k) = gamma^k"],
    )


@proves(
    "converges(sum_{k=0}^{oo} gamma^k f(k))", DISCOUNT, {"bounded": "forall k: b <= f(k) <= c"}, kind="lemma"
)
def return_converges(proof: Proof) -> None:
    """A discounted sum of bounded terms converges"""
    proof.step("sum_{k=0}^{oo} gamma^k max(-b, c) = max(-b, c)/(1 - gamma)", by="constant-return")
    proof.step("forall k: |gamma^k f(k)| <= gamma^k max(-b, c)", "the terms are bounded", by="bounded")
    proof.step("converges(sum_{k=0}^{oo} gamma^k f(k))", by="comparison-test with g(k) = gamma^k max(-b, c)")


CONVERGES = "return-converges with b = r_min; c = r_max"


@proves("G_t = R_{t+1} + gamma G_{t+1}", DISCOUNT, BOUNDED, RETURN, "t in N")
def return_recursion(proof: Proof) -> None:
    """The return is the next reward plus the discounted return that follows"""
    proof.step(
        "converges(sum_{k=0}^{oo} gamma^k R_{t+k+2})", "the rewards are bounded", by=CONVERGES, label="tail"
    )
    proof.step("G_t = sum_{k=0}^{oo} gamma^k R_{t+k+1}", by="definition of the return")
    proof.step(
        "= R_{t+1} + sum_{k=1}^{oo} gamma^k R_{t+k+1}",
        "split off the first term",
        by="series-tail with m = 1",
    )
    proof.step(
        "= R_{t+1} + gamma sum_{k=0}^{oo} gamma^k R_{t+k+2}",
        "shift the index, and take out $gamma$",
        by=["tail", "series-multiple with c = gamma; f(k) = gamma^k R_{t+k+2}"],
    )
    proof.step("= R_{t+1} + gamma G_{t+1}", by="definition of the return")


@proves(
    "r_min (1 - gamma^T)/(1 - gamma) <= sum_{k=0}^{T-1} gamma^k R_{t+k+1} <= r_max (1 - gamma^T)/(1 - gamma)",
    *(DISCOUNT, BOUNDED, "t in N", "T in N"),
)
def finite_return_bounds(proof: Proof) -> None:
    """Bounds on the return of T steps"""
    for side, relation, r in ("From above", "<=", "r_max"), ("From below", ">=", "r_min"):
        proof.part(side)
        proof.step(
            f"sum_{{k=0}}^{{T-1}} gamma^k R_{{t+k+1}} {relation} sum_{{k=0}}^{{T-1}} gamma^k {r}",
            "term by term, since $gamma^k >= 0$",
            by="bounded rewards",
        )
        proof.step(f"= {r} sum_{{k=0}}^{{T-1}} gamma^k", f"take out ${r}$")
        proof.step(f"= {r} (1 - gamma^T)/(1 - gamma)", "the finite geometric sum", by="geometric-sum")


@proves("r_min/(1 - gamma) <= G_t <= r_max/(1 - gamma)", DISCOUNT, BOUNDED, RETURN, "t in N")
def return_bounds(proof: Proof) -> None:
    """Bounds on the return"""
    for side, relation, r in ("From above", "<=", "r_max"), ("From below", ">=", "r_min"):
        proof.part(side)
        proof.step("G_t = sum_{k=0}^{oo} gamma^k R_{t+k+1}", by="definition of the return")
        proof.step(
            f"{relation} sum_{{k=0}}^{{oo}} gamma^k {r}",
            "term by term, since $gamma^k >= 0$",
            by=["bounded rewards", "constant-return"],
        )
        proof.step(f"= {r}/(1 - gamma)", "the geometric series", by="constant-return")


@proves("G_t = sum_{k=0}^{T-1} gamma^k R_{t+k+1} + gamma^T G_{t+T}", RETURN, "t in N", "T in N", kind="lemma")
def n_step_return(proof: Proof) -> None:
    """The return is its first T rewards and the discounted return that follows"""
    proof.step(
        "G_t = sum_{k=0}^{T-1} gamma^k R_{t+k+1} + sum_{k=T}^{oo} gamma^k R_{t+k+1}",
        "cut the series in two",
        by=["definition of the return", "series-tail with f(k) = gamma^k R_{t+k+1}; m = T"],
    )
    proof.step(
        "= sum_{k=0}^{T-1} gamma^k R_{t+k+1} + gamma^T G_{t+T}",
        "shift the index, and take out $gamma^T$",
        by=[
            "definition of the return with t = t + T",
            "series-multiple with c = gamma^T; f(k) = gamma^k R_{t+T+k+1}",
        ],
    )


ERROR = "|G_t - sum_{k=0}^{T-1} gamma^k R_{t+k+1}|"
LONG_ENOUGH = "gamma > 0 and T >= log(epsilon (1 - gamma)/R_max)/log(gamma)"


@proves("log(x) < 0", "0 < x < 1", kind="lemma")
def log_negative(proof: Proof) -> None:
    """The logarithm of a number below 1 is negative"""
    proof.step("log(1) = 0", by="log-power with x = 1; n = 0")
    proof.step("log(x) < 0", by="log-increasing with x = x; y = 1")


@proves("log(x) < 0 and n >= log(c)/log(x)", "0 < x < 1", "c > 0", "n in N", "x^n <= c", kind="lemma")
def enough_steps(proof: Proof) -> None:
    """A power that is small enough bounds a ratio of logarithms"""
    proof.step("log(x) < 0", by="log-negative")
    proof.step("n log(x) <= log(c)", by=["log-power with x = x; n = n", "log-increasing with x = c; y = x^n"])


@proves(
    f"{ERROR} <= gamma^T R_max/(1 - gamma) and ({LONG_ENOUGH} => {ERROR} <= epsilon)",
    DISCOUNT,
    {"bounded rewards": "forall t: -R_max <= R_t <= R_max"},
    *(RETURN, "R_max > 0", "epsilon > 0", "t in N", "T in N"),
)
def truncation_error(proof: Proof) -> None:
    """The error of stopping after T steps, and the horizon that brings it below ε"""
    proof.part("The tail")
    proof.step(
        "G_t - sum_{k=0}^{T-1} gamma^k R_{t+k+1} = gamma^T G_{t+T}",
        "what is left of the series",
        by="n-step-return with t = t; T = T",
    )
    proof.step(
        "|G_{t+T}| <= R_max/(1 - gamma)",
        "the bounds on any return",
        by="return-bounds with r_min = -R_max; r_max = R_max",
    )
    proof.step(f"{ERROR} <= gamma^T R_max/(1 - gamma)", "multiply by $gamma^T >= 0$", label="error")

    proof.part("The horizon")
    with proof.suppose(LONG_ENOUGH, "take logarithms; $log(gamma) < 0$ reverses the inequality"):
        proof.step("log(gamma) < 0", by="log-negative", label="negative")
        proof.step("T log(gamma) <= log(epsilon (1 - gamma)/R_max)", "multiply by it", by="negative")
        proof.step("log(gamma^T) = T log(gamma)", by="log-power with x = gamma; n = T")
        proof.step(
            "gamma^T <= epsilon (1 - gamma)/R_max",
            by="log-increasing with x = epsilon (1 - gamma)/R_max; y = gamma^T",
        )
        proof.step(f"{ERROR} <= epsilon", "the bound on the tail", by="error")
