# The tiger problem: listen for the tiger, or open one of two doors (a POMDP)
name: Tiger
start: {left: 1/2, right: 1/2}
transitions:
  - [left, listen, left, 1, -1]
  - [left, open-left, left, 0.5, -100]
  - [left, open-left, right, 0.5, -100]
  - [left, open-right, left, 0.5, 10]
  - [left, open-right, right, 0.5, 10]
  - [right, listen, right, 1, -1]
  - [right, open-left, left, 0.5, 10]
  - [right, open-left, right, 0.5, 10]
  - [right, open-right, left, 0.5, -100]
  - [right, open-right, right, 0.5, -100]
observations:
  - [listen, left, hear-left, 0.85]
  - [listen, left, hear-right, 0.15]
  - [listen, right, hear-left, 0.15]
  - [listen, right, hear-right, 0.85]
  - [open-left, left, hear-left, 0.5]
  - [open-left, left, hear-right, 0.5]
  - [open-left, right, hear-left, 0.5]
  - [open-left, right, hear-right, 0.5]
  - [open-right, left, hear-left, 0.5]
  - [open-right, left, hear-right, 0.5]
  - [open-right, right, hear-left, 0.5]
  - [open-right, right, hear-right, 0.5]
