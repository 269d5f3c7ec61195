"""The equations of a linear-quadratic system, as they should be and as common mistakes make them."""

from collections.abc import Iterator
from dataclasses import replace

from symmdp.algebra import evaluate, to_term
from symmdp.answers.extensions.riccati import governed
from symmdp.answers.topics import answer
from symmdp.checking.control import is_small, multiplied_out
from symmdp.checking.truth import Placeholders
from symmdp.explain.equations import tidy
from symmdp.model.control import LinearQuadratic, entry
from symmdp.model.quantities import after_a_step, steps_of
from symmdp.syntax.term import INFINITY, ONE, ZERO, Quantity, Term, apply


class Formulas:
    """The right sides for one of P and K, from the P that has one decision fewer."""

    def __init__(self, system: LinearQuadratic, x: Quantity) -> None:
        self.system, self.x, policy = system, x, governed(system, x).K
        self.A, self.B, self.Q, self.R = (system.shown(system.matrices[key]) for key in "ABQR")
        self.gamma, self.is_best = to_term(system.discount, system.decimals), not policy
        self.K = system.shown(policy) if policy else replace(x, kind="K", args=())
        self.P = after_a_step(system, replace(x, kind="P", args=()))

    def right(self) -> list[Term]:
        if self.x.steps == ZERO or not is_small(self.system) or (self.x.kind == "K" and not self.is_best):
            return []
        if self.x.kind == "K":
            return self.written(self.gain(self.gamma))
        short = self.Q + self.gamma * transposed(self.A) * self.P * self.loop
        best = self.written(self.riccati(self.gamma), short) if self.is_best else []
        return [*best[:1], *self.written(self.now + self.gamma * self.later), *best[1:]]

    def wrong(self) -> Iterator[tuple[str, Term]]:
        """Each mistake by its name, with the right side that it gives."""
        if not (right := self.right()):
            return
        if self.x.kind == "P" and answer(self.system, self.x).term == INFINITY:
            yield "unstable-policy", right[0]
        for name, side in self.slips():
            for x in self.written(side):
                yield from [(name, x)] * bool(evaluate(x - right[0], Placeholders()))

    def slips(self) -> Iterator[tuple[str, Term]]:
        B, Q, R, P, gamma = self.B, self.Q, self.R, self.P, self.gamma
        if self.x.kind == "K":
            yield "dropped-discount", self.gain(ONE)
            yield "sign-error", -self.gain(gamma)
            return
        yield "dropped-discount", self.riccati(ONE) if self.is_best else self.now + self.later
        yield "dropped-state-cost", transposed(self.K) * R * self.K + gamma * self.later
        yield "dropped-control-cost", Q + gamma * self.later
        yield "discounted-reward", gamma * (self.now + self.later)
        if self.system.is_scalar:
            yield "unsquared-loop", self.now + gamma * self.loop * P
            if self.is_best and steps_of(self.system, self.x) is None:
                yield "wrong-root", -(Q * R) / (gamma * B**2 * P)
        else:
            yield "transposed-loop", self.now + gamma * self.loop * P * transposed(self.loop)

    @property
    def loop(self) -> Term:
        return self.A + self.B * self.K

    @property
    def now(self) -> Term:
        return self.Q + transposed(self.K) * self.R * self.K

    @property
    def later(self) -> Term:
        return transposed(self.loop) * self.P * self.loop

    def gain(self, gamma: Term) -> Term:
        pull = gamma * transposed(self.B) * self.P
        if self.system.is_scalar:
            return -(pull * self.A / (self.R + pull * self.B))
        return -((self.R + pull * self.B) ** -1 * pull * self.A)

    def riccati(self, gamma: Term) -> Term:
        ahead = gamma * transposed(self.A) * self.P
        return self.Q + ahead * self.A + ahead * self.B * self.gain(gamma)

    def written(self, *sides: Term) -> list[Term]:
        """This quantity's entry of each side. A side is multiplied out once for all its entries."""
        known = self.system.cache.setdefault(Formulas, {})
        known |= {side: multiplied_out(side, self.system) for side in sides if side not in known}
        return [tidy(entry(known[side], self.x)) for side in sides]


def transposed(x: Term) -> Term:
    return apply("transpose", x)
