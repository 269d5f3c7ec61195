# A machine that breaks down and is repaired, in continuous time
name: Machine repair
discount_rate: beta
rates:                # state, action, next state, rate, reward at the jump
  - [up, run, down, 1]
  - [down, wait, up, 1]
  - [down, hurry, up, 3, -1]
reward_rates: {up: 6}
