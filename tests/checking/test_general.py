"""Statements about every MDP."""

from pathlib import Path

import pytest

import symmdp as sm
from symmdp.checking.general.theory import theory
from symmdp.checking.general.worlds import Evaluation, worlds
from symmdp.proof.language import bounds
from symmdp.proof.reading import read
from symmdp.render.model import model_blocks
from symmdp.syntax.term import Binder

TEXT = Path(__file__).with_name("general_lines.txt").read_text(encoding="utf-8")
PIECES = [
    [row.split(" | ", 1) for row in piece.splitlines() if row[0] != "#"] for piece in TEXT.split("\n\n")
]


@pytest.mark.parametrize("piece", PIECES, ids=range(len(PIECES)))
def test_labelled_working(piece):
    report = sm.check(None, "\n".join(line for _, line in piece))
    for (label, line), found in zip(piece, report.lines, strict=True):
        verdict, _, mistake = label.partition(" ")
        assert (found.verdict, mistake and found.mistake) == (verdict, mistake), line


def spelt_out(x):
    x = x.map(spelt_out)
    return Binder(x.op, x.variable, bounds(x), x.body) if isinstance(x, Binder) else x


def test_the_theory_is_true_of_solved_models():
    """The values come from the solver, and the theory is what proofs assume."""
    everything = read("pi(s) + pi'(s) + pi_*(s) + pi_*(a | s) + v_{pi'}(s)")
    statements = [
        spelt_out(x) for part in theory(everything) for x in part if getattr(x, "body", x).op != "in"
    ]
    tried = set()
    for world in worlds(None, (), "")[10:16]:
        for x in statements:
            try:
                assert Evaluation(world).holds(x, world.constants), x
            except ZeroDivisionError:  # π(s), where π is not deterministic
                continue
            tried.add(x)
    assert tried == set(statements)


def test_the_counterexample_is_one():
    """The model that is shown is solved afresh, and the line fails in it."""
    (line,) = sm.check(None, r"v_\pi(s) = \max_a q_\pi(s,a)").lines
    world = worlds(None, (), "")[0]
    assert line.judgement.evidence == model_blocks(world.model({"pi"}))
    V, Q = sm.value(world.mdp), sm.q(world.mdp)
    assert any(V[s] != max(Q[s, a] for a in "xy") for s in "AB")


def test_a_long_sum_is_left_undecided():
    assert sm.check(None, "Σ_{k=0}^{10^9} γ^k R_k = 1").lines[0].verdict == "undecided"
