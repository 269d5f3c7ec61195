"""Statements about a policy's actions, as comparisons of action values."""

from collections.abc import Hashable
from dataclasses import replace

from symmdp.checking.expansion import Expansion, name_of
from symmdp.checking.verdicts import Undecided
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.quantities import names, state_of
from symmdp.syntax import to_text
from symmdp.syntax.term import Apply, Name, Quantity, Term, apply, branches, joined, operands

Scores = dict[Term, Term]  # for each action, the number that the best actions make greatest


def is_choice(x: Term) -> bool:
    return (isinstance(x, Quantity) and x.kind == "pi" and len(x.args) < 2) or (
        isinstance(x, Apply) and x.op in ("argmax", "argmin")
    )


def comparisons(statement: Apply, expansion: Expansion) -> list[Term]:
    """What π*(s) = a says, or π*(s) = {a, b}, or a whole policy."""
    chooser, chosen = statement.args if is_choice(statement.args[0]) else statement.args[::-1]
    if statement.op not in ("=", "in", "!="):
        raise InputError("actions can only be equal or unequal")
    if isinstance(chooser, Quantity) and not chooser.args:
        table = policy_table(expansion.mdp, chosen)
        found = [
            claim(scores(replace(chooser, args=(s,)), expansion), actions, complete=False)
            for s, actions in table
        ]
        said = joined("and", found)
    else:
        said = by_cases(scores(chooser, expansion), chosen, expansion)
    return [apply("not", said)] if statement.op == "!=" else list(operands(said, "and"))


def by_cases(options: Scores, chosen: Term, expansion: Expansion) -> Term:
    if is_choice(chosen):
        others = scores(chosen, expansion)
        return joined("and", (apply("<=>", is_best(options, a), is_best(others, a)) for a in options))
    if not (isinstance(chosen, Apply) and chosen.op == "cases"):
        return claim(options, chosen)
    said, passed = [], []
    for actions, condition in branches(chosen):
        said.append(apply("=>", joined("and", [*passed, condition]), claim(options, actions)))
        passed.append(apply("not", condition))
    return joined("and", said)


def claim(options: Scores, chosen: Term, complete: bool = True) -> Term:
    """Each action is among the best and, where they are given as a set, no other is."""
    is_set = isinstance(chosen, Apply) and chosen.op == "set"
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
        if any(getattr(score, "op", "") in ("set", "tuple") for _, score in pairs):
            raise Undecided("it is not clear which action each of these numbers belongs to")
        return {a: score if chooser.op == "argmax" else -score for a, score in pairs}
    assert isinstance(chooser, Quantity)
    mdp = expansion.mdp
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
    listed = chosen.args if isinstance(chosen, Apply) and chosen.op in ("set", "tuple") else (chosen,)
    if isinstance(chosen, Apply) and chosen.op == "matrix":
        listed = tuple(entry for row in chosen.args for entry in row.children)
    if all(isinstance(pair, Apply) and pair.op == "tuple" and len(pair.args) == 2 for pair in listed):
        return [(name_of(pair.children[0]), pair.children[1]) for pair in listed]
    for least in (1, 2):
        states = [Name(mdp.label(s)) for s in mdp.states if len(mdp.actions(s)) >= least]
        if len(states) == len(listed):
            return list(zip(states, listed, strict=True))
    raise InputError("a whole policy needs an action for each state, as in {high: wait, low: search}")


def commitments(statement: Apply, mdp: MDP) -> dict[Hashable, Hashable]:
    """The actions that a statement says one optimal policy takes. A set of ties commits to none."""
    chooser, chosen = statement.args if is_choice(statement.args[0]) else statement.args[::-1]
    if (
        not isinstance(chooser, Quantity)
        or (chooser.policy, chooser.steps) != ("*", None)
        or statement.op == "!="
    ):
        return {}
    table = [(chooser.args[0], chosen)] if chooser.args else policy_table(mdp, chosen)
    taken = ((to_text(s), name_of(a).text) for s, a in table if isinstance(a, Name) or not a.children)
    return {mdp.state(s): mdp.action(s, a) for s, a in taken}
