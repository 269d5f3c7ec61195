"""V*, Q*, A*, J*, δ*, π* and the optimal gain, over an unbounded horizon."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from symmdp.algebra import Real
from symmdp.algebra.piecewise import formula, is_formula
from symmdp.answers.answer import Answer
from symmdp.answers.choice import Ties, asked_states, choice
from symmdp.answers.regions import regions_of
from symmdp.answers.undecided import Undecided
from symmdp.errors import LimitError
from symmdp.explain.working import listed
from symmdp.model import MDP
from symmdp.model.quantities import names
from symmdp.proof.derivation import Derivation
from symmdp.proof.optimal import Optimality
from symmdp.proof.verdict import Refuted, Unknown, judge
from symmdp.solve.criteria import Total
from symmdp.solve.optimal import actions, optimum, values
from symmdp.syntax.term import UNDEFINED, Quantity, Term, Words

# Tied actions times states, in finding the actions that no optimal policy takes:
MAX_TRACED = 2_000_000  # by following paths
MAX_TRIED = 10_000  # by solving again, where some values are infinite or undefined


def answer(mdp: MDP, quantity: Quantity) -> Answer:
    found = _choice(mdp, quantity) if quantity.kind == "pi" else _value(mdp, quantity)
    return found if found.verdict == "verified" else Undecided(found)


def _value(mdp: MDP, quantity: Quantity) -> Answer:
    value = formula(values(mdp, quantity), mdp.domain)
    average = quantity.kind == "gain"
    finding = judge(lambda: confirmed(mdp, average=average).check(quantity, value))
    return Answer(mdp, quantity, value, finding, _explain_gain if average else _explain)


def _choice(mdp: MDP, quantity: Quantity) -> Answer:
    ties = {s: actions(mdp, s) for s in asked_states(mdp, quantity)}

    def check(sets: Mapping[Quantity, Term], points: Sequence[Real]) -> None:
        confirmed(mdp).check_ties(ties, points)
        for each, claimed in sets.items():
            confirmed(mdp).check(each, claimed)

    found = choice(mdp, quantity, ties, partial(judge, check), _explain)
    details, notes = dict(found.details), list[Words]()
    if not quantity.args and mdp.parameters:
        details["regions"] = [region.entry() for region in regions_of(mdp)]
    elif not quantity.args:
        details["policy"] = regions_of(mdp)[0].entry()["policy"]
    try:
        idle = idle_actions(mdp, ties) if found.verdict == "verified" else {}
    except LimitError as error:
        return replace(found, details=details, notes=((f"Note: {error}.",),))
    if idle:
        labels = {mdp.label(s): [*map(mdp.label, own)] for s, own in idle.items()}
        details["idle"] = labels.popitem()[1] if quantity.args else labels
        notes += [_idle_note(mdp, s, own) for s, own in idle.items()]
    return replace(found, details=details, notes=tuple(notes))


def _idle_note(mdp: MDP, s: Hashable, idle: Sequence[Hashable]) -> Words:
    verb, them = (" tie", "them") if idle[1:] else (" ties", "it")
    return (
        "In ",
        *names(mdp, s),
        ", ",
        *listed(names(mdp, *idle)),
        f"{verb}, but no optimal policy takes {them}.",
    )


def attains(mdp: MDP, fixed: Mapping[Hashable, Hashable]) -> bool | None:
    """Whether, throughout the range, some optimal deterministic policy takes all of these actions.

    So with an action for every state, it is whether that policy attains V*. None is undecided.
    """
    try:
        best = confirmed(mdp)
        if False in (plain := best.allows(fixed)) or all(plain):
            return all(plain)
        for s in mdp.states:
            V = Quantity("V", names(mdp, s), "*")
            defined = [(where, value) for where, value in best.values(V) if value != UNDEFINED]
            within = formula(confirmed(mdp, fixed).values(V), mdp.domain)
            if not (same := is_formula(within, defined, mdp.domain)):
                return same
    except (Refuted, Unknown, LimitError):
        return None
    return True


def idle_actions(mdp: MDP, ties: Ties) -> dict[Hashable, tuple[Hashable, ...]]:
    """The actions that tie, but that no optimal deterministic policy ever takes. That needs discount 1."""
    if not isinstance(optimum(mdp)[0].best, Total):
        return {}
    tied = [(s, a) for s, own in ties.items() for a in mdp.actions(s) if any(a in (t or ()) for _, t in own)]
    if len(tied) * len(mdp.states) > MAX_TRACED:
        raise _too_many_ties()
    plain = {(s, a): confirmed(mdp).allows({s: a}) for s, a in tied}
    if sum(found == [None] for found in plain.values()) * len(mdp.states) > MAX_TRIED:
        raise _too_many_ties()

    def is_idle(s: Hashable, a: Hashable) -> bool:
        if plain[s, a] == [None]:
            return len(ties[s]) == 1 and attains(mdp, {s: a}) is False
        whole = len(ties[s]) == len(plain[s, a])  # no region is cut by a tie
        return whole and all(
            taken is False for taken, (_, own) in zip(plain[s, a], ties[s], strict=True) if a in (own or ())
        )

    idle: dict[Hashable, tuple[Hashable, ...]] = {}
    for s, a in tied:
        if is_idle(s, a):
            idle[s] = (*idle.get(s, ()), a)
    return idle


def _too_many_ties() -> LimitError:
    return LimitError("there are too many ties to say which of them an optimal policy takes")


def confirmed(
    mdp: MDP, fixed: Mapping[Hashable, Hashable] | None = None, average: bool = False
) -> Optimality:
    """The optimum, once the checker has confirmed it."""
    if (key := (Optimality, frozenset((fixed or {}).items()), average)) not in mdp.cache:
        certificate = [part.certificate for part in optimum(mdp, fixed, average)]
        mdp.cache[key] = Optimality(mdp, certificate, fixed, average)
    return mdp.cache[key]


def _explain(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None) -> Derivation:
    from symmdp.explain.optimal import explain_optimum

    each: dict[Quantity, Term] = {}
    for x, value in claims.items():
        if x.kind == "pi" and not x.args:
            states = (replace(x, args=names(mdp, s)) for s in asked_states(mdp, x))
            each |= zip(states, value.children, strict=True)
        else:
            each[x] = value
    return explain_optimum(mdp, each, [(region.policy, region.term) for region in regions_of(mdp)], method)


def _explain_gain(mdp: MDP, claims: Mapping[Quantity, Term], method: str | None) -> Derivation:
    from symmdp.explain.optimal import explain_optimum

    plans = [(region.policy, region.term) for region in regions_of(mdp, average=True)]
    return explain_optimum(mdp, claims, plans, method)
