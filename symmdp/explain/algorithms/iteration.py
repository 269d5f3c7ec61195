"""The arithmetic of one cell in a table of sweeps."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from symmdp.algebra import to_term
from symmdp.explain.equations import tidy
from symmdp.model import MDP
from symmdp.proof.certificates.iteration import update
from symmdp.proof.derivation import Derivation, Step
from symmdp.syntax.term import Apply, Quantity, Term, equation, substitute, subterms


def explain_cell(mdp: MDP, cell: Quantity, in_place: bool, value: Callable[[Quantity], Term]) -> Derivation:
    """From the update rule and the cells that it reads, which are the hypotheses, to the cell's value."""
    rule, x = tidy(update(mdp, cell, in_place)), replace(cell, policy=None)
    read = {y: value(y) for y in subterms(rule) if isinstance(y, Quantity)}
    given = (equation(x, rule), *(equation(y, known) for y, known in read.items()))
    filled = substitute(rule, dict(read.items()))
    sides = dict.fromkeys([filled, _options_worked_out(mdp, filled), value(x)])
    statements = [equation(x, side) for side in sides]
    steps = [Step(statements[0], "algebra", given)]
    steps += [Step(new, "algebra", (old,)) for old, new in pairwise(statements)]
    return Derivation((x,), equation(x, value(x)), tuple(steps), given, mdp)


def _options_worked_out(mdp: MDP, x: Term) -> Term:
    def worked_out(option: Term) -> Term:
        exact = mdp.domain.value(option)
        return option if exact is None else to_term(exact, mdp.decimals)

    return x.map(worked_out) if isinstance(x, Apply) and x.op in ("max", "min") else x
