# Sutton and Barto's 5×5 gridworld, with jumps from A and B, under the uniform policy
name: 5×5 gridworld
grid:
  map: |
    . A . B .
    . . . . .
    . . . b .
    . . . . .
    . a . . .
  jumps: {A: [a, 10], B: [b, 5]}
  bump: -1
policy: uniform
