"""The Bellman equations, from the definition of the return, and what follows for advantages and TD errors."""

from symmdp.explain.theorems.setting import (
    ADVANTAGE,
    BOUNDED,
    DISCOUNT,
    POLICY_TOTAL,
    RETURN,
    TRAJECTORY,
    trajectory,
)
from symmdp.explain.theorems.writing import Proof, proves

RETURNS = DISCOUNT | BOUNDED | RETURN
ONE_STEP = trajectory("definition of V", "states", "rewards", "transitions", "Markov property")
CHOICE = trajectory("definition of V", "definition of Q", "actions", "policy")
OVER_ACTIONS = "total-expectation with Y = A_t; D = A"
OVER_STATES = "total-expectation with Y = S_{t+1}; D = S"


@proves("v_pi(s) = sum_a pi(a | s) q_pi(s, a)", CHOICE, "t in N", "s in S", kind="lemma")
def state_value(proof: Proof) -> None:
    """A state's value is the mean of its action values"""
    proof.step("v_pi(s) = E[G_t | S_t = s]", by="definition of V")
    proof.step(
        "= sum_a Pr(A_t = a | S_t = s) E[G_t | S_t = s, A_t = a]", "total expectation", by=OVER_ACTIONS
    )
    proof.step("= sum_a pi(a | s) q_pi(s, a)", by=["policy", "definition of Q"])


def _one_step(proof: Proof, around: str) -> None:
    """From E[G_t | s, a] to r + γΣpV, each line standing in the box of `around`."""

    def line(inside: str, reason: str, *by: str) -> None:
        proof.step("= " + around.replace("□", inside), reason, by)

    here = "S_t = s, A_t = a"
    ahead = "r(s, a) + gamma sum_{s'}"
    line(
        f"E[R_{{t+1}} + gamma G_{{t+1}} | {here}]",
        "the recursion of the return",
        "return-recursion with t = t",
    )
    line(f"E[R_{{t+1}} | {here}] + gamma E[G_{{t+1}} | {here}]", "linearity", "expectation-linearity")
    line(f"r(s, a) + gamma E[G_{{t+1}} | {here}]", "the expected reward", "rewards")
    line(
        f"{ahead} p(s' | s, a) E[G_{{t+1}} | {here}, S_{{t+1}} = s']",
        "total expectation",
        OVER_STATES,
        "transitions",
    )
    line(f"{ahead} p(s' | s, a) E[G_{{t+1}} | S_{{t+1}} = s']", "the Markov property", "Markov property")
    line(f"{ahead} p(s' | s, a) v_pi(s')", "definition of V", "definition of V")


@proves(
    "v_pi(s) = sum_a pi(a | s) (r(s, a) + gamma sum_{s'} p(s' | s, a) v_pi(s'))",
    *(RETURNS, ONE_STEP, trajectory("actions", "policy"), "t in N", "s in S"),
)
def bellman_equation(proof: Proof) -> None:
    """The Bellman equation for state values"""
    proof.step("v_pi(s) = E[G_t | S_t = s]", by="definition of V")
    proof.step(
        "= sum_a pi(a | s) E[G_t | S_t = s, A_t = a]", "total expectation", by=[OVER_ACTIONS, "policy"]
    )
    _one_step(proof, "sum_a pi(a | s) (□)")


@proves(
    "q_pi(s, a) = r(s, a) + gamma sum_{s'} p(s' | s, a) v_pi(s')"
    " = r(s, a) + gamma sum_{s'} p(s' | s, a) sum_{a'} pi(a' | s') q_pi(s', a')",
    *(RETURNS, TRAJECTORY, "t in N", "s in S", "a in A"),
)
def bellman_action_value(proof: Proof) -> None:
    """The Bellman equation for action values"""
    proof.step("q_pi(s, a) = E[G_t | S_t = s, A_t = a]", by="definition of Q")
    _one_step(proof, "□")
    proof.part("In terms of Q alone")
    proof.step(
        "r(s, a) + gamma sum_{s'} p(s' | s, a) v_pi(s')"
        " = r(s, a) + gamma sum_{s'} p(s' | s, a) sum_{a'} pi(a' | s') q_pi(s', a')",
        "V is the mean of Q",
        by="state-value",
    )


@proves("sum_a pi(a | s) A^pi(s, a) = 0", CHOICE, POLICY_TOTAL, ADVANTAGE, "t in N", "s in S")
def advantage_mean_zero(proof: Proof) -> None:
    """Under any policy, the mean advantage is 0"""
    proof.step("sum_a pi(a | s) A^pi(s, a) = sum_a pi(a | s) (q_pi(s, a) - v_pi(s))", by="definition of A")
    proof.step("= sum_a pi(a | s) q_pi(s, a) - v_pi(s) sum_a pi(a | s)", "split the sum")
    proof.step(
        "= v_pi(s) - v_pi(s)", "V is the mean of Q, and π sums to 1", by=["state-value", "π sums to 1"]
    )
    proof.step("= 0")


@proves(
    "E[delta_t | S_t = s, A_t = a] = A^pi(s, a) and E[delta_t | S_t = s] = 0",
    *(RETURNS, TRAJECTORY, POLICY_TOTAL, ADVANTAGE),
    {
        "total probability": "forall t, s, a: sum_{s'} Pr(S_{t+1} = s' | S_t = s, A_t = a) = 1",
        "definition of δ": "forall t: delta_t = R_{t+1} + gamma v_pi(S_{t+1}) - v_pi(S_t)",
    },
    *("t in N", "s in S", "a in A"),
)
def td_error_mean(proof: Proof) -> None:
    """Under any policy, the expected TD error is the advantage given the action, and 0 without it"""
    here = "S_t = s, A_t = a"
    linearity = "expectation-linearity with C = (S_t = s and A_t = a);"
    proof.part("Given the action")
    proof.step(
        f"E[v_pi(S_t) | {here}] = v_pi(s)",
        "the state is given",
        by=[
            "known-value with f(y) = v_pi(y); Y = S_t; y = s; C = (A_t = a)",
            "expectation-sum with f(y) = v_pi(s); Y = S_{t+1}; D = S; C = (S_t = s and A_t = a)",
            "total probability with t = t; s = s; a = a",
        ],
        label="known",
    )
    proof.step(
        f"E[delta_t | {here}] = E[R_{{t+1}} + gamma v_pi(S_{{t+1}}) - v_pi(S_t) | {here}]",
        by="definition of δ",
    )
    proof.step(
        f"= E[R_{{t+1}} | {here}] + gamma E[v_pi(S_{{t+1}}) | {here}] - v_pi(s)",
        "linearity",
        by=[
            f"{linearity} X = R_{{t+1}} + gamma v_pi(S_{{t+1}}); c = -1; Y = v_pi(S_t)",
            f"{linearity} X = R_{{t+1}}; c = gamma; Y = v_pi(S_{{t+1}})",
            "known",
        ],
    )
    proof.step(
        "= r(s, a) + gamma sum_{s'} p(s' | s, a) v_pi(s') - v_pi(s)",
        "the model",
        by=["rewards", "mean-of-next with f(y) = v_pi(y)"],
    )
    proof.step("= q_pi(s, a) - v_pi(s)", "the Bellman equation for Q", by="bellman-action-value")
    proof.step(f"E[delta_t | {here}] = A^pi(s, a)", by="definition of A", label="given the action")

    proof.part("Given the state alone")
    proof.step(
        f"E[delta_t | S_t = s] = sum_a pi(a | s) E[delta_t | {here}]",
        "total expectation",
        by=[OVER_ACTIONS, "policy"],
    )
    proof.step("= sum_a pi(a | s) A^pi(s, a)", "the first part", by="given the action")
    proof.step("= 0", "the mean advantage is 0", by="advantage-mean-zero with s = s")


@proves(
    "E[f(S_{t+1}) | S_t = s, A_t = a] = sum_{s'} p(s' | s, a) f(s')",
    *(trajectory("states", "transitions"), "t in N", "s in S", "a in A"),
    kind="lemma",
)
def mean_of_next(proof: Proof) -> None:
    """The mean of a function of the next state"""
    proof.step(
        "E[f(S_{t+1}) | S_t = s, A_t = a] = sum_{s'} Pr(S_{t+1} = s' | S_t = s, A_t = a) f(s')",
        by="expectation-sum with f(y) = f(y); D = S",
    )
    proof.step("= sum_{s'} p(s' | s, a) f(s')", by="transitions")
