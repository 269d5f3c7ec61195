"""Better policies, the best policy, and changes of reward that alter no decision."""

from symmdp.explain.theorems.setting import (
    BELLMAN,
    DISCOUNT,
    ENDS_AT_ZERO,
    MODEL,
    NEVER_ENDS,
    POLICY,
    PROBABILITIES,
)
from symmdp.explain.theorems.writing import Proof, proves

NEXT = "gamma sum_{s'} p(s' | s, a)"


@proves(
    "v_pi(s) <= v_{pi'}(s)",
    *(MODEL, POLICY, BELLMAN),
    {
        "π' is not negative": "forall s, a: pi'(a | s) >= 0",
        "π' sums to 1": "forall s: sum_a pi'(a | s) = 1",
        "Bellman equation for π'": "forall s: v_{pi'}(s) = "
        f"sum_a pi'(a | s) (r(s, a) + {NEXT} v_{{pi'}}(s'))",
        "π' is greedy": "forall s: sum_a pi'(a | s) q_pi(s, a) = max_a q_pi(s, a)",
    },
    "s in S",
)
def policy_improvement(proof: Proof) -> None:
    """A policy that is greedy for the values of π is no worse than π"""
    proof.step("v_pi(s) = sum_a pi(a | s) q_pi(s, a)", by="Bellman equation for V")
    proof.step(
        "<= sum_a pi(a | s) max_{a'} q_pi(s, a')",
        "no action beats the best",
        by=["maximum", "π is not negative"],
    )
    proof.step("= sum_a pi'(a | s) q_pi(s, a)", by=["π sums to 1", "π' is greedy"])
    proof.step(f"= sum_a pi'(a | s) (r(s, a) + {NEXT} v_pi(s'))", by="Bellman equation for Q")
    proof.step(
        f"v_pi(s) - v_{{pi'}}(s) <= sum_a pi'(a | s) {NEXT} (v_pi(s') - v_{{pi'}}(s'))",
        "subtract the Bellman equation for π'",
        by="Bellman equation for π'",
    )
    proof.step(
        "v_pi(s) <= v_{pi'}(s)",
        "the largest difference is at most γ times itself, so it is not positive",
        by="maximum-principle with f(s) = v_pi(s) - v_{pi'}(s); pi(a | s) = pi'(a | s); s = s",
    )


@proves(
    "v_pi(s) <= u(s)",
    *(MODEL, POLICY, BELLMAN),
    {"optimality equation": f"forall s: u(s) = max_a (r(s, a) + {NEXT} u(s'))"},
    "s in S",
)
def bellman_optimality(proof: Proof) -> None:
    """A solution of the optimality equation is at least the value of every policy"""
    proof.step("u(s) = sum_a pi(a | s) u(s)", by="π sums to 1")
    proof.step(
        f">= sum_a pi(a | s) (r(s, a) + {NEXT} u(s'))",
        "no action beats the best",
        by=[
            "optimality equation with s = s",
            f"maximum with f(a) = r(s, a) + {NEXT} u(s'); D = A",
            "π is not negative",
        ],
    )
    proof.step(f"v_pi(s) = sum_a pi(a | s) (r(s, a) + {NEXT} v_pi(s'))", "the Bellman equation", by=BELLMAN)
    proof.step(f"v_pi(s) - u(s) <= sum_a pi(a | s) {NEXT} (v_pi(s') - u(s'))", "subtract")
    proof.step(
        "v_pi(s) <= u(s)",
        "the largest difference is at most γ times itself, so it is not positive",
        by="maximum-principle with f(s) = v_pi(s) - u(s); s = s",
    )


def _changed(reward: str) -> dict[str, str]:
    """The Bellman equations of π once the expected reward is changed."""
    return {
        "Bellman equation for V'": "forall s: V'(s) = sum_a pi(a | s) Q'(s, a)",
        "Bellman equation for Q'": f"forall s, a: Q'(s, a) = {reward} + {NEXT} V'(s')",
    }


SAME_ADVANTAGES = "Q'(s, a) - V'(s) = q_pi(s, a) - v_pi(s)"


def _values_move(proof: Proof, shift: str, *because: str) -> None:
    """Values and action values both move by `shift`, in which □ stands for the state."""
    here, there = shift.replace("□", "s"), shift.replace("□", "s'")
    excess, next_excess = f"V'(s) - v_pi(s) {here}", f"(V'(s') - v_pi(s') {there})"
    proof.part("The values")
    proof.step(
        f"Q'(s, a) - q_pi(s, a) {here} = {NEXT} {next_excess}",
        f"subtract the equations for Q; {because[0]}",
        by=["Bellman equation for Q'", "Bellman equation for Q", *because],
        label="difference",
    )
    proof.step(
        f"{excess} = sum_a pi(a | s) (Q'(s, a) - q_pi(s, a) {here})",
        "subtract the equations for V",
        by=["Bellman equation for V'", "Bellman equation for V", "π sums to 1"],
    )
    proof.step(f"= sum_a pi(a | s) {NEXT} {next_excess}", "the first line", by="difference")
    proof.step(
        f"{excess} = 0",
        "only 0 is γ times its own mean",
        by=f"only-zero with f(s) = {excess}; s = s",
        label="values",
    )
    proof.part("The decisions")
    proof.step(f"{NEXT} {next_excess} = {NEXT} * 0", "in every next state", by="values")
    proof.step(SAME_ADVANTAGES, "so every advantage is as it was", by=["difference", "values"])


@proves(
    f"V'(s) = v_pi(s) + c/(1 - gamma) and {SAME_ADVANTAGES}",
    *(DISCOUNT, PROBABILITIES, NEVER_ENDS, POLICY, BELLMAN, _changed("r(s, a) + c"), "s in S", "a in A"),
)
def reward_shift(proof: Proof) -> None:
    """Adding c to every reward adds c/(1 − γ) to every value, and changes no decision"""
    _values_move(proof, "- c/(1 - gamma)", "the model never terminates")


SHAPED = f"r(s, a) + {NEXT} Phi(s') + gamma sum_{{z in Terminal}} p(z | s, a) Phi(z) - Phi(s)"


@proves(
    f"V'(s) = v_pi(s) - Phi(s) and {SAME_ADVANTAGES}",
    *(MODEL, POLICY, BELLMAN, _changed(SHAPED)),
    {ENDS_AT_ZERO: "forall z in Terminal: Phi(z) = 0"},
    *("s in S", "a in A"),
)
def potential_shaping(proof: Proof) -> None:
    """Adding γΦ(s') − Φ(s) to every reward takes Φ(s) from every value, and changes no decision"""
    proof.step(
        "sum_{z in Terminal} p(z | s, a) Phi(z) = sum_{z in Terminal} 0",
        by=ENDS_AT_ZERO,
        label="the potentials cancel",
    )
    _values_move(proof, "+ Phi(□)", "the potentials cancel")
