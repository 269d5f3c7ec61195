discount: gamma
transitions:
  - [top, left, L, 1, 1]
  - [top, right, R, 1, 0]
  - [L, back, top, 1, 0]
  - [R, back, top, 1, 2]
