"""Drawing fair versions of one question, and combining versions into variants.

Draws are tried in batches, in an order that the seed decides. One is passed over if it breaks a condition,
has a tie that other draws lack, or gives an answer away. The better half of a batch comes first. Nothing
depends on how many variants are wanted, so asking for more leaves the earlier ones as they were.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from math import comb, prod
from statistics import median_low
from typing import Any

from symmdp.algebra import Span
from symmdp.answers.optimality.choice import Choice
from symmdp.answers.topics import answer
from symmdp.errors import InputError
from symmdp.exams.writing.chance import Chance
from symmdp.exams.writing.plan import Plan, Question, Values, about
from symmdp.exams.writing.tasks import Task, Unfit
from symmdp.exams.writing.thresholds import InOneParameter, holds
from symmdp.formats import describe
from symmdp.model import MDP
from symmdp.model.control import LinearQuadratic
from symmdp.model.quantities import resolve, state_of
from symmdp.syntax import to_text
from symmdp.syntax.term import ZERO, Num, Quantity, Term, subterms

BATCH = 48  # draws that are compared with one another
FIRST_VERSIONS = 24  # of each question; more are drawn only when these give too few variants
MAX_UNFIT = 2_000  # draws in a row, after which the search ends; a tenth as many of fresh models
SIMILAR = 4  # a version within a quarter of the usual amount of working is as good as any

Map = Callable[[Callable[[Any], Any], Sequence[Any], str], Iterable[Any]]  # work, items, description


@dataclass(frozen=True)
class Trial:
    draw: int
    content: str  # the same for two draws that ask the same
    answers: tuple[Term, ...]
    ties: frozenset[tuple[str, str]]  # a part, and a state in which its optimal actions tie
    effort: int  # the terms in its equations and its answers

    @property
    def untidiness(self) -> int:
        """The digits in the answers. One of 0 is easily guessed, and counts as long."""
        numbers = (y.value for x in self.answers for y in subterms(x) if isinstance(y, Num))
        digits = sum(n.bit_length() for x in numbers for n in x.as_integer_ratio())
        return digits + 20 * self.answers.count(ZERO)


def trial(question: Question, draw: int) -> Trial | str:
    """A draw, solved and verified, or why it makes no question."""
    with about(f"question {question.id}", question.line):
        source, values = question.drawn(draw)
        if source is None:
            return Trial(draw, "", (), frozenset(), 0)
        try:
            return _solved(question, draw, source, values)
        except Unfit as error:
            return error.cause


def _solved(question: Question, draw: int, source: MDP, values: Values) -> Trial:
    try:
        whole = source.at(values)
        tasks = [
            (part, part.task, part.model(source, values))
            for part in question.parts
            if isinstance(part.task, Task)
        ]
    except InputError:
        raise Unfit("the values lie outside the model's range") from None
    for mdp, conditions in [(whole, question.require), *((mdp, part.require) for part, _, mdp in tasks)]:
        for condition in conditions:
            if not holds(mdp, condition):
                raise Unfit(f"{to_text(condition)} does not hold")
    answers: list[Term] = []
    ties: set[tuple[str, str]] = set()
    for part, task, mdp in tasks:
        with about(f"part {part.id}", part.line):
            answers += (each.exact for each in task.answers(mdp))
            ties |= {(part.id, s) for x in task.quantities(mdp) for s in _tied_states(mdp, x, task)}
            if isinstance(task, InOneParameter):
                stated = [other.fixed.get(task.parameter) for _, _, other in tasks]
                if any(x in stated for x in task.boundaries(mdp)):
                    raise Unfit(f"another part's value of {task.parameter} gives the threshold away")
    content = json.dumps([question.fresh and describe(source), [part.values(values) for part, _, _ in tasks]])
    return Trial(draw, content, tuple(answers), frozenset(ties), _effort(whole, answers))


def _effort(mdp: MDP, answers: Sequence[Term]) -> int:
    tables = () if isinstance(mdp, LinearQuadratic) else mdp.outcomes.values()
    outcomes = (o for actions in tables for each in actions.values() for o in each)
    return sum(1 + bool(o.reward) for o in outcomes) + sum(len(list(subterms(x))) for x in answers)


def _tied_states(mdp: MDP, x: Quantity, task: Task) -> Iterator[str]:
    """Those that an optimal quantity asks about, in which actions tie other than at single points."""
    x = resolve(mdp, x)
    chooses = x.kind == "pi" or (x.kind in ("V", "Q", "A") and task.kind == "ask")
    if x.policy != "*" or not chooses or x.steps == ZERO or (x.args and state_of(mdp, x) in mdp.terminal):
        return
    best = answer(mdp, replace(x, kind="pi", args=x.args[:1]))
    assert isinstance(best, Choice)
    for s, own in best.ties.items():
        lasting = (
            tied
            for where, tied in own
            if not mdp.parameters or isinstance(where, Span) and not where.is_point
        )
        if any(len(tied or ()) > 1 for tied in lasting):
            yield mdp.label(s)


class Versions:
    """The fair versions of one question, best first. They are found as they are needed."""

    def __init__(self, question: Question, seed: str, run: Map) -> None:
        self.question, self.run = question, run
        self.found: list[Trial] = []
        self.passed_over: Counter[str] = Counter()
        self.gave_up = False
        self._rest = self._ranked(Chance(f"{seed}/{question.id}").order(question.draws))

    def first(self, n: int) -> list[Trial]:
        self.found += islice(self._rest, max(0, n - len(self.found)))
        return self.found[:n]

    def _ranked(self, draws: Iterator[int]) -> Iterator[Trial]:
        reserve: list[Trial] = []
        answers: Counter[tuple[Term, ...]] = Counter()
        usual = 0
        for batch in self._fair(draws):
            usual = usual or median_low(each.effort for each in batch)
            rank = {}
            for each in batch:
                answers[each.answers] += 1
                unusual = SIMILAR * abs(each.effort - usual) // max(usual, 1)
                rank[each] = answers[each.answers], unusual, each.untidiness
            ranked = sorted(batch, key=rank.__getitem__)
            better = set(ranked[: (len(batch) + 1) // 2])
            yield from (each for each in batch if each in better)
            reserve += ranked[len(better) :]
        yield from reserve

    def _fair(self, draws: Iterator[int]) -> Iterator[list[Trial]]:
        """Batches of distinct versions. A tie that all of the first batch have is the model's own."""
        inherent = None
        for batch in self._fit(draws):
            inherent = (
                frozenset.intersection(*(each.ties for each in batch)) if inherent is None else inherent
            )
            fair = [each for each in batch if each.ties <= inherent]
            self.passed_over["optimal actions tie by accident"] += len(batch) - len(fair)
            yield from [fair] * bool(fair)

    def _fit(self, draws: Iterator[int]) -> Iterator[list[Trial]]:
        batch: list[Trial] = []
        seen: set[str] = set()
        unfit = 0
        while not self.gave_up and (some := list(islice(draws, BATCH))):
            for each in self.run(partial(trial, self.question), some, f"Trying question {self.question.id}"):
                if isinstance(each, str) or each.content in seen:
                    self.passed_over[each if isinstance(each, str) else "another asks the same"] += 1
                    unfit += 1
                else:
                    seen.add(each.content)
                    batch.append(each)
                    unfit = 0
            self.gave_up = unfit >= MAX_UNFIT // (10 if self.question.fresh else 1)
            if len(batch) >= FIRST_VERSIONS:
                yield batch
                batch = []
        yield from [batch] * bool(batch)

    def account(self) -> str:
        reasons = [f"{n:,} because {reason}" for reason, n in self.passed_over.most_common(3) if n]
        ended = ", and the search then reached its limit" * self.gave_up
        passed = f" (passed over: {'; '.join(reasons)}{ended})" if reasons else ""
        return f"question {self.question.id} has {len(self.found):,}{passed}"


def variants_of(plan: Plan, count: int, run: Map) -> list[tuple[Trial, ...]]:
    """A version of each question for each variant. No two variants are the same."""
    versions = [Versions(question, plan.seed, run) for question in plan.questions]
    chosen: dict[tuple[Trial, ...], None] = {}
    size = FIRST_VERSIONS
    while True:
        pools = [each.first(size) for each in versions]
        for variant in _spread(pools):
            chosen[variant] = None
            if len(chosen) == count:
                return list(chosen)
        if not all(pools) or all(len(pool) < size for pool in pools):
            raise _too_few(versions, len(chosen), count)
        size += FIRST_VERSIONS


def _spread(pools: list[list[Trial]]) -> Iterator[tuple[Trial, ...]]:
    """Every choice of one from each pool, in an order that uses each pool evenly and repeats pairs late.

    The k-th largest pool is indexed by Σⱼ C(k, j)·dⱼ, over the digits d of a counter. That is one-to-one.
    """
    order = sorted(range(len(pools)), key=lambda i: -len(pools[i]))
    for counter in range(prod(map(len, pools))):
        digits, picked = [], {}
        for k, i in enumerate(order):
            counter, digit = divmod(counter, len(pools[i]))
            digits.append(digit)
            picked[i] = pools[i][sum(comb(k, j) * d for j, d in enumerate(digits)) % len(pools[i])]
        yield tuple(picked[i] for i in range(len(pools)))


def _too_few(versions: list[Versions], found: int, wanted: int) -> InputError:
    empty = [each for each in versions if not each.found]
    varied = empty or [each for each in versions if each.question.draws > 1]
    accounts = "; ".join(each.account() for each in varied) or "no question varies"
    exist = {0: "no fair variant exists", 1: "only 1 fair variant exists"}.get(
        found, f"only {found:,} fair variants exist"
    )
    advice = "" if empty else f". Ask for fewer than {wanted:,}, or give more values under vary"
    return InputError(f"{exist}: {accounts}{advice}", empty[0].question.line if empty else None)
