parameters: {p: 0 < p < 1, r: r > 0}
terminal: [E]
policy: {A: go}
transitions: [[A, go, A, p, 2], [A, go, B, 1 - p, 0], [A, stop, E, 1, r], [B, go, E, 1, 6]]
