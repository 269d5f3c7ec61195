"""The conditions in a line: the words that join them to its statements, and which statements each governs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from symmdp.checking.chains import is_simple
from symmdp.checking.remarks import RELATION
from symmdp.errors import InputError
from symmdp.syntax.term import TRUE, Term, free_symbols

CONNECTIVE = re.compile(
    r",? ?\b(?:(?P<iff>if and only if|iff|(?:exactly|precisely|just) (?:when|if))"
    r"|(?P<if>whenever|provided(?: that)?|(?:as|so) long as)"
    r"|only (?:if|when|for)|unless|except(?: (?:if|when|for|at))?)\b(?= [^.;]*[=<>≤≥≠])"
)
STABLE = re.compile(r"(?:^|\bis )stable$")
SETTINGS = r"\w+ ?= ?[-\d./]*\d(?:(?:,| and) \w+ ?= ?[-\d./]*\d)*"
INTERRUPTED = re.compile(
    rf"(?<=\)) ((?:at|for|with|when) {SETTINGS}),? (?:is|equals|(?=[=≈])) ?([=≈]? ?[-\d(].*)"
)

FIXING = {"substitute", "plug", "plugging", "here", "case", "consider", "discount"}  # before a lone γ = 1/2
SUPPOSING = {"when", "whenever", "if", "iff", "unless", "provided"}
DISOWNING = {"reject", "discard"}
LEADING_IN = {"have", "get", "obtain", "find", "gives", "yields", "becomes", "become", "is", "are"}
LEADING_IN |= {"then", "that", "follows", "throughout", "on", "now", "below"}


class Condition(NamedTuple):
    term: Term
    opens: bool  # it comes at the head of a clause, and not after the statement that it is about


def in_plain_logic(text: str) -> str:
    """The text with only `if` and ⇔ between its relations, and no condition in the middle of an equation.

    >>> in_plain_logic("V(A) > 0 iff p < 1/2"), in_plain_logic("V(A) at p = 1/2 is 8")
    ('V(A) > 0 ⇔ p < 1/2', 'V(A) = 8 at p = 1/2')
    """

    def said(found: re.Match[str]) -> str:
        if not (RELATION.search(text, 0, found.start()) or STABLE.search(text, 0, found.start())):
            return found[0]
        if not found.lastgroup:
            raise InputError(f"the words “{found[0].strip(', ')}” are not read; say it with if, or with ⇔")
        return " ⇔" if found.lastgroup == "iff" else " if"

    def reordered(found: re.Match[str]) -> str:
        if RELATION.search(text, 0, found.start()):
            return found[0]
        return f" {'= ' * (found[2][0] not in '=≈')}{found[2]} {found[1]}"

    return CONNECTIVE.sub(said, text := INTERRUPTED.sub(reordered, text))


def is_heading(row: str) -> bool:
    """Whether a condition leads in to later lines, unlike that of "At γ = 1 the sum diverges"."""
    after = re.findall(r"(?<![\\\w])[A-Za-z]{2,}", RELATION.split(row)[-1])
    return len(after) < 2 or after[-1] in LEADING_IN or row.rstrip(" $}").endswith((":", ","))


def is_mentioned(words: Sequence[str], x: Term) -> bool:
    """Whether a sentence's one relation is not claimed, as in "It is finite when |k| < 1"."""
    is_in_a_sentence = len(words) > 2 and (words[-1] in SUPPOSING or is_simple(x))
    return is_in_a_sentence or bool(DISOWNING.intersection(words[-1:]))


def governing(items: Sequence[Condition | None]) -> list[tuple[Term, ...]]:
    """The conditions of each statement, whose places are marked by None.

    An opening condition holds from there on. Any other is about the statements since the last condition, and
    about later ones that have none of their own.
    """
    runs: list[list[Condition]] = [[]]  # before the first statement, and after each
    for item in items:
        if item:
            runs[-1].append(item)
        else:
            runs.append([])
    opening, found = tuple(x.term for x in runs[0]), []
    trailing = [tuple(x.term for x in run if not x.opens or run is runs[-1]) for run in runs[1:]]
    start = 0  # of the clause
    for i, run in enumerate(runs[1:]):
        end = next((j for j in range(i, len(trailing)) if runs[j + 1]), i)
        found.append((*opening, *(trailing[end] or next(filter(None, reversed(trailing[start:i])), ()))))
        if heads := [x.term for x in run if x.opens]:
            opening, start = superseded(opening, heads), i + 1
    return found


def superseded(old: tuple[Term, ...], new: Sequence[Term]) -> tuple[Term, ...]:
    """The new assumptions, with the old ones about other symbols."""
    about = list(map(free_symbols, new))
    return (*(x for x in old if free_symbols(x) not in about), *(x for x in new if x != TRUE))
