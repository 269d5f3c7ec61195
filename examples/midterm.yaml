# symmdp exam examples/midterm.yaml --variants 30 -o midterm
title: "Markov decision processes: midterm"
seed: 7
questions:
  - title: A delivery robot
    text: >
      A robot on the road either delivers its parcel or is sent back to the depot, where it waits
      to be loaded again.
    model:
      parameters: {r: r > 0, c: c > 0, p: 0 < p < 1}
      terminal: [done]
      chain:
        - [depot, road, 1, -c]
        - [road, done, p, r]
        - [road, depot, 1 - p, 0]
    vary: {r: [8, 10, 12, 16, 20], c: [1, 2, 3], p: [1/4, 1/2, 3/4]}
    show: diagram
    parts:
      - {id: 1a, bellman: V, marks: 2}
      - {id: 1b, ask: V(depot), marks: 4}
      - {id: 1c, ask: V(depot), at: {gamma: 1/2}, marks: 1}

  - title: Cash in or invest
    model:
      parameters: {now: now > 0, later: later > now, p: 0 < p < 1}
      terminal: [end]
      transitions:
        - [start, cash, end, 1, now]
        - [start, invest, grown, p, 0]
        - [start, invest, end, 1 - p, 0]
        - [grown, sell, end, 1, later]
    vary: {now: 2..6, later: [8, 10, 12, 16, 20, 24], p: [1/2, 3/4]}
    parts:
      - {id: 2a, ask: "Q*(start, invest)", marks: 2}
      - {id: 2b, threshold: gamma, where: pi*(start) = invest, marks: 3}

  - title: The recycling robot
    model: robot
    vary: {alpha: [1/2, 3/4], beta: [1/4, 1/2], rs: [4, 6, 8], rw: [1, 2]}
    at: {gamma: 1/2}
    parts:
      - {id: 3a, sweeps: 2, marks: 4}
      - {id: 3b, ask: pi*_2(low), marks: 1}

  - {id: 4, prove: return-bounds, marks: 5}
