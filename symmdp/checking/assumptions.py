"""The model, and the part of its range, that a student's assumptions leave."""

from contextlib import suppress

from symmdp.algebra import evaluate, numerator, variables
from symmdp.checking.equations import root
from symmdp.checking.expansion import Expansion
from symmdp.checking.truth import Setting
from symmdp.checking.vectors import paired
from symmdp.checking.verdicts import Undecided
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.syntax import to_text
from symmdp.syntax.term import Sym, Term, is_a, joined, operands


def assuming(mdp: MDP, condition: Term) -> Setting:
    """The part of the range where a condition holds. Fixing a parameter or a clock makes a new model."""
    parts = [part for link in operands(condition, "and") for part in side_by_side(link)]
    for link in parts if mdp.clock and "Lambda" not in mdp.vocabulary.symbols else ():
        if is_a(link, "=") and link.args[0] == Sym("Lambda"):
            mdp = mdp.replace(clock=Setting(mdp, mdp.domain).exact(Expansion(mdp)(link.args[1]), {}))
    for link in (part for part in parts * 2 if is_a(part, "=")):  # twice, for b = 2a and then a = 1
        with suppress(InputError, Undecided):
            gap = numerator(evaluate(Expansion(mdp)(link.args[0] - link.args[1])))
            if len(names := variables(gap)) == 1 and names[0] in mdp.parameters:
                mdp = mdp.at({names[0]: root(gap, names[0])})
    region = mdp.domain.where(Setting(mdp, mdp.domain).closed(Expansion(mdp)(joined("and", parts))))
    if region.is_empty():
        raise InputError(f"{to_text(condition)} holds nowhere in the parameter range")
    return Setting(mdp, region)


def side_by_side(x: Term) -> list[Term]:
    """(a, b) = (1, 2) as a = 1 and b = 2."""
    if is_a(x, "=") and all(is_a(side, "tuple") for side in x.args):
        return paired("=", *([list(side.children)] for side in x.args))
    return [x]
