"""The line under an answer that says for which values of the parameters it holds."""

from collections.abc import Iterator

from symmdp.algebra import to_term, variables
from symmdp.model import MDP
from symmdp.model.events import is_about_the_return
from symmdp.syntax.term import Quantity, Sym, Words, equation, free_symbols, joined

UNDISCOUNTED = {"gain", "bias", "stationary", "duration", "period", "b", "r"}


def is_discounted(x: Quantity) -> bool:
    """Whether the discount is in its definition, if only through the choice of an optimal policy."""
    undiscounted = x.kind in UNDISCOUNTED or (x.kind == "Pr" and not is_about_the_return(x))
    return not undiscounted or (x.policy == "*" and x.kind != "gain")


def _only_discounts(mdp: MDP) -> bool:
    """Whether the discount is a parameter on which none of the model's other numbers depends."""
    tables = [
        mdp.start or {},
        *(choice for policy in (mdp.policy or {}, *mdp.policies.values()) for choice in policy.values()),
        *(mdp.observations.table.values() if mdp.observations else ()),
    ]
    written = (x for row in mdp.rows for x in (row.probability, row.reward))
    others = (*mdp.state_rewards.values(), *mdp.entry_rewards.values(), *mdp.terminal.values())
    used = variables(*written, *others, *(p for table in tables for p in table.values()))
    return mdp.ranges.discount in set(mdp.parameters) - set(used)


def range_of(mdp: MDP, discounted: bool = True) -> Iterator[Words]:
    """Where the answers hold. The range of the discount is left out if it has no bearing on them."""
    conditions = list(mdp.domain.conditions)
    if not discounted and _only_discounts(mdp):
        own = [c for c in conditions if Sym(str(mdp.ranges.discount)) in free_symbols(c)]
        if all(len(free_symbols(c)) == 1 for c in own):
            conditions = [c for c in conditions if c not in own]
    fixed = [equation(Sym(name), to_term(x, mdp.decimals)) for name, x in mdp.fixed.items()]
    if last := [*fixed[-1:], *conditions]:
        yield ("for ", *(word for each in fixed[:-1] for word in (each, ", ")), joined("and", last))
