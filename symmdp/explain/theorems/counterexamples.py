"""Claims that are often made and are false, each with a small case in which the checker sees it fail."""

from symmdp.explain.theorems.writing import Proof, refutes
from symmdp.model import MDP


def _loop(reward: int) -> MDP:
    return MDP([("s", "stay", "s", 1, reward)], discount="1/2")


@refutes("V_2(s) < 1/(1 - gamma)", lambda: _loop(1))
def false_lower_bound(proof: Proof) -> None:
    """False: the return of T steps is at least $r_min/(1 − γ)$"""
    proof.from_model("V_0(s) = 0", "no step is left")
    proof.from_model("V_1(s) = 1", "one reward")
    proof.from_model("V_2(s) = 1 + gamma", "two rewards")
    proof.step("V_2(s) < 1/(1 - gamma)", "here $r_min = 1$; the true bound has the factor $1 - gamma^T$")


@refutes("V_2(s) > -1/(1 - gamma)", lambda: _loop(-1))
def false_upper_bound(proof: Proof) -> None:
    """False: the return of T steps is at most $r_max/(1 − γ)$"""
    proof.from_model("V_0(s) = 0", "no step is left")
    proof.from_model("V_1(s) = -1", "one reward")
    proof.from_model("V_2(s) = -1 - gamma", "two rewards")
    proof.step("V_2(s) > -1/(1 - gamma)", "here $r_max = -1$; extending the sum needs $r_max >= 0$")


@refutes("V(s) < 1/(1 - gamma)", lambda: MDP([("s", "go", "end", 1, 1)], terminal=["end"], discount="1/2"))
def false_episodic_bound(proof: Proof) -> None:
    """False: every return is at least the least reward in the model's rows over 1 − γ"""
    proof.from_model("V(end) = 0", "the episode is over")
    proof.from_model("V(s) = 1", "one reward")
    proof.step("V(s) < 1/(1 - gamma)", "an ended episode pays 0, which must count among the rewards")


def _one_choice() -> MDP:
    rows = [("s", "good", "end", 1, 1), ("s", "bad", "end", 1, 0)]
    return MDP(rows, terminal=["end"], policy={"s": "bad"})


@refutes("delta(s) = 0 and Q(s, good) > V(s)", _one_choice)
def false_td_error(proof: Proof) -> None:
    """False: an expected TD error of 0 shows that the policy is optimal"""
    proof.from_model("V(end) = 0", "the episode is over")
    proof.from_model("V(s) = 0", "the policy takes the bad action")
    proof.from_model("delta(s) = 0", "as it is for every policy")
    proof.from_model("Q(s, good) = 1")
    proof.step("Q(s, good) > V(s)", "so the policy can be improved")


@refutes("Q_2(s, stay) < Q_1(s, stay)", lambda: _loop(-1))
def false_q_falls(proof: Proof) -> None:
    """False: with a finite horizon, action values fall as time passes"""
    proof.from_model("V_0(s) = 0", "no decision is left")
    proof.from_model("V_1(s) = -1")
    proof.from_model("Q_2(s, stay) = -1 - gamma", "at the first of two decisions")
    proof.from_model("Q_1(s, stay) = -1", "at the second")
    proof.step("Q_2(s, stay) < Q_1(s, stay)", "it has risen, because the rewards are negative")


def _two_choices() -> MDP:
    rows = [(s, a, "end", 1, r) for s, a, r in [("A", "x", 3), ("A", "y", 0), ("B", "x", 0), ("B", "y", 3)]]
    mixed = {s: {"x": "2/3", "y": "1/3"} for s in "AB"}
    return MDP(rows, terminal=["end"], policies={"mixed": mixed, "likeliest": {"A": "x", "B": "x"}})


@refutes("V^likeliest(A) > V^mixed(A) and V^likeliest(B) < V^mixed(B)", _two_choices)
def false_likeliest(proof: Proof) -> None:
    """False: taking each state's likeliest action keeps the value"""
    proof.from_model("V^mixed(end) = 0 and V^likeliest(end) = 0", "the episode is over")
    proof.from_model("V^mixed(A) = 2 and V^likeliest(A) = 3")
    proof.from_model("V^mixed(B) = 1 and V^likeliest(B) = 0")
    proof.step("V^likeliest(A) > V^mixed(A)", "it can rise")
    proof.step("V^likeliest(B) < V^mixed(B)", "and it can fall")


def _stay_or_leave() -> MDP:
    rows = [("s", "stay", "s", 1, 1), ("s", "leave", "end", 1, 2)]
    policies = {"stationary": {"s": {"stay": "1 - p", "leave": "p"}}}
    return MDP(rows, terminal=["end"], discount=1, parameters={"p": "0 <= p <= 1"}, policies=policies)


@refutes("V^stationary_2(s) < V*_2(s)", _stay_or_leave)
def false_stationary(proof: Proof) -> None:
    """False: some stationary policy is always optimal"""
    proof.part("Every stationary policy, over two decisions")
    proof.from_model(
        "V^stationary_0(s) = 0 and V^stationary_0(end) = 0 and V^stationary_1(end) = 0", "nothing is left"
    )
    proof.from_model("V^stationary_1(s) = 1 + p")
    proof.from_model("V^stationary_2(s) = 2 + p (1 - p)", label="stationary")
    proof.part("The best policy stays, and then leaves")
    proof.from_model("V*_0(s) = 0 and V*_0(end) = 0 and V*_1(end) = 0", "nothing is left")
    proof.from_model("V*_1(s) = 2")
    proof.from_model("V*_2(s) = 3")
    proof.step("V^stationary_2(s) < V*_2(s)", "whatever $p$ is", by="stationary")


@refutes("||0.9 [1, 0; 1, 0] [1; 0]||_2 > ||[1; 0]||_2")
def false_two_norm(proof: Proof) -> None:
    """False: γP shrinks every vector, in any norm"""
    proof.step("||0.9 [1, 0; 1, 0] [1; 0]||_2 = ||[0.9; 0.9]||_2", "both states lead to the first")
    proof.step("= 0.9 sqrt(2)", "about 1.27")
    proof.step("> ||[1; 0]||_2", "so the argument needs the maximum norm")


@refutes("occupancy(s, s) = 2", lambda: _loop(0))
def false_occupancy(proof: Proof) -> None:
    """False: each row of the occupancy matrix is a probability distribution"""
    proof.from_model("occupancy(s, s) = 1 + gamma occupancy(s, s)", "the visit now, and those to come")
    proof.step("occupancy(s, s) = 2", "the whole row: $1/(1 - gamma)$, and not 1")


def _quick_or_slow() -> MDP:
    rows = [("s", "quick", "end", 1, "1 + c"), ("s", "slow", "t", 1, "c"), ("t", "go", "end", 1, "c")]
    return MDP(rows, terminal=["end"], discount="1/2", parameters={"c": "real"})


@refutes(
    "(c = 0 => Q*(s, quick) > Q*(s, slow)) and (c = 4 => Q*(s, quick) < Q*(s, slow))",
    _quick_or_slow,
)
def false_reward_shift(proof: Proof) -> None:
    """False: adding c to every reward changes no decision, even when episodes end"""
    proof.from_model("V*(end) = 0", "nothing more is paid, not even $c$")
    proof.from_model("V*(t) = c")
    proof.from_model("Q*(s, quick) = 1 + c")
    proof.from_model("Q*(s, slow) = c + gamma c")
    proof.step("c = 0 => Q*(s, quick) > Q*(s, slow)", "at first, the quick way is better")
    proof.step("c = 4 => Q*(s, quick) < Q*(s, slow)", "with 4 added, the slow way is")
