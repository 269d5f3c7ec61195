"""Lines that give a whole list, such as classes = {A}, {B, C}, and how their entries match the true ones."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from symmdp.algebra import to_term
from symmdp.answers.extensions.listings import CHOICES, Listing
from symmdp.checking.claims import Claim, Line
from symmdp.checking.expansion import Expansion
from symmdp.checking.rounding import to_the_decimals
from symmdp.checking.truth import Setting
from symmdp.checking.typed_lists import HEADINGS, read_list
from symmdp.checking.verdicts import Judgement, Undecided, Verdict, gravest
from symmdp.errors import InputError, LimitError
from symmdp.model import MDP
from symmdp.syntax import parse, to_text
from symmdp.syntax.plain import plain
from symmdp.syntax.quantities import marks
from symmdp.syntax.term import Name, Term, apply, equation

MAX_LISTED = 200  # entries
OPENING = re.compile("|".join(f"(?P<{topic}>{words})" for topic, words in HEADINGS.items()), re.IGNORECASE)
Pairs = list[tuple[Term, Term]]


def numbers_to_compare(topic: str, true: Term, typed: Term, mdp: MDP) -> Pairs | None:
    """The pairs of numbers that must agree for a typed entry to be a true one. None if it cannot be."""
    if topic in CHOICES or topic in ("classes", "closed"):
        return [] if set(true.children or [true]) == set(typed.children or [typed]) else None
    if topic == "trajectories":
        found = (
            steps(path, typed.children[0].children, mdp) for path in ways_to_write(true.children[0], mdp)
        )
        rewards = next((each for each in found if each is not None), None)
        return None if rewards is None else [*rewards, (true.children[1], typed.children[1])]
    if topic == "vectors" and len(typed.children) not in (len(true.children), len(mdp.states)):
        raise InputError(f"a vector needs {len(true.children)} entries, one for each state")
    ends = (to_term(mdp.terminal[s]) for s in mdp.states if s in mdp.terminal)  # which may be left out
    return list(zip((*true.children, *ends), typed.children, strict=False))


def require_one_meaning(topic: str, wanted: Sequence[Term], typed: Sequence[Term], mdp: MDP) -> None:
    """A path without its actions or its rewards may stand for several trajectories together."""
    for x in typed if topic == "trajectories" else ():
        fuller = (true for true in wanted if len(true.children[0].children) > len(x.children[0].children))
        found = (numbers_to_compare(topic, true, x, mdp) for true in fuller)
        rewards = [tuple(true for true, _ in pairs[:-1]) for pairs in found if pairs]
        if len(set(rewards)) < len(rewards):
            raise InputError(
                f"{to_text(x.children[0])} could be several trajectories; give its actions and rewards"
            )


def ways_to_write(path: Term, mdp: MDP) -> Iterator[list[tuple[str, Term]]]:
    """A path's items, each with its sort. Its actions, its rewards, or both, may be left out."""
    sorts = "s" + ("ars" if mdp.has_actions else "rs") * len(path.children)
    for a, r in product(("a", ""), ("r", "")):
        yield [(sort, x) for sort, x in zip(sorts, path.children, strict=False) if sort in "s" + a + r]


def steps(path: list[tuple[str, Term]], typed: tuple[Term, ...], mdp: MDP) -> Pairs | None:
    """Each reward with the one that was typed, if the states and the actions are the same."""
    if len(path) != len(typed):
        return None
    rewards = []
    with suppress(InputError):
        for (sort, x), item in zip(path, typed, strict=True):
            assert isinstance(item, Name)
            if sort == "r":
                rewards.append((x, parse(item.text, mdp.vocabulary)))
            elif x != Name(str(mdp.vocabulary.labels[sort].find(item.text))):
                return None
        return rewards
    return None


def list_lines(mdp: MDP, text: str) -> tuple[dict[int, tuple[Line, Listing | None]], str]:
    """Each line that gives a list, by its number, with what it lists.

    Then the text, with a stand-in for each of those lines, which finds out the assumptions in force there.
    """
    rows, found = re.split(r"\r\n?|\n", text), {}
    for number, row in enumerate(rows, 1):
        if not (opening := OPENING.match(row.strip())) or opening[0] in mdp.vocabulary.symbols:
            continue
        head, _, listed = row.strip()[opening.end() :].partition("=")
        if listed and re.fullmatch(r"(?:[_^₀-₉(]\S*)? *", head):
            found[number], rows[number - 1] = (
                read_line(mdp, str(opening.lastgroup), head, listed, number, row),
                "0 = 0",
            )
    return found, "\n".join(rows)


def in_place_of(stand_in: Line, line: Line) -> Line:
    given = stand_in.claims[0].given if stand_in.claims else ()
    return replace(line, claims=tuple(replace(claim, given=given) for claim in line.claims))


def read_line(
    mdp: MDP, topic: str, head: str, listed: str, number: int, row: str
) -> tuple[Line, Listing | None]:
    try:
        policy, steps, end = marks(head := plain(head), 0, mdp.vocabulary)
        if not re.fullmatch(r"(?:\(.*\))?", head[end:]) or not (steps or "0").isdecimal():
            raise InputError(f"write the marks as in {topic}^uniform_3(S0)")
        start = mdp.state(head[end + 1 : -1]) if head[end:] else None
        listing = Listing(topic, policy, int(steps) if steps else None, start)  # type: ignore[arg-type]
        entries = read_list(topic, listed, mdp.vocabulary)
    except InputError as error:
        return Line(number, row.strip(), fault=error.cause), None
    read = equation(Name(topic), entries[0] if topic in CHOICES else apply("set", *entries))
    return Line(number, row.strip(), read, (Claim(read, read),)), listing


def on_list(setting: Setting, listing: Listing, read: Term) -> Judgement:
    """A list is right when it has each true entry once, and no other."""
    mdp, typed = setting.mdp, list(read.children[1].children or read.children[1:])
    try:
        wanted = listing.entries(mdp)
    except LimitError as error:
        raise Undecided(error.cause) from None
    if listing.finding(mdp).verdict != "verified":
        raise Undecided("the true list could not be confirmed")
    if len(typed) > MAX_LISTED:
        raise LimitError(f"a list is past the limit of {MAX_LISTED} entries")
    require_one_meaning(listing.topic, wanted, typed, mdp)
    found = []
    for true in wanted:
        verdicts = [agreement(numbers_to_compare(listing.topic, true, x, mdp), setting) for x in typed]
        if not (best := next((x for x in ("correct", "rounded") if x in verdicts), None)):
            return Judgement(
                "wrong", counterexample=("It is " if listing.topic in CHOICES else "It lacks ", true, ".")
            )
        del typed[i := verdicts.index(best)]
        found.append(Judgement(verdicts[i]))
    return Judgement("wrong", counterexample=(typed[0], " does not belong.")) if typed else gravest(found)


def agreement(pairs: Pairs | None, setting: Setting) -> Verdict:
    claims = [Expansion(setting.mdp)(equation(*pair)) for pair in pairs or ()]
    inexact = [x for x in claims if not setting.decide(x)]
    if pairs is None or not all(to_the_decimals(x, setting, {}) for x in inexact):
        return "wrong"
    return "rounded" if inexact else "correct"
