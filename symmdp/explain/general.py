"""The Bellman equations of any model, as each course writes them."""

from dataclasses import replace

from symmdp.model import MDP
from symmdp.syntax.term import GIVEN, Binder, Quantity, Sym, Term, apply, equation

s, a, r, next, later, gamma, k = map(Sym, ("s", "a", "r", "s'", "a'", "gamma", "k"))


def general_equations(mdp: MDP, policy: str | None) -> list[Term]:
    """Those of V and Q, for the optimal policy "*" or another. With a horizon they count k decisions."""
    V = Quantity(
        "V", (s,), "*" if policy == "*" else "pi" if mdp.has_actions else None, k if mdp.horizon else None
    )
    ahead = replace(V, args=(next,), steps=k - 1 if mdp.horizon else None)
    if not mdp.has_actions:
        return [equation(V, _expected(mdp, (s,), ahead))]

    def over(state: Sym, action: Sym, body: Term) -> Term:
        if policy == "*":
            return Binder("min" if mdp.minimise else "max", action, (), body)
        return _sum(action, Quantity("pi", (state, action)) * body)

    next_action = over(next, later, replace(ahead, kind="Q", args=(next, later)))
    return [
        equation(V, over(s, a, _expected(mdp, (s, a), ahead))),
        equation(replace(V, kind="Q", args=(s, a)), _expected(mdp, (s, a), next_action)),
    ]


def _expected(mdp: MDP, given: tuple[Sym, ...], value: Term) -> Term:
    """The mean of the reward and the discounted value after one step."""
    if mdp.notation.transition == "p":
        return _sum(next, _sum(r, apply("p", next, r, GIVEN, *given) * (r + gamma * value)))
    arguments = (*given, next) if mdp.notation.transition == "T" else (next, GIVEN, *given)
    return _sum(next, apply(mdp.notation.transition, *arguments) * (apply("R", *given, next) + gamma * value))


def _sum(variable: Sym, body: Term) -> Term:
    return Binder("sum", variable, (), body)
