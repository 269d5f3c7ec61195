"""What the terms of a proof mean.

A variable is a real number, and f(x) is any real function. N, Z and R are the usual sets; any other named set
is finite and not empty. A relation is true only if the limits and series in it exist.

X, Y, C and subscripted letters such as R_t are random. A statement about them holds on every trajectory, and
an expectation binds them, as a sum binds its index.
"""

from collections.abc import Iterable, Mapping

from symmdp.proof.verdict import Refuted, Unknown
from symmdp.syntax import to_text
from symmdp.syntax.symbols import GREEK
from symmdp.syntax.term import (
    GIVEN,
    INFINITY,
    TRUE,
    ZERO,
    Apply,
    Binder,
    Quantity,
    Sym,
    Term,
    apply,
    free_symbols,
    joined,
    subterms,
)

NATURALS, INTEGERS, REALS = INFINITE_SETS = Sym("N"), Sym("Z"), Sym("R")
STATES, ACTIONS, REWARDS = Sym("S"), Sym("A"), Sym("Rewards")
FIXED_SETS = {*INFINITE_SETS, STATES, ACTIONS, REWARDS}
UNDERSTOOD = {"s": STATES, "a": ACTIONS, "r": REWARDS} | dict.fromkeys("ijknt", NATURALS)
RANDOM = Sym("X"), Sym("Y"), Sym("C")
OPERATED = "Bu", "Bw", "Tu", "Tw"  # names of functions, for what an operator makes of u and w

Bindings = Mapping[Term, Term]  # from x, or from f(k), to what it stands for


def conjuncts(*statements: Term) -> list[Term]:
    return [
        part
        for x in statements
        for part in (conjuncts(*x.args) if isinstance(x, Apply) and x.op == "and" else [x])
    ]


def bounds(x: Binder) -> tuple[Term, ...]:
    """The range of a bound variable. Where it is not written, the variable's letter gives it."""
    if x.variable in (*RANDOM, *FIXED_SETS):
        raise Unknown(f"{to_text(x.variable)} has a fixed meaning, and cannot be a bound variable")
    if x.op == "lim" and x.bounds != (INFINITY,):
        raise Unknown("only limits of sequences are understood")
    letter = x.variable.name.split("_")[0].rstrip("'0123456789")  # theta is not a t
    return (NATURALS,) if x.op == "lim" else x.bounds or (UNDERSTOOD.get(letter, REALS),)


def membership(value: Term, x: Binder) -> Term:
    """The statement that `value` lies in the range of x's variable."""
    match bounds(x):
        case (domain,):
            return TRUE if domain == REALS else apply("in", value, domain)
        case first, last:
            lower = [apply("in", value, INTEGERS), apply("<=", first, value)]
            lower = [apply("in", value, NATURALS)] if first == ZERO else lower
            return joined("and", lower if last == INFINITY else [*lower, apply("<=", value, last)])
    raise Unknown("a variable has at most two bounds")


def body_at(x: Binder, value: Term) -> Term:
    return instance(x.body, {x.variable: value})


def is_limit(x: Term) -> bool:
    return isinstance(x, Binder) and (x.op == "lim" or (x.op == "sum" and INFINITY in x.bounds))


def is_expectation(x: Term) -> bool:
    return isinstance(x, Apply) and x.op.split("_")[0] in ("E", "Pr")


def is_function(x: Term) -> bool:
    """Whether x applies a function that has no meaning beyond what the hypotheses give it."""
    if not isinstance(x, Apply):
        return isinstance(x, Quantity)
    letter = x.op.split("_")[0].rstrip("'")
    return letter in (*GREEK, *OPERATED) or (len(letter) == 1 and letter.isalpha() and letter != "E")


def is_random(x: Term) -> bool:
    if is_expectation(x):
        return False
    if isinstance(x, Quantity) and x.kind in ("r", "A", "delta") and not x.args:
        return x.steps is not None  # R_t, A_t and δ_t, as they are read with a model's names
    return x in RANDOM or (isinstance(x, Apply) and x.op.endswith("_")) or any(map(is_random, x.children))


def head(x: Term) -> Term:
    """A variable, or a function with its arguments left blank."""
    return x.map(lambda arg: arg if arg == GIVEN else ZERO)


def fresh(variable: Sym, taken: Iterable[Term]) -> Sym:
    """The variable, with as many primes as keep it out of the terms."""
    used = FIXED_SETS.union(*map(free_symbols, taken))
    while variable in used:
        variable = Sym(variable.name + "'")
    return variable


def instance(x: Term, bindings: Bindings) -> Term:
    """Replace variables and functions all at once, and let nothing be captured."""
    if not bindings:
        return x
    if isinstance(x, Apply) and x.op == "root":
        return x
    if isinstance(x, Binder):
        return _under_binder(x, bindings)
    if is_expectation(x):
        keep_constants([x], bindings)
    y = x.map(lambda child: instance(child, bindings))
    if isinstance(x, Sym):
        return bindings.get(x, x)
    for pattern, value in bindings.items() if is_function(x) else ():
        if head(pattern) == head(x):
            if any(is_limit(part) for part in subterms(y)):
                raise Unknown(f"a limit stands among the arguments of {to_text(x)}")
            return instance(
                value, {k: v for k, v in zip(pattern.children, y.children, strict=True) if k != v}
            )
    return y


def _under_binder(x: Binder, bindings: Bindings) -> Term:
    inner = {pattern: value for pattern, value in bindings.items() if pattern != x.variable}
    incoming = [v for k, value in inner.items() for v in free_symbols(value) - set(k.children)]
    variable = fresh(x.variable, [*incoming, x.body]) if x.variable in incoming else x.variable
    renaming: Bindings = {} if variable == x.variable else {x.variable: variable}
    limits = tuple(instance(bound, bindings) for bound in x.bounds)
    return Binder(x.op, variable, limits, instance(x.body, {**inner, **renaming}))


def keep_constants(statements: Iterable[Term], bindings: Bindings) -> None:
    """What is true of expectations with a constant c need not be true with a random variable for c."""
    heads = {head(part) for x in statements for part in subterms(x)}
    for pattern, value in bindings.items() if any(map(is_expectation, heads)) else ():
        if head(pattern) in heads and is_random(value) and not is_random(pattern):
            raise Refuted(f"{to_text(value)} is random, and cannot stand for a constant")
