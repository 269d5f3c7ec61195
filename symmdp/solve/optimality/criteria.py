"""Policy iteration under three criteria: discounted, average and total reward.

A policy is optimal when no action has a negative gap. Below γ = 1 the gap is V(s) − Q(s, a). At γ = 1 there
are three, of which the first that is not 0 counts: g − Pg, then g + h − r − Ph, and then h + w − Pw, where w
is the bias of the reward −h. The first two settle the gain g, and the third the bias h.

Values may be symbolic. They are compared by `sign`, which gives a function's sign at the point in question.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, cmp_to_key
from itertools import islice, product
from math import lcm

from symmdp.algebra import Exact, Rational, Vector, dot, end_components, fixed_point, reachable, variable
from symmdp.algebra.extended import Extended
from symmdp.model.certificate import MAX_RIVALS, LongRun
from symmdp.solve.longrun import long_run
from symmdp.solve.optimality.choices import ZERO, Choices, Decisions, Option
from symmdp.syntax.term import INFINITY, UNDEFINED, Term

Gaps = list[dict[Hashable, Exact]]  # by state and action
ONE = Rational(1)


def mean(option: Option, x: Sequence[Exact]) -> Exact:
    return dot((p, x[j]) for j, p in option.row.items())


@dataclass(frozen=True, eq=False)
class Discounted:
    """A policy where I − γP is invertible for every policy: below γ = 1, or where all are sure to end."""

    choices: Choices
    policy: Decisions
    sign: Callable[[Exact], int]
    rivals = ()

    @cached_property
    def solution(self) -> Vector:
        chain = self.choices.chain(self.policy)
        return fixed_point(chain.r, self.choices.gamma, chain.P)

    @cached_property
    def gaps(self) -> Gaps:
        """Positive multiples of V(s) − Q(s, a)."""
        v, common, gamma = self.solution.numerators, self.solution.denominator, self.choices.gamma
        unit = ONE * (self.choices.region.sign(common) or 1 / common)
        now, scale = -unit * common, -unit * gamma
        later = [scale * x for x in v]

        def gap(i: int, option: Option) -> Exact:
            return dot([(unit, v[i]), (option.reward, now), *((p, later[j]) for j, p in option.row.items())])

        return [
            {a: ZERO if a == self.policy[i] else gap(i, option) for a, option in own.items()}
            for i, own in enumerate(self.choices.options)
        ]

    def with_first_ties(self) -> Discounted:
        """The policy that takes the first of the actions with no gap. It has the same values."""
        first = replace(self, policy=tuple(next(a for a, x in own.items() if not x) for own in self.gaps))
        vars(first).update(solution=self.solution, gaps=self.gaps)
        return first

    def levels(self) -> Iterator[Gaps]:
        yield self.gaps

    def deciding(self) -> tuple[list[Exact], list[Exact]]:
        """The policy stays optimal while the first list keeps its signs, and the second is not negative."""
        return [], [gap for own in self.gaps for gap in own.values()]

    def value(self, option: Option, gamma: Exact = ONE) -> Extended:
        """The option's reward, and then the discounted value of where it leads."""
        return option.reward + gamma * mean(option, self.solution.numerators) / self.solution.denominator

    def shortfalls(self, i: int) -> Mapping[Hashable, Exact] | None:
        """For each action of a state, a function that is 0 just where Q* = V*."""
        return self.gaps[i]


@dataclass(frozen=True, eq=False)
class Average:
    """A policy that is judged by its gain."""

    choices: Choices
    policy: Decisions
    sign: Callable[[Exact], int]

    @cached_property
    def solution(self) -> LongRun:
        return self._long_run(self.policy)

    def _long_run(self, policy: Decisions) -> LongRun:
        written = [(variable(name), value) for name, value in self.choices.point.items()]
        return long_run(self.choices.chain(policy))._replace(substitution=written)

    @cached_property
    def drifts(self) -> Gaps:
        g = self.solution.gain
        return [{a: g[i] - mean(o, g) for a, o in own.items()} for i, own in enumerate(self.choices.options)]

    @cached_property
    def gaps(self) -> Gaps:
        """Of the actions that keep the gain."""
        g, h = self.solution.gain, self.solution.bias
        return self._among(self.drifts, lambda i, option: g[i] + h[i] - option.reward - mean(option, h))

    def _among(self, earlier: Gaps, gap: Callable[[int, Option], Exact]) -> Gaps:
        return [
            {a: gap(i, self.choices.options[i][a]) for a, x in own.items() if not self.sign(x)}
            for i, own in enumerate(earlier)
        ]

    @property
    def rivals(self) -> Sequence[tuple[Decisions, LongRun]]:
        return ()

    def levels(self) -> Iterator[Gaps]:
        yield self.drifts
        yield self.gaps

    def deciding(self) -> tuple[list[Exact], list[Exact]]:
        return [x for own in self.drifts for x in own.values()], [
            x for own in self.gaps for x in own.values()
        ]

    def value(self, option: Option, gamma: Exact = ONE) -> Extended:
        return mean(option, self.solution.gain)

    def shortfalls(self, i: int) -> Mapping[Hashable, Exact] | None:
        return self.drifts[i]


class Total(Average):
    """A policy that is judged by the limit of its expected partial sums.

    With the best gain and then the best bias, no policy has a larger limit. But one that has no limit may
    swing higher, if it can circle at no loss through states where h < 0. Such rivals are enumerated.
    """

    def _circuits(self, allowed: Sequence[Sequence[Hashable]]) -> list[dict[int, list[Hashable]]]:
        options = self.choices.options
        return end_components({i: {a: options[i][a].row for a in own} for i, own in enumerate(allowed)})

    @cached_property
    def lossless(self) -> list[dict[int, list[Hashable]]]:
        """The end components of the actions whose gaps are 0."""
        return self._circuits([[a for a, x in own.items() if not self.sign(x)] for own in self.gaps])

    def levels(self) -> Iterator[Gaps]:
        yield from super().levels()
        if self.lossless:
            h, chain = self.solution.bias, self.choices.chain(self.policy)
            w = long_run(replace(chain, r=[-x for x in h])).bias
            yield self._among(self.gaps, lambda i, option: h[i] + w[i] - mean(option, w))

    @cached_property
    def _foreign(self) -> list[int]:
        """The states of the lossless circuits, other than those that the policy itself settles in."""
        waves = self.solution.waves
        return [
            i
            for circuit in self.lossless
            if any(own != [self.policy[j]] or any(w[0][j] for w in waves) for j, own in circuit.items())
            for i in circuit
        ]

    @cached_property
    def _questions(self) -> list[Option]:
        """What a value can be asked of: each state, each option, and the start."""
        return [*(Option(ZERO, {i: ONE}) for i in range(len(self.policy))), *self.choices, self.choices.start]

    @cached_property
    def exposed(self) -> set[int]:
        """The states that matter to a finite value, and from which a rival might swing higher."""
        if not (low := [i for i in self._foreign if self.sign(self.solution.bias[i]) < 0]):
            return set()
        ahead = [{j for a in own for j in self.choices.options[i][a].row} for i, own in enumerate(self.gaps)]
        behind: list[list[int]] = [[] for _ in ahead]
        for i, own in enumerate(ahead):
            for j in own:
                behind[j].append(i)
        level = (j for o in self._questions if not self.sign(mean(o, self.solution.gain)) for j in o.row)
        return reachable(level, ahead.__getitem__).keys() & reachable(low, behind.__getitem__).keys()

    @cached_property
    def rivals(self) -> Sequence[tuple[Decisions, LongRun]]:
        """This policy, and those that keep the gain and differ from it only in exposed states."""
        free = [
            [a, *(b for b in self.gaps[i] if b != a and i in self.exposed)] for i, a in enumerate(self.policy)
        ]
        policies = islice(product(*free), MAX_RIVALS if self.exposed else 0)
        return [(policy, self._long_run(policy)) for policy in policies]

    def _excesses(self, option: Option) -> Iterator[tuple[Exact, list[Exact]]]:
        """Each rival's gain and, if that is 0, how far above the best bias its partial sums come to lie."""
        for _, run in self.rivals if self.exposed.intersection(option.row) else ():
            gain, bias = mean(option, run.gain), mean(option, run.bias) - mean(option, self.solution.bias)
            steps = () if self.sign(gain) else range(lcm(*map(len, run.waves)))
            swings = (sum((mean(option, wave[k % len(wave)]) for wave in run.waves), ZERO) for k in steps)
            yield gain, [bias - swing for swing in swings] + [bias] * bool(steps)

    def deciding(self) -> tuple[list[Exact], list[Exact]]:
        strict, weak = super().deciding()
        circuits = self._circuits([list(own) for own in self.gaps])
        strict += [self.gaps[i][a] for circuit in circuits for i, own in circuit.items() for a in own]
        strict += [self.solution.bias[i] for i in self._foreign]
        for option in self._questions:
            strict.append(gain := mean(option, self.solution.gain))
            if not self.sign(gain):
                strict += [x for own, excesses in self._excesses(option) for x in (own, *excesses)]
        return strict, weak

    def value(self, option: Option, gamma: Exact = ONE) -> Extended:
        if trend := self.sign(mean(option, self.solution.gain)):
            return INFINITY if trend > 0 else -INFINITY
        if any(self.sign(x) > 0 for _, excesses in self._excesses(option) for x in excesses):
            return UNDEFINED
        return option.reward + mean(option, self.solution.bias)

    def shortfalls(self, i: int) -> Mapping[Hashable, Exact] | None:
        if (V := self.value(Option(ZERO, {i: ONE}))) == UNDEFINED:
            return None
        each = {a: self.value(option) for a, option in self.choices.options[i].items()}
        return {
            a: Rational(int(Q != V)) if isinstance(V, Term) or isinstance(Q, Term) else V - Q
            for a, Q in each.items()
        }


Evaluation = Discounted | Average


def improved(evaluation: Evaluation) -> Evaluation:
    """Policy iteration. At the first level with a negative gap, each state takes its most negative one."""
    sign = evaluation.sign
    order = cmp_to_key(lambda x, y: sign(x - y))  # type: ignore[operator]

    def switched(gaps: Mapping[Hashable, Exact], own: Hashable) -> Hashable:
        return min((a for a in gaps if sign(gaps[a]) < 0), key=lambda a: order(gaps[a]), default=own)

    while True:
        proposals = (tuple(map(switched, gaps, evaluation.policy)) for gaps in evaluation.levels())
        if (policy := next((new for new in proposals if new != evaluation.policy), None)) is None:
            return evaluation
        evaluation = replace(evaluation, policy=policy)
