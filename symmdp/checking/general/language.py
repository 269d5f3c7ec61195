"""The few symbols to which every course's notation is reduced.

They are V and Q of a policy, π(a | s) and π(s), the transition probability p(s' | s, a), the distribution
w(r | s, a, s') of the reward and its mean R(s, a, s'), the rewards R_t and the returns G_t.
"""

from collections.abc import Callable, Iterator

from symmdp.checking.verdicts import Undecided
from symmdp.proof.language import ACTIONS, NATURALS, REWARDS, STATES, fresh
from symmdp.syntax import to_text
from symmdp.syntax.term import GIVEN, Apply, Binder, Quantity, Sym, Term, apply, is_a, subterms

GAMMA, R_MIN, R_MAX = CONSTANTS = Sym("gamma"), Sym("r_min"), Sym("r_max")
HORIZONS = Sym("T"), Sym("H"), Sym("N")  # which are at least 1
LETTERS = {STATES: "s", ACTIONS: "a", REWARDS: "r"}

# The set in which each argument lies.
SIGNATURES = {
    "p": (STATES, None, STATES, ACTIONS),
    "w": (REWARDS, None, STATES, ACTIONS, STATES),
    "R": (STATES, ACTIONS, STATES),
    "V": (STATES, NATURALS),
    "Q": (STATES, ACTIONS),
    "pi": (STATES, ACTIONS),
    "R_": (NATURALS,),
    "G_": (NATURALS,),
}


def over(op: str, domain: Sym, body: Callable[[Sym], Term], *around: Term) -> Binder:
    """A sum or maximum over the states, actions or rewards, whose variable is not among the terms around."""
    variable = fresh(Sym(LETTERS[domain]), [*around, Sym(LETTERS[domain])])
    return Binder(op, variable, (domain,), body(variable))


def chance(next: Term, s: Term, a: Term) -> Term:
    return apply("p", next, GIVEN, s, a)


def reward_chance(r: Term, s: Term, a: Term, next: Term) -> Term:
    return apply("w", r, GIVEN, s, a, next)


def after(s: Term, a: Term, payoff: Callable[[Term], Term], *around: Term) -> Term:
    """The mean over the next state."""
    return over("sum", STATES, lambda next: chance(next, s, a) * payoff(next), s, a, *around)


def under(policy: str, s: Term, payoff: Callable[[Term], Term], *around: Term) -> Term:
    """The mean over a policy's actions."""
    return over("sum", ACTIONS, lambda a: Quantity("pi", (s, a), mark(policy)) * payoff(a), s, *around)


def td_error(t: Term) -> Term:
    now, later = (Quantity("V", (apply("S_", time),)) for time in (t, t + 1))
    return apply("R_", t + 1) + GAMMA * later - now


def outcome(x: Term) -> Term | None:
    """That of which x is the probability."""
    if isinstance(x, Quantity):
        return x.args[1] if x.kind == "pi" and x.args[1:] else None
    return x.args[0] if is_a(x, "p", "w") else None


def mark(policy: str) -> str | None:
    """π itself carries no mark, though V^π does."""
    return None if policy == "pi" else policy


def domain_of(variable: Sym, x: Term) -> Sym | None:
    """The set that a free variable must lie in, to judge by its places in x. None if it is any number."""
    found = set(_places(variable, x))
    if len(found) > 1 or (found == {NATURALS} and variable.name[0] in "sa"):
        raise Undecided(f"it is not clear whether {to_text(variable)} is a state, an action or a time")
    return found.pop() if found else None


def check_arguments(x: Term) -> None:
    """Here a state is a variable, and an action is a variable or the choice of a policy."""
    for y in subterms(x):
        for arg, domain in zip(y.children, SIGNATURES.get(_name(y), ()), strict=False):
            chosen = domain == ACTIONS and _name(arg) == "pi" and len(arg.children) == 1
            if domain in LETTERS and not (chosen or (isinstance(arg, Sym) and arg not in CONSTANTS)):
                raise Undecided(f"{to_text(arg)} stands where a variable belongs, in {to_text(y)}")


def _name(x: Term) -> str:
    return x.kind if isinstance(x, Quantity) else x.op if isinstance(x, Apply) else ""


def _places(variable: Sym, x: Term) -> Iterator[Sym]:
    name = _name(x)
    domains = SIGNATURES.get(
        name, (None, NATURALS) if name == "^" and variable.name[0] in "ijkmntHNT" else ()
    )
    if isinstance(x, Binder) and len(x.bounds) == 2:
        domains = (NATURALS, NATURALS)
    for arg, domain in zip(x.children, domains, strict=False):
        if domain and (arg == variable or (domain == NATURALS and variable in subterms(arg))):
            yield domain
    for child in x.bounds if isinstance(x, Binder) and x.variable == variable else x.children:
        yield from _places(variable, child)


def is_about_a_model(x: Term) -> bool:
    """Whether x speaks of states and actions, and not only of a sequence of rewards."""
    return any(
        isinstance(y, Quantity)
        or is_a(y, "p", "w", "R")
        or (isinstance(y, Binder) and y.bounds[:1] in [(d,) for d in LETTERS])
        for y in subterms(x)
    )
