"""One version of a question, as the blocks of its paper and of its solution."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from symmdp.algebra import variables
from symmdp.errors import LimitError
from symmdp.exams.keys import Part, Scheme, WrongAnswer
from symmdp.exams.writing.lists import Analyse
from symmdp.exams.writing.plan import PartPlan, Plan, Question, Values, about
from symmdp.exams.writing.proofs import Prove
from symmdp.exams.writing.solutions import concluded, proof_scheme, scheme_blocks, shortened, substituted
from symmdp.exams.writing.sweeps import Sweep
from symmdp.exams.writing.tasks import Task
from symmdp.exams.writing.wording import conventions, filled_in, is_timeless, marks_text, setting, words
from symmdp.explain.working import listed
from symmdp.model import MDP
from symmdp.model.clock import discounting
from symmdp.model.control import LinearQuadratic
from symmdp.render.document import Block, Figure, Heading, Item, Items, Paragraph, Space
from symmdp.render.gridworld import grid_rules
from symmdp.render.model import MOST_ROWS, model_blocks, transition_table
from symmdp.syntax import GENERAL
from symmdp.syntax.term import Sym, Term, Words

MOST_WRONG = 4  # common wrong answers that are kept for each answer
MOST_DIAGNOSED = 8  # answers of one part that have them


@dataclass(frozen=True)
class Version:
    """`asked` and `solved` have an item for each of the `parts`."""

    parts: tuple[Part, ...]
    opening: tuple[Block, ...]
    asked: tuple[Item, ...]
    solved: tuple[Item, ...]


def version(question: Question, draw: int) -> Version:
    source, values = question.drawn(draw)
    source = source and _without_hints(source, question)
    shown = source and source.at(_in_every_part(question, source, values))
    parts: list[Part] = []
    asked, solved = [], []
    seen: dict[MDP, dict[object, str]] = {}
    for plan in question.parts:
        with about(f"question {question.id}: part {plan.id}", plan.line):
            if isinstance(plan.task, Prove):
                part, item, working = _proof(question, plan, plan.task)
            else:
                assert source and shown
                part = _solved(question, plan, plan.task, source, values, parts)
                item = _item(plan, _wording(plan, plan.task, part, shown), plan.task.given(part.model))
                working = substituted(part, parts) or plan.task.working(part.model)
                working = shortened(working, part.id, seen.setdefault(part.model, {}))
                working = (*concluded(part, working), *scheme_blocks(part))
        parts.append(part)
        asked.append(replace(item, blocks=(*item.blocks, Space(plan.lines))))
        solved.append(replace(item, blocks=(*item.blocks, *working)))
    return Version(tuple(parts), tuple(_opening(question, shown)), tuple(asked), tuple(solved))


def _without_hints(mdp: MDP, question: Question) -> MDP:
    """The model without its name, its notes, and the policies that no part speaks of."""
    if isinstance(mdp, LinearQuadratic):
        return mdp.replace(name=None)
    spoken_of = [x for part in question.parts for x in question.quantities(part)]
    used = {x.policy or ("pi" if x.kind == "r" else None) for x in spoken_of}
    used |= {mdp.policy_name} if "pi" in used else set()
    policies = {name: policy for name, policy in mdp.policies.items() if name in used}
    policy = (mdp.policy_name or mdp.policy) if "pi" in used else None
    return mdp.replace(name=None, notes=None, policies=policies, policy=policy)


def _in_every_part(question: Question, source: MDP, values: Values) -> Values:
    """The values that can be written into the model as the paper shows it. Each part states the discount."""
    own = [part.values(values) for part in question.parts if isinstance(part.task, Task)]
    shared = {name: x for name, x in values.items() if all(each.get(name) == x for each in own)}
    return {name: x for name, x in shared.items() if name != source.ranges.discount}


def _opening(question: Question, mdp: MDP | None) -> Iterator[Block]:
    title = f": {question.title}" if question.title else ""
    yield Heading((f"Question {question.id}{title} ({marks_text(question.marks)})",), 1)
    yield from paragraphs(question.text, mdp)
    if mdp is None:
        return
    if isinstance(mdp, LinearQuadratic):
        yield from model_blocks(mdp, parameters=False)
        return
    is_asked = any(part.task.kind == "kind" for part in question.parts)
    if not question.text:
        kind = (
            "model" if is_asked else "Markov decision process" if mdp.has_actions else "Markov reward process"
        )
        yield Paragraph((f"Consider this {'gridworld' if mdp.grid and question.show == 'grid' else kind}.",))
    if mdp.observations:
        hidden = "" if is_asked else "The state is hidden. "
        yield Paragraph((f"{hidden}The last table gives the probabilities of what is observed.",))
    by_rules = question.show == "grid" and mdp.grid is not None and grid_rules(mdp, mdp.grid)
    if (count := len(mdp.rows)) > MOST_ROWS and not by_rules:
        raise LimitError(
            f"question {question.id}: a paper shows at most {MOST_ROWS} transitions, not {count:,}",
            question.line,
        )
    if question.show == "diagram":
        yield Figure(partial(_diagram, mdp), instead=(transition_table(mdp),))
    elif question.show == "table":
        yield transition_table(mdp)
    yield from model_blocks(mdp, transitions=question.show == "grid", parameters=False)


def _diagram(mdp: MDP, ax: Any) -> None:
    from symmdp.render.plots.models import model_diagram

    model_diagram(mdp, ax)


def paragraphs(text: str, mdp: MDP | None) -> Iterator[Block]:
    return (Paragraph(_own_words(each, mdp)) for each in text.split("\n\n") if each.strip())


def _own_words(text: str, mdp: MDP | None) -> Words:
    return words(filled_in(text, mdp), mdp.vocabulary) if mdp else words(text, GENERAL)


def _item(plan: PartPlan, wording: Words, given: Sequence[Block]) -> Item:
    return Item(wording, f"{plan.id}.", (f"[{marks_text(plan.marks)}]",), tuple(given))


def _proof(question: Question, plan: PartPlan, task: Prove) -> tuple[Part, Item, Sequence[Block]]:
    part = Part(plan.id, task.kind, question.id, plan.marks, theorem=task.name)
    item = _item(plan, _own_words(plan.text, None) if plan.text else task.wording(), task.given())
    return part, item, (*task.working(), *proof_scheme(task, plan.marks))


def _solved(
    question: Question, plan: PartPlan, task: Task, source: MDP, values: Values, earlier: Sequence[Part]
) -> Part:
    at, mdp = plan.values(values), plan.model(source, values)
    answers = list(task.answers(mdp))
    for i in range(len(answers))[-MOST_DIAGNOSED:]:
        answers[i] = replace(answers[i], wrong=_first_few(task.wrong(mdp, answers[i]), plan.scheme))
    earlier = () if isinstance(task, Analyse) else earlier
    builds_on = (each for each in earlier if each.kind in ("ask", "sweeps", "bellman") and not each.in_place)
    return Part(
        plan.id,
        task.kind,
        question.id,
        plan.marks,
        tuple(answers),
        source,
        at,
        places=None if task.kind == "bellman" else plan.places,
        follows=tuple(each.id for each in builds_on if each.at.items() <= at.items()),
        scheme=plan.scheme,
        in_place=isinstance(task, Sweep) and task.in_place,
    )


def _first_few(wrong: Iterator[WrongAnswer], scheme: Scheme) -> tuple[WrongAnswer, ...]:
    """One for each mistake that the scheme names, and then for the commonest. A lost sign teaches nothing."""
    found: dict[str, WrongAnswer] = {}
    for each in wrong:
        if each.mistake != "sign-error" or each.mistake in scheme.mistakes:
            found.setdefault(each.mistake, each)
    return tuple(sorted(found.values(), key=lambda each: each.mistake not in scheme.mistakes))[:MOST_WRONG]


def _wording(plan: PartPlan, task: Task, part: Part, shown: MDP) -> Words:
    """The setting and the form of the answer depend on the model alone, so they say nothing of the answer."""
    mdp, kinds = part.model, {x.kind for x in task.quantities(part.model)}
    discounted = (
        not all(map(is_timeless, task.quantities(mdp)))
        or part.kind in ("threshold", "switch")
        or _discount_in_rows(shown)
    )
    asked = *(_own_words(plan.text, mdp) if plan.text else task.wording(mdp)), *task.rules(mdp)
    if isinstance(mdp, LinearQuadratic) and {x.policy for x in task.quantities(mdp)} == {"*"}:
        mdp = shown = _without_policy(mdp)
    free: list[Term] = [Sym(name) for name in mdp.parameters if discounted or name not in discounting(mdp)]
    return *setting(mdp, shown, discounted), *asked, *_form(part, free, only_actions=kinds == {"pi"})


def _without_policy(system: LinearQuadratic) -> LinearQuadratic:
    """Nor has it the parameters that only the policy uses, on which the least cost does not depend."""
    others = (x for key, a in system.matrices.items() if key != "policy" for row in a for x in row)
    unused = set(system.parameters) - set(variables(system.discount, *others))
    point = system.domain.point() or {}
    return system.at({name: point.get(name, 0) for name in unused})


def _form(part: Part, free: list[Term], only_actions: bool) -> Words:
    """The form that the answer must take."""
    places = f"{part.places} decimal place{'s' * (part.places != 1)}"
    rounding = f"exact or to {places}" if part.places else "not rounded"
    if part.kind == "threshold":
        return (f" Give an inequality, or several, with bounds that are {rounding}.",)
    if part.kind in ("bellman", "kind", "markov", "classes", "closed") or (only_actions and not free):
        return ()
    if free and part.kind != "switch":
        return " Answer in terms of ", *listed(free, len(free)), "."
    numbers = "numbers" if part.answers[1:] or part.kind == "switch" or part.is_list else "a number"
    return (f" Give {numbers}, {rounding}.",)


def _discount_in_rows(mdp: MDP) -> bool:
    return mdp.ranges.discount in variables(*(x for row in mdp.rows for x in (row.probability, row.reward)))


def conventions_of(plan: Plan) -> tuple[Block, ...]:
    asked = [
        (mdp, x, _may_be_undiscounted(mdp, question, part))
        for question in plan.questions
        if (mdp := question.model)
        for part in question.parts
        for x in question.quantities(part)
    ]
    found = tuple(map(Item, conventions(asked)))
    return (Heading(("Conventions",)), Items(found)) if found else ()


def _may_be_undiscounted(mdp: MDP, question: Question, part: PartPlan) -> bool:
    name = mdp.ranges.discount or ""
    return mdp.discount == 1 or "1" in (*question.vary.get(name, ()), part.at.get(name))
