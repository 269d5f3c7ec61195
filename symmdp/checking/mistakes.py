"""Common mistakes, each applied to the model's own equation for a quantity."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice

from symmdp.algebra import Exact, Rational, evaluate, to_term
from symmdp.checking.riccati import Formulas
from symmdp.checking.verdicts import Mistake
from symmdp.model import MDP
from symmdp.model.control import LinearQuadratic
from symmdp.model.quantities import names, pair_of, resolve, state_of, steps_of
from symmdp.syntax.term import ONE, ZERO, Name, Quantity, Term, joined, substitute, term

MAX_PLACES = 30  # in one equation, at which each mistake is tried
MISTAKES = {
    name: Mistake(name, words)
    for name, words in {
        "off-by-one": "The count is out by one: check where the sum starts and where it ends.",
        "in-place-sweep": "This uses a new value from the same sweep. Each sweep reads only the one before.",
        "dropped-discount": "The discount is missing before the next state's value.",
        "dropped-reward": "The reward for the step is missing.",
        "discounted-reward": "The immediate reward is discounted too. Only what comes later is.",
        "swapped-probabilities": "Two of the probabilities have changed places.",
        "sign-error": "A sign is the wrong way round.",
        "max-for-expectation": "This takes the best case, where the average over what may happen belongs.",
        "expectation-for-max": "This averages over the actions, where the best of them belongs.",
        "terminal-twice": "The reward for ending counts twice: in the last step and as the end's value.",
        "same-state": "This has the value of the state that is left, where that of the next state belongs.",
        "dropped-probabilities": "The outcomes are added up without their probabilities.",
        "dropped-state-cost": "The cost of the state, Q, is missing.",
        "dropped-control-cost": "The cost of the control, KᵀRK, is missing.",
        "unsquared-loop": "A + BK is not squared. The next state is (A + BK)x, and its cost is quadratic.",
        "transposed-loop": "The transpose is on the wrong side: the later cost is (A + BK)ᵀP(A + BK).",
        "unstable-policy": "This solves the Bellman equation, but the policy is unstable, so the cost is ∞.",
        "wrong-root": "This is the negative root. A cost cannot be negative.",
        "flipped-inequality": "The inequality points the wrong way.",
        "wrong-boundary": "This is right except at the boundary: check whether the inequality is strict.",
    }.items()
}


@dataclass(frozen=True)
class Step:
    """One outcome's share of a backup: probability·(reward + discount·later)."""

    probability: Term
    reward: Term
    discount: Term
    later: Term
    next: Hashable

    @property
    def payoff(self) -> Term:
        return self.reward + self.discount * self.later


@dataclass(frozen=True)
class Backup:
    """The right side of a Bellman equation, in parts that a mistake can change."""

    actions: tuple[tuple[Step, ...], ...]
    weights: tuple[Term, ...]
    over_actions: str
    over_outcomes: str = "+"

    @property
    def term(self) -> Term:
        means = (
            joined(
                self.over_outcomes,
                (times(step.probability, step.payoff, self.over_outcomes) for step in steps),
            )
            for steps in self.actions
        )
        return joined(
            self.over_actions,
            (times(w, x, self.over_actions) for w, x in zip(self.weights, means, strict=True)),
        )


def times(weight: Term, x: Term, op: str) -> Term:
    return weight * x if op == "+" and weight != ONE else x


def backup_of(mdp: MDP, x: Quantity) -> Backup | None:
    if x.kind not in ("V", "Q", "A", "delta", "r") or state_of(mdp, x) in mdp.terminal or x.steps == ZERO:
        return None
    s, left = state_of(mdp, x), steps_of(mdp, x)
    policy = None if len(x.args) == 2 else resolve(mdp, replace(x, kind="V")).policy
    if policy is None:
        weights = {pair_of(mdp, x)[1]: Rational(1)}
    else:
        weights = (
            dict.fromkeys(mdp.actions(s), Rational(1)) if policy == "*" else dict(mdp.policy_named(policy)[s])
        )
    ahead = replace(x, kind="V", steps=None if left is None else term(left - 1))
    discount = to_term(mdp.discount, mdp.decimals)
    actions = tuple(
        tuple(
            Step(
                to_term(p, mdp.decimals),
                to_term(r, mdp.decimals),
                discount,
                ZERO if x.kind == "r" else replace(ahead, args=names(mdp, after)),
                after,
            )
            for after, p, r in mdp.outcomes[s][a]
        )
        for a in weights
    )
    best = "min" if mdp.minimise else "max"
    return Backup(
        actions, tuple(to_term(w, mdp.decimals) for w in weights.values()), best if policy == "*" else "+"
    )


def wrong_equations(mdp: MDP, quantity: Quantity, everywhere: bool = False) -> Iterator[tuple[Mistake, Term]]:
    """Each common mistake, with the right side that it gives to the quantity's equation.

    A mistake is made in all the terms at once and then, unless `everywhere`, in each of them alone.
    """
    x = resolve(mdp, quantity)
    if isinstance(mdp, LinearQuadratic):
        yield from ((MISTAKES[name], side) for name, side in Formulas(mdp, x).wrong())
    if (right := backup_of(mdp, x)) is None:
        return
    baseline = [-replace(x, kind="V", args=x.args[:1])] if x.kind in ("A", "delta") else []
    seen = {right}
    for name, backup in slips(mdp, x, right, everywhere):
        if backup not in seen:
            seen.add(backup)
            yield MISTAKES[name], joined("+", [backup.term, *baseline])


def slips(mdp: MDP, x: Quantity, right: Backup, everywhere: bool) -> list[tuple[str, Backup]]:
    places = [(i, j) for i, steps in enumerate(right.actions) for j in range(len(steps))]
    by_action = [[place for place in places if place[0] == i] for i in range(len(right.actions))]
    choices = [places] if everywhere else [places, *by_action, *([place] for place in places)][:MAX_PLACES]
    found = [
        (name, changed(right, {(i, j): change(right.actions[i][j]) for i, j in chosen}))
        for name, change in step_slips(mdp, x)
        for chosen in choices
    ]
    best, n = "min" if mdp.minimise else "max", len(right.weights)
    found += [("swapped-probabilities", backup) for backup in islice(swaps(right), MAX_PLACES)]
    found.append(("max-for-expectation", replace(right, over_outcomes=best)))
    found.append(("max-for-expectation", replace(right, over_actions=best)))
    if right.over_actions != "+" and n > 1:
        found.append(("expectation-for-max", replace(right, over_actions="+", weights=(ONE / n,) * n)))
    return sorted(found, key=lambda slip: list(MISTAKES).index(slip[0]))


def step_slips(mdp: MDP, x: Quantity) -> Iterator[tuple[str, Callable[[Step], Step]]]:
    """The mistakes that can be made in one outcome's term."""
    s = state_of(mdp, x)

    def fresh(step: Step, direction: int) -> Step:
        done = (mdp.index[s] - mdp.index[step.next]) * direction > 0
        return replace(step, later=replace(x, kind="V", args=names(mdp, step.next))) if done else step

    def without(step: Step, part: Exact) -> Step:
        return replace(step, reward=to_term(evaluate(step.reward) - part, mdp.decimals))

    def at_the_end(change: Callable[[Step], Step]) -> tuple[str, Callable[[Step], Step]]:
        return "terminal-twice", lambda step: change(step) if step.next in mdp.terminal else step

    yield "dropped-reward", lambda step: replace(step, reward=ZERO)
    yield "dropped-reward", lambda step: without(step, mdp.state_rewards.get(s, 0))
    yield "dropped-reward", lambda step: without(step, mdp.entry_rewards.get(step.next, 0))
    yield "discounted-reward", lambda step: replace(step, reward=step.discount * step.reward)
    yield "sign-error", lambda step: replace(step, reward=-step.reward)
    yield "dropped-probabilities", lambda step: replace(step, probability=ONE)
    if x.kind == "r":
        return
    if x.steps is not None:
        yield "in-place-sweep", lambda step: fresh(step, 1)
        yield "in-place-sweep", lambda step: fresh(step, -1)
    yield "dropped-discount", lambda step: replace(step, discount=ONE)
    yield (
        "same-state",
        lambda step: replace(step, later=substitute(step.later, {Name(mdp.label(step.next)): x.args[0]})),
    )
    yield at_the_end(lambda step: replace(step, later=step.later + step.reward))
    yield at_the_end(lambda step: replace(step, reward=step.reward + step.later))
    yield at_the_end(lambda step: replace(step, reward=2 * step.reward))


def changed(backup: Backup, steps: dict[tuple[int, int], Step]) -> Backup:
    actions = (
        tuple(steps.get((i, j), step) for j, step in enumerate(old)) for i, old in enumerate(backup.actions)
    )
    return replace(backup, actions=tuple(actions))


def swaps(backup: Backup) -> Iterator[Backup]:
    for i, steps in enumerate(backup.actions):
        for (j, a), (k, b) in combinations(enumerate(steps), 2):
            yield changed(
                backup,
                {
                    (i, j): replace(a, probability=b.probability),
                    (i, k): replace(b, probability=a.probability),
                },
            )
    for i, j in combinations(range(len(backup.weights)), 2):
        weights = list(backup.weights)
        weights[i], weights[j] = weights[j], weights[i]
        yield replace(backup, weights=tuple(weights))
