"""What the theorems say about the sums, series and returns in a statement."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, permutations, product

from symmdp.algebra import Rational, parameter, to_term
from symmdp.checking.general.language import GAMMA, R_MAX, R_MIN
from symmdp.checking.series import summand, telescoped
from symmdp.checking.verdicts import Undecided
from symmdp.errors import InputError
from symmdp.explain.theorems import theorem
from symmdp.explain.theorems.search import Search, Stuck, Terms
from symmdp.explain.theorems.sources import Source, natural
from symmdp.proof.arithmetic import does_follow
from symmdp.proof.binders import separated
from symmdp.proof.context import Context
from symmdp.proof.derivation import Step
from symmdp.proof.language import body_at, fresh, is_limit, is_random
from symmdp.proof.normal import Normaliser
from symmdp.proof.reading import read
from symmdp.syntax.term import ONE, ZERO, Binder, Sym, Term, apply, is_a, joined, substitute, subterms

MAX_UNROLLED = 12  # steps between two returns


class SeriesFacts:
    """Steps that give closed forms, turn sums of rewards into returns, and bound what is left."""

    def __init__(self, context: Context, search: Search, facts: Terms, definition: Term) -> None:
        self.context, self.search, self.facts, self.definition = context, search, facts, definition
        self.reader = Normaliser(context)
        self.steps: list[Step] = []
        self.returns: dict[Term, None] = {}  # the times t of the G_t that are involved
        self.stretches: list[tuple[Term, Term]] = []  # the t and T of each Σ_{k=0}^{T−1} γᵏR_{t+k+1}

    def about(self, difference: Term) -> Iterator[list[Step]]:
        """Longer and longer lists of facts."""
        self.reader.in_true_relation = True
        atoms = [*dict.fromkeys(y for x in _atoms(difference) for y in _atoms(self._normal(x)))]
        finite = [x for x in atoms if isinstance(x, Binder) and len(x.bounds) == 2]
        for x in atoms:
            if isinstance(x, Binder) and is_limit(x):
                self._limit(x)
            elif is_a(x, "G_"):
                self.returns[x.args[0]] = None
        for x in finite:
            self._finite(x)
        for x, longer in permutations(finite, 2):
            self._split(x, longer)
        for x in atoms if len(self.returns) == 1 else ():
            self.returns |= {x.args[0]: None} if is_a(x, "R_") else {}
        closed, own = list(self.steps), list(self.returns)
        self._link_returns()
        yield list(self.steps)
        linking, self.steps = self.steps[len(closed) :], closed
        self._bounds(own, self.stretches)
        yield list(self.steps)
        if linking:
            self._bounds([t for t in self.returns if t not in own], [])
            yield [*self.steps, *linking]

    def _cite(self, name: str, values: dict[str, Term]) -> None:
        known = (*self.facts, *(step.statement for step in self.steps if name == "limit-linearity"))
        with suppress(Stuck):
            source, bindings = Source(theorem(name), (name,)), {read(key): x for key, x in values.items()}
            self.steps.append(self.search.instance(self.context, source, bindings, known))

    def _normal(self, x: Term) -> Term:
        return natural(self.reader.term(self.reader.value(x)))

    def _first_time(self, x: Binder) -> Term | None:
        """The t for which the sum's terms are γᵏR_{t+k+1}."""
        k, first = Sym("#k0"), self._normal(body_at(x, ZERO))
        if is_a(first, "R_") and not self.reader.value(
            body_at(x, k) - GAMMA**k * apply("R_", first.args[0] + k)
        ):
            return self._normal(first.args[0] - 1)
        return None

    def _finite(self, x: Binder) -> None:
        length, k = self._normal(x.bounds[1] + 1), x.variable
        if (t := self._first_time(x)) is not None:
            self.stretches.append((t, length))
            return
        rewards = [y for y in subterms(x.body) if is_a(y, "R_")]
        for op, end in (("<=", R_MAX), (">=", R_MIN)) if len(rewards) == 1 else ():
            bound = replace(x, body=substitute(x.body, {rewards[0]: end}))
            with suppress(Stuck):
                self.steps.append(
                    self.search.prove(self.context, apply(op, x, bound), self.facts, self.search.hypotheses)
                )
        with suppress(Undecided, InputError):
            parts = summand(x.body, k, parameter)
            f = joined(
                "+",
                (-to_term(telescoped(p, ratio, k.name)) * to_term(ratio) ** k for ratio, p in parts.items()),
            )
            self._cite("telescoping-sum", {f"f({k.name})": f, "n": length})

    def _split(self, x: Binder, longer: Binder) -> None:
        gap, same = self.reader.value(longer.bounds[1] - x.bounds[1]), body_at(longer, x.variable) == x.body
        if same and is_random(x) and isinstance(gap, Rational) and 0 < gap <= MAX_UNROLLED:
            self._cite(
                "sum-split", {f"f({x.variable.name})": x.body, "m": x.bounds[1] + 1, "n": to_term(gap)}
            )

    def _limit(self, x: Binder) -> None:
        """The limit of each term of the sequence, and then of their sum, one term at a time."""
        n, index = fresh(Sym("n"), [x]), Sym("#k0")
        parts = [
            (self.reader.term(c), self.reader.term(m))
            for c, m in separated(self.reader, body_at(x, index), index)
        ]
        so_far: Term = ZERO
        for c, m in parts:
            sequence = natural(substitute(m, {index: n}))
            if isinstance(sequence, Binder) and len(sequence.bounds) == 2:
                self._series(sequence)
            elif sequence != ONE:
                ratio = self._normal(substitute(m, {index: ONE}))
                self._cite("power-limit", {"x": ratio, "m": ONE if self._vanishes_at_0(m, index) else ZERO})
            at = f"({n.name})"
            self._cite("limit-linearity", {"b": ONE, "f" + at: so_far, "c": natural(c), "g" + at: sequence})
            so_far += natural(c) * sequence

    def _vanishes_at_0(self, x: Term, index: Term) -> bool:
        return not self.reader.value(substitute(x, {index: ZERO}))

    def _series(self, partial: Binder) -> None:
        if (t := self._first_time(partial)) is not None:
            source = Source(self.definition, ("the definition of the return",))
            self.steps.append(self.search.instance(self.context, source, {Sym("t"): t}, self.facts))
            self.returns[t] = None
        elif not is_random(partial):
            weighted = self._vanishes_at_0(partial.body, partial.variable)
            self._cite(
                "weighted-series" if weighted else "geometric-series",
                {"x": self._normal(body_at(partial, ONE))},
            )

    def _link_returns(self) -> None:
        links = list(self.stretches)
        self.returns |= {time: None for t, length in links for time in (t, self._normal(t + length))}
        for one, other in combinations(self.returns, 2):
            if isinstance(gap := self.reader.value(other - one), Rational) and 0 < abs(gap) <= MAX_UNROLLED:
                links.append((one if gap > 0 else other, to_term(abs(gap))))
        for t, length in links:
            self._cite("n-step-return", {"t": t, "T": length})

    def _bounds(self, returns: list[Term], stretches: list[tuple[Term, Term]]) -> None:
        """By r_min and r_max, and by whatever else the assumptions may bound the rewards with."""
        stated = [
            x.what.body for x in self.search.hypotheses if isinstance(x.what, Binder) and is_random(x.what)
        ]
        sides = [
            side for x in stated for y in subterms(x) if is_a(y, "=", "<=", ">=", "<", ">") for side in y.args
        ]
        others = [side for side in dict.fromkeys(sides) if not is_random(side) and side not in (R_MIN, R_MAX)]
        lows = [c for side in others for c in (side, -side) if self._bounds_rewards(">=", c)]
        highs = [c for c in others if self._bounds_rewards("<=", c)]
        ranges = dict.fromkeys([(R_MIN, R_MAX), *product(lows or [R_MIN], highs or [R_MAX])])
        for (low, high), t in product(ranges, returns):
            self._cite("return-bounds", {"t": t, "r_min": low, "r_max": high})
        for (low, high), (t, length) in product(ranges, stretches):
            self._cite("finite-return-bounds", {"t": t, "T": length, "r_min": low, "r_max": high})

    def _bounds_rewards(self, op: str, c: Term) -> bool:
        t = fresh(Sym("t"), [c])
        assumed = [x.what for x in self.search.hypotheses if isinstance(x.what, Binder) and is_random(x.what)]
        return does_follow(self.context, assumed, Binder("forall", t, (), apply(op, apply("R_", t), c)))


def _atoms(x: Term) -> Iterator[Term]:
    if isinstance(x, Binder) or is_a(x, "G_", "R_"):
        yield x
    else:
        for child in x.children:
            yield from _atoms(child)
