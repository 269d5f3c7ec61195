# Rain or sun, guessed from a wet or dry street (a hidden Markov model)
name: Weather
parameters:
  q: 1/2 <= q < 1     # how often the street matches the weather
start: {sun: 2/3, rain: 1/3}
chain:
  - [sun, sun, 0.8]
  - [sun, rain, 0.2]
  - [rain, sun, 0.4]
  - [rain, rain, 0.6]
observations:
  - [sun, dry, q]
  - [sun, wet, 1 - q]
  - [rain, dry, 1 - q]
  - [rain, wet, q]
