discount: gamma
parameters:
  alpha: 0 <= alpha <= 1
  beta: 0 <= beta <= 1
  rs: rs > rw
  rw: real
transitions:
  - [high, search, high, alpha, rs]
  - [high, search, low, 1-alpha, rs]
  - [high, wait, high, 1, rw]
  - [low, search, low, beta, rs]
  - [low, search, high, 1-beta, -3]
  - [low, wait, low, 1, rw]
  - [low, recharge, high, 1, 0]
