"""The rules for probabilities, beliefs and plans. Each works its quantity out afresh from the rows."""

from symmdp.algebra import Exact, Region
from symmdp.model import MDP
from symmdp.model.events import is_about_the_return
from symmdp.proof.certificates.events import check_chance
from symmdp.proof.certificates.model_rules import model_of, stated
from symmdp.proof.certificates.pomdp import check_by_beliefs
from symmdp.proof.certificates.trajectories import check_return
from symmdp.proof.context import Context
from symmdp.proof.derivation import Step
from symmdp.proof.verdict import require
from symmdp.syntax import to_text
from symmdp.syntax.term import Quantity, Term


def check_probability(mdp: MDP, quantity: Quantity, claimed: Exact | Term, region: Region) -> None:
    require(quantity.kind in ("Pr", "b"), f"{to_text(quantity)} is not a probability")
    (check_return if is_about_the_return(quantity) else check_chance)(mdp, quantity, claimed, region)


def probability(context: Context, step: Step) -> None:
    """The probabilities and beliefs stated are those that the rows give."""
    for quantity, claimed in stated(context, step.statement):
        check_probability(model_of(context), quantity, claimed, context.region)


def plans(context: Context, step: Step) -> None:
    """The values stated are the best from observations alone."""
    for quantity, claimed in stated(context, step.statement):
        check_by_beliefs(model_of(context), quantity, claimed)
