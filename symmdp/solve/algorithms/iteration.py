"""Dynamic programming as it is taught, in exact arithmetic: sweeps over the states, and policy iteration."""

from collections.abc import Callable, Hashable, Mapping, Sequence

from symmdp.algebra import Exact, Rational, Vector, fixed_point, reachable, total
from symmdp.algebra.extremes import Value
from symmdp.algebra.recurrence import effort, require_within_limit
from symmdp.errors import InputError
from symmdp.model import MDP, Policy
from symmdp.progress import tracked
from symmdp.solve.chain import backup, induced_chain, left_out

Row = Mapping[Hashable, Value]  # by state, or by state and action


def action_values(mdp: MDP, s: Hashable, V: Row) -> dict[Hashable, Value]:
    return {a: backup(outcomes, mdp.discount, V.__getitem__) for a, outcomes in mdp.outcomes[s].items()}


def sweep(mdp: MDP, policy: Policy | None, in_place: bool, old: Row) -> Row:
    """One sweep of policy evaluation or, without a policy, of value iteration."""
    new = dict(old)
    V = new if in_place else old
    for s in (s for s in old if s not in mdp.terminal):
        if policy is None:
            new[s] = mdp.order.best(list(action_values(mdp, s, V).values()))
        else:
            new[s] = _expected(mdp, s, policy[s], V)
    return new


def followed(mdp: MDP, policies: Sequence[Policy]) -> list[Row]:
    """The values with 0, 1, 2… decisions left, where the t-th decision is made by the t-th policy."""
    remaining = reversed(policies)

    def step(later: Row) -> Row:
        policy = next(remaining)
        known = (s for s in policy if all(o.next in later for a in policy[s] for o in mdp.outcomes[s][a]))
        return {**{s: _expected(mdp, s, policy[s], later) for s in known}, **mdp.terminal}

    return repeated(mdp, step, {s: mdp.terminal.get(s, Rational(0)) for s in mdp.states}, len(policies))


def _expected(mdp: MDP, s: Hashable, choice: Mapping[Hashable, Exact], V: Row) -> Value:
    return total(w * backup(mdp.outcomes[s][a], mdp.discount, V.__getitem__) for a, w in choice.items())


def q_sweep(mdp: MDP, old: Row) -> Row:
    """One sweep of Q-value iteration."""
    V = {s: mdp.order.best([old[s, a] for a in own]) for s, own in mdp.outcomes.items() if own}
    V |= mdp.terminal
    return {(s, a): q for s in mdp.states for a, q in action_values(mdp, s, V).items()}


def repeated(mdp: MDP, step: Callable[[Row], Row], start: Row, times: int) -> list[Row]:
    """The start, and the row after each step."""
    rows, done = [start], 0.0
    for k in tracked(range(times), "Sweeping", times):
        each = len(mdp.table.next) * max(map(effort, rows[-1].values()), default=1)
        require_within_limit(done + each * (times - k))
        done += each
        rows.append(step(rows[-1]))
    return rows


def best_actions(mdp: MDP, Q: Row) -> list[Hashable]:
    """Those that are best throughout the range of the parameters, which may be none."""
    return [a for a, q in Q.items() if all(mdp.order.is_as_good(q, other) for other in Q.values())]


def policy_iteration(mdp: MDP, policy: Policy) -> list[Policy]:
    """Each policy is greedy for the values of the one before, and the last is greedy for its own."""
    policies = [policy]
    while True:
        V = _evaluated(mdp, policy, first=len(policies) == 1)
        policy = {s: _improved(mdp, s, choice, V) for s, choice in policy.items()}
        if policy == policies[-1]:
            return policies
        policies.append(policy)


def _improved(mdp: MDP, s: Hashable, choice: Mapping[Hashable, Exact], V: Row) -> dict[Hashable, Exact]:
    """The present action if it is among the best, and otherwise the first of them."""
    if not (best := best_actions(mdp, action_values(mdp, s, V))):
        raise InputError(
            f"the greedy action in {mdp.label(s)} depends on {' or '.join(mdp.parameters)}; "
            "fix a value, or ask for pi* to see every case"
        )
    return dict(choice) if len(choice) == 1 and set(choice) <= set(best) else {best[0]: Rational(1)}


def _evaluated(mdp: MDP, policy: Policy, first: bool) -> Row:
    for s in (s for s in mdp.states if s not in policy and s not in mdp.terminal):
        raise left_out(mdp, policy, s)
    if mdp.discount == 1 and (endless := [s for s in mdp.states if s not in _distances(mdp, policy)][:1]):
        which, advice = ("first", "start from one that ends") if first else ("improved", "ask for V* instead")
        raise InputError(
            f"at discount 1 policy iteration needs policies that are sure to end, and the {which} policy "
            f"may never end from {mdp.label(endless[0])}; {advice}, or lower the discount"
        )
    chain = induced_chain(mdp, policy)
    values: Vector = fixed_point(chain.r, mdp.discount, chain.P)
    return {s: values[i] for s, i in chain.index.items()}


def first_policy(mdp: MDP) -> Policy:
    """Each state's first action. At discount 1 it is the first that can bring a terminal state nearer."""
    distance = _distances(mdp, mdp.outcomes) if mdp.discount == 1 else {}

    def gap(s: Hashable, a: Hashable) -> int:
        return min((distance.get(t, len(distance)) for t in _possible(mdp, s, a)), default=len(distance))

    return {s: {min(own, key=lambda a: gap(s, a)): Rational(1)} for s, own in mdp.outcomes.items() if own}


def _possible(mdp: MDP, s: Hashable, a: Hashable) -> Sequence[Hashable]:
    return [next for next, p, _ in mdp.outcomes[s][a] if mdp.domain.holds(p, ">")]


def _distances(mdp: MDP, choices: Mapping[Hashable, Mapping]) -> dict[Hashable, int]:
    """The fewest steps in which these actions can lead from each state to a terminal one."""
    sources: dict[Hashable, list[Hashable]] = {s: [] for s in mdp.states}
    for s, actions in choices.items():
        for next in (next for a in actions for next in _possible(mdp, s, a)):
            sources[next].append(s)
    return reachable(mdp.terminal, sources.__getitem__)
