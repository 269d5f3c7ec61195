"""What a model's rows say in the words of the general theorems: its rewards R_t, and its p(s' | s, a)."""

from symmdp.algebra import Exact, Rational, to_term
from symmdp.model import MDP
from symmdp.proof.arithmetic import follows
from symmdp.proof.certificates.finite import require_finite
from symmdp.proof.certificates.model_rules import model_of
from symmdp.proof.certificates.rows import moves
from symmdp.proof.context import Context
from symmdp.proof.derivation import Step
from symmdp.proof.language import instance
from symmdp.proof.reading import read
from symmdp.syntax.term import Sym, Term, joined


def can_end(mdp: MDP) -> bool:
    arrivals = (move.next for actions in moves(mdp).values() for taken in actions.values() for move in taken)
    return mdp.horizon is not None or any(s in mdp.terminal for s in (*arrivals, *(mdp.start or ())))


def reward_range(mdp: MDP) -> tuple[Term, Term]:
    """The least and the greatest reward. An episode that ends is paid its terminal value, and then 0."""
    paid = [move.reward for actions in moves(mdp).values() for taken in actions.values() for move in taken]
    paid += [*mdp.terminal.values(), Rational(0)] if can_end(mdp) or not paid else []
    numbers = sorted(r for r in paid if isinstance(r, Rational))
    formulas = [*dict.fromkeys(r for r in paid if not isinstance(r, Rational))]

    def extreme(op: str, candidates: list[Exact]) -> Term:
        return joined(op, (to_term(r, mdp.decimals) for r in candidates))

    return extreme("min", numbers[:1] + formulas), extreme("max", numbers[-1:] + formulas)


def dynamics(context: Context, step: Step) -> None:
    """The statement follows from the range of the rewards, and from each row being a distribution."""
    mdp = model_of(context)
    require_finite(context, step.statement)
    total = "<= 1" if can_end(mdp) else "= 1"
    facts = [
        "forall t: b <= R_t <= c",
        *("forall s, a, s': p(s' | s, a) >= 0", f"forall s, a: sum_{{s'}} p(s' | s, a) {total}"),
        *("forall s, s': P(s, s') >= 0", f"forall s: sum_{{s'}} P(s, s') {total}"),
    ]
    ends: dict[Term, Term] = dict(zip((Sym("b"), Sym("c")), reward_range(mdp), strict=True))
    follows(context, [instance(read(fact), ends) for fact in facts], step.statement)
