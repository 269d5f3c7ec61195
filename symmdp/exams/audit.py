"""Auditing a lecturer's own answer: is it right and, if not, does another convention explain it?"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from typing import Any, Literal

from symmdp.answers.topics import read
from symmdp.checking.equations import model_equations
from symmdp.checking.expansion import Expansion
from symmdp.checking.working import sentence
from symmdp.display import Display
from symmdp.errors import InputError, suggestion
from symmdp.exams.conventions import CONVENTIONS, SWEEPS, Convention, Reading
from symmdp.exams.grading.feedback import status
from symmdp.exams.grading.marking import Marking, in_order, mark_part
from symmdp.exams.grading.rulings import COARSE, Ruling
from symmdp.exams.grading.submissions import part_named
from symmdp.exams.keys import Expected, Part, key_of, read_keys
from symmdp.exams.writing.sweeps import Sweep
from symmdp.exams.writing.tasks import Ask, expected
from symmdp.exams.writing.thresholds import Switch, Threshold
from symmdp.formats import VERSION
from symmdp.formats.files import Source
from symmdp.model import MDP
from symmdp.model.quantities import resolve, steps_of
from symmdp.render.document import Block, Document, Item, Items, Paragraph, Status, equations
from symmdp.syntax import to_source, to_text
from symmdp.syntax.term import Quantity, Term

EVERY_DECIMAL = 12  # more than is ever shown, so that the rounding is the lecturer's own


@dataclass(frozen=True, repr=False)
class Audit(Display):
    """The verdict on an answer.

    Attributes
    ----------
    explanations
        Each is a convention, or a pair of them, under which a wrong answer would be right.
    """

    part: Part
    marking: Marking
    explanations: tuple[tuple[Convention, ...], ...] = ()

    @property
    def verdict(self) -> Literal["correct", "rounded", "wrong", "undecided"]:
        verdicts = {each.verdict for each in self.marking.rulings}
        if verdicts <= {"correct", "rounded"}:
            return "rounded" if "rounded" in verdicts else "correct"
        return "wrong" if verdicts & {"wrong", "follows"} else "undecided"

    @property
    def holds(self) -> bool:
        return self.verdict in ("correct", "rounded")

    @property
    def conventions(self) -> list[str]:
        """The topics of the explanations, such as "reward timing"."""
        return list(dict.fromkeys(each.topic for found in self.explanations for each in found))

    def document(self) -> Document:
        blocks: list[Block] = [*map(self._status, self.marking.rulings)]
        if self.verdict != "correct":
            blocks += [Paragraph(("The verified answer is",)), equations(*key_of(self.part))]
        if self.explanations:
            items = (" and ".join(f"{x.words} ({x.topic})" for x in found) for found in self.explanations)
            blocks.append(Paragraph(("Another convention explains yours. It would be right if",)))
            blocks.append(Items(tuple(Item((words,)) for words in items)))
        elif self.verdict == "wrong" and not self.part.is_list:
            blocks.append(
                Paragraph(("No other convention of reward timing, horizons or sweeps explains it.",))
            )
        return Document(("Audit",), tuple(blocks), self.part.model.notation)

    def _status(self, ruling: Ruling) -> Status:
        if ruling.verdict == "referred":
            return Status("doubtful", (f"Undecided. {sentence(ruling.note)}",))
        is_explained = self.explanations or ruling.verdict == "follows"
        return status(
            replace(ruling, verdict="wrong", mistake=None)
            if is_explained and ruling.verdict in ("wrong", "follows")
            else ruling
        )

    def data(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "verdict": self.verdict,
            "key": list(map(to_source, key_of(self.part))),
            "conventions": [
                [{"topic": x.topic, "words": x.words} for x in found] for found in self.explanations
            ],
            "mistakes": [each.mistake.name for each in self.marking.rulings if each.mistake],
            "reason": self.marking.reason or None,
        }


def audit(source: MDP | Source, asked: str, answer: object, variant: int | None = None) -> Audit:
    """Say whether your own answer is right and, if it is not, whether another convention explains it.

    Parameters
    ----------
    source, asked
        A model and a quantity, or an exam folder and the id of a part.
    answer
        As a student would type it, or a number. A decimal counts as rounded to the places that it shows.
    variant
        Of the exam, where it has several.

    Examples
    --------
    >>> import symmdp as sm
    >>> found = sm.audit(sm.load("cyclic").at(gamma="1/2"), "V_2(S0)", "3.8")
    >>> found.verdict, found.conventions
    ('wrong', ['horizon counting'])
    """
    if not isinstance(source, MDP):
        part = part_of(source, str(asked), variant)
    elif variant is None:
        part = Part(
            asked, "ask", asked, Fraction(1), tuple(Ask((read(source, asked),)).answers(source)), source
        )
    else:
        raise InputError("a variant goes with an exam folder, not with a model")
    if not (text := str(answer).strip()):
        raise InputError("there is no answer to audit")
    text = in_order(part, text) if part.kind in ("ask", "sweeps") else text
    found = Audit(part, own_marking(part, text))
    if found.verdict != "wrong" or part.is_list:
        return found
    pairs = [(a, b) for a, b in combinations(CONVENTIONS, 2) if a.topic != b.topic]
    singly = [(each,) for each in CONVENTIONS if explains((each,), found, text)]
    return replace(found, explanations=tuple(singly or (x for x in pairs if explains(x, found, text))))


def part_of(folder: Source, label: str, variant: int | None) -> Part:
    keys = read_keys(folder)
    if (number := min(keys) if variant is None and len(keys) == 1 else variant) not in keys:
        cause = "say which variant is meant" if variant is None else f"there is no variant {variant}"
        raise InputError(f"{cause}; they run from {min(keys)} to {max(keys)}", file=str(folder))
    parts = {part.id: part for part in keys[number or 0].parts}
    if not (name := part_named(label, list(parts))):
        advice = suggestion(label, parts) or f"; the parts are {', '.join(parts)}"
        raise InputError(f"there is no part {label}{advice}", file=str(folder))
    if parts[name].kind == "prove":
        raise InputError(
            f"part {name} is a proof; check its lines with symmdp check --general", file=str(folder)
        )
    return parts[name]


def own_marking(part: Part, text: str) -> Marking:
    rulings = mark_part(replace(part, places=EVERY_DECIMAL), text).rulings
    return Marking(tuple(Ruling("rounded", read=x.read) if x.mistake == COARSE else x for x in rulings))


def explains(conventions: Sequence[Convention], found: Audit, text: str) -> bool:
    """Whether the answer is right for the question as these conventions have it."""
    part = found.part
    is_about_sweeps = all(is_swept(part.model, each.subject) for each in part.answers)
    if not is_about_sweeps and any(each.topic == SWEEPS for each in conventions):
        return False
    reading: Reading | None = Reading(part.model, part.in_place)
    with suppress(InputError):
        for convention in conventions:
            reading = reading and convention.apply(reading)
        if reading:
            if part.kind not in ("threshold", "switch"):
                text = "\n".join(to_text(reading.meaning(x.read)) for x in found.marking.rulings if x.read)
            answers = tuple(answers_under(reading, part))
            other = replace(part, source=reading.model, at={}, in_place=reading.in_place, answers=answers)
            return all(x.verdict in ("correct", "rounded", "blank") for x in own_marking(other, text).rulings)
    return False


def is_swept(mdp: MDP, x: Term) -> bool:
    return isinstance(x, Quantity) and x.kind == "V" and resolve(mdp, x).steps is not None


def answers_under(reading: Reading, part: Part) -> Iterator[Expected]:
    """The key that the part would have."""
    mdp = reading.model
    for each in part.answers:
        x = reading.meaning(each.subject)
        if part.kind == "switch":
            yield from Switch(*mdp.parameters).answers(mdp)
        elif part.kind == "threshold":
            yield from Threshold(mdp.parameters[0], x).answers(mdp)
        elif not isinstance(x, Quantity):
            yield each
        elif part.kind == "bellman":
            yield Expected(x, model_equations(mdp, Expansion(mdp)(x))[0].args[1])
        else:
            yield Expected(x, swept(mdp, x) if reading.in_place else expected(mdp, x).exact)


def swept(mdp: MDP, x: Quantity) -> Term:
    sweeps = Sweep(steps_of(mdp, x) or 0, resolve(mdp, x).policy or "pi", in_place=True)
    return sweeps.table(mdp, in_place=True).value(x)
