"""Chains of relations, such as a = b ≤ c: their links, and what they say of their first expression."""

from collections.abc import Iterator

from symmdp.syntax.term import RELATIONS, Apply, Quantity, Sym, Term, free_symbols, is_a, operands, subterms

LINKS = (*RELATIONS, "~", "in")


def chains(x: Term) -> list[list[Term]]:
    """The conjuncts of x, with those together that were written as one chain."""
    found: list[list[Term]] = []
    for link in operands(x, "and"):
        last = found[-1][-1] if found else x
        if found and is_a(link, *LINKS) and is_a(last, *LINKS) and last.args[1] == link.args[0]:
            found[-1].append(link)
        else:
            found.append([link])
    return found


def from_first(chain: list[Term], relation: str = "=") -> Iterator[Term]:
    """What each link says of the first expression, which stands in `relation` to where the chain resumes."""
    for link in chain:
        relation = composed(relation, link.op) if is_a(link, *LINKS) else ""
        yield Apply(relation, (chain[0].children[0], link.children[1])) if relation else link


def composed(first: str, second: str) -> str:
    """How a relates to c, given how a relates to b and b to c. It is empty where nothing follows."""
    if "=" in (first, second):
        return second if first == "=" else first
    for strongest_first in (("<", "<=", "~"), (">", ">=", "~")):
        if first in strongest_first and second in strongest_first:
            return min(first, second, key=strongest_first.index)
    return ""


def has_quantity(x: Term) -> bool:
    return any(isinstance(y, Quantity) for y in subterms(x))


def is_simple(x: Term) -> bool:
    """Whether x only says where parameters lie, as 0 < γ ≤ 1/2 does."""
    links = [link for option in operands(x, "or") for link in operands(option, "and")]
    about = [link for link in links if free_symbols(link)]
    bare = all(is_a(link, *LINKS) and any(isinstance(side, Sym) for side in link.args) for link in about)
    return bool(about) and bare and not has_quantity(x)


def is_range(x: Term) -> bool:
    """Whether x is inequalities among the parameters."""
    links = [link for option in operands(x, "or") for link in operands(option, "and")]
    return all(
        is_a(link, "<", "<=", ">", ">=") and free_symbols(link) for link in links
    ) and not has_quantity(x)
