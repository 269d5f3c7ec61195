"""The rule `algebra`: what must follow, and what must not."""

import pytest

from symmdp.model import MDP
from symmdp.proof.derivation import Derivation, Step
from symmdp.proof.reading import read
from symmdp.syntax import parse


def verdict(line, reader=read, model=None):
    """The verdict on "premise; premise |- statement"."""
    given, claim = line.split("|-")
    premises = tuple(reader(text) for text in given.split(";;") if text.strip())
    step = Step(reader(claim), "algebra", premises)
    return Derivation((), step.statement, (step,), premises, model).verdict


FOLLOWS = [
    "|- (x + y)^2 = x^2 + 2x y + y^2",
    "x != 1 |- (1 - x^2)/(1 - x) = 1 + x",
    "f(0) = 1 + gamma f(0) ;; gamma < 1 |- f(0) = 1/(1 - gamma)",
    "f(0) = 1 + gamma f(0) |- (1 - gamma) f(0) = 1",
    "f(0) > 0 ;; f(1) = 2 f(0) |- f(1)/f(0) = 2",
    "f(0) = max(f(1), f(2)) ;; f(1) = 3 ;; f(2) = 2 |- f(0) = 3",
    "f(0) = max(1 + f(0)/2, 1) |- f(0) = 2",
    "0 <= gamma < 1 |- max(1, gamma) + |gamma - 1| = 2 - gamma",
    "|- |x| = {x if x >= 0; -x otherwise}",
    "f(0) = {1/x if x != 0; 0 otherwise} |- x f(0) <= 1",
    "x <= y ;; c >= 0 |- c x <= c y",
    "|- sqrt(2)^2 = 2",
    "|- sum_{k=0}^{3} x^k = 1 + x + x^2 + x^3",
    "|- sum_{k=3}^{1} k = 0",
    "|- 0^0 = 1",
    "n in N |- x^{n+1} = x x^n",
    "n in N |- (2x^5)^n = 2^n x^{5n}",
    "n in N ;; n >= 1 |- x x^{n-1} = x^n",
    "n in N ;; 0 <= x <= 1 |- 0 <= x^n <= 1",
    "n in N |- sum_{k=1}^{n} x^{k-1} f(k) = sum_{j=0}^{n-1} x^j f(j + 1)",
    "n in N |- sum_{k=0}^{n-1} (c + 2f(k)) = n c + 2 sum_{k=0}^{n-1} f(k)",
    "|- sum_s sum_{s'} f(s) g(s') = (sum_s f(s))(sum_s g(s))",
    "|- max_s (f(s) + c) = c + max_{s'} f(s')",
    "lim_{n -> oo} f(n) = 2 |- 2 lim_{k -> oo} f(k) = 4",
    "forall s: f(s) > 1 |- forall s': f(s') > 0",
    "|- [[1, -gamma], [0, 1]]^{-1} [1; 2] = [1 + 2gamma; 2]",
    "|- 2[[1, 2]] + [[0, 1]] = [[2, 5]]",
]

DOES_NOT_FOLLOW = [
    "|- x/x = 1",
    "|- 1/x = 1/x",
    "|- 0 * (1/0) = 0",
    "f(0) = c + gamma f(0) |- f(0) = c/(1 - gamma)",
    "x f(0) = x f(1) |- f(0) = f(1)",
    "f(1) = 2 f(0) |- f(1)/f(0) = 2",
    "1/x > 0 |- x != 0",
    "x <= y |- c x <= c y",
    "|- sqrt(x)^2 = x",
    "|- sqrt(x^2) = x",
    "|- oo - oo = 0",
    "f(0) = oo |- f(0) + 1 > f(0) and f(0) - oo = 0",
    "|- undefined = undefined",
    "|- x^{n+1} = x x^n",
    "n in N |- x x^{n-1} = x^n",
    "n in N |- 0^n = 0",
    "n in N |- x^n >= 0",
    "n in N |- (x^2)^{1/2} = x",
    "n in N |- n/2 in N",
    "n in Z |- sum_{k=1}^{n} 1 = n",
    "x >= 0 |- sum_{k=1}^{x} 1 = x",
    "n in N |- sum_{k=0}^{n} k = k (n + 1)",
    "n in N |- sum_{k=0}^{n} 1/k = sum_{j=0}^{n} 1/j",
    "|- sum_s sum_{s'} f(s, s') = sum_s sum_{s'} f(s, s)",
    "|- sum_s f(s) = sum_a f(a)",
    "|- sum_s c = c",
    "|- sum_k 2f(k) = 2 sum_k f(k)",
    "f(s) = 0 |- sum_s f(s) = 0",
    "|- max_s (c f(s)) = c max_s f(s)",
    "|- max_s (f(s) + g(s)) = max_s f(s) + max_s g(s)",
    "|- lim_{n -> oo} (-1)^n = lim_{n -> oo} (-1)^n",
    "|- 0 * sum_{k=0}^{oo} 2^k = 0",
    "x > 0 => lim_{n -> oo} f(n) = 2 |- converges(lim_{n -> oo} f(n))",
    "forall s: f(s) > 1 |- forall a: f(a) > 0",
    "f(s) > 1 |- forall s: f(s) > 0",
    "|- R_t = 0 => E[R_t | S_t = s] = E[0 | S_t = s]",
    "|- [[1, 2], [3, 4]] [[0, 1], [1, 0]] = [[0, 1], [1, 0]] [[1, 2], [3, 4]]",
    "|- [[x]]^{-1} [[x]] = [[1]]",
    "|- [[1, 2]] + 1 = [[2, 3]]",
    "x < 0 ;; x > 1 |- x = 2",
]


@pytest.mark.parametrize("line", FOLLOWS)
def test_follows(line):
    assert verdict(line) == "verified"


@pytest.mark.parametrize("line", DOES_NOT_FOLLOW)
def test_does_not_follow(line):
    assert verdict(line) != "verified"


def test_a_model_brings_its_range_and_its_fixed_parameters():
    loop = MDP([("A", "go", "A", 1, 1)])

    def judged(line, model):
        return verdict(line, lambda text: parse(text, model.vocabulary), model)

    assert judged("V(A) = 1 + gamma V(A) |- V(A) = 1/(1 - gamma)", loop) == "verified"
    assert judged("V(A) = 1 + gamma V(A) |- V(A) = 2", loop) == "refuted"
    assert judged("V(A) = 1 + gamma V(A) |- V(A) = 2", loop.at(gamma=0.5)) == "verified"


def test_premises_and_the_claim_must_be_established():
    x, y = read("x = 1"), read("2x = 2")
    assert "neither" in Derivation((), y, (Step(y, "algebra", (x,)),)).finding.reason
    assert "claim" in Derivation((), y, (), (x,)).finding.reason
    assert Derivation((), y, (Step(y, "magic"),)).verdict == "unknown"
