"""Reading an exam file. A mistake in it names the question, the line and the cause."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from symmdp.errors import InputError, located
from symmdp.exams.keys import Scheme
from symmdp.exams.writing import fields
from symmdp.exams.writing.chance import Chance
from symmdp.exams.writing.faults import Fault
from symmdp.exams.writing.fresh import MAX_FRESH_STATES, TIDY_DISCOUNTS, Fresh
from symmdp.exams.writing.plan import PartPlan, Plan, Question, about
from symmdp.exams.writing.reading_tasks import OPTIONS, read_conditions, read_task
from symmdp.exams.writing.tasks import Task
from symmdp.formats import VERSION, describe, from_description, load, parse_yaml, read_text
from symmdp.formats.files import Source, check_version
from symmdp.model import MDP
from symmdp.model.control import LinearQuadratic
from symmdp.model.scalars import as_fraction
from symmdp.model.written import as_list, line_of, refusal
from symmdp.syntax import DEFAULT, Notation, notation

MAX_VARIANTS = 10_000
USUAL_PLACES = 3
EXAM = (
    "title",
    "questions",
    "seed",
    "variants",
    "instructions",
    "notation",
    "practice",
    "places",
    "scheme",
    "version",
)
QUESTION = ("model", "id", "title", "text", "fresh", "vary", "at", "require", "show", "parts")
PART = (
    *OPTIONS,
    *(key for own in OPTIONS.values() for key in own),
    "id",
    "marks",
    "text",
    "at",
    "require",
    "places",
    "scheme",
    "lines",
)

Fields = dict[str, Any]


def read_exam(path: Source) -> Plan:
    with located(file=path):
        exam = fields.entries(parse_yaml(read_text(path), open_brackets=True), "an exam", EXAM)
        check_version(exam.get("version", VERSION))
        nodes = list(as_list(exam.get("questions", []), "questions", "[{model: cyclic, ask: V(S0)}]"))
        if not nodes:
            raise InputError("an exam needs questions, such as [{model: cyclic, ask: V(S0), marks: 4}]")
        questions = tuple(_question(node, n, exam, Path(path).parent) for n, node in enumerate(nodes, 1))
        _check_ids("part", [part for question in questions for part in question.parts])
        _check_ids("question", questions)
        _check_secrecy(questions)
        models = [question.model for question in questions if question.model]
        said = [{key: x for key, x in exam.items() if key != "variants"}, [*map(describe, models)]]
        return Plan(
            title=fields.one_line(exam.get("title", "Exam"), "the title"),
            instructions=str(fields.text(exam.get("instructions", ""), "the instructions")),
            seed=str(fields.text(exam.get("seed", "0"), "the seed")),
            variants=fields.between(exam.get("variants", 1), "variants", 1, MAX_VARIANTS),
            practice=fields.switch(exam.get("practice", "false"), "practice"),
            notation=_notation(exam.get("notation"), models),
            questions=questions,
            digest=sha256(json.dumps(said, sort_keys=True).encode()).hexdigest()[:16],
        )


def _notation(given: str | None, models: Sequence[MDP]) -> Notation:
    """The exam's own, or else that of its first model."""
    with located(line_of(given)):
        chosen = notation(given or next((mdp.notation for mdp in models), DEFAULT))
        for mdp in models:
            if mdp.notation != chosen:
                mdp.replace(notation=chosen)  # refuses a letter for the discount that the model has in use
    return chosen


def _question(node: object, number: int, exam: Fields, folder: Path) -> Question:
    with about(f"question {number}", line_of(node)):
        given = fields.entries(node, "a question", (*QUESTION, *PART))
        name = _name(given.get("id", _shared_number(given.get("parts")) or str(number)))
    with about(f"question {name}", line_of(node)):
        fresh = _fresh(given["fresh"]) if "fresh" in given else None
        mdp = _model(given, fresh, folder)
        vary = _varied(given, mdp) if mdp else {}
        parts = tuple(_part(each, label, exam, mdp, vary, line) for each, label, line in _parts(given, name))
        return Question(
            id=name,
            title=fields.one_line(given.get("title", ""), "the title"),
            text=str(fields.text(given.get("text", ""), "the text")) if "parts" in given else "",
            model=mdp,
            fresh=fresh,
            vary=vary,
            require=read_conditions(given.get("require"), mdp) if mdp else (),
            show=_display(given.get("show"), mdp) if mdp else "",
            parts=tuple(replace(part, line=part.line or line_of(node)) for part in parts),
            line=line_of(node),
        )


def _name(x: object) -> str:
    return fields.one_line(x, "an id")


def _shared_number(parts: object) -> str | None:
    """The parts 3a and 3b belong to question 3."""
    if not isinstance(parts, list):
        return None
    ids = [str(part.get("id")) for part in parts if isinstance(part, Mapping)]
    numbers = {found and found[0] for found in (re.match(r"\d+(?=\D)", each) for each in ids)}
    return numbers.pop() if len(numbers) == 1 else None


def _model(given: Fields, fresh: Fresh | None, folder: Path) -> MDP | None:
    if fresh:
        fields.refuse(given, ["model"], "cannot be given together with fresh")
        return fresh.model(Chance(""))
    if (node := given.get("model")) is None:
        fields.refuse(given, ("vary", "at", "require", "show"), "needs a model")
        return None
    return load(node, folder) if isinstance(node, str) else from_description(node)


def _fresh(node: object) -> Fresh:
    given = fields.entries(node, "fresh", ("states", "cyclic", "switch"))
    if str(wanted := given.get("switch", "false")).casefold() in fields.SWITCHES:
        switches = TIDY_DISCOUNTS * fields.switch(wanted, "switch")
    else:
        switches = (as_fraction(fields.number(wanted, "switch")),)
        if not 0 < switches[0] < 1 or switches[0].denominator > 20:
            raise refusal(
                f"a switch is true, false, or a tidy discount below 1 such as 2/3, not {wanted}", wanted
            )
    states = fields.between(given.get("states", 4), "states, with the terminal one,", 3, MAX_FRESH_STATES)
    return Fresh(states, fields.switch(given.get("cyclic", "false"), "cyclic"), switches)


def _varied(given: Fields, mdp: MDP) -> dict[str, tuple[str, ...]]:
    vary, at = (fields.values(given.get(key), key, mdp) for key in ("vary", "at"))
    for name in fields.one_each(at, given.get("at")):
        if name in vary:
            raise refusal(f"{name} is under both vary and at", given["at"])
    return vary | at


def _display(x: object, mdp: MDP) -> str:
    if x and isinstance(mdp, LinearQuadratic):
        raise refusal("a linear-quadratic system is shown by its matrices, so it takes no show", x)
    chosen = fields.option(x or ("grid" if mdp.grid else "table"), "show", ("table", "diagram", "grid"))
    if chosen == "grid" and not mdp.grid:
        raise refusal("the model has no grid or layout to show", x)
    return chosen


def _parts(given: Fields, name: str) -> list[tuple[Fields, str, int | None]]:
    """The fields of each part, with its usual id and its line. A question without parts is itself one."""
    own = {key: x for key, x in given.items() if key not in QUESTION}
    if "parts" not in given:
        return [(own | {key: given[key] for key in ("text",) if key in given}, name, None)]
    fields.refuse(own, [key for key in own if key not in ("places", "scheme")], "belongs to one of the parts")
    nodes = list(as_list(given["parts"], "parts", "[{ask: V(S0), marks: 4}]"))
    if not nodes:
        raise refusal("it has no parts", given["parts"])
    labels = (name + (chr(ord("a") + i) if i < 26 else f".{i + 1}") for i in range(len(nodes)))
    return [(own | fields.entries(node, "a part", PART), next(labels), line_of(node)) for node in nodes]


def _part(
    given: Fields, label: str, exam: Fields, mdp: MDP | None, vary: Mapping[str, object], line: int | None
) -> PartPlan:
    name = _name(given.get("id", label))
    with about(f"part {name}" if line else "", line):
        if "marks" not in given:
            raise InputError("it needs marks, as in marks: 2")
        marks = fields.marks(given["marks"])
        at = fields.one_each(fields.values(given.get("at"), "at", mdp), given.get("at")) if mdp else {}
        return PartPlan(
            id=name,
            task=read_task(given, mdp, {*vary, *at}),
            marks=marks,
            at=at,
            require=read_conditions(given.get("require"), mdp) if mdp else (),
            text=str(fields.text(given["text"], "the text")) if "text" in given else None,
            places=fields.places(given.get("places", exam.get("places", USUAL_PLACES))),
            scheme=fields.scheme(given.get("scheme"), fields.scheme(exam.get("scheme"), Scheme())),
            lines=fields.between(given.get("lines", min(round(1 + 1.5 * marks), 14)), "lines", 0, 25),
            line=line,
        )


def _check_ids(what: str, things: Sequence[Question | PartPlan]) -> None:
    seen = set()
    for thing in things:
        if (name := thing.id.casefold()) in seen:
            raise InputError(f"there is already a {what} {thing.id}; give this one another id", thing.line)
        seen.add(name)


def _check_secrecy(questions: tuple[Question, ...]) -> None:
    """Working with an error in it is mostly right, so no other part may ask for what it shows."""
    tasks = [(each, part) for each in questions for part in each.parts if isinstance(part.task, Task)]
    for question, faulty in ((each, part) for each, part in tasks if isinstance(part.task, Fault)):
        shown = set(question.quantities(faulty))
        for other, part in tasks:
            alike = other is question or not (other.fresh or question.fresh) and _same(other, question)
            if alike and part is not faulty and shown.intersection(other.quantities(part)):
                cause = (
                    f"the working in part {faulty.id} would give away part {part.id}; set it on another model"
                )
                raise InputError(f"question {question.id}: {cause}", faulty.line)


def _same(a: Question, b: Question) -> bool:
    return a.model is not None and b.model is not None and _dynamics(a.model) == _dynamics(b.model)


def _dynamics(mdp: MDP) -> object:
    return mdp.matrices if isinstance(mdp, LinearQuadratic) else mdp.rows
