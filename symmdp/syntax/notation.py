"""A course's conventions for writing values, the discount and numbers. They never change a value."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from symmdp.errors import InputError, suggestion

CHOICES = {
    "value": ("V", "v", "U"),
    "action_value": ("Q", "q"),
    "policy": ("superscript", "subscript"),
    "discount": ("gamma", "beta", "lambda", "alpha", "delta", "rho"),
    "transition": ("p", "P", "T"),
    "numbers": ("written", "decimals", "fractions"),
}


@dataclass(frozen=True)
class Notation:
    """How mathematics is displayed. A number is shown as a decimal only where that is exact."""

    value: str = "V"
    action_value: str = "Q"
    policy: str = "superscript"
    discount: str = "gamma"
    transition: str = "p"
    numbers: str = "written"

    def __post_init__(self) -> None:
        for key, choices in CHOICES.items():
            if (chosen := getattr(self, key)) not in choices:
                raise InputError(f"the notation's {key} is one of {', '.join(choices)}, not {chosen}")


DEFAULT = Notation()
PRESETS = {
    "default": DEFAULT,
    "sutton-barto": Notation(value="v", action_value="q", policy="subscript"),
    "russell-norvig": Notation(value="U", transition="P"),
    "puterman": Notation(value="v", action_value="q", discount="lambda"),
    "berkeley": Notation(transition="T"),
    "economics": Notation(discount="beta"),
}


def notation(chosen: Notation | str | Mapping[str, str] | None) -> Notation:
    """The notation with this name, or with these settings on top of an optional `preset`.

    >>> notation({"preset": "sutton-barto", "numbers": "fractions"}).value
    'v'
    """
    if chosen is None or isinstance(chosen, Notation):
        return chosen or DEFAULT
    if not isinstance(chosen, Mapping):
        name = str(chosen).casefold()
        if name not in PRESETS:
            advice = suggestion(name, PRESETS) or f"; choose from {', '.join(PRESETS)}"
            raise InputError(f"there is no notation {chosen}{advice}")
        return PRESETS[name]
    settings = dict(chosen)
    preset = notation(settings.pop("preset", None))
    for key in settings:
        if key not in CHOICES:
            advice = suggestion(str(key), CHOICES) or f"; its settings are {', '.join(CHOICES)}"
            raise InputError(f"a notation has no setting {key}{advice}")
    return replace(preset, **settings)
