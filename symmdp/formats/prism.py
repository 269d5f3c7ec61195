"""Writing the PRISM language, which Storm reads too.

It has no discount, so each step goes to an absorbing state with probability 1 − γ. The value is then the
expected reward until that state or a terminal one, all of which have the label "end".
"""

import re
from collections.abc import Mapping
from functools import cache

from symmdp.algebra import Exact, Rational, to_term, total
from symmdp.formats.description import number_text
from symmdp.formats.exporting import merged, refuse_unheld, unheld
from symmdp.formats.files import VERSION
from symmdp.model import MDP, Outcome, State
from symmdp.syntax import to_source
from symmdp.syntax.symbols import GREEK
from symmdp.syntax.term import Apply, Sym, Term

FORMAT = "the PRISM language"

Choices = Mapping[State, Mapping[str, tuple[Outcome, ...]]]
Command = tuple[str, int, dict[int, Exact], Exact]  # action, state, probability of each next state, reward


def to_prism(mdp: MDP) -> str:
    """A dtmc where the model has a `policy` or no choice, and otherwise an mdp."""
    refuse_unheld(mdp, FORMAT, ("start", "policy", "objective", "parameters"))
    is_dtmc = mdp.is_chain or mdp.policy is not None
    choices = _under_policy(mdp) if is_dtmc else _with_actions(mdp)
    if mdp.discount == 1:
        _require_an_end(mdp, choices)
    commands = [_command(mdp, s, a, outcomes) for s, own in choices.items() for a, outcomes in own.items()]
    ends = range(len(choices), len(mdp.states) + 1)
    initial = _initial(mdp, commands)
    formula = cache(lambda x: re.sub(r"(\d{10,})", r"\1.0", to_source(_translated(mdp, to_term(x)))))
    ended = f"s>={ends[0]} & s<={ends[-1]}"
    lines = [*_comments(mdp, is_dtmc, initial), "", "dtmc" if is_dtmc else "mdp", ""]
    lines += [f"const double {_constant(mdp, name)}; // {name!a}" for name in mdp.parameters]
    lines += ["", "module process", f"  s : [0..{max(ends[-1], initial)}] init {initial};"]
    for action, state, moves, _ in commands:
        updates = " + ".join(f"({formula(p)}) : (s'={after})" for after, p in moves.items() if p)
        lines.append(f"  [{action}] s={state} -> {updates};")
    lines += [
        f"  [] {ended} -> 1 : (s'=s);",
        "endmodule",
        "",
        f'label "end" = {ended};',
        "",
        'rewards "reward"',
    ]
    lines += [f"  [{action}] s={state} : {formula(reward)};" for action, state, _, reward in commands]
    return "\n".join([*lines, "endrewards", ""])


def _with_actions(mdp: MDP) -> Choices:
    names = {a: f"a{i}_{re.sub('[^A-Za-z0-9]+', '_', mdp.label(a))}" for i, a in enumerate(mdp.all_actions)}
    return {s: {names[a]: outcomes for a, outcomes in own.items()} for s, own in mdp.outcomes.items() if own}


def _under_policy(mdp: MDP) -> Choices:
    policy, choices = mdp.policy_named("pi"), {}
    for state, own in mdp.outcomes.items():
        if own and state not in policy:
            raise unheld(FORMAT, f"policy, which is not defined in {mdp.label(state)}", "policy")
        if own:
            steps = ((weight, outcome) for a, weight in policy[state].items() for outcome in own[a])
            choices[state] = {"": tuple(Outcome(after, weight * p, r) for weight, (after, p, r) in steps)}
    return choices


def _require_an_end(mdp: MDP, choices: Choices) -> None:
    """Undiscounted, PRISM gives infinity wherever the end may be missed, even if nothing is paid."""
    endless = {state: set(own) for state, own in choices.items()}  # actions not yet known to risk the end
    leading_to: dict[State, list[tuple[State, str]]] = {}
    for state, own in choices.items():
        for action, outcomes in own.items():
            for outcome in outcomes:
                leading_to.setdefault(outcome.next, []).append((state, action))
    ending = list(mdp.terminal)
    for after in ending:
        for state, action in leading_to.get(after, ()):
            if action in endless[state]:
                endless[state].remove(action)
                ending += [] if endless[state] else [state]
    for state in filter(endless.get, endless):
        what = f"discount of 1, since the process can go on for ever from {mdp.label(state)}"
        raise unheld(FORMAT, what, "discount")


def _command(mdp: MDP, state: State, action: str, outcomes: tuple[Outcome, ...]) -> Command:
    moves = {
        mdp.index[s]: mdp.discount * total(p for _, p, _ in group) for s, group in merged(outcomes).items()
    }
    reward = total(p * (r + mdp.discount * mdp.terminal.get(after, 0)) for after, p, r in outcomes)
    return action, mdp.index[state], moves | {len(mdp.states): 1 - mdp.discount}, reward


def _initial(mdp: MDP, commands: list[Command]) -> int:
    """The initial state. For a distribution it is an added one, whose undiscounted step joins `commands`."""
    start = mdp.start or {mdp.states[0]: Rational(1)}
    if len(start) == 1 and (only := next(iter(start))) not in mdp.terminal:
        return mdp.index[only]
    reward = total(p * mdp.terminal.get(state, 0) for state, p in start.items())
    commands.append(("", len(mdp.states) + 1, {mdp.index[state]: p for state, p in start.items()}, reward))
    return len(mdp.states) + 1


def _comments(mdp: MDP, is_dtmc: bool, initial: int) -> list[str]:
    operator = "R" if is_dtmc else "Rmin" if mdp.minimise else "Rmax"
    lines = [
        f"Written by symmdp, format version {VERSION}",
        f'The value of the initial state is {operator}=? [F "end"]',
        *(["The actions are chosen by the model's policy."] if is_dtmc and not mdp.is_chain else []),
        *([f"Range: {number_text(mdp.domain.condition)!a}"] if mdp.domain.conditions else []),
        *(f"s={i} is {mdp.label(state)!a}" for i, state in enumerate(mdp.states)),
        f"s={len(mdp.states)} is where discounting stops the process",
        *([f"s={initial} draws the start"] if initial > len(mdp.states) else []),
    ]
    return [f"// {line}" for line in lines]


def _constant(mdp: MDP, name: str) -> str:
    """Greek letters keep their names. Any other name might be reserved, and gets a prefix."""
    if name in GREEK:
        return name
    return f"x_{name}" if name.isascii() and name.isidentifier() else f"x{mdp.parameters.index(name)}"


def _translated(mdp: MDP, x: Term) -> Term:
    if isinstance(x, Sym):
        return Sym(_constant(mdp, x.name))
    x = x.map(lambda child: _translated(mdp, child))
    return Apply("pow", x.args) if isinstance(x, Apply) and x.op == "^" else x
