"""What a solution adds to the working: the answer, the marking scheme and the common wrong answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from symmdp.algebra import to_term
from symmdp.answers.report import answer_blocks
from symmdp.answers.topics import answer
from symmdp.exams.keys import Part, key_of, statement
from symmdp.exams.writing.proofs import Prove
from symmdp.exams.writing.thresholds import holds
from symmdp.exams.writing.wording import marks_text
from symmdp.model.control import wholes
from symmdp.render.document import Block, Equations, Heading, Item, Items, Line, Paragraph, equations
from symmdp.syntax.term import (
    Quantity,
    Sym,
    Term,
    Words,
    equation,
    free_symbols,
    is_a,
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
    sources = [other for other in earlier if other.id in part.follows and other.kind == "ask"]
    formulas = [(other.id, x.exact) for other in sources for x in other.answers if x.subject == right.subject]
    for name, formula in formulas:
        line = equation(right.subject, substitute(formula, values))
        is_plain = not any(is_a(x, "cases", "set") for x in subterms(formula))
        if is_plain and free_symbols(formula) & set(values) and holds(mdp, line):
            return (Equations((Line(line, (f"the formula of part {name}",)), Line(statement(part, right)))),)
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


def concluded(part: Part, working: Sequence[Block]) -> Sequence[Block]:
    """The working and then the answer. Where its last line is the answer, that is printed only once."""
    if part.kind in ("bellman", "sweeps", "distribution", "trajectories"):  # these are their own answers
        return working
    heading, answers = Heading(("Answer",)), _answer_blocks(part)
    match working[-1], answers:
        case Equations((*before, last)), [Equations((final,))] if _ends_in(last.statement, final.statement):
            reason = (*last.reason, *["; "] * bool(last.reason and final.reason), *final.reason)
            ending = Equations((replace(last, statement=final.statement, reason=reason),))
            rest = (Equations(tuple(before)), heading) if before else ()
            return *working[:-1], *rest, ending
    return *working, heading, *answers


def _ends_in(line: Term, answer: Term) -> bool:
    return answer == (line.args[1] if is_a(line, "<=>") else line)


def _answer_blocks(part: Part) -> list[Block]:
    if part.kind in ("threshold", "switch") or part.is_list:
        return [equations(*key_of(part))]
    subjects = wholes(part.model, [each.subject for each in part.answers])
    found = [answer(part.model, x) for x in subjects if isinstance(x, Quantity)]
    line = [Paragraph(("Line ", part.answers[0].exact, "."))] * (part.kind == "error")
    return [*line, *answer_blocks(found)]


def scheme_blocks(part: Part) -> Iterator[Block]:
    yield Heading(("Marking scheme",))
    yield Paragraph((" ".join(_scheme(part)),))
    wrong: dict[str, Item] = {}
    for right in reversed(part.answers) if part.kind == "sweeps" else part.answers:
        for each in right.wrong:
            if len(list(subterms(each.value))) <= LONGEST_WRONG:
                share = part.scheme.mistakes.get(each.mistake)
                earns = f" It earns {_worth(part, share)}." if share else ""
                said = statement(part, right, each.value), f": {each.cause}{earns}"
                wrong.setdefault(each.mistake, Item(said))
    if wrong:
        yield Heading(("Common wrong answers",))
        yield Items(tuple(wrong.values())[:MOST_SHOWN])


def _worth(part: Part, share: Fraction | int = 1) -> str:
    """A share of the marks for one of the part's answers."""
    return marks_text(share * part.marks / len(part.answers))


def _scheme(part: Part) -> Iterator[str]:
    if part.kind == "error":
        yield f"{_worth(part)} for the line, and {_worth(part)} for the value, in any equivalent form."
    else:
        count, noun = len(part.answers), "equation" if part.kind == "bellman" else "answer"
        which = f"each of the {count} {noun}s" if count > 1 else f"the {noun}"
        yield f"{_worth(part)} for {which}, in any equivalent form."
    if part.is_list and part.answers[1:]:
        yield "A list with more entries than this is marked by a person."
    if part.follows and part.kind != "bellman":
        share, sources = _worth(part, part.scheme.follow_through), " or ".join(part.follows)
        yield f"Follow-through: {share} for one that is right from the student's own answer to {sources}."
    if shares := [f"{name} {_worth(part, share)}" for name, share in part.scheme.mistakes.items() if share]:
        yield f"Where one mistake explains it: {', '.join(shares)}."


def proof_scheme(task: Prove, marks: Fraction) -> Iterator[Block]:
    yield Heading(("Marking scheme",))
    stages: list[Words] = task.stages()
    if task.is_false:
        stages = [("A case that meets the claim's conditions",), ("Showing that the claim fails there",)]
    elif len(stages) < 2:
        stages = [("A chain of valid steps from the hypotheses to the claim",), ("The reason for each step",)]
    yield Items(tuple(Item(stage, margin=(f"[{marks_text(marks / len(stages))}]",)) for stage in stages))
    yield Paragraph(("Any other valid argument earns the same marks.",))
