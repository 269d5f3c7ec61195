"""The kinds of quantity, and what each takes as arguments."""

# The signatures of each kind. A letter is a state, an action, or an observation; `#` is a list of
# numbers, `h` a state followed by a history of actions and observations, and `t` a trajectory.
KINDS: dict[str, tuple[str, ...]] = {
    "V": ("s", ""),
    "Q": ("sa", "s", ""),
    "A": ("sa", "s", ""),
    "J": ("",),
    "pi": ("s", "sa", ""),
    "r": ("sa", "s", ""),
    "delta": ("s", "sa", ""),
    "G": ("#",),
    "G_min": ("",),
    "G_max": ("",),
    "gain": ("s", ""),
    "bias": ("s", ""),
    "stationary": ("s", ""),
    "duration": ("s", ""),
    "period": ("s", ""),
    "occupancy": ("s", "ss", ""),
    "b": ("h",),
    "Pr": ("t",),
    "Var": ("s", ""),
}
OF_A_SYSTEM = ("P", "K")  # of a linear-quadratic one; the arguments, if any, are a row and a column
SPELLINGS = {kind: kind for kind in KINDS} | {"v": "V", "U": "V", "q": "Q"}
