"""The hypotheses that the theorems share. S holds the states that are not terminal, and A the actions."""

DISCOUNT = {"discount": "0 <= gamma < 1"}
BOUNDED = {"bounded rewards": "forall t: r_min <= R_t <= r_max"}
RETURN = {"definition of the return": "forall t: G_t = sum_{k=0}^{oo} gamma^k R_{t+k+1}"}

# A policy, run in a model, makes a random trajectory. Here S also holds terminal states, as loops that pay 0.
TRAJECTORY = {
    "states": "forall t: S_t in S",
    "definition of Q": "forall t, s, a: q_pi(s, a) = E[G_t | S_t = s, A_t = a]",
    "definition of V": "forall t, s: v_pi(s) = E[G_t | S_t = s]",
    "rewards": "forall t, s, a: E[R_{t+1} | S_t = s, A_t = a] = r(s, a)",
    "transitions": "forall t, s, a, s': Pr(S_{t+1} = s' | S_t = s, A_t = a) = p(s' | s, a)",
    "Markov property": "forall t, s, a, s': E[G_{t+1} | S_t = s, A_t = a, S_{t+1} = s']"
    " = E[G_{t+1} | S_{t+1} = s']",
    "actions": "forall t: A_t in A",
    "policy": "forall t, s, a: Pr(A_t = a | S_t = s) = pi(a | s)",
}
ADVANTAGE = {"definition of A": "forall s, a: A^pi(s, a) = q_pi(s, a) - v_pi(s)"}

# The probability that is missing from a row is that of ending the episode.
PROBABILITIES = {"probabilities": "forall s, a, s': p(s' | s, a) >= 0"}
MAY_END = {"total probability": "forall s, a: sum_{s'} p(s' | s, a) <= 1"}
NEVER_ENDS = {"the model never terminates": "forall s, a: sum_{s'} p(s' | s, a) = 1"}
MODEL = DISCOUNT | PROBABILITIES | MAY_END
ENDS_AT_ZERO = "the potential is 0 at terminal states"

POLICY_TOTAL = {"π sums to 1": "forall s: sum_a pi(a | s) = 1"}
POLICY = {"π is not negative": "forall s, a: pi(a | s) >= 0"} | POLICY_TOTAL
BELLMAN = {
    "Bellman equation for V": "forall s: v_pi(s) = sum_a pi(a | s) q_pi(s, a)",
    "Bellman equation for Q": "forall s, a: q_pi(s, a) = r(s, a) + gamma sum_{s'} p(s' | s, a) v_pi(s')",
}


def trajectory(*labels: str) -> dict[str, str]:
    return {label: TRAJECTORY[label] for label in labels}
