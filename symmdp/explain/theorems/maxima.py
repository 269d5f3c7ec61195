"""Lemmas on maxima and weighted means, on which every argument by the maximum norm rests."""

from symmdp.explain.theorems.setting import MODEL, POLICY
from symmdp.explain.theorems.writing import Proof, proves

WEIGHTS = {"weights": "forall y in D: w(y) >= 0", "total weight": "sum_{y in D} w(y) <= 1"}
AT_MOST = {"bound": "forall y in D: f(y) <= c"}


@proves("max_{y in D} f(y) <= c", AT_MOST, kind="lemma")
def maximum_bound(proof: Proof) -> None:
    """A bound on every term bounds the maximum"""
    proof.step("max_{y in D} f(y) <= max_{y in D} c", by="bound")


@proves("b max_{y in D} f(y) <= c", {"bound": "forall y in D: b f(y) <= c"}, kind="lemma")
def maximum_multiple(proof: Proof) -> None:
    """A bound on a multiple of every term bounds that multiple of the maximum"""
    proof.step("b > 0 => max_{y in D} f(y) <= max_{y in D} (c/b)", "divide by $b$", by="bound")
    proof.step(
        "b <= 0 => max_{y in D} (b max_{x in D} f(x)) <= max_{y in D} c",
        "then the largest term gives the least multiple",
        by=["bound with y = y", "maximum with f(x) = f(x); x = y; D = D"],
    )
    proof.step("b > 0 => b max_{y in D} f(y) <= c")


@proves("|max_{y in D} f(y) - max_{y in D} g(y)| <= max_{y in D} |f(y) - g(y)|", kind="lemma")
def maximum_difference(proof: Proof) -> None:
    """Two maxima differ by no more than their terms can"""
    gap = "max_{x in D} |f(x) - g(x)|"
    for one, other in ("f", "g"), ("g", "f"):
        proof.step(
            f"max_{{y in D}} {one}(y) <= max_{{y in D}} ({other}(y) + {gap})",
            by="maximum with f(x) = |f(x) - g(x)|; D = D",
        )


@proves("sum_{y in D} w(y) f(y) <= c", WEIGHTS, AT_MOST, "c >= 0", kind="lemma")
def mean_at_most(proof: Proof) -> None:
    """A bound on every term bounds the mean"""
    proof.step("sum_{y in D} w(y) f(y) <= sum_{y in D} w(y) c", by=["weights", "bound"])
    proof.step("<= c", by="total weight")


@proves("|sum_{y in D} w(y) f(y)| <= max_{y in D} |f(y)|", WEIGHTS, kind="lemma")
def mean_bound(proof: Proof) -> None:
    """A mean is no larger than the largest term"""
    largest = "max_{y in D} |f(y)|"
    proof.step(f"{largest} >= max_{{y in D}} 0", "no term is negative", label="sign")
    for sign in "", "-":
        proof.step(
            f"sum_{{y in D}} w(y) ({sign}f(y)) <= {largest}",
            by=[
                "sign",
                f"mean-at-most with w(y) = w(y); f(y) = {sign}f(y); c = {largest}; D = D",
                "maximum with f(x) = |f(x)|; D = D",
            ],
        )


AHEAD = "gamma sum_a pi(a | s) sum_{s'} p(s' | s, a) f(s')"


@proves("f(s) <= 0", MODEL, POLICY, {"shrinks": f"forall s: f(s) <= {AHEAD}"}, "s in S", kind="lemma")
def maximum_principle(proof: Proof) -> None:
    """What is at most γ times its own mean one step on is nowhere positive"""
    top = "max(0, max_s f(s))"
    proof.step(
        f"forall a: sum_{{s'}} p(s' | s, a) f(s') <= {top}",
        by=[f"mean-at-most with w(y) = p(y | s, a); f(y) = f(y); c = {top}; D = S", "maximum"],
    )
    proof.step(
        f"f(s) <= gamma {top}",
        "and so is the mean over the actions",
        by=[
            "shrinks with s = s",
            f"mean-at-most with w(y) = pi(y | s); f(y) = sum_{{s'}} p(s' | s, y) f(s'); c = {top}; D = A",
        ],
    )
    proof.step(f"max_s f(s) <= gamma {top}", "this holds in every state", by="maximum-bound")
    proof.step("f(s) <= 0", "since $gamma < 1$", by="maximum with f(y) = f(y); x = s; D = S")


@proves("f(s) = 0", MODEL, POLICY, {"fixed": f"forall s: f(s) = {AHEAD}"}, "s in S", kind="lemma")
def only_zero(proof: Proof) -> None:
    """Without rewards, the Bellman equation has only the solution 0"""
    proof.step("f(s) <= 0", by="maximum-principle with f(y) = f(y); s = s")
    proof.step("-f(s) <= 0", by="maximum-principle with f(y) = -f(y); s = s")
