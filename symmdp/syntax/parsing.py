"""Typed mathematics to a Term. Nothing is executed, and nothing is guessed."""

from functools import lru_cache
from itertools import accumulate

from symmdp.errors import InputError, LimitError
from symmdp.syntax import numbers
from symmdp.syntax.brackets import BRACKET
from symmdp.syntax.kinds import KINDS, OF_A_SYSTEM
from symmdp.syntax.plain import plain
from symmdp.syntax.printing import to_text
from symmdp.syntax.term import Quantity, Sym, Term
from symmdp.syntax.vocabulary import Vocabulary

MAX_LENGTH = 10_000
MAX_NESTING = 60
OPEN = Vocabulary(open=True)


class TwoReadings(InputError):
    """Text such as 1/2γ."""

    def __init__(self, first: Term, second: Term) -> None:
        super().__init__(f"this has two readings: {to_text(first)}, or {to_text(second)}")
        self.readings = first, second


def parse(text: str, vocabulary: Vocabulary = OPEN) -> Term:
    r"""Read plain text, Unicode or LaTeX.

    >>> cyclic = Vocabulary(symbols=("gamma",), states=("S0", "S1"))
    >>> to_text(parse(r"v_\pi(s_0) = 0,6 × [5 + \gamma V(S₁)]", cyclic))
    'V^π(S0) = 0.6(5 + γV(S1))'
    >>> parse("1/2γ", cyclic)
    Traceback (most recent call last):
    symmdp.syntax.parsing.TwoReadings: this has two readings: (1/2)γ, or 1/(2γ)
    """
    if len(text) > MAX_LENGTH:
        raise LimitError(f"this is longer than the limit of {MAX_LENGTH} characters; split it up")
    if simple := simple_number(text.strip()):
        return simple
    if (name := text.strip()) in vocabulary.symbols:
        return Sym(name)
    from symmdp.syntax.control import with_commas  # only now is lark needed
    from symmdp.syntax.cursor import Reading
    from symmdp.syntax.scanner import Scanner

    if not (text := plain(text)):
        raise InputError("there is no mathematics here")
    text = with_commas(text) if max(vocabulary.dimensions, default=0) > 1 else text
    check_nesting(max(accumulate(-1 if closes else 1 for closes in BRACKET.findall(text)), default=0))
    reading = Reading()
    first = shallow(Scanner(text, vocabulary, reading, set()).term())
    if reading.ambiguous:
        raise TwoReadings(first, shallow(Scanner(text, vocabulary, Reading(other=True), set()).term()))
    return first


def parse_quantity(text: str, vocabulary: Vocabulary) -> Quantity:
    """Read the name of one quantity, such as Q*_3(low, wait)."""
    if vocabulary.dimensions:
        if text.strip().startswith(OF_A_SYSTEM) and isinstance(found := parse(text, vocabulary), Quantity):
            return found
        raise InputError(f"{text} is not a quantity of a linear-quadratic system, such as P, K or P_3")
    try:
        found = parse(text, vocabulary)
    except TwoReadings as error:
        found = error.readings[0]
    if not isinstance(found, Quantity):
        if text.strip() in KINDS and "" in KINDS[text.strip()]:
            return Quantity(text.strip())
        raise InputError(f"{text} is not a quantity, such as V(s), Q*(s, a) or J")
    for arg, sort in zip(found.args, KINDS[found.kind][0], strict=False):
        if isinstance(arg, Sym) and sort != "#":
            raise vocabulary.labels["a" if arg.name.startswith("a") else "s"].missing(arg.name)
    return found


@lru_cache(maxsize=4096)
def simple_number(text: str) -> Term | None:
    """-0.6 or 1/3, which are most of a model, without the grammar."""
    parts = [numbers.NUMBER.fullmatch(part) for part in text.removeprefix("-").split("/")]
    found = [numbers.number(part) for part in parts if part]
    if len(found) != len(parts) or len(found) > 2:
        return None
    value = found[0] / found[1] if len(found) == 2 else found[0]
    return -value if text.startswith("-") else value


def shallow(x: Term) -> Term:
    level, depth = [x], 0
    while level := [child for node in level for child in node.children]:
        check_nesting(depth := depth + 1)
    return x


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise LimitError(f"this is nested past the limit of {MAX_NESTING} levels; name some of its parts")
