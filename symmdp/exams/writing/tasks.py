"""What a part can ask for. A task knows its answers, its wording and its working, for any values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from symmdp.answers.report import Report
from symmdp.answers.topics import answer, is_whole
from symmdp.checking import Mistake, wrong_answers, wrong_equations
from symmdp.checking.expansion import Expansion
from symmdp.checking.truth import Setting
from symmdp.checking.working import asked_for
from symmdp.errors import InputError, LimitError
from symmdp.exams.keys import Expected, Kind, WrongAnswer
from symmdp.exams.writing.wording import requested
from symmdp.explain.equations import defined, tidy
from symmdp.model import MDP
from symmdp.model.control import LinearQuadratic
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import Finding
from symmdp.render.document import Block, Paragraph
from symmdp.render.subjects import working
from symmdp.syntax import to_text
from symmdp.syntax.term import ZERO, Quantity, Term, Words, equation, joined

MAX_ANSWERS = 200  # in one part


class Unfit(InputError):
    """These values make no question. Others may."""


def confirm(finding: Finding, what: str) -> None:
    """What is undecided may do with other values. What is refuted stops the exam."""
    if finding.verdict != "verified":
        raise (Unfit if finding.verdict == "unknown" else InputError)(
            f"{what} could not be verified ({finding.reason})"
        )


class Task:
    kind: ClassVar[Kind]

    def quantities(self, mdp: MDP) -> Sequence[Quantity]:
        """Those that the paper must define."""
        return ()

    def answers(self, mdp: MDP) -> Sequence[Expected]:
        """Verified, and without the wrong answers."""
        return ()

    def wrong(self, mdp: MDP, right: Expected) -> Iterator[WrongAnswer]:
        return iter(())

    def wording(self, mdp: MDP) -> Words:
        raise NotImplementedError

    def rules(self, mdp: MDP) -> Words:
        """What the answer depends on, which is said even after the lecturer's own wording."""
        return ()

    def given(self, mdp: MDP) -> Sequence[Block]:
        """What the paper shows under the wording."""
        return ()

    def working(self, mdp: MDP) -> Sequence[Block]:
        """Checked, line by line."""
        raise NotImplementedError


def expected(mdp: MDP, x: Quantity) -> Expected:
    found = answer(mdp, x)
    confirm(found.finding, to_text(x))
    return Expected(found.quantity, found.term)


def mistaken(mistake: Mistake, value: Term) -> WrongAnswer:
    return WrongAnswer(value, mistake.name, mistake.words)


def worked(mdp: MDP, quantities: Sequence[Quantity]) -> list[Block]:
    report = Report(mdp, quantities)
    try:
        derivations = report.derivations()
    except LimitError as error:
        return [Paragraph((f"No working is shown: {error}.",))]
    notes = dict.fromkeys(note for each in report.answers() for note in each.notes)
    return [*(block for each in derivations for block in checked(each)), *map(Paragraph, notes)]


def checked(derivation: Derivation) -> Sequence[Block]:
    confirm(derivation.finding, "the working")
    return working(derivation)


def one_by_one(mdp: MDP, asked: Sequence[Quantity]) -> list[Quantity]:
    """V stands for the value of each state that is not terminal, and so on."""
    found = list(dict.fromkeys(each for x in asked for each in asked_for(mdp, x)))
    if not found:
        raise InputError("this leaves nothing to answer")
    if len(found) > MAX_ANSWERS:
        raise LimitError(f"{len(found):,} answers in one part is past the limit of {MAX_ANSWERS}")
    return found


@dataclass(frozen=True)
class Ask(Task):
    kind = "ask"
    asked: tuple[Quantity, ...]

    def quantities(self, mdp: MDP) -> Sequence[Quantity]:
        return one_by_one(mdp, self.asked)

    def answers(self, mdp: MDP) -> Sequence[Expected]:
        return [expected(mdp, x) for x in self.quantities(mdp)]

    def wrong(self, mdp: MDP, right: Expected) -> Iterator[WrongAnswer]:
        assert isinstance(right.subject, Quantity)
        if right.subject.kind != "pi":
            found = wrong_answers(mdp, right.subject, singly=False)
            yield from (mistaken(mistake, x) for mistake, x in found if x != ZERO)  # 0 is a guess, not a slip

    def wording(self, mdp: MDP) -> Words:
        first, *rest = (requested(mdp, x) for x in self.asked)
        return "Find ", *first, *(word for each in rest for word in (", and ", *each)), "."

    def rules(self, mdp: MDP) -> Words:
        has_matrix = isinstance(mdp, LinearQuadratic) and any(mdp.entries(x)[1:] for x in self.asked)
        return (" Write a matrix by rows, as in [1, 2; 3, 4].",) * has_matrix

    def working(self, mdp: MDP) -> Sequence[Block]:
        return worked(mdp, self.quantities(mdp))


@dataclass(frozen=True)
class Bellman(Task):
    kind = "bellman"
    asked: Quantity  # V or Q, of one state or of all

    def quantities(self, mdp: MDP) -> Sequence[Quantity]:
        return one_by_one(mdp, [self.asked])

    def answers(self, mdp: MDP) -> Sequence[Expected]:
        return [
            Expected(x, right)
            for x, right in (step.statement.children for step in self._derivation(mdp).steps)
        ]

    def wrong(self, mdp: MDP, right: Expected) -> Iterator[WrongAnswer]:
        x, setting = Expansion(mdp)(right.subject), Setting(mdp, mdp.domain)
        assert isinstance(right.subject, Quantity)
        for mistake, side in wrong_equations(mdp, right.subject, everywhere=True):
            if setting.fails_at_once(equation(x, side), {}):
                yield mistaken(mistake, tidy(marked_as(right.subject, side)))

    def wording(self, mdp: MDP) -> Words:
        name = "Bellman optimality" if self.asked.policy == "*" else "Bellman"
        opening = f"Write down the {name} equation for "
        closing = ", with the model's numbers in. Do not solve " + (
            "it." if is_whole(self.asked) else "them."
        )
        return opening, *requested(mdp, self.asked, named=False), closing

    def working(self, mdp: MDP) -> Sequence[Block]:
        return checked(self._derivation(mdp))

    def _derivation(self, mdp: MDP) -> Derivation:
        steps = tuple(defined(mdp, x) for x in self.quantities(mdp))
        derivation = Derivation((), joined("and", (step.statement for step in steps)), steps, model=mdp)
        confirm(derivation.finding, "the equations")
        return derivation


def marked_as(subject: Quantity, x: Term) -> Term:
    """x with the subject's own mark for the policy."""
    if isinstance(x, Quantity):
        return replace(x, policy=subject.policy)
    return x.map(lambda child: marked_as(subject, child))
