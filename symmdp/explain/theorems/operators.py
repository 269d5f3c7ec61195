"""The matrix I − γP, and the Bellman operators as contractions."""

from symmdp.explain.theorems.setting import DISCOUNT, MODEL, POLICY
from symmdp.explain.theorems.writing import Proof, proves

MATRIX = DISCOUNT | {"probabilities": "forall s, s': P(s, s') >= 0"}
IDENTITY = "{1 if s = s''; 0 otherwise}"
GAP = "max_s |u(s) - w(s)|"


@proves(
    "u(s) = w(s)",
    MATRIX,
    {
        "total probability": "forall s: sum_{s'} P(s, s') <= 1",
        "(I − γP)u = r": "forall s: u(s) - gamma sum_{s'} P(s, s') u(s') = r(s)",
        "(I − γP)w = r": "forall s: w(s) - gamma sum_{s'} P(s, s') w(s') = r(s)",
    },
    "s in S",
)
def unique_solution(proof: Proof) -> None:
    """The square matrix I − γP is one-to-one, so it is invertible and (I − γP)v = r has one solution"""
    proof.step(
        "|u(s) - w(s)| = gamma |sum_{s'} P(s, s') (u(s') - w(s'))|",
        "subtract the two equations",
        by=["(I − γP)u = r", "(I − γP)w = r"],
    )
    proof.step(
        f"<= gamma {GAP}",
        "a row of P takes a mean",
        by="mean-bound with w(y) = P(s, y); f(y) = u(y) - w(y); D = S",
    )
    proof.step(f"{GAP} <= gamma {GAP}", "this holds in every state", by="maximum-bound")
    proof.step(f"{GAP} <= 0", "since $gamma < 1$")
    proof.step(
        "u(s) = w(s)",
        "no difference exceeds the largest",
        by="maximum with f(y) = |u(y) - w(y)|; x = s; D = S",
    )


@proves(
    "sum_{s'} M(s, s') = 1/(1 - gamma)",
    MATRIX,
    {
        "the model never terminates": "forall s: sum_{s'} P(s, s') = 1",
        "(I − γP)M = I": f"forall s, s'': M(s, s'') - gamma sum_{{s'}} P(s, s') M(s', s'') = {IDENTITY}",
    },
    "s in S",
)
def occupancy_sum(proof: Proof) -> None:
    """Each row of the inverse of I − γP sums to 1/(1 − γ)"""
    proof.step(
        "sum_{s''} M(s, s'') = sum_{s''} ({1 if s = s''; 0 otherwise} + gamma sum_{s'} P(s, s') M(s', s''))",
        "M is the inverse",
        by="(I − γP)M = I with s = s; s'' = s''",
    )
    proof.step(
        "= 1 + gamma sum_{s''} sum_{s'} P(s, s') M(s', s'')",
        "a row of I sums to 1",
        by="sum-select with f(y) = 1; x = s; D = S",
    )
    proof.step("= 1 + gamma sum_{s'} sum_{s''} P(s, s') M(s', s'')", "swap the sums", by="sum-swap")
    proof.step(
        "1/(1 - gamma) = 1 + gamma sum_{s'} P(s, s')/(1 - gamma)",
        "the constant solves the same equation",
        by="the model never terminates",
    )
    proof.step(
        "sum_{s'} M(s, s') = 1/(1 - gamma)",
        "that equation has only one solution",
        by="unique-solution with u(s) = sum_{s'} M(s, s'); w(s) = 1/(1 - gamma); r(s) = 1; s = s",
    )


def _backup(values: str) -> str:
    return f"(r(s, a) + gamma sum_{{s'}} p(s' | s, a) {values}(s'))"


NEXT_GAP = "gamma sum_{s'} p(s' | s, a) (u(s') - w(s'))"
BY_POLICY = {
    "B is the policy operator": f"forall s: Bu(s) = sum_a pi(a | s) {_backup('u')}",
    "B applied to w": f"forall s: Bw(s) = sum_a pi(a | s) {_backup('w')}",
}
BY_OPTIMALITY = {
    "T is the optimality operator": f"forall s: Tu(s) = max_a {_backup('u')}",
    "T applied to w": f"forall s: Tw(s) = max_a {_backup('w')}",
}


@proves(f"max_a |{NEXT_GAP}| <= gamma {GAP}", MODEL, "s in S", kind="lemma")
def lookahead_bound(proof: Proof) -> None:
    """Looking one step ahead shrinks a difference by γ"""
    proof.step(
        f"forall a: |{NEXT_GAP}| <= gamma {GAP}",
        by="mean-bound with w(y) = p(y | s, a); f(y) = u(y) - w(y); D = S",
    )
    proof.step(f"max_a |{NEXT_GAP}| <= gamma {GAP}", by="maximum-bound")


def _optimality_operator(proof: Proof) -> None:
    proof.step(
        f"|Tu(s) - Tw(s)| = |max_a {_backup('u')} - max_a {_backup('w')}|",
        "definition of T",
        by=BY_OPTIMALITY,
    )
    proof.step(f"<= max_a |{NEXT_GAP}|", "maxima differ no more than their terms", by="maximum-difference")
    proof.step(f"<= gamma {GAP}", "a mean over next states", by="lookahead-bound with s = s")
    proof.step(f"max_s |Tu(s) - Tw(s)| <= gamma {GAP}", "this holds in every state", by="maximum-bound")


@proves(f"max_s |Tu(s) - Tw(s)| <= gamma {GAP}", MODEL, BY_OPTIMALITY, "s in S", kind="lemma")
def optimality_contraction(proof: Proof) -> None:
    """The optimality operator is a contraction"""
    _optimality_operator(proof)


@proves(
    f"max_s |Bu(s) - Bw(s)| <= gamma {GAP} and max_s |Tu(s) - Tw(s)| <= gamma {GAP}",
    *(MODEL, POLICY, BY_POLICY, BY_OPTIMALITY, "s in S"),
)
def contraction(proof: Proof) -> None:
    """Both Bellman operators shrink distances by γ, in the maximum norm"""
    proof.part("The policy operator")
    proof.step(f"|Bu(s) - Bw(s)| = |sum_a pi(a | s) {NEXT_GAP}|", "the rewards cancel", by=BY_POLICY)
    proof.step(
        f"<= max_a |{NEXT_GAP}|",
        "a mean is at most the largest term",
        by=f"mean-bound with w(a) = pi(a | s); f(a) = {NEXT_GAP}; D = A",
    )
    proof.step(f"<= gamma {GAP}", "and so is a mean over next states", by="lookahead-bound with s = s")
    proof.step(f"max_s |Bu(s) - Bw(s)| <= gamma {GAP}", "this holds in every state", by="maximum-bound")
    proof.part("The optimality operator")
    _optimality_operator(proof)


@proves(
    "max_s |v_k(s) - v_*(s)| <= gamma^k max_s |v_0(s) - v_*(s)|",
    MODEL,
    {
        "value iteration": f"forall k, s: v_{{k+1}}(s) = max_a {_backup('v_k')}",
        "optimality equation": f"forall s: v_*(s) = max_a {_backup('v_*')}",
    },
    *("k in N", "s in S"),
)
def value_iteration_error(proof: Proof) -> None:
    """After k sweeps of value iteration, the error has shrunk by γᵏ"""
    proof.step(
        "max_s |v_{k+1}(s) - v_*(s)| <= gamma max_s |v_k(s) - v_*(s)|",
        "a sweep is a contraction, and leaves the optimal values as they are",
        by="optimality-contraction with u(s) = v_k(s); w(s) = v_*(s); Tu(s) = v_{k+1}(s); Tw(s) = v_*(s)",
    )
    proof.induction("max_s |v_k(s) - v_*(s)| <= gamma^k max_s |v_0(s) - v_*(s)|", on="k")
