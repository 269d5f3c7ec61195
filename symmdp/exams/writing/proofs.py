"""The task of proving a theorem of the library, or of refuting one of its false claims."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from symmdp.exams.keys import Kind
from symmdp.exams.writing.tasks import checked
from symmdp.explain.theorems import LIBRARY, theorem
from symmdp.proof.derivation import Step
from symmdp.render.document import Block, Heading
from symmdp.render.model import model_blocks
from symmdp.render.subjects import stated
from symmdp.syntax.term import Words


@dataclass(frozen=True)
class Prove:
    """It needs no model, and has no answer that a program marks."""

    kind: ClassVar[Kind] = "prove"
    name: str

    @property
    def is_false(self) -> bool:
        return LIBRARY[self.name].kind == "counterexample"

    def wording(self) -> Words:
        if self.is_false:
            claim = LIBRARY[self.name].title.removeprefix("False: ")
            return (f"Show by a counterexample that this is false: “{claim}”.",)
        known = "; ".join(
            f"“{LIBRARY[name].title}”" for name in dict.fromkeys(_cited(theorem(self.name).steps))
        )
        allowed = f" You may use without proof: {known}." if known else ""
        return (f"Prove the claim from the hypotheses.{allowed}",)

    def given(self) -> Sequence[Block]:
        return () if self.is_false else stated(theorem(self.name))

    def working(self) -> Sequence[Block]:
        proof = theorem(self.name)
        example = (Heading(("One counterexample",)), *model_blocks(proof.model)) if proof.model else ()
        opening = () if proof.steps[0].heading else (Heading(("Proof",)),)
        return *example, *(stated(proof) if self.is_false else ()), *opening, *checked(proof)

    def stages(self) -> list[Words]:
        """The steps that earn marks."""
        steps = theorem(self.name).steps
        return [step.heading for step in steps if step.heading]


def _cited(steps: Sequence[Step]) -> Iterator[str]:
    """The theorems on which steps rest, directly or through lemmas."""
    for step in steps:
        yield from _cited(step.substeps)
        if step.cites and (entry := LIBRARY.get(step.cites.name)):
            yield from _cited(step.cites.steps) if entry.kind == "lemma" else [step.cites.name]
