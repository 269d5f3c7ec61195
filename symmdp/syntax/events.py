"""Reading the inside of Pr(…): states, observations, actions and rewards, in the order in which they happen.

States and actions are bare names. An observation becomes o = … and a reward r = …, and any item may be
marked so, with s = … or a = …, where it would have two readings. G = … or G ≥ … is about the return.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from symmdp.errors import InputError, suggestion
from symmdp.syntax.brackets import split
from symmdp.syntax.numbers import NUMBER
from symmdp.syntax.term import GIVEN, RELATIONS, Apply, Name, Sym, Term, apply, equation
from symmdp.syntax.vocabulary import Vocabulary

MARKED = re.compile(r"([soar]) ?=(.+)", re.IGNORECASE)
RETURN = re.compile(r"\s*G ?[=<>≤≥≠!]")
Read = Callable[[str, Vocabulary], Term]


def marked(sort: str, x: Term) -> Term:
    return equation(Name(sort), x)


def sorts_after(last: str) -> str:
    """The sorts of a bare name, in order of preference, after an item of the sort `last`."""
    return "aso" if last in ("s", "o") else "sao"


def events(text: str, vocabulary: Vocabulary, read: Read) -> tuple[Term, ...]:
    future, *past = split(text, "|")
    if past[1:]:
        raise InputError(f"Pr({text}) has more than one bar")
    before = [item.strip() for item in split(past[0], ",;")] if past else []
    if RETURN.match(future):
        found = [*_items(before, vocabulary, read), _about_return(future, vocabulary, read)]
    else:
        found = _items([*before, *map(str.strip, split(future, ",;"))], vocabulary, read)
    if not past:
        return tuple(found)
    _require_one_reading(future.strip(), past[0].strip(), found[: len(before)], vocabulary)
    return *found[len(before) :], GIVEN, *found[: len(before)]


def _require_one_reading(asked: str, given: str, items: list[Term], vocabulary: Vocabulary) -> None:
    """A lone name after the evidence may be meant as its cause, as in Bayes' rule, or as what comes next."""
    sort, last = _labelled(asked, sorts_after("o"), vocabulary), items[-1].children[:1]
    if sort == "s" and last == (Name("o"),):
        cause = f"b({asked} | …) for the belief now"
    elif sort in ("s", "a") and last == (Name("r"),) and not any(isinstance(x, Name) for x in items):
        cause = f"Pr({asked}, {given})/Pr({given}) for the cause"
    else:
        return
    raise InputError(
        f"Pr({asked} | {given}) has two readings: write {cause}, "
        f"or Pr({sort} = {asked} | {given}) for what comes next"
    )


def _about_return(text: str, vocabulary: Vocabulary, read: Read) -> Term:
    match read(text, replace(vocabulary, symbols=(*vocabulary.symbols, "G"))):
        case Apply(op, (Sym("G"), bound)) if op in RELATIONS:
            return apply(op, Name("G"), bound)
    raise InputError(f"{text.strip()} should compare the return with one value, as in G >= 5")


def _items(texts: list[str], vocabulary: Vocabulary, read: Read) -> list[Term]:
    items, sorts = [], ""
    for i, text in enumerate(texts):
        if not text:
            raise InputError("in Pr(…), an item is missing")
        mark = None if _labelled(text, "sao", vocabulary) else MARKED.fullmatch(text)
        sort = mark[1].lower() if mark else _labelled(text, sorts_after(sorts[-1:]), vocabulary) or "r"
        sorts += sort
        doubtful = {"aa": text, "ass": texts[i - 1]}
        for ending, number in doubtful.items():
            if not mark and sorts.endswith(ending) and NUMBER.fullmatch(number.lstrip("+-")):
                raise InputError(f"in Pr(…), write r = {number} for a reward, or {sort} = {text} to go on")
        item = _item(mark[2].strip() if mark else text, sort, vocabulary, read)
        items.append(marked(sort, item) if mark or sort in "or" else item)
    return items


def _labelled(text: str, sorts: str, vocabulary: Vocabulary) -> str | None:
    """The first of the sorts that has this label. An exact spelling wins."""
    exact = (sort for sort in sorts if text in vocabulary.labels[sort].names)
    return next(exact, None) or next((s for s in sorts if vocabulary.labels[s].find(text)), None)


def _item(text: str, sort: str, vocabulary: Vocabulary, read: Read) -> Term:
    if sort != "r":
        if (name := vocabulary.labels[sort].find(text)) is None:
            raise vocabulary.labels[sort].missing(text)
        return Name(name)
    try:
        return read(text, Vocabulary(vocabulary.symbols))
    except InputError:
        known = (*vocabulary.states, *vocabulary.actions, *vocabulary.observations)
        raise InputError(
            f"{text} is not a state, action, observation or reward{suggestion(text, known)}"
        ) from None
