"""The claims in a remark, such as "because V(S3) = 0". A remark that cannot be read is only words."""

import re
from collections.abc import Iterator

from symmdp.checking.remarks import RELATION, columns
from symmdp.errors import InputError
from symmdp.syntax import Vocabulary, parse
from symmdp.syntax.grammar import is_statement
from symmdp.syntax.term import Quantity, Sym, Term, free_symbols, operands, subterms

REASON = re.compile(r"([(\[]?) ?\b(?:since|because|as|using)\b", re.IGNORECASE)


def reasons(row: str, vocabulary: Vocabulary) -> Iterator[Term]:
    """The relations that are given as reasons, after the row's own statement."""
    before, *rest = REASON.split(" ".join(columns(row, vocabulary)))
    for bracket, text in zip(rest[::2], rest[1::2], strict=True) if RELATION.search(before) else ():
        text = text.strip(" .,;")
        try:
            x = parse(text[:-1] if bracket and text.endswith((")", "]")) else text, vocabulary)
        except InputError:
            continue
        if is_statement(x):
            yield from operands(x, "and")


def is_definite(reason: Term, statement: Term, vocabulary: Vocabulary) -> bool:
    """Whether a reason is about numbers or particular quantities, so that it has just one meaning.

    γ > 0 may be a condition, V(s') = 0 is about some state, and beside V_2(s) a bare V(s) may be any sweep's.
    """
    quantities, stated = ([y for y in subterms(x) if isinstance(y, Quantity)] for x in (reason, statement))
    if not quantities:
        return not free_symbols(reason)
    is_marked = any(x.steps or x.policy not in (None, "pi") for x in stated)
    return free_symbols(reason) <= set(map(Sym, vocabulary.symbols)) and all(
        x.args and (x.steps or x.policy or not is_marked) for x in quantities
    )
