import pytest

from symmdp.exams.keys import read_keys
from symmdp.exams.writing.exam import exam

EVERY_KIND = """
title: Every kind
places: 2
questions:
  - model: cyclic
    parts:
      - {id: 1a, ask: V(S0), marks: 4}
      - {id: 1b, ask: V(S0), at: {gamma: 1}, marks: 2}
      - {id: 1c, ask: V(S2), at: {gamma: 1}, marks: 2, scheme: {follow-through: 1/2}}
  - model: cyclic
    parts:
      - {id: 2a, bellman: V, marks: 3}
      - {id: 2b, ask: V, at: {gamma: 1}, marks: 3}
  - model:
      transitions: [[top, left, top, 1, 1], [top, right, low, 1, 0], [low, back, top, 1, 4]]
      policies: {near: {top: left}, far: {top: right}}
    parts:
      - {id: 3a, ask: pi*(top), at: {gamma: 1/2}, marks: 1}
      - {id: 3b, threshold: gamma, where: "V^far(top) > V^near(top)", marks: 2}
      - {id: 3c, threshold: gamma, marks: 2}
      - {id: 3d, sweeps: 2, at: {gamma: 1/2}, marks: 4}
      - {id: 3e, sweeps: 2, in-place: true, at: {gamma: 1/2}, marks: 4}
      - {id: 3f, ask: pi*(top), marks: 1}
  - id: 4
    model: {chain: [[A, A, 2/3, 4], [A, end, 1/3, 4]], terminal: [end], discount: 1/2}
    error: V(A)
    working: |
      V(end) = 0
      V(A) = 4 + (2/3)V(A)
      V(A) = 12
    marks: 2
  - {id: 5, prove: return-bounds, marks: 5}
"""
QUIZ = """
title: Quiz <b>1</b>
questions:
  - model: {chain: [[A, A, 1, r]], parameters: {r: real}}
    vary: {r: [17, 23]}
    parts:
      - {id: 1a, ask: V(A), marks: 4}
      - {id: 1b, ask: V(A), at: {gamma: 1/2}, marks: 2}
  - {id: 2, prove: return-bounds, marks: 5}
"""


def written(factory, text, variants):
    here = factory.mktemp("exam")
    (here / "exam.yaml").write_text(text)
    exam(here / "exam.yaml", here / "exam", variants=variants, formats="text")
    return here / "exam"


@pytest.fixture(scope="session")
def every_kind(tmp_path_factory):
    return written(tmp_path_factory, EVERY_KIND, 1)


@pytest.fixture(scope="session")
def parts(every_kind):
    return {part.id: part for part in read_keys(every_kind)[1].parts}


@pytest.fixture(scope="session")
def quiz(tmp_path_factory):
    """V(A) is r/(1 − γ), with r = 17 in one variant and 23 in the other."""
    return written(tmp_path_factory, QUIZ, 2)
