# symmdp exam examples/practice.yaml --variants 5 --format pdf --format notebook -o practice
title: Practice sheet
seed: 2
practice: true
instructions: Work alone and show every step. Nothing on this sheet counts towards your grade.
scheme: {follow-through: 1, dropped-discount: 1/2}
questions:
  - title: When the policy changes
    fresh: {states: 4, cyclic: true, switch: true}
    parts:
      - {ask: [V^left(S0), V^right(S0)], marks: 6}
      - {threshold: gamma, marks: 3}

  - title: Find the mistake
    fresh: {states: 4, cyclic: true}
    at: {gamma: 1/2}
    error: V(S0)
    marks: 4

  - title: A random walk on a grid
    model: gridworld
    vary: {gamma: [0.5, 0.8, 0.9]}
    parts:
      - {bellman: V(r0c0), marks: 2}
      - {ask: V_2(r0c2), marks: 3}

  - title: Listening for the tiger
    model: tiger
    ask: b(left | listen hear-left, listen hear-left)
    text: You listen twice, and hear the tiger on the left both times. How likely is it to be there?
    marks: 3
