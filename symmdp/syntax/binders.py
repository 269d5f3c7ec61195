"""Reading the head of a sum, maximum, limit or "for all": its variables and their bounds."""

import re
from collections.abc import Callable

from symmdp.errors import InputError
from symmdp.syntax.brackets import group, split
from symmdp.syntax.quantities import script
from symmdp.syntax.term import INFINITY, Apply, Binder, Sym, Term, apply, is_a
from symmdp.syntax.vocabulary import canonical

HEAD = re.compile(r"Σ|(?:[sS]um|(?:arg ?)?m(?:ax|in)|lim)(?=[_^])|arg ?m(?:ax|in)|∀|for ?(?:all|every)\b")
VARIABLE = r"(?:pi|[^\W\d_])'*"
RANGE = re.compile(rf"({VARIABLE}) ?(?:(=|≥|>=|>|<=|≤|<|→|->|∈|in\b) ?(.+))?")
UNDERSTOOD = re.compile(r"[SAR](\^\{?\+\}?| ?\(.*\)|_.*)?")  # all the states, actions or rewards
QUANTIFIED = re.compile(
    rf" ?({VARIABLE}(?: ?, ?{VARIABLE}(?= ?(?:[,:∈]|$)))*)(?: ?(∈|in\b|≥|>=|=) ?([^,:]+))? ?[:,]?"
)
Read = Callable[[str], Term]


def read(
    head: re.Match[str], bound: set[str], inner: Read, general: bool
) -> tuple[str, Callable[[Term], Term], int]:
    """The kind of token, the function that binds a body, and where the head ends. Adds to `bound`."""
    text, end = head.string, head.end()
    if head[0].startswith(("∀", "for")):
        return quantifier(text, end, bound, inner, general)
    op, scripts = "sum" if head[0] == "Σ" else head[0].replace(" ", "").lower(), {"_": "", "^": ""}
    while (side := text[end : end + 1]) in scripts and not scripts[side]:
        bare = re.compile(r"[a-z]=[0-9]+").match(text, end + 1)
        scripts[side], end = (bare[0], bare.end()) if bare else script(text, end + 1)
    if not scripts["_"] and not op.startswith("arg"):
        raise InputError(f"{head[0]} needs a variable below it, as in Σ_{{t=0}}^∞")
    ranges = [
        variable_range(part, scripts["^"], bound, inner, general) for part in split(scripts["_"] or "a", ",")
    ]
    return "BINDER", lambda body: bind(op, ranges, body), end


def variable_range(
    below: str, above: str, bound: set[str], inner: Read, general: bool
) -> tuple[Sym, tuple[Term, ...]]:
    if not (found := RANGE.fullmatch(below.strip())):
        raise InputError(f"{below} should be a variable, or a variable and its first value")
    name, relation, limit = canonical(found[1]), found[2], found[3]
    bound.add(name)
    if relation in ("=", "≥", ">=", ">"):
        limit, _, last = limit.replace("...", "..").partition("..")
        if relation == "=" and not (above or last):
            raise InputError(f"the range {below} needs an upper limit")
        first = inner(limit) + 1 if relation == ">" else inner(limit)
        return Sym(name), (first, inner(above or last) if above or last else INFINITY)
    if above or relation in ("<", "<=", "≤"):
        raise InputError(f"the range of {found[1]} needs a first value")
    if not relation:
        return Sym(name), ()
    if UNDERSTOOD.fullmatch(limit := limit.strip()):  # the set stays only where the letter does not tell it
        return Sym(name), (Sym(limit[0]),) if general and name.rstrip("'") != limit[0].lower() else ()
    if limit.startswith("{") and group(limit, 0)[1] == len(limit):
        return Sym(name), (Apply("set", tuple(map(inner, split(limit[1:-1], ",;")))),)
    return Sym(name), (inner(limit),)


def bind(op: str, ranges: list[tuple[Sym, tuple[Term, ...]]], body: Term) -> Term:
    if op in ("max", "min") and is_a(body, "set", "tuple"):
        return apply(op, *body.args)
    if op.startswith("arg") and is_a(body, "set") and all(is_a(pair, "tuple") for pair in body.args):
        return apply(op, *body.args)  # as in argmax {slow: 2.75, fast: 3.5}
    for variable, bounds in reversed(ranges):
        body = Binder(op, variable, bounds, body)
    return body


def quantifier(
    text: str, start: int, bound: set[str], inner: Read, general: bool
) -> tuple[str, Callable[[Term], Term], int]:
    if not (found := QUANTIFIED.match(text, start)):
        raise InputError('"for all" needs a variable')
    *first, last = found[1].split(",")
    parts = [*first, f"{last} {found[2] or ''} {found[3] or ''}"]
    ranges = [variable_range(part, "", bound, inner, general) for part in parts]
    return "FORALL", lambda body: bind("forall", ranges, body), found.end()
