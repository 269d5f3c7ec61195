"""Optimality without a discount.

Let g and h be a policy's gain and bias. Suppose that g ≥ Pg for every action, and that g + h ≥ r + Ph for
those with g = Pg. Then no policy has a larger gain, and one that has the same earns at most ng + h − Pⁿh over
n steps, and ends up circling by actions for which both are equalities. If h ≥ 0 wherever such actions can
circle, nothing has a lim sup above h. Where they can circle through h < 0, each policy is looked at.
"""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from math import lcm, prod
from typing import NamedTuple

from symmdp.algebra import Exact, Rational, dot, end_components, reachable, substitute, total, variables
from symmdp.algebra.extended import Extended
from symmdp.model import MDP
from symmdp.model.certificate import MAX_RIVALS, LongRun, Optimum
from symmdp.proof.certificates.longrun import check_long_runs, predecessors
from symmdp.proof.certificates.rows import System, moves
from symmdp.proof.verdict import Unknown, require
from symmdp.syntax.term import INFINITY, UNDEFINED, Term

ZERO, ONE = Rational(0), Rational(1)


class Lottery(NamedTuple):
    """An expected reward, and the chance of each next state."""

    reward: Exact
    row: dict[int, Exact]

    def mean(self, x: Sequence[Exact]) -> Exact:
        return dot((p, x[j]) for j, p in self.row.items())


Menus = list[dict[Hashable, Lottery]]


def menus_of(mdp: MDP, fixed: Mapping[Hashable, Hashable]) -> Menus:
    """Each state's actions, with costs negated. A terminal state's is None, which pays its value."""
    unit, menus = -1 if mdp.minimise else 1, Menus()
    for s, actions in moves(mdp).items():
        menus.append({None: Lottery(unit * mdp.terminal[s], {})} if s in mdp.terminal else {})
        for a, ahead in actions.items():
            if a == fixed.get(s, a):
                row: dict[int, Exact] = {}
                for p, _, next in ahead:
                    row[mdp.index[next]] = row.get(mdp.index[next], 0) + p
                menus[-1][a] = Lottery(unit * dot((p, r) for p, r, _ in ahead), row)
    return menus


class Gains:
    """A policy whose gain is the largest throughout a region. Making one checks that."""

    def __init__(self, mdp: MDP, menus: Menus, part: Optimum) -> None:
        assert isinstance(part.solution, LongRun)
        self.states, self.written, self.part, self.run = list(mdp.states), menus, part, part.solution
        self._check_run(part.policy, self.run)
        self.point = {variables(x)[0]: value for x, value in self.run.substitution}
        self.menus = [{a: self._here(lottery) for a, lottery in menu.items()} for menu in menus]
        g, h = self.run.gain, self.run.bias
        self.gaps: list[dict[Hashable, Exact]] = [{} for _ in menus]  # of the actions that keep the gain
        for i, (s, menu) in enumerate(zip(self.states, self.menus, strict=True)):
            for a, lottery in menu.items():
                better = f"{a} is better than the policy's action in {s}"
                require((drift := self._sign(g[i] - lottery.mean(g))) >= 0, better)
                if not drift:
                    self.gaps[i][a] = g[i] + h[i] - lottery.reward - lottery.mean(h)
                    require(part.where.holds(self.gaps[i][a], ">="), better)

    def _check_run(self, policy: Sequence[Hashable], run: LongRun) -> None:
        taken = [menu[a] for menu, a in zip(self.written, policy, strict=True)]
        equations = System(self.states, [row for _, row in taken], [reward for reward, _ in taken])
        check_long_runs(equations, [run], self.part.where)

    def _here(self, lottery: Lottery) -> Lottery:
        if self.point:
            row = {j: q for j, p in lottery.row.items() if (q := substitute(p, self.point))}
            lottery = Lottery(substitute(lottery.reward, self.point), row)
        possible = all(self.part.where.holds(p, ">") for p in lottery.row.values())
        require(possible or None, "a move is possible in only part of a region")
        return lottery

    def _sign(self, x: Exact) -> int:
        sign = self.part.where.sign(x)
        require(sign is not None or self.part.where.holds(x, "="), "a sign changes within a region")
        return sign or 0

    def worth(self, lottery: Lottery, gamma: Exact = ONE) -> Extended:
        return self._here(lottery).mean(self.run.gain)

    def shortfalls(self, i: int) -> Mapping[Hashable, Exact] | None:
        """For each action of a state, a function that is 0 just where Q* = V*."""
        if (V := self.worth(Lottery(ZERO, {i: ONE}))) == UNDEFINED:
            return None
        each = {a: self.worth(lottery) for a, lottery in self.menus[i].items()}
        return {
            a: Rational(int(Q != V)) if isinstance(Q, Term) or isinstance(V, Term) else V - Q
            for a, Q in each.items()
        }


class Totals(Gains):
    """A policy that attains V* at discount 1, wherever V* is defined."""

    def __init__(self, mdp: MDP, menus: Menus, part: Optimum) -> None:
        super().__init__(mdp, menus, part)
        for policy, run in part.rivals:
            self._check_run(policy, run)
        self.ahead = [
            [j for a in own for j in menu[a].row] for own, menu in zip(self.gaps, self.menus, strict=True)
        ]

    @cached_property
    def _lossless(self) -> dict[int, dict[Hashable, dict[int, Exact]]]:
        """The rows of the actions whose gaps may be 0."""
        return {
            i: {a: self.menus[i][a].row for a, gap in own.items() if not self.part.where.holds(gap, ">")}
            for i, own in enumerate(self.gaps)
        }

    @cached_property
    def _circling(self) -> dict[int, bool]:
        """The states of the lossless circuits, and whether the policy's own sums settle in that circuit."""
        settled: dict[int, bool] = {}
        for circuit in end_components(self._lossless):
            followed = all(own == [self.part.policy[i]] for i, own in circuit.items())
            calm = followed and not any(wave[0][i] for wave in self.run.waves for i in circuit)
            settled |= dict.fromkeys(circuit, calm)
        return settled

    @cached_property
    def _exposed(self) -> Mapping[int, int]:
        """The states that lead to any other lossless circuit, if h < 0 somewhere on it."""
        h, where = self.run.bias, self.part.where
        low = (i for i, settled in self._circling.items() if not settled and not where.holds(h[i], ">="))
        return reachable(low, predecessors(self.ahead).__getitem__)

    def allows(self, fixed: Mapping[int, Hashable]) -> bool | None:
        """Whether an optimal policy takes these actions, if paths alone can tell.

        Where all values are numbers, a policy is optimal if it loses nothing, and ends or comes to rest.
        """
        if all(self.part.policy[i] == a for i, a in fixed.items()):
            return True
        if any(self.run.gain) or self._exposed or self._ties_vary:
            return None
        if any(a not in self._lossless[i] for i, a in fixed.items()):
            return False
        left = self._lossless | {i: {a: self._lossless[i][a]} for i, a in fixed.items()}
        level = {i: left[i] for i in self._level}
        goals = {i for circuit in end_components(level) for i in circuit} | self._ends
        ahead = [[j for row in own.values() for j in row] for own in left.values()]
        return fixed.keys() <= reachable(goals, predecessors(ahead).__getitem__).keys()

    @cached_property
    def _ties_vary(self) -> bool:
        return not all(
            self.part.where.holds(self.gaps[i][a], "=") for i, own in self._lossless.items() for a in own
        )

    @cached_property
    def _level(self) -> list[int]:
        return [i for i, settled in self._circling.items() if settled or not self._sign(self.run.bias[i])]

    @cached_property
    def _ends(self) -> set[int]:
        return {i for i, menu in enumerate(self.menus) if None in menu}

    def worth(self, lottery: Lottery, gamma: Exact = ONE) -> Extended:
        lottery = self._here(lottery)
        if trend := self._sign(lottery.mean(self.run.gain)):
            return INFINITY if trend > 0 else -INFINITY
        best, swings_higher = lottery.mean(self.run.bias), False
        for run in self._rivals(lottery):
            if not self._sign(lottery.mean(run.gain)):
                excess = lottery.mean(run.bias) - best
                require(self._sign(excess) <= 0, "another policy has a larger bias")
                for n in range(lcm(*map(len, run.waves))):
                    swing = total(lottery.mean(wave[n % len(wave)]) for wave in run.waves)
                    swings_higher |= self._sign(excess - swing) > 0
        return UNDEFINED if swings_higher else lottery.reward + best

    def _rivals(self, lottery: Lottery) -> list[LongRun]:
        """The long run of every way to keep the gain in the exposed states that the lottery leads to."""
        if self._exposed.keys().isdisjoint(lottery.row):
            return []
        reached, own = reachable(lottery.row, self.ahead.__getitem__), self.part.policy
        allowed = {i: self.gaps[i].keys() if i in self._exposed else {own[i]} for i in reached}
        found = {
            tuple(policy[i] for i in reached): run
            for policy, run in self.part.rivals
            if all(policy[i] in allowed[i] for i in reached)
        }
        if len(found) < prod(map(len, allowed.values())):
            raise Unknown(
                "a policy without a value may swing higher on a cycle whose rewards cancel, "
                f"and there are more to try than the limit of {MAX_RIVALS:,}"
            )
        return list(found.values())
