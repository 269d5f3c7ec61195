"""The small things in an exam file, read as people type them."""

import re
from collections.abc import Collection, Iterable, Mapping
from fractions import Fraction
from typing import Any

from symmdp.algebra import Rational, variables
from symmdp.checking import MISTAKES
from symmdp.errors import LimitError, located
from symmdp.exams.keys import Scheme
from symmdp.formats.description import number_text
from symmdp.model import MDP
from symmdp.model.scalars import Scalars, as_fraction
from symmdp.model.written import Text, as_mapping, as_whole_number, check_keys, line_of, quoted, refusal

MAX_RANGE = 10_000  # values that a..b stands for
MAX_PLACES = 10
SWITCHES = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def entries(node: object, what: str, known: Collection[str]) -> dict[str, Any]:
    """A mapping with its keys in lower case, and without those that have no value.

    Between braces YAML ends a value at each comma, so `{ask: Q(s, a)}` has the key `a)`. That is undone here.
    """
    found: dict[str, Any] = {}
    last = ""
    for written, value in as_mapping(node, what, f"{{{next(iter(known))}: …}}").items():
        key = Text(re.sub("[-_ ]+", "-", written.casefold()), line_of(written))
        before = found.get(last)
        if key not in known and value == "" and isinstance(before, Text) and before.line == key.line:
            found[last] = Text(f"{before}{',' if before.isdecimal() else ', '}{written}", before.line)
            continue
        check_keys([key], known, what)
        if key in found:
            raise refusal(f"the key {key} is repeated", written)
        found[last := key] = value
    return {key: value for key, value in found.items() if value not in ("", "~", "null")}


def refuse(given: Mapping[str, object], keys: Iterable[str], cause: str) -> None:
    """None of these keys may be given."""
    for key in keys:
        if key in given:
            raise refusal(f"{key} {cause}", given[key])


def text(x: object, what: str) -> str:
    if not isinstance(x, str):
        raise refusal(f"{what} must be text, not {quoted(x)}; put it in quotes", x)
    return x


def one_line(x: object, what: str) -> str:
    return " ".join(text(x, what).split())


def texts(x: object, what: str) -> list[str]:
    """One text or a list of them. A comma inside brackets does not end one."""
    found: list[str] = []
    for item in x if isinstance(x, list) else [x]:
        if found and sum(map(found[-1].count, "([")) > sum(map(found[-1].count, ")]")):
            item = Text(f"{found.pop()}, {text(item, what)}", line_of(item))
        found.append(text(item, what))
    return found


def switch(x: object, what: str) -> bool:
    if (found := SWITCHES.get(str(x).casefold())) is None:
        raise refusal(f"{what} must be true or false, not {quoted(x)}", x)
    return found


def option(x: object, what: str, options: Collection[str]) -> str:
    if (chosen := str(x).casefold()) not in options:
        raise refusal(f"{what} must be one of {', '.join(options)}, not {quoted(x)}", x)
    return chosen


def between(x: object, what: str, least: int, most: int) -> int:
    if not least <= (found := as_whole_number(x, what)) <= most:
        raise refusal(f"{what} must be from {least} to {most:,}, not {found}", x)
    return found


def number(x: object, what: str) -> Rational:
    with located(line_of(x)):
        found = Scalars().number(re.sub(r"(?<=\d),(?=\d)", ".", text(x, what)))
    if variables(found):
        raise refusal(f"{what} must be a number, not {quoted(x)}", x)
    return found


def marks(x: object) -> Fraction:
    found = as_fraction(number(x, "marks"))
    if not 0 < found <= 1000 or 100 % found.denominator:
        raise refusal(f"marks must be a number from 0.01 to 1,000 such as 2 or 2.5, not {quoted(x)}", x)
    return found


def places(x: object) -> int | None:
    return None if str(x).casefold() == "exact" else between(x, "places, unless exact,", 1, MAX_PLACES)


def scheme(node: object, inherited: Scheme) -> Scheme:
    shares = {}
    for name, x in entries(node, "a scheme", ["follow-through", "coarse-rounding", *MISTAKES]).items():
        shares[str(name)] = as_fraction(number(x, "a share of the marks"))
        if not 0 <= shares[name] <= 1:
            raise refusal(f"a share of the marks is from 0 to 1, not {x}", x)
    follow_through = shares.pop("follow-through", inherited.follow_through)
    return Scheme(follow_through, {**inherited.mistakes, **shares})


def values(node: object, what: str, mdp: MDP) -> dict[str, tuple[str, ...]]:
    """The different numbers given for each parameter: one, a list, or whole numbers such as 2..9."""
    found: dict[str, tuple[str, ...]] = {}
    for key, given in as_mapping(node, what, "{gamma: 1/2}").items():
        if (name := str(mdp.ranges.name(key))) in found:
            raise refusal(f"{what} names {name} twice", key)
        distinct: dict[Rational, str] = {}
        for x in (x for each in texts(given, f"a value of {name}") for x in _unrolled(each)):
            value = number(x, f"a value of {name}")
            distinct.setdefault(value, number_text(value, decimals="." in x or "," in x))
        if not distinct:
            raise refusal(f"{what} gives no value for {name}", key)
        with located(line_of(key)):
            for end in min(distinct), max(distinct):
                mdp.at({name: distinct[end]})
        found[name] = tuple(distinct.values())
    return found


def one_each(found: Mapping[str, tuple[str, ...]], node: object) -> dict[str, str]:
    for name, options in found.items():
        if options[1:]:
            raise refusal(f"at takes one value of {name}; a list belongs under the question's vary", node)
    return {name: x for name, (x,) in found.items()}


def _unrolled(x: str) -> list[str]:
    if not (ends := re.fullmatch(r"(-?\d{1,9}) *\.\.\.? *(-?\d{1,9})", x)):
        return [x]
    if len(numbers := range(int(ends[1]), int(ends[2]) + 1)) > MAX_RANGE:
        raise LimitError(f"{x} is past the limit of {MAX_RANGE:,} values", line_of(x))
    return list(map(str, numbers))
