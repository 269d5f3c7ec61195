# Sutton and Barto's recycling robot, with symbolic probabilities and rewards
name: Recycling robot
parameters:
  alpha: 0 <= alpha <= 1
  beta: 0 <= beta <= 1
  rs: rs > rw
  rw: real
start: high
transitions:
  - [high, search, high, alpha, rs]
  - [high, search, low, 1 - alpha, rs]
  - [high, wait, high, 1, rw]
  - [low, search, low, beta, rs]
  - [low, search, high, 1 - beta, -3]
  - [low, wait, low, 1, rw]
  - [low, recharge, high, 1, 0]
policies:
  careful: {high: search, low: recharge}
  reckless: {high: search, low: search}
  idle: {high: wait, low: wait}
