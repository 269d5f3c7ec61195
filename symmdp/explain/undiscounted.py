"""Why a value at γ = 1 is infinite, undefined or a bias, where the rewards need not stop.

The chain ends up in a closed class, whose gain is its average reward a step. The partial sums grow by the
expected gain. Where that is 0 they settle on the bias, unless a periodic class keeps them swinging.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from symmdp.algebra import Exact, reachable, substitute, total
from symmdp.explain.certified import certified
from symmdp.explain.equations import like, mean, number, right_side
from symmdp.explain.linear import Linear, unknowns
from symmdp.explain.matrices import LARGEST_INVERTED, table
from symmdp.explain.outright import value_of
from symmdp.explain.system import Forms, idle, is_state_value, leading_to, needs
from symmdp.explain.working import Working, listed
from symmdp.model.certificate import LongRun, pack
from symmdp.model.clock import unit
from symmdp.model.quantities import names, state_of
from symmdp.proof.certificates.longrun import able_to_reach
from symmdp.proof.derivation import Step
from symmdp.solve.chain import Chain
from symmdp.solve.longrun import ONE, ZERO, chain_at, closed_classes, phases, until
from symmdp.solve.values import swings, values_of
from symmdp.syntax.term import INFINITY, UNDEFINED, Quantity, Term, Words, branches, equation

LARGEST_AVERAGED = 12  # states of a closed class whose rewards are averaged on the page
DIFFERENCES = ("A", "delta")


def unending(page: Working, forms: Forms) -> Collection[Quantity]:
    """The quantities that depend on states from which the rewards are not sure to stop."""
    index = {x: i for i, x in enumerate(filter(is_state_value, forms))}
    P = [{index[y]: p for y, p in forms[x].weights.items()} for x in index]
    stopped = {index[x] for x in index if not forms[x].weights} | {index[x] for x in idle(forms)}
    stopping = able_to_reach(stopped, P, page.region)
    graph = {x: needs(page.model, x, form) for x, form in forms.items()}
    return leading_to((x for x, i in index.items() if i not in stopping), graph)


@dataclass
class Limits:
    """The working for quantities that are read from one long run. States go by their places in its chain."""

    page: Working
    wanted: Sequence[Quantity]
    run: LongRun

    @cached_property
    def chain(self) -> Chain:
        return chain_at(values_of(self.page.model, self.wanted[0]).chain, self.run.point)

    def explain(self) -> None:
        """The gains that matter, and then each limit with its cause."""
        page = self.page
        sums = dict.fromkeys(y for x in self.wanted for y in (_sides(x) if x.kind in DIFFERENCES else [x]))
        if self.wanted[0].kind != "occupancy":
            self._gains(sorted({i for x in sums for i, _ in self._mixture(x)[1]}))
        page.heading = ("The limit of the partial sums",)
        causes = {x: self._cause(x) for x in sums if not page.is_known(x) or x in self.wanted}
        causes |= {x: self._difference(x) for x in self.wanted if x.kind in DIFFERENCES}
        for cause in dict.fromkeys(causes.values()):
            alike = {x: page.claims.get(x) or value_of(page, x) for x in causes if causes[x] == cause}
            page.state(certified(page.model, alike, cause))

    def _mixture(self, x: Quantity) -> tuple[Exact, list[tuple[int, Exact]]]:
        """x as a reward, and then the return from states drawn with some weights."""
        mdp, point = self.page.model, self.run.point
        form = Linear.of(x if is_state_value(x) else right_side(mdp, x))
        weights = (
            (self.chain.index[state_of(mdp, y)], substitute(w, point)) for y, w in form.weights.items()
        )
        return substitute(form.constant, point), [(i, w) for i, w in weights if w]

    def _gain(self, i: int) -> Quantity:
        return like(self.page.model, self.wanted[0], "gain", self.chain.states[i])

    def _state_gain(self, i: int, right: Term, *reason: str) -> None:
        witness = pack((values_of(self.page.model, self.wanted[0]).solution, ()))
        self.page.state(Step(equation(self._gain(i), right), "long run", reason=reason, witness=(witness,)))
        self.page.put_in(self._gain(i), unknowns(right))

    def _gains(self, sources: list[int]) -> None:
        P = self.chain.P
        reached = reachable(sources, P.__getitem__)
        classes = [states for states in closed_classes(P) if states[0] in reached]
        for states in classes:
            self._closed_class(states)
        self.page.heading = ("The states that lead there",)
        stops = {i: ZERO for states in closed_classes(P) for i in states}
        endings = {self._gain(c[0]): until(P, stops | dict.fromkeys(c, ONE)) for c in classes}
        for i in sources:
            if chances := [(p[i], gain) for gain, p in endings.items() if p[i] and i not in stops]:
                self._state_gain(i, mean(self.page.model, chances), "by the probability of ending up there")

    def _closed_class(self, states: list[int]) -> None:
        page, mdp, (P, r), mu = self.page, self.page.model, (self.chain.P, self.chain.r), self.run.stationary
        labels, (period, _) = names(mdp, *(self.chain.states[i] for i in states)), phases(P, states)
        page.heading = ("The closed class of ", *listed(labels), *[f", with period {period}"] * (period > 1))
        if 1 < len(states) <= LARGEST_INVERTED:
            shares = table(mdp, [[mu[i] for i in states]])
            moves = table(mdp, ([P[i].get(j, ZERO) for j in states] for i in states))
            page.add(Step(equation(shares * moves, shares), "algebra", reason=("the shares of time",)))
        scale = unit(mdp, "gain")
        average = mean(mdp, ((mu[i], number(mdp, scale * r[i])) for i in states))
        shown = average if len(states) <= LARGEST_AVERAGED else number(mdp, scale * self.run.gain[states[0]])
        self._state_gain(states[0], shown, f"the average reward {'rate' if mdp.clock else 'a step'}")

    def _cause(self, x: Quantity) -> Words:
        mdp, value, (reward, terms) = self.page.model, value_of(self.page, x), self._mixture(x)
        gain = unit(mdp, "gain") * total(w * self.run.gain[i] for i, w in terms)
        if x.kind == "occupancy":
            return ("once reached, it is visited for ever",) if gain else ("the visits come to an end",)
        if len(branches(value)) > 1:
            return (
                ("by the sign of the gain, ", number(mdp, gain)) if gain else ("they settle or they swing",)
            )
        if value in (INFINITY, -INFINITY):
            return (f"the gain is {'positive' if value == INFINITY else 'negative'}",)
        reached = reachable((i for i, _ in terms), self.chain.P.__getitem__)
        if not (lasting := [i for i in reached if self.run.stationary[i]]):
            return ("the episode is sure to end",)
        if not any(self.chain.r[i] for i in lasting):
            return ("the rewards are sure to stop",)
        if value != UNDEFINED:
            return ("the gain is 0, so they settle on the bias",)
        level = reward + total(w * self.run.bias[i] for i, w in terms)
        visited = dict.fromkeys(number(mdp, level - offset) for offset in swings(self.run, terms))
        return ("the gain is 0, but they swing between ", *listed(list(visited)))

    def _difference(self, x: Quantity) -> Words:
        first, second = _sides(x)
        values = [value_of(self.page, side) for side in (first, second)]
        if values in ([INFINITY] * 2, [-INFINITY] * 2):
            return (INFINITY - INFINITY, " has no value")
        return (first - second,) if first != second else ("it is 0 where ", second, " is a number")


def _sides(x: Quantity) -> tuple[Quantity, Quantity]:
    """The two values of which an advantage or a TD error is the difference."""
    own = replace(x, kind="V", args=x.args[:1])
    return replace(x, kind="Q") if x.args[1:] else own, own
