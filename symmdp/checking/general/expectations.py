"""Expectations along a trajectory, written out as sums over what can happen at each step.

By the Markov property and the return's recursion, G at the last time that matters is V of the state then.
"""

from collections.abc import Callable

from symmdp.algebra import Rational, evaluate
from symmdp.checking.general.language import GAMMA, after, over, reward_chance, td_error, under
from symmdp.checking.verdicts import Undecided
from symmdp.errors import InputError
from symmdp.proof.arithmetic import does_follow
from symmdp.proof.context import Context
from symmdp.proof.language import NATURALS, REWARDS, body_at, conjuncts, is_expectation
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    GIVEN,
    INFINITY,
    ONE,
    Apply,
    Binder,
    Quantity,
    Sym,
    Term,
    apply,
    equation,
    free_symbols,
    is_a,
    substitute,
    subterms,
)

MAX_STEPS_AHEAD = 3
Moment = tuple[str, int]  # S, A, R or G, and how long after the first state that is given


def expectation(x: Apply, read: Callable[[Term], Term], policy: str) -> Term:
    """E[… | S_t = s, …]. `read` puts any other notation into the language."""
    body, *conditions = x.args
    given = _conditions(x, [c for c in conjuncts(*conditions) if c != GIVEN])
    start = next((time for (letter, time), _ in given if letter == "S"), None)
    if start is None or policy not in ("pi", "pi'", "*") or any(map(is_expectation, subterms(body))):
        raise Undecided(f"{to_text(x)} needs a state S_t = s to start from, and no expectation inside it")

    def moment(letter: str, time: Term) -> Moment:
        try:
            if isinstance(j := evaluate(time - start), Rational) and j in range(MAX_STEPS_AHEAD + 1):
                return letter, int(j)
        except InputError:
            pass
        raise Undecided(
            f"{to_text(x)} must look 0 to {MAX_STEPS_AHEAD} steps ahead of the state that is given"
        )

    def marked(y: Term) -> Term:
        """y with a placeholder for each random variable."""
        if is_a(y, "delta_"):
            return marked(td_error(y.args[0]))
        if isinstance(y, Binder) and INFINITY in y.bounds:
            return marked(_as_return(y, read))
        if is_a(y, "r_", "R_") and not is_a(y := read(y), "R_", "G_"):
            raise Undecided(f"{to_text(x)} is not the expectation of an endless return")
        if is_a(y, "S_", "A_", "R_", "G_", "s_", "a_"):
            return _placeholder(moment(y.op[0].upper(), y.args[0]))
        return y.map(marked)

    known = {moment(*when): read(value) for when, value in given}
    return _written_out(x, read(marked(body)), known, policy)


def _placeholder(moment: Moment) -> Sym:
    letter, j = moment
    return Sym(f"{letter.lower()}@{j}")


def _conditions(x: Term, conditions: list[Term], letters: str = "SA") -> list[tuple[tuple[str, Term], Term]]:
    """Each condition's random variable and value. A bare s, a or s' is that of time t."""
    t, found = Sym("t"), []
    for condition in conditions:
        match condition:
            case Apply("=", (Apply(op, (time,)), value)) if op.endswith("_") and op[0].upper() in letters:
                found.append(((op[0].upper(), time), value))
            case Apply("S_" | "A_" | "s_" | "a_" as op, (time,)):
                found.append(((op[0].upper(), time), condition))
            case Sym("s" | "a" | "s'" as name):
                found.append(((name[0].upper(), t + len(name[1:])), condition))
            case _:
                raise Undecided(f"in {to_text(x)}, only states and actions can be given")
    return found


def _as_return(series: Binder, read: Callable[[Term], Term]) -> Term:
    """Σ c·γᵏR_{t+k+1} is c·G_t."""
    k, first = Sym("k@"), read(body_at(series, series.bounds[0]))
    for reward in (y for y in subterms(first) if is_a(y, "R_")):
        scale, (time,) = substitute(first, {reward: ONE}), reward.children
        same = equation(read(body_at(series, series.bounds[0] + k)), scale * GAMMA**k * apply("R_", time + k))
        whole = (apply("in", y, NATURALS) for y in free_symbols(same) if y.name[0] in "knt")
        if does_follow(Context.of(None, tuple(whole)), (), same):
            return scale * apply("G_", time - 1)
    raise Undecided(f"{to_text(series)} is not a return, and its expectation is not known")


def _written_out(x: Term, body: Term, known: dict[Moment, Term], policy: str) -> Term:
    times = range(MAX_STEPS_AHEAD + 1)
    used = [(c, j) for c in "SARG" for j in times if _placeholder((c, j)) in free_symbols(body)]
    returns = {_placeholder(m) for m in used if m[0] == "G"}
    if ("R", 0) in used or _degree(body, returns) > 1:
        raise Undecided(f"{to_text(x)} depends on more than the values and the model")
    if any(c == "S" and j and ("A", j - 1) not in known for c, j in known) or any(
        ("S", j) not in known for _, j in known
    ):
        raise Undecided(f"{to_text(x)} is given a later step without the steps before it")
    last = max([j for _, j in (*used, *known)] + [j + 1 for c, j in (*used, *known) if c == "A" and returns])
    for j in range(last):
        now, reward, later = (_placeholder(m) for m in [("G", j), ("R", j + 1), ("G", j + 1)])
        body = substitute(body, {now: reward + GAMMA * later})
    body = substitute(body, {_placeholder(("G", last)): Quantity("V", (_placeholder(("S", last)),), policy)})

    def onwards(j: int, s: Term, rest: Term) -> Term:
        """The mean of `rest` from the state s at step j."""
        rest = substitute(rest, {_placeholder(("S", j)): s})

        def acting(a: Term) -> Term:
            ahead = substitute(rest, {_placeholder(("A", j)): a})

            def arriving(next: Term) -> Term:
                later, reward = onwards(j + 1, next, ahead), _placeholder(("R", j + 1))
                if reward not in free_symbols(later):
                    return later
                return over(
                    "sum",
                    REWARDS,
                    lambda r: reward_chance(r, s, a, next) * substitute(later, {reward: r}),
                    later,
                )

            if j == last:
                return ahead
            return arriving(known["S", j + 1]) if ("S", j + 1) in known else after(s, a, arriving, ahead, x)

        if ("A", j) in known:
            return acting(known["A", j])
        return rest if j == last and ("A", j) not in used else under(policy, s, acting, rest, x)

    return onwards(0, known["S", 0], body)


def _degree(x: Term, returns: set[Sym]) -> int:
    """The degree of x in the returns, where anything but a polynomial counts as 2."""
    if x in returns or not returns & free_symbols(x):
        return int(x in returns)
    degrees = [_degree(child, returns) for child in x.children]
    if is_a(x, "*") or (is_a(x, "/") and not degrees[1]):
        return sum(degrees)
    return max(degrees) if is_a(x, "+", "neg") or (isinstance(x, Binder) and x.op == "sum") else 2


def probability(x: Apply) -> Term:
    """Pr(S_{t+1} = s' | S_t = s, A_t = a) and the like, in the notation p(s' | s, a)."""
    cut = x.args.index(GIVEN) if GIVEN in x.args else len(x.args)
    asked, given = (_conditions(x, conjuncts(*part), "SAR") for part in (x.args[:cut], x.args[cut + 1 :]))
    if asked and given:
        (_, start), _ = given[0]
        shape = [" ".join(f"{c}{evaluate(time - start)}" for (c, time), _ in part) for part in (asked, given)]
        values, conditions = ([value for _, value in part] for part in (asked, given))
        if shape == ["A0", "S0"]:
            return Quantity("pi", (*conditions, *values))
        if shape in (["S1", "S0"], ["S1", "S0 A0"], ["S1 R1", "S0 A0"], ["R1", "S0 A0"]):
            return apply("p", *values, GIVEN, *conditions)
    raise Undecided(f"{to_text(x)} is not the probability of one step")
