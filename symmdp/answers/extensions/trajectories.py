"""Every trajectory of a policy, and the distribution of its return."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from symmdp.algebra import Exact, Rational, dot, to_sympy, to_term, variables
from symmdp.answers.extensions.analysis import Analysis, horizon_of
from symmdp.answers.tables import under
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.certificate import Trajectory
from symmdp.model.clock import require_steps
from symmdp.model.quantities import names, state_of, steps_of
from symmdp.proof.certificates.trajectories import check_trajectories, returns
from symmdp.proof.verdict import Finding, judge, require
from symmdp.render.document import Block, Paragraph, Table, equations
from symmdp.render.model import MOST_ROWS, number
from symmdp.solve.extensions import trajectories as solver
from symmdp.solve.extensions.events import gathered
from symmdp.syntax import to_source
from symmdp.syntax.term import GIVEN, Quantity, Term, Words, equation, joined, term

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_SUMMED = 8  # terms of a mean that are written out


class Episode(NamedTuple):
    path: tuple[Any, ...]  # a state, and then each action, reward and next state
    probability: Any
    total: Any  # its return


@dataclass(frozen=True, repr=False)
class _Episodes(Analysis):
    model: MDP
    quantity: Quantity  # a Pr, for its policy, its horizon and the state that it is given
    topic: ClassVar[str]

    def asked(self) -> dict[str, Any]:
        mdp, x = self.model, self.quantity
        start = mdp.label(state_of(mdp, x, -1)) if x.args else None
        return {"topic": self.topic, "policy": x.policy, "horizon": steps_of(mdp, x), "start": start}

    def weighted(self) -> list[tuple[Exact, Exact]]:
        """Probabilities, each with its return."""
        raise NotImplementedError

    @property
    def mean(self) -> Any:
        """The expected return."""
        return self._exact(dot(self.weighted()))

    @property
    def variance(self) -> Any:
        return self._exact(self._variance())

    def _variance(self) -> Exact:
        return dot((p, g**2) for p, g in self.weighted()) - dot(self.weighted()) ** 2

    def _exact(self, x: Exact) -> Any:
        return to_sympy(x, self.model.symbols)

    def _moments(self) -> Block:
        mdp, pairs, state = self.model, self.weighted(), self.quantity.args[1:]
        mean = replace(self.quantity, kind="V" if state else "J", args=state)
        summed = [joined("+", (number(mdp, p) * number(mdp, g) for p, g in pairs))] * (
            len(pairs) <= MOST_SUMMED
        )
        lines = [equation(mean, x) for x in (*summed, number(mdp, dot(pairs)))]
        return equations(*lines, equation(replace(mean, kind="Var"), number(mdp, self._variance())))

    def _moment_entries(self) -> dict[str, str]:
        return {"mean": _source(dot(self.weighted())), "variance": _source(self._variance())}

    def draw(self, ax: Axes | None = None) -> Axes:
        from symmdp.render.plots.canvas import COLOURS, canvas, tidy

        if names := variables(*(x for pair in self.weighted() for x in pair)):
            raise InputError(f"to draw the distribution, fix {' and '.join(names)}")
        totals: dict[Rational, Rational] = gathered((g, p) for p, g in self.weighted())
        ax = canvas(ax)
        ax.vlines([*map(float, totals)], 0, [*map(float, totals.values())], color=COLOURS[0], lw=3)
        ax.set_ylim(bottom=0)
        return tidy(ax, "return", "probability")


@dataclass(frozen=True, repr=False)
class Trajectories(_Episodes, Sequence[Episode]):
    found: list[Trajectory]
    title = "Trajectories"
    topic = "trajectories"

    def __len__(self) -> int:
        return len(self.found)

    def __getitem__(self, i: Any) -> Any:
        if isinstance(i, slice):
            return [self[k] for k in range(len(self))[i]]
        start, steps, probability, total = self.found[i]
        path = (start, *(x for a, r, next in steps for x in (a, self._exact(r), next)))
        return Episode(path, self._exact(probability), self._exact(total))

    def weighted(self) -> list[tuple[Exact, Exact]]:
        return [(each.probability, each.total) for each in self.found]

    @cached_property
    def finding(self) -> Finding:
        return judge(check_trajectories, self.model, self.quantity, self.found)

    def path(self, each: Trajectory) -> list[Term]:
        mdp = self.model
        steps = ((*names(mdp, a) * mdp.has_actions, number(mdp, r), *names(mdp, s)) for a, r, s in each.steps)
        return [*names(mdp, each.start), *(x for step in steps for x in step)]

    def blocks(self) -> Iterator[Block]:
        def row(each: Trajectory) -> tuple[Words, ...]:
            path = tuple(word for x in self.path(each) for word in (", ", x))[1:]
            return path, (number(self.model, each.probability),), (number(self.model, each.total),)

        heading = f"state, {'action, ' * self.model.has_actions}reward, state…"
        yield from _table((heading, "probability", "return"), [*map(row, self.found[:MOST_ROWS])], len(self))
        yield self._moments()

    def entries(self) -> dict[str, Any]:
        listed = [
            {"path": [*map(to_source, self.path(each))], "probability": _source(p), "return": _source(g)}
            for each, (p, g) in zip(self.found, self.weighted(), strict=True)
        ]
        return {"trajectories": listed, **self._moment_entries()}


@dataclass(frozen=True, repr=False)
class Distribution(_Episodes):
    found: Mapping[Exact, Exact]
    title = "The distribution of the return"
    topic = "distribution"

    @cached_property
    def probabilities(self) -> dict[Any, Any]:
        """The probability of each return, in SymPy. Returns that are numbers are in ascending order."""
        return {self._exact(g): self._exact(p) for p, g in self.weighted()}

    def weighted(self) -> list[tuple[Exact, Exact]]:
        totals: list[Any] = list(self.found)
        return [(self.found[g], g) for g in (totals if variables(*totals) else sorted(totals))]

    @cached_property
    def finding(self) -> Finding:
        return judge(
            lambda: require(returns(self.model, self.quantity) == self.found, "a probability is wrong")
        )

    def blocks(self) -> Iterator[Block]:
        rows = [((number(self.model, g),), (number(self.model, p),)) for p, g in self.weighted()[:MOST_ROWS]]
        yield from _table(("return", "probability"), rows, len(self.found))
        if variables(*self.found):
            yield Paragraph(("Where two of these returns are equal, their probabilities add.",))
        yield self._moments()

    def entries(self) -> dict[str, Any]:
        listed = [{"return": _source(g), "probability": _source(p)} for p, g in self.weighted()]
        return {"distribution": listed, **self._moment_entries()}


def _source(x: Exact) -> str:
    return to_source(to_term(x))


def _table(header: Sequence[str], rows: Sequence[tuple[Words, ...]], count: int) -> Iterator[Block]:
    yield Table(tuple((word,) for word in header), tuple(rows))
    if count > len(rows):
        yield Paragraph((f"… and {count - len(rows):,} more, which the JSON holds.",))


def _asked(mdp: MDP, policy: Any, horizon: int | None, start: Hashable) -> tuple[MDP, Quantity]:
    mdp, quantity = under(mdp, policy, "Pr")
    require_steps(mdp, "the return of each trajectory")
    given = () if start is None else (GIVEN, *names(mdp, mdp.state(start)))
    k = horizon_of(mdp, horizon)
    return mdp, replace(quantity, args=given, steps=None if k is None else term(k))


def trajectories(
    mdp: MDP, policy: Any = None, horizon: int | None = None, start: Hashable = None
) -> Trajectories:
    """Every trajectory, with its probability and its return, and the expected return over them.

    Parameters
    ----------
    horizon
        The number of decisions. It can be left out if the model has one, or if no state can be revisited.
    start
        A state to start in, in place of the model's own start.

    Examples
    --------
    >>> import symmdp as sm
    >>> found = sm.trajectories(sm.load("acyclic"), start="S0")
    >>> len(found), found[0].probability, found.mean
    (2, 3/5, 11*gamma/5 + 19/5)
    """
    mdp, quantity = _asked(mdp, policy, horizon, start)
    return Trajectories(mdp, quantity, solver.trajectories(mdp, quantity))


def distribution(
    mdp: MDP, policy: Any = None, horizon: int | None = None, start: Hashable = None
) -> Distribution:
    """The probability of each return, with the mean and the variance. The rest is as in `trajectories`.

    Examples
    --------
    >>> coin = MDP(arms={"toss": 0.5}, discount=1)
    >>> distribution(coin, horizon=2).probabilities
    {0: 1/4, 1: 1/2, 2: 1/4}
    """
    mdp, quantity = _asked(mdp, policy, horizon, start)
    return Distribution(mdp, quantity, solver.distribution(mdp, quantity))
