"""What the words `stable` and `min_u` stand for, in a statement about a linear-quadratic system."""

from symmdp.algebra import coefficients, denominator, evaluate, to_term, variables
from symmdp.checking.truth import Placeholders, Setting
from symmdp.checking.verdicts import Undecided
from symmdp.model import MDP
from symmdp.syntax import to_text
from symmdp.syntax.term import Binder, Term, apply, subterms


def stability(system: MDP) -> Term:
    """The verified condition under which a system's policy is stable."""
    from symmdp.answers.extensions.control import where_stable

    condition, finding = where_stable(system)
    if finding.verdict != "verified":
        raise Undecided("where the policy is stable could not be confirmed")
    return condition


def least(x: Binder, system: MDP) -> Term:
    """The least value of c + bu + au² over all u, or the u that has it. It takes a > 0."""
    leaves, u = Placeholders(), x.variable.name
    body = evaluate(x.body, leaves)
    is_hidden = u in variables(denominator(body)) or any(x.variable in subterms(y) for y in leaves.variables)
    if not is_hidden and len(found := coefficients(body, u)) == 3:
        c, b, a = found
        if Setting(system, system.domain).decide(apply(">", leaves.restored(to_term(a)), 0)):
            return leaves.restored(to_term(c - b**2 / (4 * a) if x.op == "min" else -b / (2 * a)))
    raise Undecided(f"{to_text(x)} is not the least value of a quadratic that is known to have one")
