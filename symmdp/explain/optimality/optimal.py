"""The working for an optimum: the optimality equations, a policy evaluated, and each other action compared.

Where the best policy depends on the parameters, each is tried in turn, and the inequalities that bound its
region are solved.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from symmdp.algebra import NOT_FINITE, Span, Vector, reachable, variable, written
from symmdp.algebra.conditions import beyond
from symmdp.algebra.piecewise import formula
from symmdp.errors import LimitError
from symmdp.explain.equations import defined
from symmdp.explain.linear import unknowns
from symmdp.explain.optimality.candidate import MOST_PAIRS, Candidate
from symmdp.explain.working import MAX_WORKING, Working, all_equal, length, too_long
from symmdp.model import MDP
from symmdp.model.certificate import pack
from symmdp.model.policy import spare_names
from symmdp.model.quantities import names, state_of
from symmdp.proof.derivation import Derivation, Step
from symmdp.solve.optimality.criteria import Total
from symmdp.solve.optimality.optimal import optimum, values
from symmdp.syntax.term import UNDEFINED, Quantity, Term, Words, branches, subterms

MAX_STATES = 60  # with actions, in one worked solution
MAX_EVALUATED = 200  # states times policies
LONGEST_CONCLUSION = 800  # characters

Plan = tuple[Mapping[Hashable, Hashable], Term]  # a policy, and the condition under which it is optimal


def explain_optimum(
    mdp: MDP, claims: Mapping[Quantity, Term], plans: Sequence[Plan], method: str | None = None
) -> Derivation:
    """The working for optimal values and actions, or for gains. Its model names the policies tried."""
    average = next(iter(claims)).kind == "gain"
    states = mdp.states if average else _relevant(mdp, claims)
    plans = [({s: policy[s] for s in states if s in policy}, where) for policy, where in plans]
    policies = [dict(each) for each in dict.fromkeys(tuple(policy.items()) for policy, _ in plans)]
    if (n := len(policies[0])) > MAX_STATES:
        raise LimitError(f"it is past the limit of {MAX_STATES} equations")
    if n * len(policies) > MAX_EVALUATED or length(*claims.values()) > MAX_WORKING:
        raise too_long()
    named = dict(zip(spare_names(mdp), policies, strict=False))
    model = mdp.replace(policies={**mdp.policies, **named})
    page = _Optimum(mdp, claims)
    if not average:
        page.equations(states)
    for k, (mark, policy) in enumerate(named.items()):
        candidate = Candidate(model, mark, policy, [where for own, where in plans if own == policy])
        earlier = list(named.items())[k - 1] if k else None
        for step in candidate.gains(earlier) if average else candidate.values(earlier, len(named), method):
            page.add(step)
    page.conclusion(len(named), average)
    title = "The optimal gain" if average else "The optimum"
    return Derivation((title,), all_equal(claims), tuple(page.steps), model=model)


def _relevant(mdp: MDP, asked: Iterable[Quantity]) -> Sequence[Hashable]:
    """The states that can be reached from those asked about, or all if none of them has an action."""
    starts = (s for x in asked for s in ([state_of(mdp, x)] if x.args else mdp.start or ()))
    reached = reachable(starts, lambda s: [move.next for own in mdp.outcomes[s].values() for move in own])
    return mdp.states if reached.keys() <= mdp.terminal.keys() else [s for s in mdp.states if s in reached]


class _Optimum(Working):
    def value(self, x: Quantity) -> Term:
        return self.claims.get(x) or written(formula(values(self.model, x), self.model.domain))

    def certified(self, xs: Sequence[Quantity], reason: Words = ()) -> Step:
        witness = _witness(self.model, average=xs[0].kind == "gain")
        return Step(all_equal({x: self.value(x) for x in xs}), "optimal", reason=reason, witness=(witness,))

    def announce(self, xs: Sequence[Quantity], reason: Words = ()) -> None:
        """State optimal values or actions. Of many long ones, the first stands for the rest."""
        step = self.certified(xs, reason)
        self.latest |= {x: self.value(x) for x in xs}
        if xs[1:] and length(step.statement) > LONGEST_CONCLUSION:
            first = self.certified(xs[:1], (f"and {len(xs) - 1} more like it",))
            step = replace(first, substeps=(self.certified(xs[1:]),))
        self.add(step)

    def is_finite(self, x: Quantity) -> bool:
        return not set(subterms(self.value(x))) & set(NOT_FINITE)

    def defined(self, x: Quantity) -> Iterator[Step]:
        """Its equation, if all that it speaks of are numbers. At discount 1 that has to be shown."""
        step = defined(self.model, x)
        ahead = [y for y in unknowns(step.statement) if y.kind == "V"]
        if not isinstance(optimum(self.model)[0].best, Total):
            yield step
        elif all(map(self.is_finite, [x, *ahead])):
            unknown = [
                y
                for y in ahead
                if y not in self.latest and state_of(self.model, y) not in self.model.terminal
            ]
            self.latest |= {y: self.value(y) for y in unknown}
            yield replace(step, substeps=(self.certified(unknown, ("these are finite",)),) if unknown else ())

    def equations(self, states: Sequence[Hashable]) -> None:
        mdp = self.model
        self.heading = ("Bellman optimality equations",)
        few = sum(len(mdp.outcomes[s]) for s in states) <= MOST_PAIRS
        steps = {s: list(self.defined(Quantity("V", names(mdp, s), "*"))) for s in states if few}
        if any(own for s, own in steps.items() if s not in mdp.terminal):
            for step in chain(*steps.values()):
                self.add(step)
        self.heading, self.latest = (), {}

    def conclusion(self, policies: int, average: bool) -> None:
        """The values of the states, then whatever is read from them, and then the optimal actions."""
        mdp = self.model
        read = {x: list(self.defined(x)) for x in self.claims if x.kind in ("Q", "J")}
        needed = [
            y for own in read.values() for step in own for y in unknowns(step.statement) if y.kind == "V"
        ]
        states = dict.fromkeys([*(x for x in self.claims if x.kind in ("V", "gain")), *needed])
        self.heading = self._why(policies, average)
        if states:
            self.announce(sorted(states, key=lambda x: mdp.index[state_of(mdp, x)]))
        for x in (x for x in self.claims if x not in states and x.kind != "pi"):
            for step in read.get(x, ()):
                self.state(replace(step, substeps=()))
            if x in self.latest and all(len(branches(self.latest[y])) == 1 for y in unknowns(self.latest[x])):
                self.put_in(x, unknowns(self.latest[x]))
                self.conclude(x)
            else:
                self.announce([x])
        if choices := [x for x in self.claims if x.kind == "pi"]:
            Q, V = (Quantity(kind, policy="*") for kind in "QV")
            self.announce(choices, ("the actions with ", all_equal({Q: V})))

    def _why(self, policies: int, average: bool) -> Words:
        said = (
            "No action improves on this policy"
            if policies == 1
            else "Each policy is optimal where no action improves on it"
        )
        if average or not isinstance(optimum(self.model)[0].best, Total):
            return (f"{said}{', so it is optimal' * (policies == 1)}",)
        if any(UNDEFINED in subterms(value) for value in self.claims.values()):
            return (f"{said}; but a value is undefined where some policy swings above it",)
        return (f"{said}, and no policy does better by going on for ever",)


def _witness(mdp: MDP, average: bool) -> Term:
    def places(policy: Sequence[Hashable]) -> list[int]:
        return [0 if a is None else mdp.actions(s).index(a) for s, a in zip(mdp.states, policy, strict=True)]

    if (key := (_witness, average)) not in mdp.cache:
        regions = []
        for where, policy, solution, rivals in (part.certificate for part in optimum(mdp, average=average)):
            runs = [] if isinstance(solution, Vector) else [(policy, solution), *rivals]
            place = (
                (variable(where.name), where.conditions)
                if isinstance(where, Span)
                else (0, beyond(where, mdp.domain))
            )
            regions.append((*place, places(policy), [(places(each), run) for each, run in runs]))
        mdp.cache[key] = pack(regions)
    return mdp.cache[key]
