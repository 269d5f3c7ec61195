"""An exam's rules for one answer: it is finished, it is rounded as stated, and an earlier error costs once.

What is true, what follows and which mistake was made are all decided by `checking`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from symmdp.checking import Judgement, Mistake
from symmdp.checking.claims import Claim, Line
from symmdp.checking.expansion import DYNAMICS, Expansion
from symmdp.checking.judge import Judge, statements
from symmdp.checking.report import prose
from symmdp.checking.rounding import exactly, to_the_decimals
from symmdp.checking.truth import Setting, is_unknown
from symmdp.checking.working import judged, link_by_link
from symmdp.exams.grading.typed import entries_of
from symmdp.exams.keys import Expected, Part, Scheme
from symmdp.model import MDP
from symmdp.syntax import to_text
from symmdp.syntax.term import Apply, Num, Sym, Term, branches, equation, free_symbols, is_a, joined, subterms

Verdict = Literal["correct", "rounded", "follows", "wrong", "unfinished", "blank", "referred"]
CREDITED = ("correct", "rounded", "follows")
FLOAT_PLACES = 10  # the decimals after these are a calculator's noise
SPREADSHEET_PLACES = 6  # so many may be what a spreadsheet made of a fraction
COARSE = Mistake("coarse-rounding", "This is rounded more coarsely than the paper allows.")
UNFINISHED = "A final answer holds no V, no Q and no sum that is still to be worked out."


@dataclass(frozen=True)
class Ruling:
    """The verdict on one answer. One that is `referred` waits for a person, and its note says why."""

    verdict: Verdict
    note: str = ""
    mistake: Mistake | None = None
    read: Term | None = None

    def share(self, scheme: Scheme) -> Fraction:
        if self.verdict in CREDITED:
            return scheme.follow_through if self.verdict == "follows" else Fraction(1)
        return scheme.mistakes.get(self.mistake.name, Fraction(0)) if self.mistake else Fraction(0)


def referred(reason: str) -> Ruling:
    return Ruling("referred", reason)


def ruled(judgement: Judgement) -> Ruling:
    if judgement.verdict in ("correct", "rounded", "follows", "wrong"):
        return Ruling(judgement.verdict, mistake=judgement.mistake)
    return referred(prose(judgement.note))


def judge_after(mdp: MDP, earlier: Sequence[Term], statement: Term) -> Judgement:
    """The verdict on a statement, as the line that comes after the earlier ones."""
    judge = link_by_link(Judge(mdp).judge)
    for number, x in enumerate([*earlier, statement], 1):
        judgement = judged(Line(number, "", x, (Claim(x, x),)), judge)
    return judgement


def together(rulings: Sequence[Ruling]) -> Ruling:
    """On all the values that are given for one thing, as in 147/22 ≈ 6.7. They must not disagree."""
    last, verdicts = rulings[-1], {each.verdict for each in rulings if each.mistake != COARSE}
    credited = [each for each in rulings if each.verdict in CREDITED]
    if not credited or last.verdict == "referred":
        return last
    if "wrong" in verdicts or ("follows" in verdicts and not verdicts.isdisjoint(("correct", "rounded"))):
        return replace(last, verdict="referred", note="it gives different answers, of which one is right")
    return min(credited, key=lambda each: CREDITED.index(each.verdict))


def is_finished(x: Term) -> bool:
    return not any(is_unknown(y) or is_a(y, "dots", "E", "E_pi", *DYNAMICS) for y in subterms(x))


def number_in(x: Term) -> Fraction | None:
    """The value of a number that is written as a decimal or a fraction, and needs no more arithmetic."""
    match x:
        case Num(value):
            return value
        case Apply("neg", (inner,)) if (size := number_in(inner)) is not None:
            return -size
        case Apply("/", (top, Num(bottom, None))) if bottom and (size := number_in(top)) is not None:
            return size / bottom if size.denominator == 1 else None
    return None


def places_in(x: Term) -> int | None:
    """The decimals that a number needs: 6.680 and 668/100 need two. None if it has no end or is no number."""
    value = number_in(x.args[0] if is_a(x, "truncated") else x)
    ends = (n for n in range(40) if value is not None and (value * 10**n).denominator == 1)
    return next(ends, None)


def decimal(value: Fraction, places: int | None) -> Term:
    return Num(value, places) if value >= 0 else -Num(-value, places)


def as_stated(x: Term, places: int | None) -> list[Term]:
    """The readings of a number that claim no less than the stated decimals, so that 6.7 claims 6.700.

    One with more decimals than that may have been cut off instead of rounded.
    """
    if is_a(x, "neg") and is_a(x.args[0], "truncated"):
        x = -x.args[0].args[0]
    value, own = number_in(x := x.args[0] if is_a(x, "truncated") else x), places_in(x)
    if value is None or own is None:
        return [x]
    if places is None or own <= places:
        return [decimal(value, places)]
    shown = max(places, min(own, FLOAT_PLACES))
    return [decimal(value, shown), decimal(value + Fraction(1 if value > 0 else -1, 2 * 10**shown), shown)]


def on_value(part: Part, expected: Expected, statement: Apply, earlier: Sequence[Term]) -> Ruling:
    """On a finished number or formula."""
    mdp, (subject, value) = part.model, statement.args
    setting, truth = Setting(mdp, mdp.domain), expected.exact if part.in_place else Expansion(mdp)(subject)

    def rounds_to(x: Term, op: str = "=") -> bool:
        return to_the_decimals(Apply(op, (truth, x)), setting, {})

    if any(setting.decide(exactly(x)) for x in statements(equation(truth, value), mdp)):
        return Ruling("correct")
    forms, number = as_stated(value, part.places), number_in(value)
    if any(map(rounds_to, forms)):
        return Ruling("rounded")
    ruling = ruled(judge_after(mdp, earlier, equation(truth, forms[0])))
    if ruling.verdict == "follows" or (ruling.verdict == "rounded" and number is not None):
        return ruling
    if ruling.verdict == "rounded":
        return referred("it is right but for rounding inside the formula")
    if number is not None and rounds_to(decimal(number, part.places)):
        return referred("it is within the stated rounding, but its further digits are not right")
    if rounds_to(value, statement.op):
        if part.places is None and (places_in(value) or 0) >= SPREADSHEET_PLACES:
            return referred("it is not exact, but may be what a spreadsheet made of an exact answer")
        return Ruling("wrong", mistake=COARSE)
    if ruling.verdict == "wrong" and (doubt := other_reading(value)):
        return referred(doubt)
    return replace(ruling, mistake=known_mistake(expected, forms, setting) or ruling.mistake)


def other_reading(value: Term) -> str:
    is_serial = isinstance(value, Num) and value.value.denominator == 1 and 36_526 <= value.value < 55_000
    return "it may be the number of a date that a spreadsheet made of a fraction" * is_serial


def known_mistake(expected: Expected, forms: Sequence[Term], setting: Setting) -> Mistake | None:
    """The mistake that the solutions give for this wrong answer."""
    for wrong in expected.wrong:
        claims = [equation(wrong.value, x) for x in forms]
        if setting.decide(claims[0]) or any(to_the_decimals(x, setting, {}) for x in claims):
            return Mistake(wrong.mistake, wrong.cause)
    return None


def on_actions(part: Part, expected: Expected, statement: Apply, earlier: Sequence[Term]) -> Ruling:
    subject, chosen = statement.args
    chosen = Apply("set", tuple(entries_of(chosen))) if is_a(chosen, "matrix", "tuple") else chosen
    ruling = ruled(judge_after(part.model, earlier, equation(subject, chosen)))
    is_tied = is_a(expected.exact, "set") and len(expected.exact.args) > 1
    if ruling.verdict == "correct" and is_tied and not is_a(chosen, "set"):
        return referred("it gives one optimal action, where several tie")
    return ruling


def on_final(
    rule: Callable[[Apply], Ruling], part: Part, expected: Expected, given: Sequence[Apply]
) -> Ruling:
    """On the equations for one subject, of which those that are not finished are only working."""
    mdp, finished = part.model, [x for x in given if is_finished(x.args[1])]
    if not finished:
        return Ruling("unfinished", UNFINISHED, read=given[-1])

    def one(statement: Apply) -> Ruling:
        value = statement.args[1]
        strange = free_symbols(value) - free_symbols(expected.exact) - set(map(Sym, mdp.parameters))
        for letter in sorted(x.name for x in strange if x.name not in mdp.fixed):
            return referred(f"it is not clear what {letter} stands for")
        ruling = rule(statement)
        if ruling.verdict in CREDITED and strange:
            letters = " and ".join(sorted(map(to_text, strange)))
            return referred(f"it is right, but the value of {letters} has not been put in")
        if ruling.verdict in CREDITED and not all(
            covers(mdp, x) for x in subterms(value) if is_a(x, "cases")
        ):
            return referred("its cases leave out some of the range")
        return ruling

    return together([replace(one(x), read=x) for x in finished])


def covers(mdp: MDP, x: Term) -> bool:
    """Whether there is a case for every value of the parameters, apart from the boundaries between them."""

    def closure(y: Term) -> Term:
        return Apply(y.op + "=", y.args) if is_a(y, "<", ">") else y.map(closure)

    return bool(mdp.domain.implies(Expansion(mdp)(joined("or", (closure(y) for _, y in branches(x))))))
