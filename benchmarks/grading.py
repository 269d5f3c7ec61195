"""Grading a class: 5,000 students must take at most 11 times as long as 500, in under 500 MB."""

import csv
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import SYMMDP, process, report, shown

import symmdp as sm
from symmdp.exams.keys import Part, key_of, read_keys
from symmdp.syntax import to_latex, to_text

EXAM = """
seed: 1
questions:
  - model:
      parameters: {r: real, p: 0 <= p <= 1}
      chain: [[A, B, p, r], [A, C, 1-p, 2], [B, end, 1, 1], [C, end, 0.7, 4], [C, A, 0.3, 3]]
      terminal: [end]
    vary: {r: 3..9, p: [0.2, 0.4, 0.6, 0.8]}
    parts:
      - {id: 1a, bellman: V(A), marks: 2}
      - {id: 1b, ask: V(A), marks: 4}
      - {id: 1c, ask: V(A), at: {gamma: 0.9}, marks: 2}
  - model:
      parameters: {r: real}
      transitions: [[top, left, top, 1, 1], [top, right, low, 1, 0], [low, back, top, 1, r]]
    vary: {r: 4..30}
    parts:
      - {id: 2a, sweeps: 2, at: {gamma: 1/2}, marks: 4}
      - {id: 2b, threshold: gamma, marks: 3}
  - {id: 3, prove: return-bounds, marks: 5}
"""


def typed(part: Part, rng: random.Random) -> str:
    """Seven answers in ten are right, in some notation. Each of the others has a slip of its own."""
    lines = [rng.choice([to_text, to_latex])(x) for x in key_of(part)]
    if not lines:
        return f"Each reward is at most r_max, so sum the series. ({rng.random()})"
    if rng.random() < 0.3:
        lines[rng.randrange(len(lines))] += f" + {rng.randint(1, 9999)}/100"
    return "\n".join(lines)


def graded(here: Path, students: int) -> float:
    rng, keys = random.Random(students), read_keys(here / "exam")
    with open(here / "class.csv", "w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["student", "variant", "part", "answer"])
        for student in range(students):
            variant = keys[1 + student % len(keys)]
            rows.writerows([f"s{student}", variant.number, x.id, typed(x, rng)] for x in variant.parts)
    elapsed, peak = process(
        SYMMDP, "grade", here / "exam", here / "class.csv", "-o", here / str(students), runs=1
    )
    report(f"{students:,} students, 6 parts, 20 variants", f"{shown(elapsed)}, {peak:.0f} MB", peak < 500)
    return elapsed


def main() -> None:
    with TemporaryDirectory() as folder:
        here = Path(folder)
        (here / "exam.yaml").write_text(EXAM)
        sm.exam(here / "exam.yaml", here / "exam", variants=20, formats="text")
        small, large = graded(here, 500), graded(here, 5000)
    report("5,000 students against 500", f"{large / small:.1f} times as long, target 11", large <= 11 * small)


if __name__ == "__main__":
    main()
