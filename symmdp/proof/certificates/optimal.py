"""Certificates of optimality: a policy and its values in each region, and regions that cover the range.

Where I − γP is invertible for every policy, values v that satisfy one policy's equations, and that no action
improves on, are V*. For then v ≥ r + γPv under any policy, and (I − γP)⁻¹ has no negative entry.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from math import prod

from symmdp.algebra import Exact, Rational, Real, Region, Span, Vector, dot, variables
from symmdp.algebra.conditions import covers, essential, inequality
from symmdp.algebra.extended import Extended, difference
from symmdp.algebra.piecewise import Cover, is_formula
from symmdp.algebra.spans import hull
from symmdp.algebra.stretches import switches
from symmdp.model import MDP
from symmdp.model.certificate import Optimum, Tied
from symmdp.model.clock import unit
from symmdp.model.quantities import action_set, pair_of, resolve, state_of
from symmdp.proof.certificates.longrun import must_end
from symmdp.proof.certificates.undiscounted import Gains, Lottery, Menus, Totals, menus_of
from symmdp.proof.verdict import Refuted, require
from symmdp.syntax import to_text
from symmdp.syntax.term import Quantity, Term

ZERO, ONE = Rational(0), Rational(1)


class Unimprovable:
    """A policy's values, and the gap by which each action falls short of them."""

    def __init__(self, mdp: MDP, menus: Menus, policy: Sequence[Hashable], v: Vector, within: Region) -> None:
        self.v, common = v, v.denominator
        require(len(v) == len(menus) and bool(common), "the solution is for other states")
        unit = ONE * (within.sign(common) or 1 / common)  # leaves each gap a positive multiple of V − Q
        now, discount = -unit * common, -unit * mdp.discount
        later = [discount * x for x in v.numerators]
        self.gaps = [
            {
                a: dot([(unit, own), (reward, now), *((p, later[j]) for j, p in row.items())])
                for a, (reward, row) in menu.items()
            }
            for own, menu in zip(v.numerators, menus, strict=True)
        ]
        for s, a, gaps in zip(mdp.states, policy, self.gaps, strict=True):
            require(not gaps[a], f"the Bellman equation of {s} fails")

    def worth(self, lottery: Lottery, gamma: Exact = ONE) -> Extended:
        ahead = dot((p, self.v.numerators[j]) for j, p in lottery.row.items())
        return lottery.reward + gamma * ahead / self.v.denominator

    def shortfalls(self, i: int) -> Mapping[Hashable, Exact] | None:
        return self.gaps[i]


class Optimality:
    """The optimum among the policies that take the `fixed` actions. Making one checks its certificate."""

    def __init__(
        self,
        mdp: MDP,
        certificate: Sequence[Optimum],
        fixed: Mapping[Hashable, Hashable] | None = None,
        average: bool = False,
    ) -> None:
        self.mdp, self.average, self.menus = mdp, average, menus_of(mdp, fixed or {})
        self._evaluated: dict[tuple[Hashable, ...], Unimprovable] = {}
        require(bool(certificate), "there is no region")
        first, last = certificate[0].where, certificate[-1].where
        self._range = hull(first, last) if isinstance(first, Span) and isinstance(last, Span) else mdp.domain
        self.parts = [(part.where, self._confirmed(part)) for part in certificate]
        covered = self._lists_every_policy(certificate) or covers([p.where for p in certificate], mdp.domain)
        require(covered, "the regions leave out part of the range")

    def _confirmed(self, part: Optimum) -> Unimprovable | Gains:
        mdp, where = self.mdp, part.where
        known = len(part.policy) == len(self.menus) and all(map(dict.__contains__, self.menus, part.policy))
        require(known, "the policy is not one of the model's")
        if not isinstance(part.solution, Vector):
            require(self.average or mdp.discount == 1, "the certificate is for another discount")
            return (Gains if self.average else Totals)(mdp, self.menus, part)
        require(not self.average and self._invertible, "a policy may go on for ever undiscounted")
        if part.policy not in self._evaluated or self._evaluated[part.policy].v is not part.solution:
            self._evaluated[part.policy] = Unimprovable(
                mdp, self.menus, part.policy, part.solution, self._range
            )
        for s, gaps in zip(mdp.states, self._evaluated[part.policy].gaps, strict=True):
            for a, gap in gaps.items():
                if gap and not (right := where.holds(self._reduced(gap, where), ">=")):
                    require(right, f"{a} is better than the policy's action in {s}")
        return self._evaluated[part.policy]

    @cached_property
    def _invertible(self) -> bool | None:
        return self.mdp.domain.holds(1 - self.mdp.discount, ">") or must_end(self.mdp, self.mdp.domain)

    def _reduced(self, gap: Exact, where: Region) -> Exact:
        return gap if isinstance(where, Span) or not variables(gap) else essential(gap, self.mdp.domain)

    def _lists_every_policy(self, certificate: Sequence[Optimum]) -> bool:
        """Some policy is always optimal. So it is enough that each has all the region where it is."""
        domain = self.mdp.domain
        if not len(certificate) == len(self._evaluated) == prod(map(len, self.menus)):
            return False
        for where, policy, _, _ in certificate:
            gaps = (essential(x, domain) for own in self._evaluated[policy].gaps for x in own.values())
            if isinstance(where, Span) or not domain.where(*(inequality(x, ">=") for x in gaps)).implies(
                where.condition
            ):
                return False
        return True

    def values(self, quantity: Quantity) -> Cover:
        return [(where, self._value(quantity, best)) for where, best in self.parts]

    def _value(self, quantity: Quantity, best: Unimprovable | Gains) -> Extended:
        mdp = self.mdp

        def worth(lottery: Lottery, gamma: Exact = ONE) -> Extended:
            return (
                difference(ZERO, best.worth(lottery, gamma)) if mdp.minimise else best.worth(lottery, gamma)
            )

        def V() -> Extended:
            return worth(Lottery(ZERO, {mdp.index[state_of(mdp, quantity)]: unit(mdp, quantity.kind)}))

        def Q() -> Extended:
            s, a = pair_of(mdp, quantity)
            return worth(self.menus[mdp.index[s]][a], mdp.discount)

        match quantity.kind, len(quantity.args):
            case "V" | "gain", 1:
                return V()
            case "J", 0 if mdp.start is not None and (mdp.observations is None or mdp.is_chain):
                return worth(Lottery(ZERO, {mdp.index[s]: p for s, p in mdp.start.items()}))
            case "Q", 2:
                return Q()
            case "A" | "delta", 2:
                return difference(Q(), V())
            case "delta", 1:
                return difference(V(), V())
        raise Refuted(f"{to_text(quantity)} is not read from the optimal values")

    def actions(self, s: Hashable) -> list[tuple[Region, Tied]]:
        """The actions with Q* = V*, on regions that are cut wherever they change."""
        found: list[tuple[Region, Tied]] = []
        for where, best in self.parts:
            if (gaps := best.shortfalls(self.mdp.index[s])) is None:
                found.append((where, None))
            else:
                found += _ties(
                    where, {a: self._reduced(gap, where) for a, gap in gaps.items() if a is not None}
                )
        return found

    def allows(self, fixed: Mapping[Hashable, Hashable]) -> list[bool | None]:
        """For each region, whether some optimal policy takes these actions throughout, if that is plain."""
        by_place = {self.mdp.index[s]: a for s, a in fixed.items()}
        return [
            best.allows(by_place)
            if isinstance(best, Totals)
            else _every(where.holds(self._reduced(best.gaps[i][a], where), "=") for i, a in by_place.items())
            for where, best in self.parts
        ]

    def check_ties(
        self, ties: Mapping[Hashable, Sequence[tuple[Region, Tied]]], points: Sequence[Real]
    ) -> None:
        """Confirm some states' optimal actions on the certificate's own regions, and the breakpoints."""
        found = {s: self.actions(s) for s in ties}
        for s, own in found.items():
            same = len(own) == len(ties[s]) and all(
                a == b and (here is there or here.conditions == there.conditions)
                for (here, a), (there, b) in zip(own, ties[s], strict=True)
            )
            require(same, f"the optimal actions given for {s} are wrong")
        require(switches(*found.values()) == list(points), "the breakpoints are wrong")

    def check(self, quantity: Quantity, claimed: Exact | Term) -> None:
        """Confirm a formula for an optimal value, or for the set of a state's optimal actions."""
        resolved = resolve(self.mdp, quantity)
        require(resolved.policy == "*" and resolved.steps is None, f"{to_text(quantity)} is not an optimum")
        require((quantity.kind == "gain") == self.average, "the certificate is for another criterion")
        if (quantity.kind, len(quantity.args)) == ("pi", 1):
            ties = self.actions(state_of(self.mdp, quantity))
            cover: Cover = [(where, action_set(self.mdp, own)) for where, own in ties]
        else:
            cover = self.values(quantity)
        if not (right := is_formula(claimed, cover, self.mdp.domain)):
            require(right, f"what is given for {to_text(quantity)} is wrong")


def _every(findings: Iterable[bool | None]) -> bool | None:
    return False if False in (found := list(findings)) else all(found) or None


def _ties(where: Region, gaps: Mapping[Hashable, Exact]) -> list[tuple[Region, tuple[Hashable, ...]]]:
    """The parts of a region in which the same gaps, none of them negative, are 0."""
    if isinstance(where, Span):
        require(set(variables(*gaps.values())) <= {where.name} or None, "ties depend on another parameter")
        varying = [gap for gap in gaps.values() if where.sign(gap) is None]
        parts = where.cut(where.zeros(*varying)) if varying else [where]
        return [(part, tuple(a for a, gap in gaps.items() if part.holds(gap, "="))) for part in parts]
    found: list[tuple[Region, tuple[Hashable, ...]]] = [(where, ())]
    for a, gap in gaps.items():
        if not variables(gap):
            found = [(part, ties if gap else (*ties, a)) for part, ties in found]
            continue
        sides = [(inequality(gap, ">"), ()), (inequality(gap, "="), (a,))]
        found = [(part.where(side), ties + new) for part, ties in found for side, new in sides]
        found = [(part, ties) for part, ties in found if not part.is_empty()]
    return found
