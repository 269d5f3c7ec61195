import pytest

import symmdp as sm
from symmdp.cli import main
from symmdp.errors import InputError

UNIT = sm.LinearQuadratic(A=1, B=1, Q=1, R=1)
POLICY = UNIT.replace(policy="k")
CART = sm.LinearQuadratic(A=[[1, 1], [0, 1]], B=[0, 1], Q=[[1, 0], [0, 0]], R=1)
DISCOUNTED = UNIT.replace(discount="gamma")


@pytest.mark.parametrize(
    ("system", "line", "verdict"),
    [
        (UNIT, "P_1 = 1", "correct"),
        (UNIT, "K_2 = -1/2", "correct"),
        (UNIT, "K_2 = 1/2", "wrong"),
        (UNIT, "P₃ = 1 + P_2 - P_{2}²/(1 + P_2) = 8/5", "correct"),
        (UNIT, "P_1 = Q + A^T P_0 A", "correct"),
        (UNIT, "P_12 = 1", "wrong"),
        (UNIT, "P = (1 + √5)/2", "correct"),
        (UNIT, "P = (1 + √5)/2 ≈ 1.618", "rounded"),
        (UNIT, "P = (1 - √5)/2", "wrong"),
        (UNIT, "P ≈ 1.7", "wrong"),
        (UNIT, "K = -P/(1 + P)", "correct"),
        (UNIT, "P(1 + P) = 1 + 2P", "correct"),
        (UNIT, "V(x) = 0", "unreadable"),
        (UNIT.replace(horizon=3), "P = 8/5", "correct"),
        (UNIT.replace(Q=0.5), "P_1 = 0.53", "wrong"),
        (UNIT.replace(Q=0.5), "P_1 ≈ 13/25", "wrong"),
        (POLICY, "P = 1 + k² + (1 + k)²P", "correct"),
        (POLICY, "P = 1 + k² + (1 + k)P", "wrong"),
        (POLICY, "P > 1", "correct"),
        (POLICY, "P_2 < 100", "wrong"),
        (POLICY, "P = 2 at k = -1", "correct"),
        (DISCOUNTED, "K_2 = -γ/(1 + γ)", "correct"),
        (DISCOUNTED, "K_2 = -1/2", "wrong"),
        (DISCOUNTED.at(gamma="1/2"), "K_2 = -γ/(1 + γ) = -1/3", "correct"),
        (CART, "K_3 = [[-1/2, -1]]", "correct"),
        (CART, "P_2 = Q + A^T P_1 A = [[2, 1], [1, 1]]", "correct"),
        (CART, "K_3 = -(R + B^T P_2 B)^(-1) B^T P_2 A", "correct"),
        (CART, "P_2 = [[2, 1], [1, 2]]", "wrong"),
    ],
)
def test_a_line_about_a_system(system, line, verdict):
    assert [each.verdict for each in sm.check(system, line).lines] == [verdict]


def test_a_rounded_answer_may_be_used_later():
    report = sm.check(UNIT, "P ≈ 1.618\nK = -1.618/2.618\nK = -0.618\nP = 1/0.618\nK = -1.618/2.68")
    assert [line.verdict for line in report.lines] == [*["rounded"] * 4, "wrong"]


@pytest.mark.parametrize(("line", "status"), [("K_2 = -1/3", 0), ("K_2 = -1/2", 1)])
def test_the_command_takes_a_system(tmp_path, line, status):
    (system := tmp_path / "system.yaml").write_text("{A: 1, B: 1, Q: 1, R: 1, discount: gamma}")
    (work := tmp_path / "work.txt").write_text(line)
    assert main(["check", str(system), str(work), "--at", "gamma=1/2"]) == status


def test_options_that_need_an_mdp_are_refused():
    with pytest.raises(InputError, match="linear-quadratic"):
        sm.check(UNIT, "P_1 = 1", ask="P")
