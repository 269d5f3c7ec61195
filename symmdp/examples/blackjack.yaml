# Simplified blackjack: draw 2, 3 or 4 at random, and stop to win the total, which is bust from 6
name: Simplified blackjack
discount: 1
terminal: [done, bust]
start: 0
transitions:
  - [0, draw, 2, 1/3, 0]
  - [0, draw, 3, 1/3, 0]
  - [0, draw, 4, 1/3, 0]
  - [0, stop, done, 1, 0]
  - [2, draw, 4, 1/3, 0]
  - [2, draw, 5, 1/3, 0]
  - [2, draw, bust, 1/3, 0]
  - [2, stop, done, 1, 2]
  - [3, draw, 5, 1/3, 0]
  - [3, draw, bust, 2/3, 0]
  - [3, stop, done, 1, 3]
  - [4, draw, bust, 1, 0]
  - [4, stop, done, 1, 4]
  - [5, draw, bust, 1, 0]
  - [5, stop, done, 1, 5]
