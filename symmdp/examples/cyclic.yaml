# Four states and one cycle, solved by elimination
name: cyclic
terminal: [S3]
transitions:
  - [S0, a0, S1, 0.6, 5]
  - [S0, a0, S2, 0.4, 2]
  - [S1, a1, S3, 1, 1]
  - [S2, a2, S3, 0.7, 4]
  - [S2, a2, S0, 0.3, 3]
