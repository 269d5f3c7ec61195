chain: [[A, B, 1, 1], [B, A, 1, -1]]
