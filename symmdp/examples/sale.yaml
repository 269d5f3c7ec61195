# Selling before a deadline, with prices and chances that change with time
name: Clearance sale
discount: 1
horizon: 3
time: t
start: unsold
terminal: [sold]
transitions:
  - [unsold, dear, sold, 1/(2 + t), 12]
  - [unsold, dear, unsold, 1 - 1/(2 + t), 0]
  - [unsold, cheap, sold, 1, 7 - t]
