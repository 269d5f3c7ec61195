{A: 2, B: 1, Q: 3, R: 1, policy: k, discount: 1/4}
