"""All that proofs take for granted beyond arithmetic: standard facts about sums, limits and expectations."""

from functools import cache

from symmdp.proof.derivation import Derivation
from symmdp.proof.reading import read

# name: title, hypotheses…, claim
AXIOMS = {
    "sum-split": (
        "a sum can be cut in two",
        *("m in N", "n in N"),
        "sum_{k=0}^{m+n-1} f(k) = sum_{k=0}^{m-1} f(k) + sum_{k=m}^{m+n-1} f(k)",
    ),
    "sum-swap": (
        "finite sums can be taken in either order",
        "sum_{x in D} sum_{y in F} f(x, y) = sum_{y in F} sum_{x in D} f(x, y)",
    ),
    "sum-select": (
        "a sum with one non-zero term is that term",
        "x in D",
        "sum_{y in D} {1 if x = y; 0 otherwise} * f(y) = f(x)",
    ),
    "maximum": ("no term exceeds the maximum", "x in D", "f(x) <= max_{y in D} f(y)"),
    "limit-linearity": (
        "limits are linear",
        *("converges(lim_{n -> oo} f(n))", "converges(lim_{n -> oo} g(n))"),
        "lim_{n -> oo} (b f(n) + c g(n)) = b lim_{n -> oo} f(n) + c lim_{n -> oo} g(n)",
    ),
    "limit-shift": (
        "the first terms do not affect a limit",
        *("m in N", "converges(lim_{n -> oo} f(n))"),
        "lim_{n -> oo} f(m + n) = lim_{n -> oo} f(n)",
    ),
    "power-limit": (
        "powers of a number below 1 in size tend to 0, and faster than any polynomial grows",
        *("-1 < x < 1", "m in N"),
        "lim_{n -> oo} n^m x^n = 0",
    ),
    "comparison-test": (
        "a series converges if a convergent series dominates it",
        *("forall k: |f(k)| <= g(k)", "converges(sum_{k=0}^{oo} g(k))"),
        "converges(sum_{k=0}^{oo} f(k))",
    ),
    "log-power": ("the logarithm of a power", *("x > 0", "n in N"), "log(x^n) = n log(x)"),
    "log-increasing": ("the logarithm is increasing", *("x > 0", "y > 0"), "x < y <=> log(x) < log(y)"),
    "expectation-linearity": ("linearity of expectation", "E[X + c Y | C] = E[X | C] + c E[Y | C]"),
    "expectation-sum": (
        "the mean of a function of a discrete random variable",
        "Y in D",
        "E[f(Y) | C] = sum_{y in D} Pr(Y = y | C) f(y)",
    ),
    "total-expectation": (
        "the law of total expectation",
        "Y in D",
        "E[X | C] = sum_{y in D} Pr(Y = y | C) E[X | C, Y = y]",
    ),
    "known-value": ("what is given is known", "E[f(Y) | C, Y = y] = E[f(y) | C, Y = y]"),
}


@cache
def axiom(name: str) -> Derivation:
    title, *hypotheses, claim = AXIOMS[name]
    return Derivation((title,), read(claim), (), tuple(map(read, hypotheses)), name=name)


def is_axiom(lemma: Derivation) -> bool:
    return lemma.name in AXIOMS and lemma == axiom(lemma.name)
