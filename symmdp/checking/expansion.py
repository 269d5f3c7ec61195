"""A statement about a model, written out: sums over its states and actions, its numbers, and its vectors."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product

from symmdp.algebra import Exact, Rational, evaluate, to_term, total
from symmdp.checking.quadratics import least, stability
from symmdp.checking.verdicts import Undecided
from symmdp.errors import InputError, LimitError
from symmdp.model import MDP
from symmdp.model.clock import require_steps
from symmdp.model.control import LinearQuadratic
from symmdp.model.quantities import names, pair_of, resolve, state_of
from symmdp.model.table import Outcome
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    GIVEN,
    ZERO,
    Apply,
    Binder,
    Name,
    Num,
    Quantity,
    Sym,
    Term,
    apply,
    free_symbols,
    is_a,
    joined,
    substitute,
    subterms,
    term,
)

MAX_WRITTEN_OUT = 20_000  # terms in one statement
STATES, ACTIONS = set(map(Sym, ("s", "s'", "s''"))), set(map(Sym, ("a", "a'")))
DYNAMICS = ("p", "P", "Pr", "T", "R", "r")
HALF = Num(Fraction(1, 2))


class NoSuchAction(InputError):
    """An action that its state lacks. A sum over actions passes over it."""


class Expansion:
    def __init__(self, mdp: MDP) -> None:
        self.mdp, self.size = mdp, 0
        own = {mdp.notation.discount: mdp.discount} | ({"Lambda": mdp.clock.rate} if mdp.clock else {})
        values = {name: x for name, x in own.items() if name not in mdp.parameters} | dict(mdp.fixed)
        self.fixed = {name: to_term(x, mdp.decimals) for name, x in values.items()}
        self.fixed |= mdp.letters if isinstance(mdp, LinearQuadratic) else {}

    def instances(self, statement: Term) -> Iterator[Term]:
        """A statement about s and a, for each state that is not terminal and each of its actions."""
        while isinstance(statement, Binder) and statement.op == "forall" and not statement.bounds:
            statement = statement.body
        free = sorted((x for x in labelling(statement) & free_symbols(statement)), key=repr)
        ongoing = [s for s in self.mdp.states if s not in self.mdp.terminal] if free else []
        for chosen in product(*(self.mdp.all_actions if x in ACTIONS else ongoing for x in free)):
            try:
                yield self(substitute(statement, dict(zip(free, names(self.mdp, *chosen), strict=True))))
            except NoSuchAction:
                if not ACTIONS.intersection(free):
                    raise

    def __call__(self, x: Term) -> Term:
        self.size += 1
        if self.size > MAX_WRITTEN_OUT:
            raise LimitError(f"written out, this is past the limit of {MAX_WRITTEN_OUT:,} terms")
        match x:
            case Sym(name):
                return self.fixed.get(name, x)
            case Quantity():
                return self.quantity(x)
            case Apply("stable"):
                return stability(self.mdp)
            case Binder("min" | "argmin", _, ()) if isinstance(self.mdp, LinearQuadratic):
                return least(replace(x, body=self(x.body)), self.mdp)
            case Binder("sum" | "max" | "min" as op) if len(x.bounds) < 2:
                found = [each for _, each in self.over(x) if op != "sum" or each != ZERO]
                return joined("+" if op == "sum" else op, found or [ZERO])
            case Binder("argmax" | "argmin" as op):
                return Apply(op, tuple(apply("tuple", *pair) for pair in self.over(x)))
            case Apply(op, args) if op in DYNAMICS:
                return self.number(self.dynamics(op, [self.choice(arg) for arg in args]))
            case Apply("*", args):
                return self.product(args)
            case Apply("^", (base, exponent)) if exponent in (HALF, term(1) / 2):
                return apply("sqrt", self(base))
        return x.map(self)

    def product(self, args: tuple[Term, ...]) -> Term:
        """A probability of 0 ends the product, so that what cannot happen needs no value."""
        found = []
        for arg in args:
            found.append(self(arg))
            if found[-1] == ZERO and (isinstance(arg, Quantity) or is_a(arg, *DYNAMICS)):
                return ZERO
        return Apply("*", tuple(found))

    def number(self, x: Exact) -> Term:
        return to_term(x, self.mdp.decimals)

    def over(self, x: Binder) -> Iterator[tuple[Term, Term]]:
        for value in self.members(x):
            try:
                yield value, self(substitute(x.body, {x.variable: value}))
            except NoSuchAction:
                if not x.variable.name.startswith("a"):
                    raise

    def members(self, x: Binder) -> tuple[Term, ...]:
        mdp, letter = self.mdp, x.variable.name[0]
        if x.bounds and is_a(x.bounds[0], "set"):
            return x.bounds[0].args
        if x.bounds or (x.variable not in labelling(x.body) and letter != "r"):
            raise Undecided(f"it is not clear what {to_text(x.variable)} ranges over")
        if letter == "r":
            rewards = (
                o.reward for actions in mdp.outcomes.values() for each in actions.values() for o in each
            )
            return tuple(map(self.number, dict.fromkeys(rewards)))
        return names(mdp, *(mdp.all_actions if letter == "a" else mdp.states))

    def quantity(self, x: Quantity) -> Term:
        x = as_in_a_chain(self.mdp, x)
        steps = x.steps
        if steps is not None and not free_symbols(steps):
            steps = to_term(evaluate(steps))
        x = resolve(
            self.mdp, replace(x, args=tuple(map(self if x.kind == "G" else self.choice, x.args)), steps=steps)
        )
        if x.policy is not None and x.policy == self.mdp.policy_name:
            x = replace(x, policy="pi")
        if len(x.args) == 2 and x.kind in ("Q", "A", "r", "delta", "pi"):
            s, a = self.pair(*x.args)
            if x.kind == "pi" and x.policy != "*":
                return self.number(self.mdp.policy_named(x.policy or "pi").get(s, {}).get(a, Rational(0)))
        return x

    def choice(self, x: Term) -> Term:
        """An argument, which may be the action π(s) of a deterministic policy."""
        if not (isinstance(x, Quantity) and x.kind == "pi"):
            return x
        mark = resolve(self.mdp, x).policy or "pi"
        actions = () if mark == "*" else self.mdp.policy_named(mark).get(state_of(self.mdp, x), ())
        if len(actions) != 1:
            raise Undecided(f"{to_text(x)} need not be one action; write the action itself")
        return names(self.mdp, *actions)[0]

    def pair(self, state: Term, action: Term) -> tuple[Hashable, Hashable]:
        try:
            return pair_of(self.mdp, Quantity("Q", (state, action)))
        except InputError as error:
            raise NoSuchAction(error.cause) from None

    def dynamics(self, op: str, args: list[Term]) -> Exact:
        """A probability, or the mean reward of a step, from the model's rows."""
        if GIVEN in args:
            outcome, before = args[: args.index(GIVEN)], args[args.index(GIVEN) + 1 :]
        else:
            outcome, before = (args[-1:], args[:-1]) if len(args) == 3 or op == "P" else ([], args)
        if op in ("R", "r"):
            require_steps(self.mdp, "the reward of a step")
        of_state = {**self.mdp.state_rewards, **self.mdp.terminal}
        if op == "R" and len(args) == 1 and self.state(args[0]) in of_state:
            return of_state[self.state(args[0])]
        steps = [o for o in self.outcomes(*before) if not outcome or o.next == self.state(outcome[0])]
        reward = outcome[1:]
        chance = total(o.probability for o in steps if not reward or o.reward == evaluate(reward[0]))
        if op in ("R", "r") and chance:
            return total(o.probability * o.reward for o in steps) / chance
        return chance

    def state(self, x: Term) -> Hashable:
        return state_of(self.mdp, Quantity("V", (x,)))

    def outcomes(self, state: Term, action: Term | None = None) -> list[Outcome]:
        """What can follow an action or, without one, the model's policy."""
        if action is not None:
            s, a = self.pair(state, action)
            return list(self.mdp.outcomes[s][a])
        s = self.state(state)
        weights = self.mdp.policy_named("pi").get(s, {}).items()
        return [
            o._replace(probability=w * o.probability) for a, w in weights for o in self.mdp.outcomes[s][a]
        ]


def as_in_a_chain(mdp: MDP, x: Quantity) -> Quantity:
    """Where there are no actions to choose, π(s) and π_s are the stationary distribution."""
    if x.kind != "pi" or x.policy or x.args[1:] or mdp.has_actions or (x.args and x.steps):
        return x
    state = x.steps and mdp.vocabulary.labels["s"].find(to_text(x.steps))
    return x if x.steps and not state else Quantity("stationary", (Name(state),) if state else x.args)


def labelling(x: Term) -> set[Term]:
    """The variables that stand for states or actions."""
    takers = (y for y in subterms(x) if isinstance(y, Quantity) and y.kind != "G" or is_a(y, *DYNAMICS))
    return {arg for y in takers for arg in y.args if isinstance(arg, Sym)}


def unmarked(x: Term) -> Term:
    """x for display, without the mark of the model's own policy."""
    if isinstance(x, Quantity) and x.policy == "pi":
        return replace(x, policy=None)
    return x.map(unmarked)


def name_of(x: Term) -> Name:
    """A label, even one that was read as the number that it looks like."""
    return x if isinstance(x, Name) else Name(to_text(x).replace("−", "-"))
