"""Small models and reward sequences, on which a statement about every MDP is tried in exact arithmetic."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from random import Random

from symmdp.algebra import Rational, evaluate, to_term, total
from symmdp.algebra.formula import SIGNS
from symmdp.answers.topics import answer
from symmdp.checking.general.language import GAMMA, R_MAX, R_MIN
from symmdp.checking.series import closed_form, limit
from symmdp.checking.verdicts import Undecided
from symmdp.model import MDP
from symmdp.proof.language import ACTIONS, NATURALS, REWARDS, STATES, body_at
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    GIVEN,
    INFINITY,
    Apply,
    Binder,
    Name,
    Quantity,
    Sym,
    Term,
    branches,
    free_symbols,
    is_a,
    term,
)

MAX_EVALUATIONS = 60_000  # of subterms, for one line in one model
VARIED = 5  # rewards of a sequence, after which it stays as it is
TIMES = range(VARIED + 3)
PALETTES = [(1, 2), (-2, -1), (-3, 0, 1), (1,), (0, 1), (-1, 2), (-1,), (0,)]
NAMES = {STATES: "ABC", ACTIONS: "xy"}
Point = Mapping[Term, Rational]


class Diverges(Exception):
    """A series has no finite sum."""


@dataclass(frozen=True)
class World:
    """An MDP with two policies, and a sequence of its rewards. States and actions go by number."""

    rows: tuple[tuple[int, int, int, Rational, Rational], ...]  # state, action, next, probability, reward
    policies: tuple[tuple[Rational, ...], ...]  # the chance of the first action in each state, for π and π'
    sequence: tuple[Rational, ...]
    discount: Rational

    @cached_property
    def mdp(self) -> MDP:
        return self.model({"pi", "pi'"})

    def model(self, policies: Collection[str]) -> MDP:
        state, action = NAMES[STATES], NAMES[ACTIONS]
        first, second = (
            {
                state[s]: {a: w for a, w in zip(action, (p, 1 - p), strict=True) if w}
                for s, p in enumerate(own)
            }
            for own in self.policies
        )
        chosen = {"pi": {"policy": first}, "pi'": {"policies": {"π'": second}}}
        keywords = {key: table for name in chosen if name in policies for key, table in chosen[name].items()}
        rows = [(state[s], action[a], state[next], p, r) for s, a, next, p, r in self.rows]
        return MDP(rows, discount=self.discount, **keywords)

    @cached_property
    def constants(self) -> Point:
        return {GAMMA: self.discount, R_MIN: min(self.members(REWARDS)), R_MAX: max(self.members(REWARDS))}

    def members(self, domain: Term) -> list[Rational]:
        if domain == REWARDS:
            return sorted({r for *_, r in self.rows})
        return [
            *map(
                Rational,
                TIMES if domain == NATURALS else range(2 if domain == ACTIONS else len(self.policies[0])),
            )
        ]

    def function(self, x: Term, args: list[Rational]) -> Rational:
        """Raises ZeroDivisionError where x has no value, as π(s) has none if π is not deterministic."""
        if isinstance(x, Quantity):
            return self._quantity(x, [*map(int, args)])
        match getattr(x, "op", ""), args:
            case "R_" | "G_", [t] if t < 0:
                raise ZeroDivisionError
            case "R_", [t]:
                return self.sequence[min(int(t), VARIED)]
            case "G_", [t]:
                early = self.sequence[int(t) + 1 : VARIED]
                late = self.discount ** len(early) * self.sequence[VARIED] / (1 - self.discount)
                return total(self.discount**k * r for k, r in enumerate(early)) + late
            case "p", [next, s, a]:
                return total(p for *move, p, _ in self.rows if move == [s, a, next])
            case "w", [r, s, a, next]:
                return self._rewards(s, a, next).get(r, Rational(0))
            case "R", [s, a, next]:
                return total(r * p for r, p in self._rewards(s, a, next).items())
        raise Undecided(f"{to_text(x)} cannot be worked out exactly")

    def _rewards(self, *move: Rational) -> dict[Rational, Rational]:
        paid = {r: p for *own, p, r in self.rows if own == [*move]}
        return {r: p / total(paid.values()) for r, p in paid.items()} or {self.constants[R_MIN]: Rational(1)}

    def _quantity(self, x: Quantity, args: list[int]) -> Rational:
        if x.kind == "pi":
            first = self._first_action(x.policy, args[0])
            if not args[1:] and first not in (0, 1):
                raise ZeroDivisionError
            return first if args[1:] == [0] else 1 - first
        if x.steps is not None and args[-1] < 0:
            raise ZeroDivisionError
        labels = tuple(Name(names[i]) for names, i in zip(NAMES.values(), args[: len(x.args)], strict=False))
        policy = "π'" if x.policy == "pi'" else x.policy
        return answer(self.mdp, Quantity(x.kind, labels, policy, x.steps and term(args[-1]))).value

    def _first_action(self, policy: str | None, s: int) -> Rational:
        if policy != "*":
            return self.policies[policy is not None][s]
        first, second = (self._quantity(Quantity("Q", (GIVEN, GIVEN), "*"), [s, a]) for a in (0, 1))
        return Rational(first >= second)


@dataclass
class Evaluation:
    world: World
    work: int = 0

    def holds(self, x: Term, point: Point) -> bool:
        match x:
            case Apply("and" | "or" as op, args):
                return (all if op == "and" else any)(self.holds(arg, point) for arg in args)
            case Apply("not", (inner,)):
                return not self.holds(inner, point)
            case Apply("=>" | "<=>" as op, args):
                first, second = (self.holds(arg, point) for arg in args)
                return first <= second if op == "=>" else first == second
            case Binder("forall"):
                return all(self.holds(x.body, inner) for inner in self._points(x, point))
            case Apply(op, (left, right)) if op in SIGNS:
                difference = self.value(left - right, point)
                return (difference > 0) - (difference < 0) in SIGNS[op]
        raise Undecided(f"{to_text(x)} is not a kind of statement that can be tried on a model")

    def value(self, x: Term, point: Point) -> Rational:
        return evaluate(x, lambda y: self._atom(y, point))

    def _atom(self, x: Term, point: Point) -> Rational:
        self.work += 1
        if self.work > MAX_EVALUATIONS:
            raise Undecided(f"trying this on a model is past the limit of {MAX_EVALUATIONS:,} evaluations")
        match x:
            case Sym():
                return point[x]
            case Binder("sum" | "lim") if INFINITY in x.bounds:
                return self._limit(x, point)
            case Binder("sum" | "max" | "min" as op) if x.bounds != (NATURALS,) and INFINITY not in x.bounds:
                terms = [self.value(x.body, inner) for inner in self._points(x, point)]
                return (
                    total(terms) if op == "sum" else (max if op == "max" else min)(terms or [1 / Rational(0)])
                )
            case Apply("max" | "min" | "abs" as op, args):
                values = [self.value(arg, point) for arg in args]
                return abs(values[0]) if op == "abs" else (max if op == "max" else min)(values)
            case Apply("cases") if taken := [
                v for v, condition in branches(x) if self.holds(condition, point)
            ]:
                return self.value(taken[0], point)
            case Apply("oo" | "undefined"):
                raise Diverges
            case Binder() | Apply("cases"):
                raise Undecided(f"{to_text(x)} cannot be worked out exactly")
        return self.world.function(x, [self.value(arg, point) for arg in x.children if arg != GIVEN])

    def _points(self, x: Binder, point: Point) -> Iterator[Point]:
        if len(x.bounds) == 1:
            return ({**point, x.variable: member} for member in self.world.members(x.bounds[0]))
        first = self.value(x.bounds[0], point)
        last = first + TIMES[-1] if x.bounds[1] == INFINITY else self.value(x.bounds[1], point)
        if first.denominator != 1 or last.denominator != 1:
            raise ZeroDivisionError
        return ({**point, x.variable: Rational(k)} for k in range(int(first), int(last) + 1))

    def _limit(self, x: Binder, point: Point) -> Rational:
        """Late enough, the rewards no longer vary, and what is left is a sum of powers."""
        k, late = x.variable, TIMES[-1] + VARIED

        def settled(y: Term) -> Term:
            if is_a(y, "R_", "G_") and k in free_symbols(y):
                times = [self.value(y.args[0], {**point, k: Rational(n)}) for n in (0, 1, 2)]
                if not VARIED <= times[0] < times[1] < times[2]:
                    raise Undecided(f"{to_text(x)} cannot be worked out exactly")
                return Apply(y.op, (term(VARIED),))
            return y.map(settled)

        start = term(0) if x.op == "lim" else to_term(self.value(x.bounds[0], point))
        tail = replace(x, bounds=(term(0), INFINITY), body=settled(body_at(x, k + start + late)))
        if x.op == "lim":
            return self.value(limit(replace(tail, bounds=x.bounds), lambda y: self._atom(y, point)), point)
        head = replace(x, bounds=(start, start + (late - 1)))
        return self.value(head + closed_form(tail, lambda y: self._atom(y, point)), point)


@lru_cache(maxsize=16)
def worlds(discount: Rational | None, ends: tuple[Rational, ...], paid: str) -> list[World]:
    """The simplest come first. `paid` is "leaving" or "entry" if a reward depends on that state alone."""
    palettes = [[*map(Rational, palette)] for palette in ([ends, *PALETTES] if ends else PALETTES)]
    kinds = [*product(["sure"], palettes[:3]), *product(["random", "larger"], palettes)]
    found = [_world(Random(i), kind, palette, paid) for i, (kind, palette) in enumerate(kinds)]
    if discount is None:
        return [*found, replace(found[0], discount=Rational(0))]
    return [replace(world, discount=discount) for world in found]


def _world(rng: Random, kind: str, palette: list[Rational], paid: str) -> World:
    larger, rows = kind == "larger", []
    states = range(2 + larger)
    of_state = [palette[s % len(palette)] for s in states]
    for s, a in product(states, (0, 1)):
        weights = {(s + a) % 2: 1} if kind == "sure" else {next: rng.randint(1, 3) for next in states}
        for next, weight in weights.items():
            drawn = rng.sample(palette, 2 if larger and len(palette) > 1 and rng.random() < 0.4 else 1)
            rewards = {"leaving": [of_state[s]], "entry": [of_state[next]]}.get(paid, drawn)
            rows += [(s, a, next, Rational(weight, sum(weights.values()) * len(rewards)), r) for r in rewards]
    mixed = [Rational(1, 2)] if kind == "sure" else [Rational(1, 4), Rational(2, 3)]
    chances = [Rational(0), Rational(1)] if rng.random() < 0.4 else mixed
    policies = tuple(tuple(rng.choice(chances) for _ in states) for _ in range(2))
    sequence = tuple(rng.choice(sorted({r for *_, r in rows})) for _ in range(VARIED + 1))
    discount = rng.choice([Rational(9, 10), Rational(1, 10), Rational(2, 3)]) if larger else Rational(1, 2)
    return World(tuple(rows), policies, sequence, discount)
