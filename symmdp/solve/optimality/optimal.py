"""V*, Q*, J*, the optimal gain and the optimal actions, read from an optimal policy in each region."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

from symmdp.algebra import Exact, Region, Span, sign_at, variables
from symmdp.algebra.conditions import essential, inequality
from symmdp.algebra.extended import Extended, difference
from symmdp.algebra.piecewise import Cover
from symmdp.algebra.spans import hull, line
from symmdp.model import MDP
from symmdp.model.certificate import Tied
from symmdp.model.clock import unit
from symmdp.model.quantities import pair_of, state_of
from symmdp.solve.optimality.breakpoints import along_a_line
from symmdp.solve.optimality.choices import ZERO, Choices, Option, choices_of
from symmdp.solve.optimality.criteria import ONE, Average, Discounted, Evaluation, Total
from symmdp.solve.optimality.phases import over_several
from symmdp.solve.optimality.regions import Criterion, Solved, at_point
from symmdp.syntax.term import Quantity


def optimum(
    mdp: MDP, fixed: Mapping[Hashable, Hashable] | None = None, average: bool = False
) -> list[Solved]:
    """The best policy in each region, among those that take the `fixed` actions: for return, or for gain."""
    if (key := (Solved, frozenset((fixed or {}).items()), average)) not in mdp.cache:
        choices = choices_of(mdp, fixed or {})
        if average:
            mdp.cache[key] = _solve(replace(choices, gamma=ONE), Average)
        else:
            plain = mdp.discount != 1 or (choices.symbols and choices.must_end())
            mdp.cache[key] = _solve(choices, Discounted if plain else Total)
    return mdp.cache[key]


def _solve(choices: Choices, criterion: Criterion) -> list[Solved]:
    """Regions that cover the range, each with a policy that is optimal throughout it."""
    names = sorted({*choices.symbols, *variables(choices.gamma)})
    if not names:
        return [Solved(choices.region, at_point(choices, criterion, {}))]
    if len(names) == 1 and (whole := line(choices.region, names[0])):
        return along_a_line(replace(choices, region=hull(whole[0], whole[-1])), criterion, whole)
    return over_several(choices, criterion, names)


def values(mdp: MDP, quantity: Quantity) -> Cover:
    solved = optimum(mdp, average=quantity.kind == "gain")
    return [(where, value(mdp, quantity, best)) for where, best in solved]


def value(mdp: MDP, quantity: Quantity, best: Evaluation) -> Extended:
    """V*, Q*, A*, J*, δ* or the optimal gain, where this policy is optimal."""

    def worth(option: Option, gamma: Exact = ONE) -> Extended:
        reward = best.value(option, gamma)
        return difference(ZERO, reward) if mdp.minimise else reward

    if quantity.kind == "J":
        return worth(best.choices.start)
    i = mdp.index[state_of(mdp, quantity)]
    if len(quantity.args) == 2:
        Q = worth(best.choices.options[i][pair_of(mdp, quantity)[1]], best.choices.gamma)
        return Q if quantity.kind == "Q" else difference(Q, worth(Option(ZERO, {i: ONE})))
    V = worth(Option(ZERO, {i: unit(mdp, quantity.kind)}))
    return difference(V, V) if quantity.kind == "delta" else V


def tied(part: Solved, i: int) -> Tied:
    """The actions of a state that are optimal throughout a region."""
    if (gaps := part.best.shortfalls(i)) is None:
        return None
    if isinstance(where := part.where, Span) and where.is_point:
        return tuple(a for a, gap in gaps.items() if a is not None and not sign_at(gap, where.sample))
    return tuple(a for a, gap in gaps.items() if a is not None and (not gap or _vanishes(gap, where)))


def _vanishes(gap: Exact, where: Region) -> bool | None:
    return not isinstance(where, Span) and bool(variables(gap)) and where.holds(gap, "=")


def actions(mdp: MDP, s: Hashable) -> list[tuple[Region, Tied]]:
    """The optimal actions of a state by region. Over several parameters, ties cut the regions further."""
    found: list[tuple[Region, Tied]] = []
    for part in optimum(mdp):
        gaps = part.best.shortfalls(i := mdp.index[s])
        if isinstance(part.where, Span) or gaps is None or not variables(*gaps.values()):
            found.append((part.where, tied(part, i)))
            continue
        cuts: list[tuple[Region, tuple[Hashable, ...]]] = [(part.where, ())]
        for a, gap in gaps.items():
            x = essential(gap, mdp.domain)
            sides = [([inequality(x, "=")], (a,)), ([inequality(x, ">")], ())]
            sides = sides if variables(x) else [([], () if x else (a,))]
            cuts = [(where.where(*side), own + new) for where, own in cuts for side, new in sides[::-1]]
            cuts = [(where, own) for where, own in cuts if not where.is_empty()]
        found += cuts
    return found
