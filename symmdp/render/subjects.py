"""The documents of the objects that lie below `render/`: derivations and models."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from symmdp.display import Display
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.proof.derivation import Derivation, Step
from symmdp.proof.verdict import Finding
from symmdp.render.document import Block, Document, Equations, Heading, Line, Paragraph, Status, equations
from symmdp.render.model import listed, model_blocks
from symmdp.syntax.term import Words, is_a


def document_of(subject: Display) -> Document:
    if isinstance(subject, MDP):
        return Document((subject.name or "Model",), model_blocks(subject), subject.notation)
    assert isinstance(subject, Derivation)
    setting = model_blocks(subject.model) if subject.model and subject.name else ()
    blocks = (*setting, *statement(subject), *working(subject), *_citations(subject), *verdict(subject))
    return Document(subject.title, blocks, subject.model.notation if subject.model else None)


def data_of(subject: Display) -> dict[str, Any]:
    if not isinstance(subject, Derivation):
        raise InputError("this cannot be written as JSON")
    from symmdp.formats import describe
    from symmdp.formats.derivations import derivation_data

    return derivation_data(subject) | ({"model": describe(subject.model)} if subject.model else {})


def statement(derivation: Derivation) -> tuple[Block, ...]:
    """What comes before the steps. A worked solution needs no claim, since it ends in its answer."""
    worked = derivation.model is not None and not (derivation.hypotheses or derivation.name)
    if worked and derivation.verdict == "verified":
        return ()
    opening = () if derivation.steps and derivation.steps[0].heading else (Heading(("Proof",)),)
    return (*stated(derivation), *opening)


def stated(derivation: Derivation) -> tuple[Block, ...]:
    """The hypotheses, with their labels, and the claim."""
    labelled = [*zip_longest(derivation.hypotheses, derivation.labels)]
    declared = [x for x, label in labelled if is_a(x, "in") and not label and len(labelled) > 2]
    lines = tuple(Line(x, (label,) if label else ()) for x, label in labelled if x not in declared)
    given: list[Block] = [Heading(("Hypotheses",))] if labelled else []
    given += [Equations(lines)] if lines else []
    given += [Paragraph(("for any ", *listed((x,) for x in declared)))] if declared else []
    return (*given, Heading(("Claim",)), equations(derivation.claim))


def working(derivation: Derivation) -> tuple[Block, ...]:
    """The steps under their headings. They are numbered when one of them fails, so that it can be found."""
    return _steps(derivation.steps, () if derivation.verdict != "verified" else None, top=True)


def _steps(steps: Sequence[Step], place: tuple[int, ...] | None, top: bool = False) -> tuple[Block, ...]:
    parts: list[tuple[Words, list[Line]]] = []
    for i, step in enumerate(steps, 1):
        number = None if place is None else (*place, i)
        reason = (f"({'.'.join(map(str, number))}) ", *step.reason) if number else step.reason
        if step.heading or not parts:
            parts.append((step.heading, []))
        detail = _steps(step.substeps, number)
        parts[-1][1].append(Line(step.statement, reason, detail, i if top else None, step.unfolded))
    blocks: list[Block] = []
    for heading, lines in parts:
        blocks += [Heading(heading)] if heading else []
        blocks.append(Equations(tuple(lines)))
    return tuple(blocks)


def _citations(derivation: Derivation) -> list[Block]:
    """The earlier results that a theorem uses, by the names under which they are proved."""

    def cited(steps: Sequence[Step]) -> Iterator[str]:
        for step in steps:
            yield from [step.cites.name] if step.cites and step.cites.steps else []
            yield from cited(step.substeps)

    names = sorted({*cited(derivation.steps)}) if derivation.name else []
    return [Paragraph((f"Results cited: {'; '.join(names)}.",))] if names else []


def verdict(derivation: Derivation) -> tuple[Block, ...]:
    axioms = derivation.finding.axioms
    return (
        *([Paragraph((f"Axioms used: {'; '.join(axioms)}.",))] if axioms else ()),
        status(derivation.finding),
    )


def status(finding: Finding) -> Status:
    words = (f"{finding.verdict}: {finding.reason}" if finding.reason else finding.verdict,)
    if finding.verdict == "verified":
        return Status("good", words)
    return Status("bad" if finding.verdict == "refuted" else "doubtful", words)
