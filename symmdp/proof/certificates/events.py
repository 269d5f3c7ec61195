"""The probability of a trajectory, and beliefs, from the model's rows as written.

A trajectory's probability is a product: the start, and then at each step the policy, the transition and the
observation. Where parts of it are left unsaid, the products are added up, working back from the end.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from typing import NamedTuple

from symmdp.algebra import Exact, Piece, Rational, Region, agrees, to_term, total
from symmdp.algebra.cases import Decide, case_by_case
from symmdp.errors import LimitError
from symmdp.model import MDP
from symmdp.model.events import Moment, Story, history, sensor, start_of, step_of, stories
from symmdp.model.quantities import names, state_of
from symmdp.proof.certificates.rows import Move, moves, weighted
from symmdp.proof.verdict import require
from symmdp.syntax import to_text
from symmdp.syntax.term import GIVEN, UNDEFINED, Apply, Quantity, Term, apply, joined

MAX_PATHS = 64  # that are written out in one equation
ZERO, ONE = Rational(0), Rational(1)


class Factor(NamedTuple):
    name: Term  # such as π(a | s)
    value: Exact
    by_agent: bool = False


def following(mdp: MDP, s: Hashable, a: Hashable) -> Sequence[Move]:
    return [Move(ONE, ZERO, s)] if s in mdp.terminal else moves(mdp)[s][a]


def _seen(mdp: MDP, o: Hashable, a: Hashable, s: Hashable) -> Exact:
    return ONE if o is None else sensor(mdp).given(mdp.all_actions[0] if a is None else a, s).get(o, ZERO)


def _arrivals(mdp: MDP, now: Moment, then: Moment, s: Hashable, a: Hashable, decide: Decide) -> dict:
    """The probability of each next state that fits, with a reward that fits."""
    found: dict[Hashable, Exact] = {}
    for p, r, next in following(mdp, s, a):
        if then.state in (None, next) and (now.reward is None or decide(r - now.reward, "=")):
            found[next] = found.get(next, 0) + p
    return found


def probability(story: Story, decide: Decide) -> Exact:
    mdp, steps = story.model, list(pairwise(story.moments))
    first = story.moments[0]
    layers = [
        {
            s: p * _seen(mdp, first.observation, None, s)
            for s, p in story.start.items()
            if first.state in (None, s)
        }
    ]
    links = []
    for now, then in steps:
        links.append(
            {
                s: [
                    (next, weight)
                    for a, chosen in story.choices(now, s).items()
                    for next, p in _arrivals(mdp, now, then, s, a, decide).items()
                    if (weight := chosen * p * _seen(mdp, then.observation, a, next))
                ]
                for s, w in layers[-1].items()
                if w
            }
        )
        layers.append({next: ONE for ahead in links[-1].values() for next, _ in ahead})
    rest = dict.fromkeys(layers[-1], ONE)
    for link in reversed(links):
        rest = {s: total(w * rest[next] for next, w in ahead) for s, ahead in link.items()}
    return total(w * rest[s] for s, w in layers[0].items() if w)


def _stories(mdp: MDP, quantity: Quantity) -> tuple[Story, Story | None]:
    if quantity.kind == "Pr":
        return stories(mdp, quantity)
    return (past := history(mdp, quantity)).ending_in(state_of(mdp, quantity)), past


def chances(mdp: MDP, quantity: Quantity, region: Region) -> list[Piece]:
    """Pr(…) or b(s | …), by cases. It is undefined where what is given cannot happen."""
    whole, given = _stories(mdp, quantity)

    def in_one_case(decide: Decide) -> Exact | Term:
        evidence = probability(given, decide) if given else ONE
        return probability(whole, decide) / evidence if decide(evidence, "!=") else UNDEFINED

    return [Piece(*case) for case in case_by_case(region, in_one_case)]


def check_chance(mdp: MDP, quantity: Quantity, claimed: Exact | Term, region: Region) -> None:
    right = agrees(claimed, chances(mdp, quantity, region), region)
    require(right, f"the value given for {to_text(quantity)} is wrong")


def paths(story: Story) -> list[list[Factor]]:
    """Each way in which the story can happen, factor by factor."""
    mdp, first = story.model, story.moments[0]

    def decide(x: Exact, op: str) -> bool:
        if x and not mdp.domain.holds(x, "!="):
            raise LimitError("which rewards fit depends on the parameters")
        return not x

    found = [
        (s, [*[Factor(Quantity("Pr", names(mdp, s)), p)] * (p != 1), *_observed(mdp, first, None, s)])
        for s, p in story.start.items()
        if first.state in (None, s)
    ]
    for k, (now, then) in enumerate(pairwise(story.moments), 2):
        unsaid = k == len(story.moments) and then == Moment()
        longer = (
            (next, [*factors, *more])
            for s, factors in found
            for next, more in _step(story, now, then, s, decide, unsaid)
            if all(factor.value for factor in (*factors, *more))
        )
        if len(found := list(islice(longer, MAX_PATHS + 1))) > MAX_PATHS:
            raise LimitError(f"this can happen in more than the limit of {MAX_PATHS} ways")
    return [factors for _, factors in found]


def _step(
    story: Story, now: Moment, then: Moment, s: Hashable, decide: Decide, unsaid: bool
) -> Iterator[tuple[Hashable, list[Factor]]]:
    mdp = story.model
    lone = len(mdp.states) - len(mdp.terminal) == 1 and now.state is None  # as in a bandit
    reward = [] if now.reward is None else [to_term(now.reward, mdp.decimals)]
    for a, chosen in story.choices(now, s).items():
        acts = mdp.has_actions and s not in mdp.terminal
        cause = names(mdp, *[s] * (not lone or not acts), *[a] * acts)
        policy = Apply("pi", (cause[-1], GIVEN, cause[0]) if cause[1:] else cause)
        agent = [Factor(policy, chosen, True)] * (acts and not now.imposed and not mdp.is_chain)
        arrivals = _arrivals(mdp, now, then, s, a, decide)
        if unsaid:
            yield (
                None,
                [*agent, *(Factor(Apply("p", (r, GIVEN, *cause)), total(arrivals.values())) for r in reward)],
            )
            continue
        for next, p in arrivals.items():
            effect = [*names(mdp, next) * (len(mdp.states) > 1 or not reward), *reward]
            moved = Factor(Apply("p", (*effect, GIVEN, *cause)), p)
            yield next, [*agent, moved, *_observed(mdp, then, a, next)]


def _observed(mdp: MDP, moment: Moment, a: Hashable, s: Hashable) -> list[Factor]:
    if (o := moment.observation) is None:
        return []
    return [Factor(Apply("O", (*names(mdp, o), GIVEN, *names(mdp, s))), _seen(mdp, o, a, s))]


def chain_rule(mdp: MDP, quantity: Quantity) -> Term:
    """Pr(…), as a sum of products, over the same for what is given. Only a lone product keeps its 1s."""

    def summed(story: Story) -> Term:
        found = paths(story)
        kept = (
            [f.value for f in factors if f.value != 1 or (len(found) == 1 and not given)] for factors in found
        )
        return joined("+", (joined("*", (to_term(x, mdp.decimals) for x in values)) for values in kept))

    whole, given = stories(mdp, quantity)
    return summed(whole) / summed(given) if given else summed(whole)


def bayes_rule(mdp: MDP, quantity: Quantity) -> Term:
    """b(s | …), from the last belief: predict where the action leads, and weigh by what is seen."""
    moments, s, steps = history(mdp, quantity).moments, state_of(mdp, quantity), quantity.args[1:]
    if not steps:
        return to_term(start_of(mdp, quantity).get(s, ZERO), mdp.decimals)
    a, o = step_of(mdp, steps[-1])
    a = mdp.all_actions[0] if a is None and len(mdp.all_actions) == 1 else a
    inflow = _inflow(mdp, a) if moments[1:] else {t: {t: ONE} for t in mdp.states}

    def before(t: Hashable, *more: Term) -> Term:
        return replace(quantity, args=(*names(mdp, t), *steps[:-1], *more))

    def predicted(t: Hashable) -> Term:
        return weighted(mdp, ((p, before(origin)) for origin, p in inflow[t].items()))

    if o is None:
        able = [t for t in mdp.states if t in mdp.terminal or a in moves(mdp)[t]]
        return predicted(s) if len(able) == len(mdp.states) else predicted(s) / joined("+", map(before, able))
    moving = any(set(inflow[t]) != {t} for t in mdp.states)
    nameable = a is not None and mdp.label(a) not in mdp.vocabulary.observations

    def joint(t: Hashable) -> list[tuple[Exact, Term]]:
        prior = before(t, apply("tuple", *names(mdp, a))) if moving and nameable else predicted(t)
        return [(_seen(mdp, o, a, t), prior)] if inflow[t] else []

    return weighted(mdp, joint(s)) / weighted(mdp, (part for t in mdp.states for part in joint(t)))


def _inflow(mdp: MDP, a: Hashable) -> dict[Hashable, dict[Hashable, Exact]]:
    """The probability of coming to each state from each other, by an action or, for None, by the only one."""
    inflow: dict[Hashable, dict[Hashable, Exact]] = {t: {} for t in mdp.states}
    for s, own in moves(mdp).items():
        taken = next(iter(own), None) if a is None else a
        for p, _, t in following(mdp, s, taken) if taken in own or not own else ():
            inflow[t][s] = inflow[t].get(s, 0) + p
    return inflow
