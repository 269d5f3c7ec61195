"""Statements about a policy's actions, as comparisons of action values."""

from collections.abc import Hashable
from dataclasses import replace

from symmdp.answers.optimality.attaining import attains
from symmdp.checking.expansion import Expansion, name_of
from symmdp.checking.truth import Setting
from symmdp.checking.verdicts import Judgement, Undecided
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.quantities import names, state_of
from symmdp.syntax import to_text
from symmdp.syntax.symbols import INFIX
from symmdp.syntax.term import Apply, Binder, Name, Quantity, Term, apply, branches, is_a, joined, operands

Scores = dict[Term, Term]  # for each action, the number that the best actions make greatest


def is_choice(x: Term) -> bool:
    if isinstance(x, Quantity):
        return x.kind == "pi" and len(x.args) < 2
    return isinstance(x, Apply | Binder) and x.op in ("argmax", "argmin")


def is_about_choice(statement: Term) -> bool:
    return is_a(statement, *INFIX) and any(map(is_choice, statement.children))


def sides(statement: Term) -> tuple[Term, Term]:
    """The policy, and what is said of it."""
    left, right = statement.children
    return (left, right) if is_choice(left) else (right, left)


def is_whole_policy(statement: Term) -> bool:
    chooser, _ = sides(statement)
    return isinstance(chooser, Quantity) and not chooser.args


def comparisons(statement: Term, expansion: Expansion) -> list[Term]:
    """What π*(s) = a says, or π*(s) = {a, b}, or a whole policy."""
    if not is_a(statement, "=", "in", "!="):
        raise InputError("actions can only be equal or unequal")
    chooser, chosen = sides(statement)
    if is_whole_policy(statement):
        if is_choice(chosen):
            raise Undecided("compare two policies state by state")
        table = subjects(apply("=", chooser, chosen), expansion.mdp).items()
        said = joined("and", (claim(scores(x, expansion), actions, complete=False) for x, actions in table))
    else:
        said = by_cases(scores(chooser, expansion), chosen, expansion)
    return [apply("not", said)] if statement.op == "!=" else list(operands(said, "and"))


def by_cases(options: Scores, chosen: Term, expansion: Expansion) -> Term:
    if is_choice(chosen):
        others = scores(chosen, expansion)
        return joined("and", (apply("<=>", is_best(options, a), is_best(others, a)) for a in options))
    if not is_a(chosen, "cases"):
        return claim(options, chosen)
    said: list[Term] = []
    passed: list[Term] = []
    for actions, condition in branches(chosen):
        said.append(apply("=>", joined("and", [*passed, condition]), claim(options, actions)))
        passed.append(apply("not", condition))
    return joined("and", said)


def claim(options: Scores, chosen: Term, complete: bool = True) -> Term:
    """Each action is among the best and, where they are given as a set, no other is."""
    is_set = is_a(chosen, "set")
    actions = [name_of(a) for a in operands(chosen, "set")]
    others = [b for b in options if b not in actions] if is_set and complete else []
    best = [is_best(options, a) for a in actions]
    return joined("and", [*best, *(apply(">", options[actions[0]], options[b]) for b in others)])


def is_best(options: Scores, action: Term) -> Term:
    if action not in options:
        raise InputError(f"{to_text(action)} is not one of the actions {', '.join(map(to_text, options))}")
    return joined("and", (apply(">=", options[action], other) for b, other in options.items() if b != action))


def scores(chooser: Term, expansion: Expansion) -> Scores:
    if isinstance(chooser, Apply):
        pairs = [pair.children for pair in chooser.args]
        if any(is_a(score, "set", "tuple") for _, score in pairs):
            raise Undecided("it is not clear which action each of these numbers belongs to")
        return {a: score if chooser.op == "argmax" else -score for a, score in pairs}
    assert isinstance(chooser, Quantity)
    mdp = expansion.mdp
    if not chooser.args:
        raise InputError(f"{to_text(chooser)} is a whole policy, and not one state's action")
    if not (actions := names(mdp, *mdp.actions(state_of(mdp, chooser)))):
        raise InputError(f"{to_text(chooser.args[0])} is terminal, so it has no action")
    kind = "Q" if chooser.policy == "*" else "pi"
    values = {a: expansion(replace(chooser, kind=kind, args=(*chooser.args, a))) for a in actions}
    return {a: -x for a, x in values.items()} if mdp.minimise and kind == "Q" else values


def policy_table(mdp: MDP, chosen: Term) -> list[tuple[Name, Term]]:
    """Each state with its actions, from a policy's name, pairs, or actions in the order of the states."""
    if isinstance(chosen, Name) and chosen.text in (*mdp.policies, "uniform"):
        table = mdp.policy_named(chosen.text).items()
        return [(Name(mdp.label(s)), apply("set", *names(mdp, *actions))) for s, actions in table]
    listed = chosen.args if is_a(chosen, "set", "tuple") else (chosen,)
    if is_a(chosen, "matrix"):
        listed = tuple(entry for row in chosen.args for entry in row.children)
    if all(is_a(pair, "tuple") and len(pair.args) == 2 for pair in listed):
        return [(name_of(pair.children[0]), pair.children[1]) for pair in listed]
    for least in (1, 2):
        states = [Name(mdp.label(s)) for s in mdp.states if len(mdp.actions(s)) >= least]
        if len(states) == len(listed):
            return list(zip(states, listed, strict=True))
    raise InputError("a whole policy needs an action for each state, as in {high: wait, low: search}")


def subjects(statement: Term, mdp: MDP) -> dict[Quantity, Term]:
    """Each π(s) that a statement gives, with what it gives."""
    chooser, chosen = sides(statement)
    if not isinstance(chooser, Quantity) or is_choice(chosen) or is_a(statement, "!="):
        return {}
    if chooser.args:
        return {chooser: chosen}
    return {replace(chooser, args=(s,)): actions for s, actions in policy_table(mdp, chosen)}


def unattained(statement: Term, setting: Setting) -> Judgement | None:
    """At γ = 1 an action may tie, and yet be taken by no optimal policy. A set of ties commits to none."""
    mdp, taken = setting.mdp, dict[Hashable, Hashable]()
    for x, chosen in subjects(statement, mdp).items():
        only = operands(chosen, "set") if is_whole_policy(statement) else (chosen,)
        if (x.policy, x.steps) == ("*", None) and len(only) == 1 and not is_a(only[0], "set", "cases"):
            taken[state_of(mdp, x)] = mdp.action(state_of(mdp, x), name_of(only[0]).text)
    if mdp.discount != 1 or not taken or (outcome := attains(narrowed(setting), taken)):
        return None
    if outcome is None:
        raise Undecided("it is not known whether an optimal policy takes these actions")
    return Judgement("wrong", ("This ties for one step, but a policy that does it does not attain V*.",))


def narrowed(setting: Setting) -> MDP:
    """The model with the part of its range that is assumed as the whole of it."""
    mdp, condition = setting.mdp, setting.region.condition
    if mdp.domain.implies(condition):
        return mdp
    try:
        return mdp.replace(parameters={mdp.parameters[-1]: condition})
    except InputError:
        raise Undecided("it is not known whether an optimal policy takes these actions here") from None
