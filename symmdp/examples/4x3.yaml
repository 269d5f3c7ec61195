# Russell and Norvig's 4x3 world, undiscounted, with a step reward r
name: 4x3 world
discount: 1
parameters:
  r: r < 0
grid:
  map: |
    . . . G
    . # . P
    S . . .
  exits: {G: 1, P: -1}
  slip: 0.2
  step: r
