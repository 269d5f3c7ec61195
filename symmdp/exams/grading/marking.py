"""Marking the parts of one question, in order, so that each can follow through from those before."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from symmdp.checking.expansion import Expansion
from symmdp.checking.verdicts import Undecided
from symmdp.errors import InputError
from symmdp.exams.grading.conditions import on_switch, on_threshold
from symmdp.exams.grading.equations import on_equations
from symmdp.exams.grading.lists import on_list
from symmdp.exams.grading.phrases import Unclear, bare_list
from symmdp.exams.grading.rulings import (
    CREDITED,
    Ruling,
    as_stated,
    on_actions,
    on_final,
    on_value,
    referred,
)
from symmdp.exams.grading.typed import statements_about
from symmdp.exams.keys import LINE, Expected, Part, exact_text
from symmdp.model.control import LinearQuadratic, wholes
from symmdp.model.quantities import resolve
from symmdp.proof.certificates.iteration import update
from symmdp.syntax import to_text
from symmdp.syntax.term import Apply, Quantity, Sym, Term, equation, is_a, substitute, term

MAX_ANSWER = 20_000  # characters
MAX_LINES = 500
UNTRACED = {
    **dict.fromkeys(("trajectories", "distribution", "Pr"), {"distribution", "Pr", "b", "V", "J", "Var"}),
    **dict.fromkeys(("b", "vectors"), {"J", "Pr"}),
    **dict.fromkeys(("stationary", "gain"), {"bias"}),
    **dict.fromkeys(("threshold", "switch"), {"threshold", "switch"}),
}
MONTH = "(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
DATE = re.compile(
    rf"(?:\d{{1,2}}([-/.])\d{{1,2}}\1(?:\d\d|\d{{4}})|\d{{4}}([-/])\d\d?\2\d\d?|\d\d?\W{{1,2}}{MONTH}(?:\W+\d+)?"
    rf"|{MONTH}\W\d+)(?:[ T]\d\d?:[\d:]+)?",
    re.IGNORECASE,
)
OTHER_SIGN = re.compile(r"\bu\S* ?= ?[-−] ?[Kk]")
THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?![\d,])")
LINE_NUMBER = re.compile(
    r"\b(?:line|step)(?: (?:number|no\.?|is))*\W{0,3}(\d+)\)?|\b(\d+)(?:st|nd|rd|th) (?:line|step)"
    r"|^\(?(\d+)\)?(?=\s*(?:[;:\n]|, |$))",
    re.IGNORECASE,
)
NOT_THE_ERROR = re.compile(
    r"\b(?:not|\w+n't|no(?!\.? ?\d)|never|maybe|perhaps|after|before|until|above|below|next|last"
    r"|fine|ok|valid|holds|(?:correct|right|true)(?! (?:value|answer)))\b",
    re.IGNORECASE,
)
SEVERAL_LINES = re.compile(rf"(?:{LINE_NUMBER.pattern}) *(?:or\b|(?:and|to|[&/-]) *\d)", re.IGNORECASE)


@dataclass(frozen=True)
class Marking:
    """The rulings on a part: one for each of its answers, or one that refers it all."""

    rulings: tuple[Ruling, ...]

    @property
    def reason(self) -> str:
        """Why it waits for a person, if it does."""
        return "; ".join(dict.fromkeys(each.note for each in self.rulings if each.verdict == "referred"))

    @property
    def misleads(self) -> bool:
        return any(each.verdict in ("wrong", "follows", "referred") for each in self.rulings)

    def marks(self, part: Part) -> Fraction | None:
        if any(each.verdict == "referred" for each in self.rulings):
            return None
        return part.marks * sum(each.share(part.scheme) for each in self.rulings) / len(self.rulings)


def for_a_person(reason: str) -> Marking:
    return Marking((referred(reason),))


def mark_scripts(parts: Sequence[Part], scripts: Sequence[Sequence[str]]) -> list[list[Marking]]:
    """The markings of several students' texts for one question. Answers that are alike are judged once."""
    known: dict[tuple[str, str, str], Marking] = {}

    def marked(texts: Sequence[str]) -> Iterator[Marking]:
        done: dict[str, tuple[Part, Marking]] = {}
        for part, text in zip(parts, texts, strict=True):
            before = [done[name] for name in part.follows if name in done]
            earlier = [x for _, own in before for x in carried(own.rulings)]
            if (key := (part.id, text, repr(earlier))) not in known:
                known[key] = mark_part(part, text, earlier)
            marking = known[key]
            waiting = [other.id for other, own in before if own.reason]
            waiting += [other.id for other, own in done.values() if own.misleads and is_untraced(other, part)]
            is_wrong = any(each.verdict == "wrong" for each in marking.rulings)
            if waiting and is_wrong and part.scheme.follow_through:
                marking = for_a_person(f"it is not right, but may follow from the answer to {waiting[-1]}")
            done[part.id] = part, marking
            yield marking

    return [list(marked(texts)) for texts in scripts]


def is_untraced(earlier: Part, later: Part) -> bool:
    """Whether a student may work one part from another, in a way that no equation of the model follows."""

    def kinds(part: Part) -> set[str]:
        return {part.kind, *(x.subject.kind for x in part.answers if isinstance(x.subject, Quantity))}

    return any(kinds(later) & UNTRACED.get(kind, set()) for kind in kinds(earlier))


def carried(rulings: Iterable[Ruling]) -> Iterator[Term]:
    """The answers that a later one may be worked from, in place of the true values."""
    for each in rulings:
        x = each.read
        if x and is_a(x, "=", "~") and isinstance(x.args[0], Quantity) and x.args[0].kind != "pi":
            if each.verdict == "rounded":
                yield x
            elif each.verdict in ("wrong", "follows"):
                yield equation(x.args[0], as_stated(x.args[1], None)[0])


def mark_part(part: Part, text: str, earlier: Sequence[Term] = ()) -> Marking:
    if part.kind == "prove":
        return for_a_person("it is a proof" if text.strip() else "it is a proof, and none was typed")
    if not text.strip():
        return Marking((Ruling("blank"),) * len(part.answers))
    if text.strip() == exact_text(part):  # which may use Piecewise or CRootOf, as no student does
        return Marking((Ruling("correct"),) * len(part.answers))
    if len(text) > MAX_ANSWER or text.count("\n") >= MAX_LINES:
        return for_a_person(f"it is past the limit of {MAX_ANSWER:,} characters or {MAX_LINES} lines")
    if DATE.fullmatch(text.strip()):
        return for_a_person("it looks like a date, which a spreadsheet may have made of a fraction")
    try:
        found = rulings(part, with_the_gain(part, text.strip()), earlier)
    except (Unclear, Undecided, InputError) as doubt:
        return for_a_person(str(doubt))
    except Exception as error:  # one student's text must not stop the marking of a class
        return for_a_person(f"it could not be judged ({type(error).__name__})")
    marking = Marking(tuple(found))
    if marking.misleads and isinstance(part.model, LinearQuadratic) and OTHER_SIGN.search(text):
        return for_a_person("it takes u = −Kx, where the paper has u = Kx")
    if (grouped := THOUSANDS.search(text)) and any(each.verdict == "wrong" for each in found):
        other = mark_part(part, THOUSANDS.sub(lambda x: x[0].replace(",", ""), text), earlier)
        if (other.marks(part) or 0) > (marking.marks(part) or 0):
            return for_a_person(f"{grouped[0]} has two readings")
    return marking


def with_the_gain(part: Part, text: str) -> str:
    """Where the paper says that K = k, and asks for no K, either letter will do."""
    mdp = part.model
    if not isinstance(mdp, LinearQuadratic) or not mdp.K or not isinstance(k := mdp.shown(mdp.K), Sym):
        return text
    is_asked = any(isinstance(x.subject, Quantity) and x.subject.kind == "K" for x in part.answers)
    return text if is_asked else re.sub(r"(?<![A-Za-z])K(?![A-Za-z0-9_₀-₉]|\^?\{?\*)", to_text(k), text)


def rulings(part: Part, text: str, earlier: Sequence[Term]) -> list[Ruling]:
    match part.kind:
        case _ if part.is_list:
            return on_list(part, text)
        case "threshold":
            return [on_threshold(part, part.answers[0], text, earlier)]
        case "switch":
            return [on_switch(part, part.answers[0], text)]
        case "error":
            return on_error(part, text)
        case "bellman":
            return on_equations(part, text)
    found = by_subject(part, labelled := in_order(part, text), earlier)
    if labelled != text and not all(each.verdict in ("correct", "rounded") for each in found):
        raise Unclear("it does not say which answer is which")
    return found


def in_order(part: Part, text: str) -> str:
    """A bare list, with the left sides in the key's order. Other text is left as it is."""
    entries, subjects = bare_list(text), wholes(part.model, [each.subject for each in part.answers])
    if not len(entries) == len(subjects) > 1 or re.search("[=≈:→>]", " ".join(entries)):
        return text
    return "\n".join(f"{to_text(x)} = {y}" for x, y in zip(subjects, entries, strict=True))


def by_subject(part: Part, text: str, earlier: Sequence[Term]) -> list[Ruling]:
    """Each answer may follow from those above it. Not so a share of time, or any guess would earn marks."""
    expected = {each.subject: each for each in part.answers}
    found: dict[Term, Ruling] = {}
    for subject, given in statements_about(part.model, list(expected), text).items():
        is_share = isinstance(subject, Quantity) and subject.kind == "stationary"
        above = () if is_share else carried(found.values())
        rule = partial(on_quantity, part, expected[subject], earlier=[*earlier, *above])
        found[subject] = on_final(rule, part, expected[subject], given)
    return [found.get(subject, Ruling("blank")) for subject in expected]


def on_quantity(part: Part, expected: Expected, statement: Apply, earlier: Sequence[Term]) -> Ruling:
    subject, value = statement.args
    assert isinstance(subject, Quantity)
    if subject.kind == "pi":
        return on_actions(part, expected, statement, earlier)
    if part.in_place:
        return in_place(part, expected, statement, {x.children[0]: x.children[1] for x in earlier})
    ruling = on_value(part, expected, statement, earlier)
    if ruling.verdict == "follows" and equation(subject, value) in earlier:
        return referred("it only repeats an earlier wrong answer")
    return ruling


def in_place(part: Part, expected: Expected, statement: Apply, own: Mapping[Term, Term]) -> Ruling:
    """A cell of an in-place sweep follows if it is the update of the student's own cells."""
    ruling, (cell, _) = on_value(part, expected, statement, ()), statement.args
    assert isinstance(cell, Quantity)
    if ruling.verdict != "wrong" or not own:
        return ruling
    cells = {each.subject: each.exact for each in part.answers} | dict(own)
    unmarked: dict[Term, Term] = {
        replace(x, policy=None): y for x, y in cells.items() if isinstance(x, Quantity)
    }
    updated = Expansion(part.model)(substitute(update(part.model, resolve(part.model, cell), True), unmarked))
    followed = on_value(part, Expected(cell, updated), statement, ())
    return Ruling("follows") if followed.verdict in CREDITED else ruling


def on_error(part: Part, text: str) -> list[Ruling]:
    """The number of the first wrong line, and then the right value."""
    text = re.sub(r"\\text\{(line) *\}", r"\1", text, flags=re.IGNORECASE)
    numbers = {int(next(filter(None, found.groups()))) for found in LINE_NUMBER.finditer(text)}
    if len(numbers) != 1 or SEVERAL_LINES.search(text):
        raise Unclear("it is not clear which one line it names")
    for clause in filter(LINE_NUMBER.search, re.split(r"[;:\n]|[.,] ", text)):
        if word := NOT_THE_ERROR.search(clause):
            raise Unclear(f"the word “{word[0]}” may change what it says")
    line, value = term(numbers.pop()), replace(part, kind="ask", answers=part.answers[1:])
    ruling = Ruling("correct" if line == part.answers[0].exact else "wrong", read=equation(LINE, line))
    pieces = [
        re.sub(r"^(?:[ ,:]|[-–.] )*|[ ,.:]*$", "", piece)
        for piece in re.split(r"[;\n]", LINE_NUMBER.sub(";", text))
    ]
    rest = "\n".join(filter(None, pieces))
    return [ruling, *(by_subject(value, rest, ()) if rest else [Ruling("blank")])]
