import pytest

import symmdp as sm
from symmdp.cli import main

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
        (UNIT, "V(x) = 0", "wrong"),
        (UNIT, "V(x) = 1.618x²", "rounded"),
        (UNIT, "V_2(x) = x² + u_2² + V_1(x + u_2)", "correct"),
        (UNIT, "u = -0.618x", "rounded"),
        (UNIT, "u_2 = -x/2", "correct"),
        (UNIT, "u = 0.618x", "wrong"),
        (UNIT, "p = q + a²p - (abp)²/(r + b²p)", "correct"),
        (UNIT, "P* = P^* = P_∞ = P*(1 + P) - P - 1", "correct"),
        (UNIT, "P_{k+1} = 1 + P_k/(1 + P_k)", "correct"),
        (UNIT, "K_k = -P_{k-1}/(1 + P_{k-1})", "correct"),
        (UNIT, "K_k = -P_k/(1 + P_k)", "wrong"),
        (UNIT, "P_k < 2", "undecided"),
        (UNIT, "K_0 = 0", "unreadable"),
        (UNIT, "u(x) = -0.618x", "rounded"),
        (UNIT, "π*(x) = u*(x) = -0.618x", "rounded"),
        (UNIT, "u_t = -0.618 x_t", "rounded"),
        (UNIT, "x' = Ax + Bu", "correct"),
        (UNIT, "x_{t+1} = 0.382x_t", "rounded"),
        (UNIT, "P = 1.618 or P ≈ -0.618", "rounded"),
        (UNIT, "P = 1.7 or P = -0.618", "wrong"),
        (UNIT, r"P = (1 \pm √5)/2", "correct"),
        (UNIT, "P = (1 ± √3)/2", "wrong"),
        (UNIT, "P = 1.618 but K = -0.618", "rounded"),
        (UNIT, "V(x) = min_u [x² + u² + V(x + u)]", "correct"),
        (UNIT, "V_{k+1}(x) = min_u [x² + u² + V_k(x')]", "correct"),
        (UNIT, "V_2(x) = min_u [x² + V_1(x + u)]", "wrong"),
        (UNIT, "V_2(x) = min_u [x² - u² + V_0(x + u)]", "undecided"),
        (UNIT, "u_2 = argmin_u [u² + V_1(x + u)] = -x/2", "correct"),
        (UNIT, "P(2) = 3/2", "unreadable"),
        (UNIT, "P(t + 1) = 1 + P(t)/(1 + P(t))", "unreadable"),
        (POLICY, "P(k) = (1 + k²)/(1 - (1 + k)²)", "correct"),
        (POLICY, "P(-1) = 2", "unreadable"),
        (POLICY, "J(k) = 2", "unreadable"),
        (POLICY, "stable ⇔ -2 < k < 0", "correct"),
        (POLICY, "stable ⇔ k < 0", "wrong"),
        (POLICY.at(k=1), "P = ∞ (unstable)", "correct"),
        (POLICY, "K* = -BP*A/(R + B²P*)", "unreadable"),
        (POLICY, "P = Q + K*R*K + (A + B*K)*P*A + (A + B*K)*P*B*K", "correct"),
        (CART, "P_2 = [2 1; 1 1]", "correct"),
        (CART, "K_3 = [-0.5 -1]", "correct"),
        (UNIT, "Q(s, a) = 0", "unreadable"),
        (UNIT, "P^π = 1", "unreadable"),
        (UNIT.replace(horizon=3), "P = 8/5", "correct"),
        (UNIT.replace(Q=0.5), "P_1 = 0.53", "wrong"),
        (UNIT.replace(Q=0.5), "P_1 ≈ 13/25", "wrong"),
        (POLICY, "P = 1 + k² + (1 + k)²P", "correct"),
        (POLICY, "P = 1 + k² + (1 + k)P", "wrong"),
        (POLICY, "P > 1", "correct"),
        (POLICY, "P = -(1 + k²)/(k(k + 2))", "correct"),
        (POLICY, "V(x) = x² + (kx)² + V((1 + k)x)", "correct"),
        (POLICY, "P = {-(1 + k²)/(k(k + 2)) if -2 < k < 0; ∞ otherwise}", "correct"),
        (POLICY, "P = {-(1 + k²)/(k(k + 2)) if k < 0; ∞ otherwise}", "wrong"),
        (POLICY, "P = -(1 + k²)/(k(k + 2)) if k > 0", "wrong"),
        (POLICY, "P = ∞ at k = 1", "correct"),
        (POLICY, "P < ∞", "wrong"),
        (POLICY, "P ≥ P*", "correct"),
        (POLICY, "P* ≈ 1.618", "rounded"),
        (POLICY, "P*(1 - (1 + k)²) = 1 + k²", "unreadable"),
        (POLICY, "P * (1 - (1 + k)²) = 1 + k²", "correct"),
        (POLICY, "P_2 < 100", "wrong"),
        (POLICY, "P = 2 at k = -1", "correct"),
        (DISCOUNTED, "K_2 = -γ/(1 + γ)", "correct"),
        (DISCOUNTED, "K_2 = -1/2", "wrong"),
        (DISCOUNTED.at(gamma="1/2"), "K_2 = -γ/(1 + γ) = -1/3", "correct"),
        (CART, "K_3 = [[-1/2, -1]]", "correct"),
        (CART, "P_2 = Q + A^T P_1 A = [[2, 1], [1, 1]]", "correct"),
        (CART, "K_3 = -(R + B^T P_2 B)^(-1) B^T P_2 A", "correct"),
        (CART, "P_2 = [[2, 1], [1, 2]]", "wrong"),
        (CART, "P_3 = Q + A'P_2A - A'P_2B B'P_2A/(1 + B'P_2B)", "correct"),
        (CART, r"P_3 = Q + K_3^\top R K_3 + (A + BK_3)ᵀ P_2 (A + BK_3)", "correct"),
        (CART, "P_{k+1} = Q + AᵀP_k A - AᵀP_k B (R + BᵀP_k B)^{-1} BᵀP_k A", "correct"),
        (CART, "K_4 = -[0.5, 1.25]", "correct"),
        (CART, "K_5 = -[0.471, 1.235]", "rounded"),
        (CART, "K_3 = (-1/2, -1)", "correct"),
        (CART, "P_3(1, 1) + P_3[2,2] = 11/2", "correct"),
        (CART, "P_0 = 0", "correct"),
        (CART, "P_2 = 2", "unreadable"),
        (CART, "P_2(3, 1) = 2", "unreadable"),
        (CART, "P_3 ≥ P_2", "undecided"),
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


@pytest.mark.parametrize(
    ("system", "work", "mistake"),
    [
        (UNIT, "K_2 = 1/2\nP_2 = 1 + (1/2)² + (3/2)² = 7/2\nK_3 = -7/9", "sign-error"),
        (DISCOUNTED, "P_2 = 3/2\nK_3 = -3γ/(2 + 3γ)", "dropped-discount"),
        (UNIT, "P_2 = 8/5\nP_3 = 21/13", "off-by-one"),
        (UNIT, "P = (1 - √5)/2\nK = (1 + √5)/2", "wrong-root"),
        (UNIT, "P = 2 + P - P²/(1 + P)\nP² - 2P - 2 = 0\nP = 1 + √3\nK ≈ -0.732", None),
        (UNIT, "P = 2 + P - P²/(1 + P)\nP ≈ 2.732", None),
        (POLICY, "P = 1 + k² + (1 + k)P\nP = -(1 + k²)/k\nP = 5/2 at k = -1/2", "unsquared-loop"),
        (POLICY, "P = 1 + (1 + k)²P\nP = -1/(k(k + 2))", "dropped-control-cost"),
        (POLICY.replace(A=2).at(k=0), "P = -1/3\n3P = -1", "unstable-policy"),
        (CART, "P_2 = [[2, 0], [0, 0]]\nK_3 = [0, 0]", "transposed-loop"),
    ],
)
def test_one_slip_is_named_and_followed_through(system, work, mistake):
    first, *rest = sm.check(system, work).lines
    assert (first.verdict, first.mistake) == ("wrong", mistake)
    assert {line.verdict for line in rest} == {"follows"}


def test_a_wrong_equation_excuses_no_other_root():
    report = sm.check(UNIT, "P² - 2P - 2 = 0\nP = 1 + √2\nP ≈ 2.8")
    assert [line.verdict for line in report.lines] == ["wrong"] * 3


def test_asking_and_solving():
    assert sm.check(CART, "K_3 = [-0.5, -1]", ask="K_3").reaches
    assert not sm.check(CART, "K_3(1, 1) = -0.5", ask="K_3").reaches
    report = sm.check(POLICY, "|1 + k| < 1\nk < 0\n-2 < k < 0", solving="stable")
    assert [line.verdict for line in report.lines] == ["correct", "wrong", "correct"]


def test_a_large_system_is_judged_by_its_values():
    A = [[int(j in (i, i + 1)) for j in range(6)] for i in range(6)]
    one = [[int(i == j) for j in range(6)] for i in range(6)]
    system = sm.LinearQuadratic(A=A, B=one, Q=one, R=one)
    work = "K_3 = -(R + B'P_2B)^(-1) B'P_2A\nP_3 = Q + A'P_2A"
    assert [line.verdict for line in sm.check(system, work).lines] == ["correct", "wrong"]
