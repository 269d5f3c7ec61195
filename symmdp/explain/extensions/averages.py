"""The working for the long run: the stationary distribution, then the gain, then the bias.

The balance equations of a closed class, like those of the bias, fix the unknowns only up to a constant. So
one equation in each class gives way to a normalisation, and elimination does the rest.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from symmdp.algebra import Exact, reachable, substitute, total
from symmdp.algebra.conditions import shortest
from symmdp.explain.elimination import eliminate
from symmdp.explain.equations import like, mean, number, tidy
from symmdp.explain.linear import Linear, unknowns
from symmdp.explain.working import Working, all_equal, listed, too_long
from symmdp.model import MDP
from symmdp.model.certificate import pack
from symmdp.model.clock import unit
from symmdp.model.quantities import names, state_of
from symmdp.proof.certificates.definitions import definition
from symmdp.proof.derivation import Derivation, Step
from symmdp.solve.extensions.averages import endings_of, mark_of, runs_of, sinks
from symmdp.solve.extensions.classes import structures_of
from symmdp.solve.longrun import ONE, chain_at
from symmdp.solve.values import chain_of
from symmdp.syntax.term import TRUE, UNDEFINED, ZERO, Quantity, Term, Words, apply, branches, equation

MOST_STATES = 40
TITLES = {"stationary": "Shares of time", "gain": "Gain", "bias": "Bias", "duration": "Steps until the end"}
REASONS = {
    "stationary": "solve, with shares that add up to 1",
    "gain": "each reward by its share of the time",
    "bias": "solve, with mean 0 in the long run",
    "duration": "one step more than the mean over the next states; ∞ where the episode may never end",
}


def explain_averages(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None = None) -> Derivation:
    """Elimination by hand: for the whole range if one working serves, and otherwise for its main case."""
    page = _Page(mdp, claims)
    if len(page.reached(*TITLES)) > MOST_STATES:
        raise too_long()
    for attempt in (page.throughout, page.in_the_main_case):
        if (steps := attempt()) and (
            found := _derivation("The long run", mdp, claims, steps)
        ).verdict == "verified":
            return found
    return _derivation("The long run", mdp, claims, _Page(mdp, claims).solved_by_cases())


def explain_periods(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None = None) -> Derivation:
    witness = pack(structures_of(mdp, mark_of(mdp, next(iter(claims)))))
    reason = "the greatest common divisor of the lengths of the cycles through "
    steps = (
        Step(equation(x, value), "period", reason=(reason, x.args[0]), witness=(witness,))
        for x, value in claims.items()
    )
    return _derivation("Periods", mdp, claims, steps)


def _derivation(title: str, mdp: MDP, claims: Mapping[Quantity, Term], steps: Iterable[Step]) -> Derivation:
    return Derivation((title,), all_equal(claims), tuple(steps), model=mdp)


def _is_by_cases(value: Term) -> bool:
    return getattr(value, "op", "") in ("cases", "oo", "undefined")


class _Page(Working):
    """States go by their places in the chain. The classes are those of the case with the most moves."""

    def __init__(self, mdp: MDP, claims: Mapping[Quantity, Term]) -> None:
        super().__init__(mdp, claims)
        self.sample = next(iter(claims))
        self.mark = mark_of(mdp, self.sample)
        runs = runs_of(mdp, self.mark)
        self.case = min(range(len(runs)), key=lambda k: len(runs[k].substitution))
        self.run = runs[self.case]
        self.chain = chain_at(chain_of(mdp, self.mark), self.run.point)
        self.sinks = sinks(self.chain.P)

    def of(self, kind: str, i: int) -> Quantity:
        return like(self.model, self.sample, kind, self.chain.states[i])

    def asked(self, *kinds: str) -> list[int]:
        return [self.chain.index[state_of(self.model, x)] for x in self.claims if x.kind in kinds]

    def reached(self, *kinds: str) -> list[int]:
        return sorted(reachable(self.asked(*kinds), self.chain.P.__getitem__))

    def law(self, statement: Term, *reason: str | Term, timed: bool = False) -> Step:
        """A statement that the checker confirms from a certificate."""
        shares = any(x.kind == "stationary" for x in unknowns(statement))
        data = runs_of(self.model, self.mark, timed), endings_of(self.model, self.mark) if shares else ()
        return Step(statement, "long run", reason=reason, witness=(pack(data),))

    def defined(self, x: Quantity, *reason: str | Term) -> None:
        self.state(Step(equation(x, tidy(definition(self.model, x))), "definition", reason=reason))

    def normalise(self, weights: Mapping[Quantity, Exact], value: Exact, *reason: str | Term) -> None:
        """State Σ weight·x = value, and solve it for the first x."""
        mdp, first = self.model, next(iter(weights))
        stated = equation(mean(mdp, ((w, x) for x, w in weights.items())), number(mdp, value))
        if len(weights) == 1:
            self.state(self.law(stated, *reason))
            return
        self.add(self.law(stated, *reason))
        rest = Linear(-value, weights).without(first) * (-1 / weights[first])
        self.state(Step(equation(first, rest.term(mdp.decimals)), "algebra", (stated,), ("rearrange",)))

    def solve(self, xs: Sequence[Quantity], wanted: Iterable[Quantity]) -> None:
        """Solve the equations that have just been stated."""
        first = len(self.steps)
        for x in xs:
            if known := [y for y in unknowns(self.latest[x]) if y not in xs]:
                self.put_in(x, known)
        eliminate(self, {x: list(self.form(x).weights) for x in xs}, set(wanted), "elimination")
        self.steps[first:] = [
            replace(step, heading=("Solve",) * (k == 0)) for k, step in enumerate(self.steps[first:])
        ]

    def throughout(self) -> list[Step]:
        return [] if any(map(_is_by_cases, self.claims.values())) else self.work()

    def in_the_main_case(self) -> list[Step]:
        """The working where no move vanishes, and then every case."""
        mdp, condition = self.model, shortest(self.run.conditions, self.model.domain)
        main = mdp.domain.where(condition)
        there = {
            x: next((v for v, c in branches(y) if main.implies(c)), UNDEFINED) for x, y in self.claims.items()
        }
        values = {x: value for x, value in there.items() if x.kind != "duration" and value != UNDEFINED}
        if condition == TRUE or not values:
            return []
        page, found = _Page(mdp, values), all_equal(values)
        page.conditions = (condition,)
        worked = Step(
            apply("=>", condition, found), "assume", (found,), substeps=tuple(page.work()), unfolded=True
        )
        first, *rest = (self.solved(x) for x in self.claims)
        return [worked, replace(first, heading=("Likewise where some moves are impossible",)), *rest]

    def solved(self, x: Quantity) -> Step:
        return self.law(equation(x, self.claims[x]), REASONS[x.kind], timed=x.kind == "duration")

    def work(self) -> list[Step]:
        unichain = len(self.sinks) == 1 and len(self.chain.states) == len(self.model.states)
        averaged = unichain and bool(self.asked("gain", "bias")) and not self.model.terminal
        if shares := [*self.asked("stationary"), *self.sinks[0] * averaged]:
            self._shares(shares)
        if states := self.reached("gain", "bias"):
            self._gains(states if self.asked("bias") or not averaged else self.asked("gain"), averaged)
        if states := self.reached("bias"):
            self._biases(states)
        if states := self.reached("duration"):
            self.heading = ("One step, and then the steps that remain",)
            for i in states:
                self.defined(self.of("duration", i))
            self.solve([self.of("duration", i) for i in states], self.claims)
        return self.steps

    def _shares(self, wanted: list[int]) -> None:
        mdp, recurrent = self.model, {i for sink in self.sinks for i in sink}
        self.heading = ("States that the chain leaves for good",)
        for i in sorted(set(wanted) - recurrent):
            self.state(self.law(equation(self.of("stationary", i), ZERO)))
        for sink, ending in zip(self.sinks, endings_of(mdp, self.mark)[self.case], strict=True):
            if not set(sink).isdisjoint(wanted):
                self._balance(sink, ending, wanted)

    def _balance(self, sink: list[int], ending: list[Exact], wanted: list[int]) -> None:
        mdp, xs = self.model, [self.of("stationary", i) for i in sink]
        self.heading = ("Balance in " if sink[1:] else "The time in ", *self._named(sink))
        for x in xs[1:]:
            for y in unknowns(definition(mdp, x)):
                if y not in xs and y not in self.latest:
                    self.state(self.law(equation(y, ZERO), "the chain leaves it for good"))
            self.defined(x)
        if len(self.sinks) == 1:
            self.normalise(dict.fromkeys(xs, ONE), ONE, "the shares add up to 1")
        else:
            starts = (
                (substitute(p, self.run.point), self.chain.index[s]) for s, p in (mdp.start or {}).items()
            )
            mass = total(p * ending[i] for p, i in starts)
            self.normalise(dict.fromkeys(xs, ONE), mass, "the probability of ending up here, from the start")
        self.solve(xs, (self.of("stationary", i) for i in wanted))

    def _gains(self, states: list[int], averaged: bool) -> None:
        mdp, mu = self.model, self.run.stationary
        r = [unit(mdp, "gain") * x for x in self.chain.r]
        self.heading = (f"Gain: the mean reward of {'a unit of time' if mdp.clock else 'a step'}",)
        if not any(self.chain.P[sink[0]] for sink in self.sinks):
            for i in states:
                self.state(self.law(equation(self.of("gain", i), ZERO), "every episode ends"))
            return
        for sink in [states] if averaged else [sink for sink in self.sinks if sink[0] in states]:
            first, *others = (self.of("gain", i) for i in sink)
            if averaged:
                weighed = mean(mdp, ((r[i], self.of("stationary", i)) for i in self.sinks[0]))
                self.state(self.law(equation(first, weighed)))
            elif self.chain.P[sink[0]]:
                weighed = mean(mdp, ((mu[i], number(mdp, r[i])) for i in sink))
                self.state(self.law(equation(first, weighed), "each reward by its share in the class"))
            else:
                self.defined(first, first.args[0], " is terminal")
            self.put_in(first, unknowns(self.latest[first]))
            self.conclude(first)
            for x in others:
                self.state(
                    self.law(
                        equation(x, self.claims.get(x, self.latest[first])), "it ends up in the same class"
                    )
                )
        if rest := [self.of("gain", i) for i in states if self.of("gain", i) not in self.latest]:
            for x in rest:
                self.state(self.law(equation(x, self._next_gain(x)), "the mean over the next states"))
            self.solve(rest, rest if self.asked("bias") else self.claims)

    def _next_gain(self, x: Quantity) -> Term:
        row = self.chain.P[self.chain.index[state_of(self.model, x)]]
        return mean(self.model, ((p, self.of("gain", j)) for j, p in row.items()))

    def _biases(self, states: list[int]) -> None:
        self.heading = ("Bias: the reward less the gain, and then the next state's bias",)
        classes = [sink for sink in self.sinks if sink[0] in states and self.chain.P[sink[0]]]
        for i in sorted(set(states) - {sink[0] for sink in classes}):
            self.defined(self.of("bias", i))
        for sink in classes:
            weights = {self.of("bias", i): self.run.stationary[i] for i in sink}
            self.normalise(weights, ONE * 0, "its mean in the long run is 0")
        self.solve([self.of("bias", i) for i in states], self.claims)

    def _named(self, states: list[int]) -> Words:
        return listed(names(self.model, *(self.chain.states[i] for i in states)))

    def solved_by_cases(self) -> list[Step]:
        """The equations, and then their solution as the checker confirms it."""
        for kind, title in TITLES.items():
            self.heading = (title,)
            asked = [x for x in self.claims if x.kind == kind]
            if asked and kind in ("stationary", "bias"):
                for i in self.reached(kind) if kind == "bias" else range(len(self.chain.P)):
                    self.defined(self.of(kind, i))
            for x in asked:
                self.state(self.solved(x))
        return self.steps
