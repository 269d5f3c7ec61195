# A maze that pays 1 on reaching the goal, and nothing before
name: Maze
grid:
  map: |
    S . # . G
    # . # . #
    . . . . .
    . # # # .
  exits: [G]
  rewards: {G: 1}
