terminal: [T]
transitions: [[A, left, T, 1, 3], [A, right, B, 1, 0], [B, go, C, 1, 0], [C, go, T, 1, 12]]
