"""What an exam folder holds, and the keys from which a class is graded.

==========================  ====================================================================
``papers/01.pdf``           what students are given, in each format that was asked for
``solutions/01.pdf``        the working, the marking scheme and the common wrong answers
``keys/01.json``            all that grading needs, models included, so no source file is needed
``platforms/``              ``moodle.xml`` and ``qti.zip``, which hold answers
==========================  ====================================================================
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, get_args

from symmdp.answers.extensions.listings import OPTIONS, Topic
from symmdp.errors import InputError, located
from symmdp.formats import VERSION, describe, from_description, read_text
from symmdp.formats.files import Source, check_version
from symmdp.model import MDP
from symmdp.syntax import from_json, to_json, to_source
from symmdp.syntax.term import Apply, Name, Term, apply, equation

Kind = Literal["ask", "sweeps", "bellman", "threshold", "switch", "error", "prove", Topic]
LINE = Name("line")  # the subject of the first answer of an `error` part


@dataclass(frozen=True)
class WrongAnswer:
    value: Term
    mistake: str  # its name, such as dropped-discount
    cause: str  # in a teacher's words


@dataclass(frozen=True)
class Expected:
    """One thing that a student must give.

    =============  ===========================================  ========================================
    kind           subject                                      exact
    =============  ===========================================  ========================================
    ask, sweeps    a whole quantity, such as V(s) or V*_2(s)    its value; for π*(s), a set of actions
    bellman        a quantity                                   the right side of its equation
    threshold      a condition on the one free parameter        its solutions, as a condition
    switch         the one free parameter                       the set of values where π* changes
    classes, …     the topic's name                             one entry of the list
    error          `LINE`, and then as for ask                  the number of the first wrong line
    =============  ===========================================  ========================================
    """

    subject: Term
    exact: Term
    wrong: tuple[WrongAnswer, ...] = ()


@dataclass(frozen=True)
class Scheme:
    """The share of an answer's marks that it earns when it is not right."""

    follow_through: Fraction = Fraction(1)  # right from the student's own earlier answers
    mistakes: Mapping[str, Fraction] = field(default_factory=dict)  # explained by a mistake of this name


@dataclass(frozen=True)
class Part:
    """Its answers share its marks equally. A proof has none, and is marked by a person."""

    id: str
    kind: Kind
    question: str  # the id of its question
    marks: Fraction
    answers: tuple[Expected, ...] = ()
    source: MDP | None = None  # the question's model, before any value is fixed
    at: Mapping[str, str] = field(default_factory=dict)  # the variant's values, and the part's own
    places: int | None = None  # a number may be rounded to this many decimals; None where it must be exact
    follows: tuple[str, ...] = ()  # the earlier parts it builds on; they fix no value that it does not
    scheme: Scheme = Scheme()
    in_place: bool = False  # of sweeps, in the model's order; the subjects then stand for the table's cells
    theorem: str | None = None

    @property
    def is_list(self) -> bool:
        return self.kind in OPTIONS

    @property
    def model(self) -> MDP:
        """The model with this part's values written in."""
        assert self.source is not None, "a proof has no model"
        return fixed(self.source, tuple(self.at.items()))


@dataclass(frozen=True)
class Variant:
    number: int  # from 1
    title: str
    exam: str  # a digest of the exam file and its models, which all the variants share
    parts: tuple[Part, ...]


@lru_cache(maxsize=256)
def fixed(mdp: MDP, at: tuple[tuple[str, str], ...]) -> MDP:
    """Parts that fix the same values share one model, and so all that has been worked out about it."""
    return mdp.at(dict(at))


def file_stem(number: int) -> str:
    return f"{number:02}"


def key_place(number: int) -> str:
    return f"keys/{file_stem(number)}.json"


def key_text(variant: Variant) -> str:
    """The content of keys/NN.json."""
    models = {part.question: describe(part.source) for part in variant.parts if part.source}
    heading = {"version": VERSION, "title": variant.title, "exam": variant.exam, "variant": variant.number}
    parts = ",\n".join(f"  {json.dumps(_part_data(part))}" for part in variant.parts)
    return f'{json.dumps(heading)[:-1]},\n "parts": [\n{parts}],\n "models": {json.dumps(models)}}}\n'


def statement(part: Part, right: Expected, value: Term | None = None) -> Term:
    """An answer, or another `value` in its place, as a student would write it."""
    value = value or right.exact
    if part.kind == "threshold" or part.is_list:
        return value
    if part.kind == "switch" and len(value.children) > 1:
        return apply("in", right.subject, value)
    return equation(right.subject, value.children[0] if part.kind == "switch" else value)


def key_of(part: Part) -> list[Term]:
    return [statement(part, each) for each in part.answers]


def exact_text(part: Part) -> str | None:
    """The part's answers in SymPy's syntax, as its key shows them."""
    values = tuple(answer.exact for answer in part.answers)
    return to_source(Apply("tuple", values) if values[1:] else values[0]) if values else None


def _part_data(part: Part) -> dict[str, Any]:
    return {
        "id": part.id,
        "at": dict(part.at),
        "exact": exact_text(part),
        "marks": int(part.marks) if part.marks.denominator == 1 else float(part.marks),
        "kind": part.kind,
        "question": part.question,
        "places": part.places,
        "follows": part.follows,
        "follow_through": str(part.scheme.follow_through),
        "mistakes": {name: str(share) for name, share in part.scheme.mistakes.items()},
        "in_place": part.in_place,
        "theorem": part.theorem,
        "answers": [
            {
                "subject": to_json(answer.subject),
                "exact": to_json(answer.exact),
                "wrong": [[each.mistake, each.cause, to_json(each.value)] for each in answer.wrong],
            }
            for answer in part.answers
        ],
    }


def read_keys(folder: Source) -> dict[int, Variant]:
    """The variants of an exam folder, by number."""
    paths = [path for path in Path(folder, "keys").glob("*.json") if path.stem.isdecimal()]
    if not paths:
        raise InputError("is not an exam folder: it has no keys/01.json", file=str(folder))
    variants = {int(path.stem): read_key(path) for path in sorted(paths, key=lambda path: int(path.stem))}
    if len({variant.exam for variant in variants.values()}) > 1:
        raise InputError("its keys belong to different exams", file=str(folder))
    return variants


def read_key(path: Path) -> Variant:
    with located(file=path):
        try:
            data = json.loads(read_text(path))
            check_version(data["version"])
            if data["variant"] != int(path.stem):
                raise InputError(f"this is the key of variant {data['variant']}; it has been renamed")
            models = {name: _model(json.dumps(model)) for name, model in data["models"].items()}
            parts = tuple(_part(part, models) for part in data["parts"])
            return Variant(data["variant"], data["title"], data["exam"], parts)
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, ZeroDivisionError):
            raise InputError("this is not a key as symmdp exam wrote it") from None


@lru_cache(maxsize=256)
def _model(description: str) -> MDP:
    return from_description(json.loads(description))


def _part(data: Mapping[str, Any], models: Mapping[str, MDP]) -> Part:
    if data["kind"] not in get_args(Kind):
        raise InputError(f"a part cannot be of the kind {data['kind']}")
    answers = tuple(
        Expected(
            from_json(answer["subject"]),
            from_json(answer["exact"]),
            tuple(WrongAnswer(from_json(value), name, cause) for name, cause, value in answer["wrong"]),
        )
        for answer in data["answers"]
    )
    shares = {name: Fraction(share) for name, share in data["mistakes"].items()}
    return Part(
        marks=Fraction(str(data["marks"])),
        answers=answers,
        source=None if data["kind"] == "prove" else models[data["question"]],
        follows=tuple(data["follows"]),
        scheme=Scheme(Fraction(data["follow_through"]), shares),
        **{name: data[name] for name in ("id", "kind", "question", "at", "places", "in_place", "theorem")},
    )
