# A bandit with a steady arm and a risky one, pulled twice
name: Two-armed bandit
discount: 1
horizon: 2
parameters:
  p: 0 <= p <= 1      # how often the policy takes the risk
arms:
  steady: {1: 0.9, 0: 0.1}
  risky: {4: 0.25, 0: 0.75}
policy: {s: {risky: p, steady: 1 - p}}
