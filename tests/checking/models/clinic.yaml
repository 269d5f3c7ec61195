contexts: {young: 1/4, old: 3/4}
arms: {young: {pill: 0.8, rest: 0.6}, old: {pill: 0.2, rest: 0.5}}
policy: uniform
