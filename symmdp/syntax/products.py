"""When two factors can stand side by side, as in 0.6γ, and when they need a dot, as in γ·0."""

import re

from symmdp.syntax.kinds import SPELLINGS
from symmdp.syntax.symbols import GREEK
from symmdp.syntax.term import Apply, Name, Num, Quantity, Sym, Term, is_a


def factors(x: Term) -> list[Term]:
    return [y for arg in x.args for y in factors(arg)] if is_a(x, "*") else [x]


def between(left: Term, right: Term, before: str, after: str, in_text: bool) -> str:
    """The piece that joins two factors, which are printed as `before` and `after`."""
    if in_text and not is_word(right) and re.match(r"Σ|[a-z]{3}", after):
        return "gap"
    opens = after.startswith(("(", r"\left("))
    while is_a(right, "^"):
        right = right.args[0]
    if is_a(left, "neg") and not before.endswith(")"):
        left = left.args[0]
    if opens or (isinstance(left, Quantity) and not left.args):
        clash = takes_arguments(left)
    else:
        clash = is_numeric(right) or ((is_word(left) or is_word(right)) and not isinstance(left, Num))
    clash |= (isinstance(left, Sym) and left == right) or (before == "0" and not opens)
    return "dot" if clash or (in_text and run_together(before, after, right)) else "beside"


def run_together(before: str, after: str, right: Term) -> bool:
    """Whether, in plain text, an exponent, a bar, a subscript or a letter would take in what follows."""
    if re.search(r"[\^√][^\s()]*$|\|$", before) or after[0] in "|[{":
        return True
    if after[0] != "(" and re.search(r"[_*][^\s(){}]*$", before):
        return True
    return bool(re.match("[A-Za-z]{2}", before[-1] + after[0])) and not isinstance(right, Quantity)


def is_numeric(x: Term) -> bool:
    """Whether x starts with a digit, or is a fraction that would look like part of a mixed number."""
    return isinstance(x, Num) or (isinstance(x, Apply) and x.op == "/" and all(map(is_numeric, x.args)))


def is_word(x: Term) -> bool:
    if isinstance(x, Sym):
        stem = re.split("[_'0-9]", x.name)[0]
        return len(stem) > 1 and stem not in GREEK
    return isinstance(x, Name)


def takes_arguments(x: Term) -> bool:
    """Whether a bracket after x would look like its arguments."""
    if isinstance(x, Sym):
        return x.name in SPELLINGS or x.name in ("E", "P", "R", "T") or is_word(x)
    return isinstance(x, Quantity) and not x.args or isinstance(x, Apply) and x.op.endswith("_")
