"""With a model, E[… | S_t = s] over one step is a sum over the action, the next state and the reward."""

import re
from collections.abc import Callable

from symmdp.errors import InputError
from symmdp.syntax.brackets import split
from symmdp.syntax.term import Binder, Quantity, Sym, Term, subterms

START = re.compile(r" ?[Ss]_(?:t|\{t\}) ?= ?(?!s')([^,]+?)(?: ?, ?[Aa]_(?:t|\{t\}) ?= ?([^,]+?))? ?")
RANDOM = re.compile(r"([SAR])_(?:t|\{t\}|[{(]t ?(\+) ?1[})])")
ADVICE = "with a model, an expectation is over one step, as in E[R_{t+1} + γV(S_{t+1}) | S_t = s], or a sum"


def one_step(inside: str, policy: str | None, read: Callable[[str], Term]) -> Term:
    """`read` knows s', a and r as variables. An E with no policy has that of the values inside it."""
    text, *given = split(inside, "|")
    if len(given) != 1 or not (start := START.fullmatch(given[0])):
        raise InputError(ADVICE)
    state, action = start[1], start[2] or "a"
    meaning = {"S": state, "A": action, "S+": "s'", "R+": "(r)"}
    text = RANDOM.sub(lambda x: meaning.get(x[1] + (x[2] or ""), x[0]), text)
    if re.search(r"[SARGr]_[{(]?t", text):
        raise InputError(ADVICE)
    body = read(text.strip())
    mean = Binder(
        "sum", Sym("s'"), (), Binder("sum", Sym("r"), (), read(f"p(s', r | {state}, {action})") * body)
    )
    if start[2]:
        return mean
    marks = [policy] if policy else list({x.policy for x in subterms(body) if isinstance(x, Quantity)})
    if marks[1:] or "*" in marks:
        raise InputError("this expectation needs an action to start from, as in E[… | S_t = s, A_t = a]")
    weight = Quantity("pi", read(f"Q({state}, a)").children, marks[0] if marks else None)
    return Binder("sum", Sym("a"), (), weight * mean)
