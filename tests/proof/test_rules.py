"""Each rule accepts its proper use, and refuses the classic abuses."""

from dataclasses import replace
from pathlib import Path

import pytest

import symmdp as sm
from symmdp.explain.theorems import theorem
from symmdp.proof.axioms import AXIOMS
from symmdp.proof.derivation import Derivation, Step
from symmdp.proof.reading import read
from symmdp.syntax import to_text
from symmdp.syntax.term import Binder, Sym, apply


def step(statement, rule, premises=(), witness=(), substeps=(), cites=None):
    lemma = theorem(cites) if isinstance(cites, str) else cites
    terms = (tuple(map(read, texts)) for texts in (premises, witness))
    return Step(
        read(statement), rule, next(terms), witness=next(terms), substeps=tuple(substeps), cites=lemma
    )


def derivation(hypotheses, *steps):
    return Derivation((), steps[-1].statement, steps, tuple(map(read, hypotheses)))


def alone(hypotheses, statement, rule, *witness, cites=None):
    """One step, which has all the hypotheses for its premises."""
    return derivation(hypotheses, step(statement, rule, hypotheses, witness, cites=cites))


SERIES = "sum_{k=0}^{oo} x^k = 1/(1 - x)"
LINEAR = "E[R_t + □ G_t | S_t = s] = E[R_t | S_t = s] + □ E[G_t | S_t = s]"


def linearity(c):
    bindings = "X = R_t", "Y = G_t", "C = (S_t = s)", f"c = {c}"
    return alone([], LINEAR.replace("□", c), "cite", *bindings, cites="expectation-linearity")


PROPER = {
    "instantiate": lambda: alone(["forall k: f(k) > 0", "n in N"], "f(n + 1) > 0", "instantiate", "n + 1"),
    "generalise": lambda: alone(["s in S"], "forall s: f(s)^2 >= 0", "generalise", "s"),
    "assume": lambda: derivation([], step("x > 1 => x > 0", "assume")),
    "termwise": lambda: alone(["n in N"], "sum_{k=0}^{n} k <= sum_{j=0}^{n} n", "termwise", "k"),
    "induction": lambda: alone(["forall k: f(k + 1) = f(k)", "n in N"], "0^{n+1} = 0", "induction", "n"),
    "cite": lambda: alone(["0 < x < 1"], SERIES, "cite", cites="geometric-series"),
    "a constant comes out of an expectation": lambda: linearity("gamma"),
}


@pytest.mark.parametrize("name", PROPER)
def test_proper_use(name):
    assert PROPER[name]().verdict == "verified"


def bounded_by_itself():
    """True of a constant c."""
    return alone(["R_t = c"], "E[R_t | S_t = s] = E[c | S_t = s]", "algebra")


def random_range():
    """Inside the sum k is X, but on this trajectory only. For a fair coin X, the claim is 1/2 = X."""
    is_k = step("X = k", "algebra", ["X <= k", "k <= X"])
    is_mean = step("E[X | C] = k E[1 | C]", "instantiate", [MEANS, "X = k"], ["k"])
    claim = "sum_{k=X}^{X} E[X | C] = sum_{k=X}^{X} k E[1 | C]"
    whole = step(claim, "termwise", ["E[X | C] = k E[1 | C]"], ["k"], [is_k, is_mean])
    return derivation(["X in N", MEANS], whole)


MEANS = "forall c: E[c | C] = c E[1 | C]"
ABUSES = {
    "a real number for a natural one": lambda: alone(["forall k: f(k) > 0"], "f(x) > 0", "instantiate", "x"),
    "a negative index": lambda: alone(
        ["forall k: f(k) > 0", "n in N"], "f(n - 1) > 0", "instantiate", "n - 1"
    ),
    "an action for a state": lambda: alone(["forall s: f(s) > 0", "a in A"], "f(a) > 0", "instantiate", "a"),
    "∞ for a number": lambda: alone(["forall x: f(x) = x"], "f(oo) = oo", "instantiate", "oo"),
    "a matrix for a number": lambda: alone(
        ["forall x, y: x y = y x"],
        "[0, 1; 0, 0] [1, 0; 0, 0] = [1, 0; 0, 0] [0, 1; 0, 0]",
        "instantiate",
        *("[0, 1; 0, 0]", "[1, 0; 0, 0]"),
    ),
    "a divergent series for a number": lambda: alone(
        ["forall x: x = x"], "converges(sum_{k=0}^{oo} 2^k)", "instantiate", "sum_{k=0}^{oo} 2^k"
    ),
    "capture by a sum": lambda: alone(
        ["forall s: sum_{s'} P(s, s') = 1", "s' in S"], "sum_{s'} P(s', s') = 1", "instantiate", "s'"
    ),
    "capture in a function's value": lambda: alone(
        ["x in D"], "y <= max_{y in D} y", "cite", "f(x) = y", cites="maximum"
    ),
    "capture by an expectation": lambda: alone(
        ["forall x: f(x) = E[G_t | S_t = x]"], "f(S_t) = E[G_t | S_t = S_t]", "instantiate", "S_t"
    ),
    "a random variable out of an expectation": lambda: linearity("A_t"),
    "a random variable for a lemma's constant": lambda: alone(
        [], "E[R_t | S_t = s] = E[R_t | S_t = s]", "cite", "c = R_t", cites=bounded_by_itself()
    ),
    "supposing something random": lambda: derivation(
        [], step("R_t = 0 => E[R_t | S_t = s] = E[0 | S_t = s]", "assume", ["R_t = 0"])
    ),
    "generalising what a hypothesis mentions": lambda: alone(["x > 0"], "forall x: x > 0", "generalise", "x"),
    "generalising under another name": lambda: alone(["x > 0"], "forall y: y > 0", "generalise", "x"),
    "generalising to a larger set": lambda: alone(["n in N"], "forall x: x >= 0", "generalise", "n"),
    "generalising what stays free": lambda: alone([], "forall y: y = x", "generalise", "x"),
    "generalising inside a supposition": lambda: derivation(
        [],
        step(
            "x > 0 => (forall x: x > 0)",
            "assume",
            ["forall x: x > 0"],
            substeps=[step("forall x: x > 0", "generalise", ["x > 0"], ["x"])],
        ),
    ),
    "keeping what was only supposed": lambda: derivation(
        [], step("x > 1 => x > 0", "assume"), step("x > 0", "algebra", ["x > 1"])
    ),
    "keeping what followed from it": lambda: derivation(
        [],
        step("x > 1 => x > 0", "assume", ["x > 0"], substeps=[step("x > 0", "algebra")]),
        step("x >= 0", "algebra", ["x > 0"]),
    ),
    "one term for all": lambda: alone(["s in S", "f(s) = 0"], "sum_s f(s) = sum_s 0", "termwise", "s"),
    "different ranges": lambda: alone(["n in N"], "sum_{k=0}^{n} 1 = sum_{k=1}^{n} 1", "termwise", "k"),
    "a strict bound on an empty sum": lambda: alone(
        ["n in N"], "sum_{k=1}^{n} 0 < sum_{k=1}^{n} 1", "termwise", "k"
    ),
    "comparing divergent series": lambda: alone([], "sum_{k=0}^{oo} 1 <= sum_{k=0}^{oo} 2", "termwise", "k"),
    "equal divergent series": lambda: alone([], "sum_{k=0}^{oo} 2^k = sum_{j=0}^{oo} 2^j", "termwise", "k"),
    "no base case": lambda: alone(["n in N"], "n >= 1", "induction", "n"),
    "no inductive step": lambda: alone(["n in N"], "n <= 5", "induction", "n"),
    "induction on a real number": lambda: alone(["x >= 0"], "x in N", "induction", "x"),
    "induction on what a hypothesis mentions": lambda: alone(
        ["n in N", "f(0) = 0", "f(n + 1) = f(n)"], "f(n) = 0", "induction", "n"
    ),
    "a series on the edge": lambda: alone(["-1 <= x < 1"], SERIES, "cite", cites="geometric-series"),
    "1 + 2 + 4 + … = −1": lambda: alone(
        [], "sum_{k=0}^{oo} 2^k = -1", "cite", "x = 2", cites="geometric-series"
    ),
    "an infinite set for a finite one": lambda: alone(
        ["n in N"], "n <= max_{y in N} y", "cite", "D = N", "x = n", "f(y) = y", cites="maximum"
    ),
    "redefining a standard function": lambda: alone(
        [], "1 = 2", "cite", "log(x) = 1", "x = 1", "n = 2", cites="log-power"
    ),
    "a series that converges only here": lambda: alone(
        ["converges(sum_{k=0}^{oo} y^k)", "x in D"],
        "converges(sum_{k=0}^{oo} x^k)",
        "cite",
        "f(y) = sum_{k=0}^{oo} y^k",
        cites="maximum",
    ),
    "the checker's own name for an atom": lambda: derivation(
        [], Step(read("forall x: f(1) = x"), "generalise", witness=(Sym("#0"),))
    ),
    "the checker's own name for an index": lambda: derivation(
        [], Step(Binder("forall", Sym("#k"), (), apply(">=", Sym("#k"), 0)), "algebra")
    ),
    "θ taken for a time": lambda: alone([], "forall θ: θ >= 0", "algebra"),
    "a random range": random_range,
    "hypotheses that contradict one another": lambda: alone(["f(0) > 1", "f(0) < 0"], "f(1) = 2", "algebra"),
    "an absurd claim": lambda: alone(["forall k: f(k) > f(k)"], "1 = 2", "instantiate", "0"),
    "a lemma without a proof": lambda: alone([], "1 = 2", "cite", cites=Derivation((), read("1 = 2"), ())),
    "a forged axiom": lambda: alone(
        [], "1 = 2", "cite", cites=replace(theorem("sum-swap"), claim=read("1 = 2"))
    ),
}


@pytest.mark.parametrize("name", ABUSES)
def test_abuse(name):
    assert ABUSES[name]().verdict != "verified"


@pytest.mark.parametrize("line", ["V(A) = V(A)", "V(A) < V(A) + 1", "1 > 0 => V(A) - V(A) = 0"])
def test_an_infinite_value_is_not_a_number(line):
    endless = sm.MDP([("A", "go", "A", 1, 1)], discount=1)
    assert sm.Proof(line, model=endless).qed().verdict == "unknown"
    assert sm.Proof(line, model=endless.replace(discount="1/2")).qed().verdict == "verified"
    supposed = sm.Proof("V(A) = V(A) + 1", given=["V(A) = V(A)"], model=endless)
    supposed.from_model("V(A) = V(A) + 1")
    assert supposed.qed().verdict == "unknown"


def test_the_manual_states_every_axiom():
    page = (Path(__file__).parents[2] / "docs" / "axioms.md").read_text(encoding="utf-8").replace("\\|", "|")
    for name in AXIOMS:
        (row,) = (line for line in page.splitlines() if line.startswith(f"| `{name}` "))
        assert all(f"`{to_text(x)}`" in row for x in (*theorem(name).hypotheses, theorem(name).claim))
