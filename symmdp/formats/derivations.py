"""A derivation as plain data, and back. Nothing is stored twice, so what a reader sees is what is checked.

A statement is a string. The rare one that would not read back, being very long or having an odd label in it,
is a tree instead. The theorems that are cited come with it, proofs and all.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from symmdp.errors import InputError, LimitError, within
from symmdp.formats.files import VERSION
from symmdp.model import MDP
from symmdp.model.scalars import VALUES
from symmdp.model.written import quoted
from symmdp.proof.axioms import AXIOMS, axiom, is_axiom
from symmdp.proof.derivation import Derivation, Step
from symmdp.proof.language import head, is_expectation, is_function
from symmdp.proof.reading import Reader, read, reader_for
from symmdp.syntax import from_json, to_json, to_text
from symmdp.syntax.term import Apply, Binder, Name, Num, Quantity, Sym, Term, Words, subterms

MAX_STEP_DEPTH = 40  # of steps inside steps
WORD = re.compile(r"[\w']+")


def derivation_data(derivation: Derivation) -> dict[str, Any]:
    """All but the model, which the caller saves once for all of its derivations."""
    names: dict[int, str] = {}
    lemmas = []
    for lemma in _cited(derivation.steps, set()):
        name = lemma.name or "lemma"
        while name in AXIOMS or name in names.values():
            name += "'"
        names[id(lemma)] = name
        lemmas.append(_data(lemma, names) | {"name": name})
    finding = derivation.finding
    outcome = {"axioms": list(finding.axioms), "verdict": finding.verdict}
    reason = {"reason": finding.reason} if finding.reason else {}
    return {"version": VERSION, **_data(derivation, names), "lemmas": lemmas, **outcome, **reason}


def derivation_from(data: object, model: MDP | None = None) -> Derivation:
    """The derivation that `derivation_data` describes. A stored verdict is not read."""
    if model is not None and (tried := saved_field(data, "policies", dict, "a derivation", {})):
        model = model.replace(policies={**tried, **model.policies})
    lemmas: dict[str, Derivation] = {}
    for entry in saved_field(data, "lemmas", list, "a derivation", []):
        lemma = _derivation(entry, None, lemmas)
        lemmas[lemma.name] = lemma
    return _derivation(data, model, lemmas)


def _cited(steps: Sequence[Step], seen: set[int]) -> Iterator[Derivation]:
    """Each theorem once, after those that it cites."""
    for step in steps:
        yield from _cited(step.substeps, seen)
        if step.cites and id(step.cites) not in seen and not is_axiom(step.cites):
            seen.add(id(step.cites))
            yield from _cited(step.cites.steps, seen)
            yield step.cites


def _data(derivation: Derivation, names: Mapping[int, str]) -> dict[str, Any]:
    reader = reader_for(derivation.model)

    @cache
    def written(x: Term) -> object:
        if _reads_back(x, text := to_text(x), reader):
            return text
        if isinstance(x, Apply) and x.op in ("and", "tuple"):
            return {x.op: [*map(written, x.args)]}
        return {"tree": to_json(x)}

    def step_data(step: Step) -> dict[str, Any]:
        optional = {
            "heading": _text(step.heading),
            "reason": _text(step.reason),
            "cites": step.cites and names.get(id(step.cites), step.cites.name),
            "premises": [*map(written, step.premises)],
            "witness": [*map(written, step.witness)],
            "substeps": [*map(step_data, step.substeps)],
            "unfolded": step.unfolded,
        }
        return {"statement": written(step.statement), "rule": step.rule} | {
            k: v for k, v in optional.items() if v
        }

    return {
        "name": derivation.name,
        "title": _text(derivation.title),
        "hypotheses": [*map(written, derivation.hypotheses)],
        "labels": list(derivation.labels),
        "claim": written(derivation.claim),
        "steps": [*map(step_data, derivation.steps)],
    }


def _text(words: Words) -> str:
    return "".join(word if isinstance(word, str) else to_text(word) for word in words)


def _reads_back(x: Term, text: str, reader: Reader) -> bool:
    def names(y: Term) -> set[Term]:
        return {head(part) for part in subterms(y) if isinstance(part, Sym | Name) or is_function(part)}

    def outline(y: Term) -> object:
        """Brackets alone cannot tell a tuple of one from its entry."""
        return [*map(outline, y.args)] if isinstance(y, Apply) and y.op in ("and", "tuple") else None

    try:
        return names(back := reader(text)) == names(x) and outline(back) == outline(x)
    except InputError:
        return False


def _derivation(data: object, model: MDP | None, lemmas: Mapping[str, Derivation]) -> Derivation:
    reader, name = reader_for(model), saved_field(data, "name", str, "a derivation", "")
    whose = f" of {name}" if name else ""

    def term(x: object, where: str) -> Term:
        with within(f"{where}{whose}, {quoted(x)}"):
            found = _term(x, reader)
            if not isinstance(x, str):
                _require_honest_names(found, model, reader)
            return found

    def steps(entries: list, place: tuple[int, ...]) -> tuple[Step, ...]:
        if len(place) > MAX_STEP_DEPTH:
            raise LimitError(f"steps are nested past the limit of {MAX_STEP_DEPTH} levels")
        return tuple(step(entry, (*place, i)) for i, entry in enumerate(entries, 1))

    def step(entry: object, place: tuple[int, ...]) -> Step:
        where = f"step {'.'.join(map(str, place))}"
        reason, heading, cites = (
            saved_field(entry, key, str, where, "") for key in ("reason", "heading", "cites")
        )
        premises, witness, substeps = (
            saved_field(entry, k, list, where, []) for k in ("premises", "witness", "substeps")
        )
        if cites and cites not in AXIOMS and cites not in lemmas:
            raise InputError(f"{where}{whose} cites {cites}, which is neither an axiom nor an earlier lemma")
        return Step(
            term(saved_field(entry, "statement", object, where), where),
            saved_field(entry, "rule", str, where),
            tuple(term(x, f"a premise of {where}") for x in premises),
            (reason,) if reason else (),
            (heading,) if heading else (),
            tuple(term(x, f"a witness of {where}") for x in witness),
            steps(substeps, place),
            axiom(cites) if cites in AXIOMS else lemmas.get(cites),
            bool(saved_field(entry, "unfolded", object, where, False)),
        )

    hypotheses = tuple(term(x, "a hypothesis") for x in saved_field(data, "hypotheses", list, "a derivation"))
    labels = tuple(map(str, saved_field(data, "labels", list, "a derivation", [])))
    return Derivation(
        (saved_field(data, "title", str, "a derivation", ""),),
        term(saved_field(data, "claim", object, "a derivation"), "the claim"),
        steps(saved_field(data, "steps", list, "a derivation"), ()),
        hypotheses,
        model,
        name,
        labels if len(labels) == len(hypotheses) else (),
    )


def _term(x: object, reader: Reader) -> Term:
    match x:
        case str():
            return _with_fractions(reader(x))
        case {"tree": tree}:
            return _with_fractions(from_json(tree))
        case {"and": list(parts)}:
            return Apply("and", tuple(_term(part, reader) for part in parts))
        case {"tuple": list(parts)}:
            return Apply("tuple", tuple(_term(part, reader) for part in parts))
    raise InputError("a statement is written as a string")


def _require_honest_names(tree: Term, model: MDP | None, reader: Reader) -> None:
    """A tree must mean what it is shown as. A variable ∞ would not, nor a constant R_t beside E[…]."""
    labels = model.vocabulary.labels.values() if model else ()
    by_chance = any(map(is_expectation, subterms(tree)))
    honest: object
    for x in dict.fromkeys(subterms(tree)):
        match x:
            case (Sym() as variable) | Binder(_, variable):
                honest = variable.name.rstrip("'").isidentifier() and variable.name not in VALUES
                if honest and by_chance:
                    honest = any(_reads_back(variable, to_text(variable), each) for each in (reader, read))
            case Name(text):
                honest = text in ("s", "o", "a", "r", "G") or any(text in each.names for each in labels)
            case Quantity(policy=str(mark)):
                honest = WORD.fullmatch(mark) or mark == "*" or any(mark in each.names for each in labels)
            case Apply(op) if is_function(x) or is_expectation(x):
                honest = WORD.fullmatch(op)
            case _:
                honest = True
        if not honest:
            raise InputError(f"{to_text(x)} is saved with a name that it cannot have")


def _with_fractions(x: Term) -> Term:
    """47/5 as one number, so that it is the same statement as one that was saved with 9.4."""
    match x:
        case Apply("/", (Num(a), Num(b))) if b > 1 and (a / b).as_integer_ratio() == (a, b):
            return Num(a / b)
    return x.map(_with_fractions)


def saved_field(data: object, key: str, kind: type, where: str, default: object = None) -> Any:
    if not isinstance(data, dict):
        raise InputError(f"{where} must be an object, not {quoted(data)}")
    if (value := data.get(key, default)) is None:
        raise InputError(f"{where} has no {key}")
    if not isinstance(value, kind):
        raise InputError(f"the {key} of {where} must be a {'list' if kind is list else 'string'}")
    return value
