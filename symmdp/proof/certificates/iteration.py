"""Certificates for the tables of dynamic programming and for the linear programme, from the model's rows."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from symmdp.algebra import reachable, to_term, total
from symmdp.algebra.extremes import Value
from symmdp.model import MDP, Policy
from symmdp.model.quantities import names, state_of
from symmdp.proof.certificates.definitions import definition
from symmdp.proof.certificates.rows import moves
from symmdp.proof.verdict import require
from symmdp.syntax.term import Quantity, Term, joined, substitute, subterms

Row = Mapping[Hashable, Value]


def update(mdp: MDP, cell: Quantity, in_place: bool) -> Term:
    """The right side of the update that makes V_k(s) or Q_k(s, a). Its quantities are unmarked cells."""

    def read(x: Quantity) -> Term:
        s, x = state_of(mdp, x), replace(x, policy=None)
        if cell.kind == "V":
            return replace(x, steps=cell.steps) if in_place and mdp.index[s] < place else x
        if s in mdp.terminal:
            return to_term(mdp.terminal[s], mdp.decimals)
        each = (replace(x, kind="Q", args=names(mdp, s, a)) for a in moves(mdp)[s])
        return joined("min" if mdp.minimise else "max", each)

    own, place = definition(mdp, cell), mdp.index[state_of(mdp, cell)]
    return substitute(own, {x: read(x) for x in subterms(own) if isinstance(x, Quantity)})


def _lookahead(mdp: MDP, s: Hashable, a: Hashable, V: Row) -> Value:
    taken = moves(mdp)[s][a]
    return total(p * r for p, r, _ in taken) + mdp.discount * total(p * V[next] for p, _, next in taken)


def _is_update(mdp: MDP, policy: Policy | None, s: Hashable, V: Row, value: Value) -> bool:
    if s in mdp.terminal:
        return value == mdp.terminal[s]
    if policy is None:
        return mdp.order.is_best(value, [_lookahead(mdp, s, a, V) for a in moves(mdp)[s]])
    return value == total(w * _lookahead(mdp, s, a, V) for a, w in policy[s].items())


def check_sweeps(mdp: MDP, policy: Policy | None, in_place: bool, rows: Sequence[Row]) -> None:
    """Each row is one sweep on from the row before."""
    for k, (old, new) in enumerate(pairwise(rows), 1):
        seen = dict(old)
        for s in (s for s in mdp.states if s in new):
            require(_is_update(mdp, policy, s, seen, new[s]), f"sweep {k} is wrong in {mdp.label(s)}")
            if in_place:
                seen[s] = new[s]


def check_q_sweeps(mdp: MDP, rows: Sequence[Mapping[Any, Value]]) -> None:
    for k, (old, new) in enumerate(pairwise(rows), 1):
        V = {
            s: mdp.order.best([old[s, a] for a in own]) if own else mdp.terminal[s]
            for s, own in moves(mdp).items()
        }
        for s, a in old:
            require(new[s, a] == _lookahead(mdp, s, a, V), f"sweep {k} is wrong in {mdp.label(s)}")


def check_greedy(mdp: MDP, V: Row, chosen: Mapping[Hashable, Sequence[Hashable]]) -> None:
    """Each action that is chosen is greedy for V throughout the range."""
    for s, actions in chosen.items():
        Q = {a: _lookahead(mdp, s, a, V) for a in moves(mdp)[s]}
        greedy = all(mdp.order.is_as_good(Q[a], q) for a in actions for q in Q.values())
        require(greedy, f"an action chosen in {mdp.label(s)} is not greedy")


def check_programme(mdp: MDP, V: Row) -> None:
    """V is feasible, and its tight constraints hold a policy π whose value it is.

    Any feasible v has v ≥ r + γPv under π, and so v ≥ V. At discount 1 that needs π to be sure to end.
    """
    sources: dict[Hashable, list[Hashable]] = {s: [] for s in mdp.states}
    for s, actions in moves(mdp).items():
        require(_is_update(mdp, None, s, V, V[s]), f"in {mdp.label(s)} a constraint fails, or none is tight")
        for a in (a for a in actions if mdp.discount == 1 and _lookahead(mdp, s, a, V) == V[s]):
            for next in (next for p, _, next in actions[a] if mdp.domain.holds(p, ">")):
                sources[next].append(s)
    ends = mdp.discount != 1 or len(reachable(mdp.terminal, sources.__getitem__)) == len(mdp.states)
    require(ends or None, "the programme has another optimum, since the optimal policies may never end")
