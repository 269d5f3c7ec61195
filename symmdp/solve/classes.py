"""Communicating classes: the sets of states that lead to one another.

The period of a class is the greatest common divisor of the lengths of its cycles. Both depend only on which
moves are possible, so the range of the parameters is cut wherever a probability can be 0.
"""

from symmdp.algebra import Region, components, relation
from symmdp.errors import LimitError
from symmdp.model import MDP
from symmdp.model.certificate import Class, Structure
from symmdp.solve.longrun import MAX_CASES, Rows, phases
from symmdp.solve.values import chain_of
from symmdp.syntax import to_text
from symmdp.syntax.term import Term


def structures_of(mdp: MDP, mark: str) -> list[Structure]:
    """The classes of a policy's chain in each part of the range, first where the most moves are possible."""
    if (Structure, mark) not in mdp.cache:
        P = chain_of(mdp, mark).P
        mdp.cache[Structure, mark] = [
            Structure(classes(possible), conditions) for conditions, possible in _supports(P, mdp.domain)
        ]
    return mdp.cache[Structure, mark]


def classes(P: Rows) -> list[Class]:
    """The classes, in the order of their first states. A terminal state stays where it is."""
    blocks = sorted(map(sorted, components(range(len(P)), P.__getitem__)))
    home = {i: block[0] for block in blocks for i in block}
    inside = [{j: p for j, p in (row or {i: 1}).items() if home[j] == home[i]} for i, row in enumerate(P)]
    return [
        Class(
            tuple(block),
            all(home[j] == home[i] for i in block for j in P[i]),
            phases(inside, block)[0] if inside[block[0]] else 0,
        )
        for block in blocks
    ]


def _supports(P: Rows, region: Region) -> list[tuple[tuple[Term, ...], Rows]]:
    """Parts of the region, each with the moves that are possible throughout it. No other move is."""
    parts: list[tuple[tuple[Term, ...], set]] = [((), set())]
    for p in dict.fromkeys(p for row in P for p in row.values()):
        if region.holds(p, ">"):
            continue
        cut = []
        for conditions, zeros in parts:
            sides = [((*conditions, relation(p, ">")), zeros), ((*conditions, relation(p, "=")), zeros | {p})]
            cut += [side for side in sides if not region.where(*side[0]).is_empty()]
        if len(parts := cut) > MAX_CASES:
            raise LimitError(
                f"the classes are past the limit of {MAX_CASES} cases; "
                f"fix a parameter, or narrow the range so that {to_text(relation(p, '>'))}"
            )
    return [
        (conditions, [{j: p for j, p in row.items() if p not in zeros} for row in P])
        for conditions, zeros in parts
    ]
