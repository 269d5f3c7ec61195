"""Checking a saved proof, or saved answers, from the file alone. No stored verdict is read."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from inspect import signature
from itertools import zip_longest
from typing import Any

from symmdp.answers.extensions.control import control
from symmdp.answers.extensions.listings import ANALYSES, analysis
from symmdp.answers.topics import answer, is_whole, read
from symmdp.display import Display
from symmdp.errors import InputError, LimitError, located, within
from symmdp.formats import from_description, read_text
from symmdp.formats.derivations import derivation_from, saved_field
from symmdp.formats.files import VERSION, Source, check_version
from symmdp.model import MDP
from symmdp.model.control import LinearQuadratic
from symmdp.model.written import quoted
from symmdp.proof.arithmetic import does_follow, follows
from symmdp.proof.certificates.defined import require_particular
from symmdp.proof.certificates.definitions import definition
from symmdp.proof.certificates.finite import is_finite, is_number, quantities
from symmdp.proof.context import Context
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import Finding, Judged, judge, require, worst
from symmdp.render.document import Block, Document, Equations, Line, Paragraph
from symmdp.render.model import model_blocks
from symmdp.render.subjects import stated, status, verdict
from symmdp.syntax import parse, to_source, to_text
from symmdp.syntax.plain import bare_symbols
from symmdp.syntax.term import Name, Quantity, Term, equation, joined

COMMENTS = "quantity", "verdict", "reason"  # the keys of a saved answer that claim nothing
RESULTS = "exact", "actions", "breakpoints", "policy"  # and those that are wrong where they do not belong


@dataclass(frozen=True, repr=False)
class Verification(Judged, Display):
    """What a file states, and what the checker makes of it now."""

    derivations: tuple[Derivation, ...]
    answers: tuple[tuple[Term, Finding], ...] = ()  # the quantities of a file of answers, or its topic

    @property
    def finding(self) -> Finding:
        return worst(*(finding for _, finding in self.answers), *(each.finding for each in self.derivations))

    def document(self) -> Document:
        if not self.answers:
            (proof,) = self.derivations
            return Document(("What the file states",), (*_checked_part(proof), *verdict(proof)))
        lines = tuple(Line(quantity, (finding.verdict,)) for quantity, finding in self.answers)
        blocks: list[Block] = [Equations(lines)]
        for number, each in enumerate(self.derivations, 1):  # not by title, which could say anything
            given = (", supposing ", joined("and", each.hypotheses)) if each.hypotheses else ()
            blocks.append(Paragraph((f"Derivation {number} is {each.verdict}", *given, ".")))
        return Document((), (*blocks, status(self.finding)))

    def data(self) -> dict[str, Any]:
        reason = {"reason": self.finding.reason} if self.finding.reason else {}
        return {"version": VERSION, "verdict": self.verdict, **reason}


def _checked_part(proof: Derivation) -> tuple[Block, ...]:
    """The model, all that is assumed, and the claim. A title or a label could say anything."""
    if proof.model is None:
        return stated(replace(proof, labels=()))
    assumed = (*proof.model.domain.conditions, *proof.hypotheses)
    return (*model_blocks(proof.model), *stated(replace(proof, labels=(), hypotheses=assumed)))


def verify(path: Source) -> Verification:
    """Check again the JSON of a proof, of some answers, of Bellman equations or of an analysis.

    Examples
    --------
    >>> import symmdp as sm, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sm.prove("geometric-sum").save(f"{folder}/proof.json")
    ...     sm.verify(f"{folder}/proof.json").verdict
    'verified'
    """
    with located(file=path):
        try:
            data = json.loads(read_text(path))
        except json.JSONDecodeError as error:
            raise InputError(f"this is not JSON: {error.msg.lower()}", error.lineno) from None
        except RecursionError:
            raise LimitError("this is nested too deeply to be a saved proof") from None
        if not isinstance(data, dict) or not {*CHECKS, "analysis", "claim", "steps"} & data.keys():
            raise InputError("this is not the JSON of symmdp prove, solve, bellman, analyse or control")
        check_version(data.get("version", VERSION))
        key, *others = [key for key in (*CHECKS, "analysis", "claim") if key in data] or ["claim"]
        if others:
            raise InputError(f"this has both {key} and {others[0]}, and a saved file has one or the other")
        if key == "claim":
            mdp = from_description(data["model"]) if "model" in data else None
            return Verification((derivation_from(data, mdp),))
        mdp = from_description(saved_field(data, "model", object, "a file of answers"))
        if key == "analysis":
            return Verification((), (_analysis(mdp, data),))
        if not (answers := tuple(CHECKS[key](mdp, saved_field(data, key, list, "the file")))):
            raise InputError(f"there are no {key} here to check")
        working = saved_field(data, "derivations", list, "the file", [])
        about = None if isinstance(mdp, LinearQuadratic) else mdp  # its working is algebra in plain letters
        return Verification(tuple(derivation_from(entry, about) for entry in working), answers)


def _answers(mdp: MDP, entries: list) -> Iterator[tuple[Term, Finding]]:
    """Each answer is found afresh from the saved model, confirmed by the checker, and compared."""
    for number, entry in enumerate(entries, 1):
        true = answer(mdp, _quantity(mdp, entry, f"answer {number}"))
        expected = true.entry()
        if not (claimed := [key for key in entry if key in expected and key not in COMMENTS]):
            raise InputError(f"answer {number} states nothing about {to_text(true.quantity)}")
        wrong = [key for key in claimed if entry[key] != expected[key]]
        wrong += [key for key in RESULTS if key in entry and key not in expected]
        if "exact" in wrong and _is_equal(mdp, entry["exact"], true.term):
            wrong.remove("exact")
        said = f"for {to_text(true.quantity)} the file has"
        faults = (
            f"{said} {key} {entry[key]}, and the model gives {expected.get(key, 'none')}" for key in wrong
        )
        yield true.quantity, _despite(true.finding, faults)


def _analysis(mdp: MDP, data: dict[str, Any]) -> tuple[Term, Finding]:
    """The result is found afresh from the saved model and question, confirmed, and compared."""
    asked = data["analysis"]
    if (topic := saved_field(asked, "topic", str, "the analysis")) not in TOPICS:
        raise InputError(f"there is no topic {quoted(topic)}; there is {', '.join(TOPICS)}")
    run = control if topic == "control" else analysis(topic)
    options = {key: x for key, x in asked.items() if key != "topic"}
    for key, x in options.items():
        if key not in signature(run).parameters or type(x) is not OPTIONS.get(key):
            raise InputError(f"the topic {topic} cannot take {quoted(x)} for {quoted(key)}")
    true = run(mdp, **options)
    question = {"version": VERSION, "analysis": asked, "model": None}
    faults = _differences(mdp, data | question, json.loads(json.dumps(true.data() | question)), ())
    return Name(topic), _despite(Finding("verified") if topic == "kind" else true.finding, faults)


def _differences(mdp: MDP, saved: object, true: object, place: tuple[str, ...]) -> Iterator[str]:
    if isinstance(saved, dict) and isinstance(true, dict):
        labelled = place[-1:] == ("values",) or "reduced" in place  # a state may have any name
        for key in saved | true:
            if labelled or key not in ("verdict", "reason"):
                yield from _differences(mdp, saved.get(key), true.get(key), (*place, key))
    elif isinstance(saved, list) and isinstance(true, list):
        for number, pair in enumerate(zip_longest(saved, true), 1):
            yield from _differences(mdp, *pair, (*place, str(number)))
    elif saved != true:
        has, gives = ("none" if x is None else quoted(x) for x in (saved, true))
        yield f"under {' '.join(place)} the file has {has}, and the model gives {gives}"


def _despite(finding: Finding, faults: Iterator[str]) -> Finding:
    """To differ from a result is to be wrong only if that result is confirmed."""
    if (fault := next(faults, None)) is None:
        return finding
    return Finding("refuted" if finding.verdict == "verified" else finding.verdict, fault)


def _equations(mdp: MDP, entries: list) -> Iterator[tuple[Term, Finding]]:
    """Each right side is compared with the one that the checker builds from the saved model's rows."""
    for number, entry in enumerate(entries, 1):
        quantity = _quantity(mdp, entry, where := f"equation {number}")
        right = saved_field(entry, "equals", str, where)
        with within(where):
            claimed = parse(right, mdp.vocabulary)
        yield quantity, judge(_check_equation, mdp, quantity, claimed)


def _quantity(mdp: MDP, entry: object, where: str) -> Quantity:
    text = saved_field(entry, "quantity", str, where)
    with within(where):
        if not is_whole(quantity := read(mdp, text)):
            raise InputError(f"{text} is a table, and not one quantity")
    return quantity


def _check_equation(mdp: MDP, quantity: Quantity, right: Term) -> None:
    """It must be the model's own, and be among numbers: ∞ = 1 + ∞ would make 0 = 1."""
    context, own = Context.of(mdp), definition(mdp, quantity)
    follows(context, (), equation(right, own))
    for x in quantities(quantity, own, right):
        require(is_number(context, x) or _is_finite(mdp, x) or None, f"{to_text(x)} is infinite or undefined")


def _is_finite(mdp: MDP, quantity: Quantity) -> bool:
    require_particular(quantity)
    found = answer(mdp, quantity)
    return found.verdict == "verified" and is_finite(quantity, found.term)


CHECKS = {"answers": _answers, "equations": _equations}
TOPICS = (*ANALYSES, "control")
OPTIONS = {"policy": str, "horizon": int, "start": str}


def _is_equal(mdp: MDP, stated: object, true: Term) -> bool:
    if stated == bare_symbols(to_source(true)):  # the other spelling of a name such as r'
        return True
    try:
        return does_follow(Context.of(mdp), (), equation(parse(str(stated), mdp.vocabulary), true))
    except InputError:
        return False
