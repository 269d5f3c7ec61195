"""The functions that ask a model for a quantity."""

from typing import Any

from symmdp.answers.report import Report
from symmdp.answers.table import Table
from symmdp.answers.topics import answer, entries, is_whole, read, usual_questions
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.mdp import require_model
from symmdp.syntax.term import Quantity


def ask(mdp: MDP, quantity: str) -> Any:
    """Any quantity, written as on the command line: an `Answer` for "V(S0)", and a `Table` for "V".

    >>> import symmdp as sm
    >>> sm.ask(sm.load("cyclic"), "Q(S2, a2)").at(gamma=1).exact
    251/44
    """
    asked = read(mdp, quantity)
    return answer(mdp, asked) if is_whole(asked) else Table(mdp, asked)


def solution(mdp: MDP, *quantities: str, method: str | None = None, tolerance: float | None = None) -> Any:
    """A worked solution, as the command line prints it. With no quantity, it is for every state's value."""
    require_model(mdp)
    asked = [read(mdp, text) for text in quantities] or usual_questions(mdp)
    if tolerance is not None:
        from symmdp.answers.algorithms.floats import approximate

        if quantities[1:] or method:
            raise InputError(
                "a tolerance gives the values of all the states, such as V or V*, and no working"
            )
        return approximate(mdp, asked[0], tolerance)
    each = (
        q
        for quantity in asked
        for q in ([quantity] if is_whole(quantity) else entries(mdp, quantity).values())
    )
    return Report(mdp, tuple(each), working=True, method=method)


def value(mdp: MDP, policy: Any = None, tolerance: float | None = None) -> Any:
    """The value of each state.

    Parameters
    ----------
    policy
        A policy's name, "uniform", "*" for an optimal one, a table or a function of the state. Left out, it
        is the model's own policy or else an optimal one. A list has one policy for each decision in turn.
    tolerance
        Solve in floats, to within this error. Every parameter must then be fixed.

    Examples
    --------
    >>> import symmdp as sm
    >>> V = sm.value(sm.load("cyclic"))
    >>> V["S0"], V.at(gamma=0.9)["S0"], V.verdict
    ((52*gamma + 95)/(25 - 3*gamma**2), 14180/2257, 'verified')
    """
    if tolerance is not None:
        from symmdp.answers.algorithms.floats import approximate

        return approximate(*under(mdp, policy, "V"), tolerance)
    if isinstance(policy, list):
        from symmdp.answers.algorithms.schedule import follow

        return follow(mdp, policy)
    return Table(*under(mdp, policy, "V"))


def q(mdp: MDP, policy: Any = None) -> Table:
    """The value of taking each action in each state, and then following the policy."""
    return Table(*under(mdp, policy, "Q"))


def advantage(mdp: MDP, policy: Any = None) -> Table:
    """A(s, a) = Q(s, a) − V(s)."""
    return Table(*under(mdp, policy, "A"))


def td_error(mdp: MDP, policy: Any = None) -> Table:
    """The expected TD error r + γV(s′) − V(s), given each state and action."""
    return Table(*under(mdp, policy, "delta"), "sa")


def occupancy(mdp: MDP, policy: Any = None) -> Table:
    """(I − γP)⁻¹: the discounted visits to each state from each state. A terminal state counts once."""
    return Table(*under(mdp, policy, "occupancy"), "ss")


def under(mdp: MDP, policy: Any, kind: str) -> tuple[MDP, Quantity]:
    """A quantity under a policy, and a model that knows the policy."""
    require_model(mdp)
    if policy is None:
        return mdp, Quantity(kind)
    if isinstance(policy, str):
        if policy != "*":
            mdp.policy_named(policy)
        return mdp, Quantity(kind, policy=policy)
    return mdp.replace(policy=policy), Quantity(kind)
