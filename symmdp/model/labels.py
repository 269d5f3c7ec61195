"""States, actions and observations may be any hashable. A label is the text that stands for one."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from enum import Enum
from itertools import chain, count, islice
from typing import Any
from unicodedata import normalize

from symmdp.errors import suggestion
from symmdp.model.written import plain, quoted, refusal

State = Any
Action = Any


def spelling(x: object) -> str:
    """How a name is written.

    >>> spelling(("low", 3))
    '(low, 3)'
    """
    if isinstance(x, Enum):
        return x.name
    if isinstance(x, tuple):
        return f"({', '.join(map(spelling, x))})"
    if isinstance(x, frozenset):
        return "{" + ", ".join(sorted(map(spelling, x))) + "}"
    return str(x)


def unique_labels(*kinds: Collection[Hashable]) -> dict[Hashable, str]:
    """A label for every name. Text is its own label, so where 1 and "1" are of one kind, 1 gets a suffix."""
    labels: dict[Hashable, str] = {name: name for name in chain(*kinds) if type(name) is str}
    members = [(set(names), {name for name in names if type(name) is str}) for names in kinds]
    for name in chain(*kinds):
        if name not in labels:
            text, rivals = spelling(name), [taken for names, taken in members if name in names]
            choices = chain([text], (f"{text}_{n}" for n in count(2)))
            labels[name] = next(x for x in choices if not any(x in taken for taken in rivals))
            for taken in rivals:
                taken.add(labels[name])
    return labels


def as_name(x: object, what: str) -> Any:
    """x, which must be fit to name a state, an action or an observation."""
    try:
        hash(x)
    except TypeError:
        raise refusal(f"{quoted(x)} cannot name {what}; use a word, a number or a tuple", x) from None
    if isinstance(x, str) and not x.strip():
        raise refusal(f"the name of {what} is missing", x)
    return plain(x)


def find(key: object, names: Iterable[Hashable], lacks: str, label: Callable[[Any], str] = spelling) -> Any:
    """The name that is `key`, or whose label spells it. If there is none, `lacks` starts the message."""
    labels = {name: label(name) for name in names}
    for matches in (lambda name: name == key), (lambda name: labels[name] == spelling(key)):
        for name in filter(matches, labels):
            return name
    choice = f"; there is {' or '.join(labels.values())}" if 0 < len(labels) <= 6 else ""
    advice = suggestion(spelling(key), labels.values()) or choice
    raise refusal(f"{lacks} {quoted(spelling(key))}{advice}", key)


def slips(doubtful: Collection[str], names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each doubtful name with one that it differs from only by case, spacing or a slip in its letters.

    >>> list(slips(["nroth", "S 1", "S2", "B"], ["north", "S1", "A"]))
    [('nroth', 'north'), ('S 1', 'S1')]
    """
    known = {form: name for name in names for form in _forms(name)} if doubtful else {}
    for name in doubtful:
        yield from islice(((name, known[form]) for form in _forms(name) if form in known), 1)


def folded(name: str) -> str:
    """A name without its case, width, spacing, last full stop and what cannot be seen. Numbers stay apart."""
    text = re.sub(r"(?<=\w)\.$", "", normalize("NFKC", name).casefold())
    seen = "".join(c for c in text if c.isprintable() or c.isspace())
    return re.sub(r"(?<!\d)[\s_]+|[\s_]+(?!\d)|(?<=[a-z])-(?=[a-z])", "", seen)


def _forms(name: str) -> list[str]:
    """A name folded and then, unless it is very short, without each letter in turn."""
    text = folded(name)
    letters = [i for i, character in enumerate(text[:100]) if character.isalpha()]
    return [text, *(text[:i] + text[i + 1 :] for i in letters if len(letters) >= 3)]
