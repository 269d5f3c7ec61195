"""Reading and judging a line, against SymPy's parse_latex and simplify, and the time for many lines."""

import random

import sympy
from harness import compare, report, seconds, shown
from sympy.parsing.latex import parse_latex

import symmdp as sm


def identities(count: int, seed: int) -> list[tuple[str, str]]:
    """Pairs of rational functions in LaTeX. One pair in five is unequal."""
    rng, pairs = random.Random(seed), []
    for i in range(count):
        a, b, c, d = (rng.randint(2, 30) for _ in range(4))
        left = rf"\frac{{{a}}}{{1-\gamma}} + \frac{{{b} \gamma}}{{{c}+{d} \gamma}}"
        top = rf"{a * c + (i % 5 == 4)} + {a * d + b} \gamma - {b} \gamma^{{2}}"
        pairs.append((left, rf"\frac{{{top}}}{{(1-\gamma) \cdot ({c}+{d} \gamma)}}"))
    return pairs


def working(pairs: list[tuple[str, str]]) -> str:
    return "\n".join(f"{left} = {right}" for left, right in pairs)


def with_sympy(pairs: list[tuple[str, str]]) -> list[bool]:
    return [sympy.simplify(parse_latex(left) - parse_latex(right)) == 0 for left, right in pairs]


def derivation(lines: int) -> str:
    """Steps about a model. One in five is a new error, which later lines may or may not use."""
    rng = random.Random(lines)
    scales = (rng.randint(2, 10**4) for _ in range(lines))
    return "\n".join(rf"{k}V(S2) = {k}(3.7 + 0.3γV(S0)){' + 1' * (i % 5 == 4)}" for i, k in enumerate(scales))


def main() -> None:
    mdp, count, seeds = sm.load("cyclic"), 50, iter(range(1, 100))
    first = identities(count, 0)
    assert [line.verdict == "correct" for line in sm.check(mdp, working(first)).lines] == with_sympy(first)
    ours = seconds(lambda text: sm.check(mdp, text), lambda: working(identities(count, next(seeds))))
    theirs = seconds(with_sympy, lambda: identities(count, next(seeds)), runs=3)
    compare(
        "a line with two rational functions", ours / count, "parse_latex and simplify", theirs / count, 10
    )
    short, long = (
        seconds(lambda text: sm.check(mdp, text), lambda n=n: derivation(n), 1) / n for n in (100, 1000)
    )
    report(
        "a line of a derivation with errors",
        f"{shown(short)} in 100 lines, {shown(long)} in 1,000",
        long < 1.5 * short,
    )


if __name__ == "__main__":
    main()
