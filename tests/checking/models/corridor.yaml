discount: 1
parameters:
  p: 0 < p < 1
terminal: [G]
policy: {1: {right: p, left: 1-p}, 2: {right: p, left: 1-p}, 3: {right: p, left: 1-p}}
transitions:
  - [1, right, 2, 1, -1]
  - [1, left, 1, 1, -1]
  - [2, right, 1, 1, -1]
  - [2, left, 3, 1, -1]
  - [3, right, G, 1, -1]
  - [3, left, 2, 1, -1]
