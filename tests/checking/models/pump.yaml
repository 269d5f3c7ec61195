rates: [[up, down, 1], [down, up, 3]]
reward_rates: {up: 8, down: -2}
