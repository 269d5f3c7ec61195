# Two cells and two orientations: the cell alone is not a Markov state
name: Location and orientation
notes: An action in the direction faced moves that way if it can. The other action only turns.
start: {1L: 1/3, 1R: 1/6, 2L: 1/6, 2R: 1/3}   # the stationary distribution of the uniform policy
policy: uniform
transitions:
  - [1L, left, 1L, 1, 0]
  - [1L, right, 1R, 1, 0]
  - [1R, left, 1L, 1, 0]
  - [1R, right, 2R, 1, 0]
  - [2L, left, 1L, 1, 1]
  - [2L, right, 2R, 1, 1]
  - [2R, left, 2L, 1, 1]
  - [2R, right, 2R, 1, 1]
observations:
  - [1L, cell1, 1]
  - [1R, cell1, 1]
  - [2L, cell2, 1]
  - [2R, cell2, 1]
