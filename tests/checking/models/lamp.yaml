parameters: {a: 0 < a <= 1, b: 0 < b <= 1}
chain: [[lit, lit, 1 - a, 1], [lit, dark, a, 1], [dark, lit, b], [dark, dark, 1 - b]]
