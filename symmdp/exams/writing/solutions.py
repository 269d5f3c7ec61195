"""What a solution adds to the working: the answer, the marking scheme and the common wrong answers."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from symmdp.algebra import to_term
from symmdp.answers.report import answer_blocks
from symmdp.answers.topics import answer
from symmdp.exams.keys import Expected, Part
from symmdp.exams.writing.proofs import Prove
from symmdp.exams.writing.thresholds import holds
from symmdp.exams.writing.wording import marks_text
from symmdp.render.document import Block, Equations, Heading, Item, Items, Line, Paragraph, equations
from symmdp.syntax.term import (
    Apply,
    Quantity,
    Sym,
    Term,
    Words,
    apply,
    equation,
    free_symbols,
    substitute,
    subterms,
)

MOST_SHOWN = 4  # wrong answers in a part
LONGEST_WRONG = 60  # terms in a wrong answer that is shown


def substituted(part: Part, earlier: Sequence[Part]) -> Sequence[Block]:
    """The working that puts this part's values into an earlier formula, if that gives the verified answer."""
    if part.kind != "ask" or part.answers[1:] or part.model.discount == 1:
        return ()
    (right,), mdp = part.answers, part.model
    values: dict[Term, Term] = {Sym(name): to_term(x, mdp.decimals) for name, x in mdp.fixed.items()}
    for other in (other for other in earlier if other.id in part.follows and other.kind == "ask"):
        for formula in (each.exact for each in other.answers if each.subject == right.subject):
            line = equation(right.subject, substitute(formula, values))
            is_plain = not any(isinstance(x, Apply) and x.op in ("cases", "set") for x in subterms(formula))
            if is_plain and free_symbols(formula) & set(values) and holds(mdp, line):
                lines = Line(line, (f"the formula of part {other.id}",)), Line(statement(part, right))
                return (Equations(lines),)
    return ()


def shortened(blocks: Sequence[Block], part: str, seen: dict[object, str]) -> Sequence[Block]:
    """The working without the opening stages that earlier parts have shown. `seen` remembers their lines."""
    start, sources = 0, dict[str, None]()
    for i, block in enumerate(blocks[:-1]):
        if isinstance(block, Equations) and all(line.statement in seen for line in block.lines):
            start = i + 1
            sources |= dict.fromkeys(seen[line.statement] for line in block.lines)
        elif not isinstance(block, Heading):
            break
    for block in blocks:
        for line in block.lines if isinstance(block, Equations) else ():
            seen.setdefault(line.statement, part)
    return (Paragraph((f"This goes on from {' and '.join(sources)}.",)), *blocks[start:]) if start else blocks


def statement(part: Part, right: Expected, value: Term | None = None) -> Term:
    """An answer as a student might write it."""
    value = value or right.exact
    if part.kind == "threshold":
        return value
    if part.kind == "switch":
        return (
            apply("in", right.subject, value)
            if value.children[1:]
            else equation(right.subject, *value.children)
        )
    return equation(right.subject, value)


def conclusion(part: Part) -> Sequence[Block]:
    """The equations and the table of sweeps are their own answers."""
    if part.kind in ("bellman", "sweeps"):
        return ()
    if part.kind in ("threshold", "switch"):
        return Heading(("Answer",)), equations(statement(part, part.answers[0]))
    found = [answer(part.model, each.subject) for each in part.answers if isinstance(each.subject, Quantity)]
    line = [Paragraph(("Line ", part.answers[0].exact, "."))] * (part.kind == "error")
    return Heading(("Answer",)), *line, *answer_blocks(found)


def scheme_blocks(part: Part) -> Iterator[Block]:
    yield Heading(("Marking scheme",))
    yield Paragraph((" ".join(_scheme(part)),))
    wrong: dict[str, Item] = {}
    for right in reversed(part.answers) if part.kind == "sweeps" else part.answers:
        for each in (each for each in right.wrong if len(list(subterms(each.value))) <= LONGEST_WRONG):
            share = part.scheme.mistakes.get(each.mistake, 0) * part.marks / len(part.answers)
            wrong.setdefault(
                each.mistake,
                Item(
                    (statement(part, right, each.value), f": {each.cause}"),
                    margin=(f"[{marks_text(share)}]",),
                ),
            )
    if wrong:
        yield Heading(("Common wrong answers",))
        yield Items(tuple(wrong.values())[:MOST_SHOWN])


def _scheme(part: Part) -> Iterator[str]:
    count, each = len(part.answers), marks_text(part.marks / len(part.answers))
    if part.kind == "error":
        yield f"{each} for the line, and {each} for the value, in any equivalent form."
    else:
        noun = "equation" if part.kind == "bellman" else "answer"
        which = f"each of the {count} {noun}s" if count > 1 else f"the {noun}"
        yield f"{each} for {which}, in any equivalent form."
    if part.follows and part.kind != "bellman":
        share = marks_text(part.scheme.follow_through * part.marks / count)
        sources = " or ".join(part.follows)
        yield f"Follow-through: {share} for one that is right from the student's own answer to {sources}."


def proof_scheme(task: Prove, marks: Fraction) -> Iterator[Block]:
    yield Heading(("Marking scheme",))
    stages: list[Words] = task.stages()
    if task.is_false:
        stages = [("A case that meets the claim's conditions",), ("Showing that the claim fails there",)]
    elif len(stages) < 2:
        stages = [("A chain of valid steps from the hypotheses to the claim",), ("The reason for each step",)]
    yield Items(tuple(Item(stage, margin=(f"[{marks_text(marks / len(stages))}]",)) for stage in stages))
    yield Paragraph(("Any other valid argument earns the same marks.",))
