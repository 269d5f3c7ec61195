"""Marking a kind, a yes or no, or a list. Each entry of the key earns its share if the list has it."""

from collections.abc import Sequence
from dataclasses import replace

from symmdp.answers.extensions.listings import CHOICES
from symmdp.checking.lists import numbers_to_compare, require_one_meaning
from symmdp.checking.typed_lists import read_list
from symmdp.exams.grading.conditions import matches
from symmdp.exams.grading.phrases import Unclear, tidied
from symmdp.exams.grading.rulings import CREDITED, Ruling
from symmdp.exams.keys import Part
from symmdp.syntax.term import Name, Term


def on_list(part: Part, text: str) -> list[Ruling]:
    mdp = part.model
    typed = read_list(part.kind, text if part.kind in CHOICES else tidied(mdp, text), mdp.vocabulary)
    if part.kind in CHOICES and typed[0] not in [*map(Name, CHOICES[part.kind])]:
        raise Unclear(f"it is none of {', '.join(CHOICES[part.kind])}")
    require_one_meaning(part.kind, [each.exact for each in part.answers], typed, mdp)
    table = [[compared(part, each.exact, x) for x in typed] for each in part.answers]
    found = [best(row) for row in table]
    used = [each.read for each in found if each.read and each.verdict in CREDITED]
    if len(typed) > len(found) and (used or part.kind == "distribution"):
        raise Unclear("it lists more than the key does, which may be guesses or repeats")
    if any(used.count(x) > typed.count(x) for x in used):
        raise Unclear("one of its entries could be either of two")
    if part.kind == "trajectories" and not all(map(any, zip(*table, strict=True))):
        raise Unclear("it has a path that is not recognised")
    return found


def compared(part: Part, true: Term, typed: Term) -> Ruling | None:
    """None where the two differ in more than their numbers."""
    if (pairs := numbers_to_compare(part.kind, true, typed, part.model)) is None:
        return None
    rulings = [matches(part, *pair) for pair in pairs]
    order = ("wrong", "referred", "rounded", "correct")
    worst = min(rulings, key=lambda each: order.index(each.verdict), default=Ruling("correct"))
    return replace(worst, mistake=None, read=typed)


def best(row: Sequence[Ruling | None]) -> Ruling:
    near = {each.verdict: each for each in row if each}
    return near.get("correct") or near.get("rounded") or near.get("referred") or Ruling("wrong")
