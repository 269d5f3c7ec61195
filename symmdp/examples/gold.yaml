# A gridworld with 200 steps, 10% slip, +100 for the gold and −1 a move
name: Gold hunt
discount: 1
horizon: 200
grid:
  map: |
    . . . G
    . # . .
    . . # .
    S . . .
  exits: [G]
  rewards: {G: 100}
  slip: 0.1
  step: -1
