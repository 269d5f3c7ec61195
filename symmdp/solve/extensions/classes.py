"""Communicating classes: the sets of states that lead to one another.

The period of a class is the greatest common divisor of the lengths of its cycles. Both depend only on which
moves are possible, so the range of the parameters is cut wherever a probability can be 0.
"""

from symmdp.algebra import components
from symmdp.algebra.cases import Decide, case_by_case
from symmdp.model import MDP
from symmdp.model.certificate import Class, Structure
from symmdp.solve.longrun import Rows, phases
from symmdp.solve.values import chain_of


def structures_of(mdp: MDP, mark: str) -> list[Structure]:
    """The classes of a policy's chain in each part of the range, first where the most moves are possible."""
    if (Structure, mark) not in mdp.cache:
        P = chain_of(mdp, mark).P

        def in_one_case(decide: Decide) -> list[Class]:
            return classes([{j: p for j, p in row.items() if decide(p, "!=")} for row in P])

        mdp.cache[Structure, mark] = [Structure(*case) for case in case_by_case(mdp.domain, in_one_case)]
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
