discount: gamma
terminal: [end]
transitions:
  - [in, stay, in, 2/3, 4]
  - [in, stay, end, 1/3, 4]
  - [in, quit, end, 1, 10]
