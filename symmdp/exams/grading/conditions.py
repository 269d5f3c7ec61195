"""Marking answers about one parameter: the solutions of a condition, and where the policy changes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from symmdp.checking.chains import has_quantity
from symmdp.checking.choices import is_about_choice
from symmdp.checking.expansion import Expansion
from symmdp.checking.judge import Judge, vocabulary_of
from symmdp.checking.lines import read_lines
from symmdp.checking.page import rows
from symmdp.checking.remarks import RELATION
from symmdp.checking.solving import SolvingJudge, is_solved
from symmdp.exams.grading.phrases import REASON, Unclear, bare_list, check_prose, tidied, without_lead
from symmdp.exams.grading.rulings import (
    COARSE,
    CREDITED,
    UNFINISHED,
    Ruling,
    as_stated,
    is_finished,
    on_value,
    referred,
    ruled,
    together,
)
from symmdp.exams.keys import Expected, Part
from symmdp.model import MDP
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    RELATIONS,
    STABLE,
    Apply,
    Sym,
    Term,
    equation,
    free_symbols,
    is_a,
    joined,
    operands,
    substitute,
    subterms,
)

IN_WORDS = {
    r"(?:is )?(?:(?:greater|more|larger|bigger) than or equal to|at least)": "≥",
    r"(?:is )?(?:(?:less|smaller) than or equal to|at most)": "≤",
    r"(?:is )?(?:(?:greater|more|larger|bigger) than|above)": ">",
    r"(?:is )?(?:(?:less|smaller) than|below)": "<",
    r"in(?= *[(\[])": "∈",
    r"(?:is |lies )?(?:strictly )?between ([-−]?[\d./]+) and ([-−]?[\d./]*\d)": r"∈ (\1, \2)",
}


def conditions_in(mdp: MDP, letter: Term, text: str) -> list[tuple[Term, list[Term]]]:
    """Each statement about the parameter, with the arithmetic beside it, as 1/√10 ≈ 0.316 is."""
    vocabulary, text = vocabulary_of(mdp), tidied(mdp, text)
    for words, sign in IN_WORDS.items():
        text = re.sub(rf"\b{words}(?!\w)", sign, text, flags=re.IGNORECASE)
    working = [with_letter(to_text(letter), without_lead(row.text, vocabulary)) for row in rows(text)]
    lines = list(read_lines("\n\n".join(working), vocabulary, conditions=True))
    if not lines or lines[-1].fault:
        raise Unclear(lines[-1].fault if lines else "no answer was found in it")
    last = working[lines[-1].number // 2 :]
    last = [REASON.sub("", row) for row in last] if not has_quantity(lines[-1].read or letter) else last
    check_prose(vocabulary, [re.sub(r"\bor\b(?=.*[<>≤≥=∈])", "", row) for row in last], last)
    found = []
    for _, claims in (each for line in lines for each in groupby(line.claims, lambda claim: claim.statement)):
        links = [claim.link for claim in claims]
        aside = [x for x in links if not free_symbols(x) and not has_quantity(x)]
        found += [(joined("and", (x for x in links if x not in aside)), aside)] * (links != aside)
    if not found:
        raise Unclear(f"it says nothing of {to_text(letter)}")
    return found


def with_letter(letter: str, row: str) -> str:
    """A row such as "> 1/2", "(1/2, 1)" or "0.5", with the parameter that it leaves out."""
    if re.match(r"[<>≤≥≈∈]", row):
        return f"{letter} {row}"
    if re.fullmatch(r"[-−\d./√() ]+[=≈][-−\d., ]+", row):
        return f"{letter} = {row}"
    if (
        RELATION.search(row)
        or re.search(r"\\(?:[lg](?:eq?|t)|approx|in)\b", row)
        or not re.search(r"\d", row)
    ):
        return row
    is_interval = re.fullmatch(r"[(\[].*[,;].*[)\]]", row)
    return f"{letter} ∈ {row}" if is_interval else f"{letter} = {row}"


def on_threshold(part: Part, expected: Expected, text: str, earlier: Sequence[Term]) -> Ruling:
    mdp = part.model
    (letter,) = map(Sym, mdp.parameters)
    if expected.subject == STABLE and re.search("[ui]nstab|diverg", text, re.IGNORECASE):
        raise Unclear("it may be about where the policy is unstable")
    given = conditions_in(mdp, letter, text)
    solved = [x for x, _ in given if all(map(is_solved, operands(x, "or"))) and is_finished(x)]
    if not is_finished(last := given[-1][0]) and not solved:
        return Ruling("unfinished", UNFINISHED, read=last)
    judge = SolvingJudge(mdp, to_text(expected.subject))
    own = {Expansion(mdp)(x.children[0]): x.children[1] for x in earlier if is_finished(x.children[1])}
    followed = substitute(judge.condition, {x: Expansion(mdp)(value) for x, value in own.items()})

    def one(x: Term) -> Ruling:
        judge.wrong = [(followed, 0)] * (followed != judge.condition)
        ruling = ruled(judge.verdict_on(bounds_as_stated(x, part.places), 1))
        if ruling.verdict != "wrong":
            return ruling
        if judge.verdict_on(x, 1).verdict == "rounded":
            return Ruling("wrong", mistake=COARSE)
        if ruling.mistake and ruling.mistake.name in part.scheme.mistakes:
            return ruling
        return referred(doubt) if (doubt := doubt_about(x, judge, part, expected)) else ruling

    ruling = together([replace(one(x), read=x) for x in solved or [last]])
    if ruling.verdict in CREDITED and not solved:
        return referred(f"it is right, but is not solved for {to_text(letter)}")
    beside = (x for x, _ in given if not is_finished(x) and (not is_a(x, "=", "~") or is_about_choice(x)))
    if ruling.verdict in ("correct", "rounded") and any(
        judge.verdict_on(x, 1).verdict == "wrong" for x in beside
    ):
        return referred("its solutions are right, but it also states a condition that has others")
    if ruling.verdict == "wrong" and len(set(solved)) > 1:
        return referred("it is not clear how its several conditions go together")
    return ruling


def bounds_as_stated(x: Term, places: int | None) -> Term:
    if is_a(x, *RELATIONS, "~"):
        return x.map(lambda side: as_stated(side, places)[0])
    return x.map(lambda child: bounds_as_stated(child, places))


def doubt_about(x: Term, judge: SolvingJudge, part: Part, expected: Expected) -> str:
    """Why a condition that has the wrong solutions may yet deserve marks."""
    if len(operands(x, "and")) > 1 and judge.same(x, Apply("or")):
        return "its conditions cannot all hold, so they may be meant as alternatives"
    ends, given = bounds(expected.exact), bounds(x)
    if judge.same(x, judge.condition, *(equation(Sym(*part.model.parameters), y) for y in given)):
        return "it is right, except at the ends of an interval"
    if is_a(x, "=", "~") and any(matches(part, end, y).verdict != "wrong" for end in ends for y in given):
        return "it gives the threshold, but not the side on which the condition holds"
    if any(matches(part, end, y).verdict == "referred" for end in ends for y in given):
        return "a bound is within the stated rounding, but its further digits are not right"
    return ""


def bounds(condition: Term) -> list[Term]:
    links = (x for x in subterms(condition) if is_a(x, *RELATIONS, "~"))
    return [side for link in links for side in link.children if not free_symbols(side)]


def matches(part: Part, exact: Term, given: Term) -> Ruling:
    return on_value(part, Expected(exact, exact), equation(exact, given), ())


def on_switch(part: Part, expected: Expected, text: str) -> Ruling:
    """Each entry of a list, or else the end of some working, must give one of the values."""
    points, pieces = expected.exact.children, bare_list(without_lead(text, vocabulary_of(part.model)))
    stated = [each for piece in pieces for each in values_in(part.model, expected.subject, piece)]
    if not stated:
        raise Unclear(f"no value of {to_text(expected.subject)} was found in it")
    table = [[together([matches(part, point, x) for x in forms]) for forms in stated] for point in points]
    read = joined("or", (equation(expected.subject, forms[-1]) for forms in stated))
    right = [[each for each in row if each.verdict in CREDITED] for row in table]
    if all(right) and all(any(x.verdict in CREDITED for x in column) for column in zip(*table, strict=True)):
        is_exact = all(row[0].verdict == "correct" for row in right)
        return Ruling("correct" if is_exact else "rounded", read=read)
    rulings = [each for row in table for each in row]
    if any(right):
        return referred("it has a right value, but also a wrong one or a missing one")
    notable = (each for each in rulings if each.verdict == "referred" or each.mistake == COARSE)
    return replace(next(notable, Ruling("wrong")), read=read)


def values_in(mdp: MDP, letter: Term, text: str) -> list[list[Term]]:
    """The values at which a piece of text puts a boundary, each with the other forms that it is given in."""
    found = []
    for condition, aside in conditions_in(mdp, letter, text):
        if is_solved(condition) and is_finished(condition):
            for other in free_symbols(Judge(mdp).spelt(condition)) - {letter}:
                raise Unclear(f"it gives {to_text(other)}, where {to_text(letter)} was asked for")
            found += [[x, *(y.children[1] for y in aside if y.children[0] == x)] for x in bounds(condition)]
    return found
