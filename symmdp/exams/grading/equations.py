"""Marking Bellman equations. One may be rearranged, but to be true, as its solution is, is not enough."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from symmdp.checking.expansion import Expansion
from symmdp.checking.following import rearranges
from symmdp.checking.judge import Judge
from symmdp.checking.rounding import exactly
from symmdp.checking.truth import Setting, unknowns
from symmdp.checking.verdicts import Undecided
from symmdp.errors import InputError
from symmdp.exams.grading.rulings import CREDITED, Ruling, judge_after, referred, ruled
from symmdp.exams.grading.typed import marked_like, statements_about
from symmdp.exams.keys import Part
from symmdp.model import MDP
from symmdp.syntax.term import Apply, Binder, Quantity, Term, equation, is_a, substitute, subterms


def on_equations(part: Part, text: str) -> list[Ruling]:
    mdp, keys = part.model, [equation(each.subject, each.exact) for each in part.answers]

    def isolated(x: Term) -> Term:
        if is_a(x, "=") and not isinstance(x.args[0], Quantity):
            with suppress(InputError, Undecided):
                return next((key for key in keys if is_same(mdp, in_marks_of(key, x), key)), x)
        return x

    given = statements_about(mdp, [key.args[0] for key in keys], text, isolated)
    return [
        on_forms(mdp, key, given[key.args[0]]) if key.args[0] in given else Ruling("blank") for key in keys
    ]


def in_marks_of(key: Apply, x: Term) -> Term:
    """x with the mark of the key's policy, wherever the student has left it out."""
    subject = key.args[0]
    assert isinstance(subject, Quantity)
    return substitute(x, {y: marked_like(subject, y) for y in unknowns(x) if isinstance(y, Quantity)})


def is_same(mdp: MDP, x: Term, key: Apply) -> bool:
    if any(isinstance(y, Quantity) and not y.args for y in subterms(x)):
        return False
    typed, right = exactly(Expansion(mdp)(Judge(mdp).spelt(x))), Expansion(mdp)(key)
    return isinstance(right, Apply) and rearranges(typed, right, Setting(mdp, mdp.domain))


def on_forms(mdp: MDP, key: Apply, given: Sequence[Term]) -> Ruling:
    """On all the equations for one subject. Beside the right one, those that are only true do no harm."""
    found = {(ruling := on_equation(mdp, key, in_marks_of(key, x))).verdict: ruling for x in given}
    if "correct" in found and "wrong" in found:
        return referred("it gives different equations, of which one is right")
    return found.get("correct") or found.get("wrong") or found["referred"]


def on_equation(mdp: MDP, key: Apply, x: Term) -> Ruling:
    if any(isinstance(y, Binder) for y in subterms(x)):
        return referred("the model's numbers have not been put in")
    if is_same(mdp, x, key):
        return Ruling("correct", read=x)
    ruling = ruled(judge_after(mdp, (), x))
    if ruling.verdict in CREDITED:
        return referred("it is true, exactly or rounded, but is not the Bellman equation as such")
    return replace(ruling, read=x)
