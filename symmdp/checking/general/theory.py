"""What is taken to be true of every MDP, in the symbols of `language`."""

from symmdp.explain.theorems.setting import BOUNDED, DISCOUNT, RETURN
from symmdp.proof.reading import read
from symmdp.syntax.term import Quantity, Term, subterms

Theory = tuple[dict[Term, str], dict[Term, str], dict[Term, str]]  # each statement with the name of its kind

POLICIES = {"pi": "pi", "pi'": "{pi'}", "pi_*": "*"}  # each with the mark on its values
LOOKAHEAD = "sum_{s'} p(s' | s, a) (R(s, a, s') + gamma □(s'))"


def _each_policy(*forms: str) -> list[str]:
    return [form.replace("π", name).replace("□", mark) for form in forms for name, mark in POLICIES.items()]


BELLMAN, DISTRIBUTIONS, OPTIMAL = "the Bellman equations", "the laws of probability", "the optimality of V*"
RETURNS, BOUNDS = "the definition of the return", "the bounds on the rewards"

# Equations that are used from left to right. Of those that fit a term, the earlier are tried first.
EQUATIONS = {
    DISTRIBUTIONS: [
        *_each_policy("forall s: sum_a π(a | s) = 1"),
        "forall s, a: sum_{s'} p(s' | s, a) = 1",
        "forall s, a, s': sum_r w(r | s, a, s') = 1",
        "forall s, a, s': R(s, a, s') = sum_r w(r | s, a, s') r",
    ],
    BELLMAN: [
        "forall s: q_*(s, pi_*(s)) = v_*(s)",
        *_each_policy(f"forall s, a: q_□(s, a) = {LOOKAHEAD.replace('□', 'v_□')}"),
        "forall s: v_*(s) = max_a q_*(s, a)",
        *_each_policy("forall s: v_□(s) = sum_a π(a | s) q_□(s, a)"),
        "forall s: v_*(s) = " + LOOKAHEAD.replace("□", "v_*").replace(", a", ", pi_*(s)"),
        *_each_policy("forall s: v_□(s) = q_□(s, π(s))")[:2],
        f"forall k = 1..oo: forall s: V^*_k(s) = max_a {LOOKAHEAD.replace('□', 'V^*_{k-1}')}",
        f"forall k = 1..oo: forall s: V^pi_k(s) = sum_a pi(a | s) {LOOKAHEAD.replace('□', 'V^pi_{k-1}')}",
        *("forall s: V^*_0(s) = 0", "forall s: V^pi_0(s) = 0"),
    ],
}
INEQUALITIES = {
    DISTRIBUTIONS: [
        *_each_policy("forall s, a: 0 <= π(a | s) <= 1"),
        "forall s, a, s': 0 <= p(s' | s, a) <= 1",
        "forall s, a, s', r: 0 <= w(r | s, a, s') <= 1",
    ],
    OPTIMAL: _each_policy("forall s: v_□(s) <= v_*(s)")[:2],
    BOUNDS: [
        *BOUNDED.values(),
        "forall r: r_min <= r <= r_max",
        "forall s, a, s': r_min <= R(s, a, s') <= r_max",
        *_each_policy("forall s: r_min <= (1 - gamma) v_□(s) <= r_max"),
    ],
}
OTHERS = {
    "": [*DISCOUNT.values(), "r_min <= r_max", *_each_policy("forall s: π(s) in A")],
    RETURNS: [*RETURN.values()],
}


def theory(statement: Term) -> Theory:
    """The equations, the inequalities and the rest, as far as they speak of the statement's policies."""
    allowed = _policies(statement) | {("pi", 2)}

    def part(table: dict[str, list[str]]) -> dict[Term, str]:
        labelled = {read(text): label for label, texts in table.items() for text in texts}
        return {x: label for x, label in labelled.items() if _policies(x) <= allowed}

    return part(EQUATIONS), part(INEQUALITIES), part(OTHERS)


def _policies(x: Term) -> set[tuple[str, int]]:
    """Each policy with its number of arguments. To write π(s) is to say that π is deterministic."""
    quantities = [y for y in subterms(x) if isinstance(y, Quantity)]
    written = {(y.policy or "pi", len(y.args)) for y in quantities if y.kind == "pi"}
    return written | {("pi'", 2) for y in quantities if y.policy == "pi'"}
