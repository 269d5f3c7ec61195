"""The task of carrying out sweeps of value iteration or of policy evaluation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symmdp.answers.algorithms.iteration import policy_evaluation, value_iteration
from symmdp.answers.algorithms.sweeps import Sweeps
from symmdp.answers.algorithms.tabular import names_cell, value_cell
from symmdp.checking import MISTAKES, Mistake
from symmdp.checking.truth import Setting
from symmdp.exams.keys import Expected, WrongAnswer
from symmdp.exams.writing.tasks import Task, checked, confirm, mistaken, one_by_one
from symmdp.exams.writing.wording import requested
from symmdp.explain.working import listed
from symmdp.model import MDP
from symmdp.render.document import Block, Heading, Table
from symmdp.syntax.term import Quantity, Sym, Words, equation, term

SWEEP = Sym("k")
SYNCHRONOUS = Mistake("synchronous-sweep", "This reads the sweep before, where the newest values belong.")


@dataclass(frozen=True)
class Sweep(Task):
    kind = "sweeps"
    count: int
    policy: str  # "*" for value iteration
    in_place: bool

    def quantities(self, mdp: MDP) -> Sequence[Quantity]:
        sweeps = range(1, self.count + 1)
        return one_by_one(mdp, [Quantity("V", (), self.policy, term(k)) for k in sweeps])

    def answers(self, mdp: MDP) -> Sequence[Expected]:
        table = self.table(mdp, self.in_place)
        confirm(table.finding, "the sweeps")
        return [Expected(x, table.value(x)) for x in self.quantities(mdp)]

    def wrong(self, mdp: MDP, right: Expected) -> Iterator[WrongAnswer]:
        assert isinstance(right.subject, Quantity)
        others = [(SYNCHRONOUS if self.in_place else MISTAKES["in-place-sweep"], mdp, not self.in_place)]
        if mdp.ranges.discount in mdp.fixed:
            others.append((MISTAKES["dropped-discount"], _undiscounted(mdp), self.in_place))
        for mistake, model, in_place in others:
            value = self.table(model, in_place).value(right.subject)
            if Setting(mdp, mdp.domain).fails_at_once(equation(value, right.exact), {}):
                yield mistaken(mistake, value)

    def wording(self, mdp: MDP) -> Words:
        sweeps = f"{self.count} sweep{'s' * (self.count > 1)}"
        method = "value iteration" if self.policy == "*" else "iterative policy evaluation"
        each = requested(mdp, Quantity("V", policy=self.policy, steps=SWEEP), named=False)
        return f"Carry out {sweeps} of {method}. Find ", *each, ", after each sweep ", SWEEP, "."

    def rules(self, mdp: MDP) -> Words:
        if not self.in_place:
            return (" Start from 0, and in each sweep read only the values of the sweep before.",)
        states = list(dict.fromkeys(x.args[0] for x in self.quantities(mdp)))
        order = listed(states, len(states))
        return " Start from 0, and update in place, from the newest values, in the order ", *order, "."

    def working(self, mdp: MDP) -> Sequence[Block]:
        table, sweeps = self.table(mdp, self.in_place), range(1, self.count + 1)
        blocks: list[Block] = []
        for k in sweeps:
            cells = (table.cell(k, s) for s in table.rows[0] if s not in mdp.terminal)
            blocks += [Heading((f"Sweep {k}",)), *(block for cell in cells for block in checked(cell))]
        header: tuple[Words, ...] = (
            ("state",),
            *((Quantity("V", (), self.policy, term(k)),) for k in sweeps),
        )
        rows = (
            (names_cell(mdp, [s]), *(value_cell(mdp, table.rows[k][s]) for k in sweeps))
            for s in table.rows[0]
        )
        return [*blocks, Heading(("Answer",)), Table(header, tuple(rows))]

    def table(self, mdp: MDP, in_place: bool) -> Sweeps:
        if (self, in_place) not in mdp.cache:
            mdp.cache[self, in_place] = (
                value_iteration(mdp, self.count, in_place=in_place)
                if self.policy == "*"
                else policy_evaluation(mdp, self.policy, self.count, in_place=in_place)
            )
        return mdp.cache[self, in_place]


def _undiscounted(mdp: MDP) -> MDP:
    if _undiscounted not in mdp.cache:
        mdp.cache[_undiscounted] = mdp.replace(discount=1, clock=None)
    return mdp.cache[_undiscounted]
