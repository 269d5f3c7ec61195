"""What a student's text says of the quantities asked for. Nothing is judged here.

The text is completed into working, so that "about 6.68" is V(S0) ≈ 6.68, and then read as any working is.
That reading passes over prose. Where the prose might change the answer, the text is left to a person.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symmdp.checking import choices
from symmdp.checking.chains import has_quantity
from symmdp.checking.claims import Claim
from symmdp.checking.control import about_entries
from symmdp.checking.expansion import Expansion
from symmdp.checking.judge import vocabulary_of
from symmdp.checking.lines import read_lines
from symmdp.checking.page import rows
from symmdp.checking.remarks import RELATION
from symmdp.checking.truth import Setting
from symmdp.checking.verdicts import Undecided
from symmdp.errors import InputError
from symmdp.exams.grading.phrases import ABOUT, REASON, Unclear, check_prose, tidied, without_lead
from symmdp.model import MDP
from symmdp.model.control import LinearQuadratic, wholes
from symmdp.model.quantities import names, resolve
from symmdp.syntax import Vocabulary, to_text
from symmdp.syntax.brackets import outside_brackets
from symmdp.syntax.plain import plain
from symmdp.syntax.term import Apply, Name, Quantity, Sym, Term, is_a, joined, substitute

LABEL = re.compile(r"(?:^|[,;])\s*(?:in )?([^\s,;:=()]+?|\([^()]+\))\s*(:|->|→|=)\s*", re.IGNORECASE)


def statements_about(
    mdp: MDP, subjects: Sequence[Term], text: str, isolated: Callable[[Term], Term] = lambda x: x
) -> dict[Term, list[Apply]]:
    """For each subject, in the order written, the equations that give it. Raises Unclear if in any doubt.

    `isolated` may rearrange a statement, so that it has a subject on its left.
    """
    vocabulary, text = vocabulary_of(mdp), in_usual_letters(mdp, subjects, tidied(mdp, text))
    typed = rows(text)
    working = completed(mdp, wholes(mdp, subjects), [row.text for row in typed])
    lines = list(read_lines("\n\n".join(working), vocabulary))
    found: dict[Term, list[Apply]] = {}
    places: dict[Term, int] = {}  # the last row that speaks of each
    idle = False  # whether any claim is about something else
    for place, claim in ((line.number // 2, claim) for line in lines for claim in with_equals(line.claims)):
        own = [*equations(mdp, subjects, isolated(claim.about_first))] if holds_throughout(mdp, claim) else []
        idle |= not own
        for statement in own:
            found.setdefault(statement.args[0], []).append(statement)
            places[statement.args[0]] = place
    for x, mirror in ((x, mirrored(x)) for x in subjects if x not in found):
        found |= {x: [Apply(y.op, (x, y.args[1])) for y in found[mirror]]} if mirror in found else {}
    first = min(places.values(), default=0) if len(found) == len(subjects) else 0
    for line in lines:
        if line.fault and line.number // 2 >= first:
            raise Unclear(line.fault)
    if not found or (len(found) < len(subjects) and idle):
        raise Unclear(f"no answer for {to_text(next(x for x in subjects if x not in found))} was found in it")
    said, working = re.split(r"\r\n?|\n", text)[typed[first].number - 1 :], working[first:]
    if not any(has_quantity(own[-1].args[1]) for own in found.values()):  # or a "since" may hold the answer
        said, working = ([REASON.sub("", row) for row in each] for each in (said, working))
    check_prose(vocabulary, said, working)
    return found


def with_equals(claims: Sequence[Claim]) -> Iterator[Claim]:
    """The claims and, for V(A) = V(B) = 3, that V(B) is 3 as well."""
    equals: list[Term] = []
    for claim in claims:
        yield claim
        x = claim.about_first
        equals = equals if claim.link is not x and is_a(x, "=", "~") else []
        if is_a(x, "=", "~") and isinstance(x.args[1], Quantity):
            equals.append(x.args[1])
        elif is_a(x, "=", "~"):
            yield from (replace(claim, about_first=Apply(x.op, (y, x.args[1]))) for y in equals)


def mirrored(x: Term) -> Term:
    """P is symmetric, so an entry goes without saying once its mirror image is given."""
    return replace(x, args=x.args[::-1]) if isinstance(x, Quantity) and x.kind == "P" else x


def in_usual_letters(mdp: MDP, subjects: Sequence[Term], text: str) -> str:
    """The text with π or μ as the stationary distribution, where only that is asked for."""
    if (
        not all(isinstance(x, Quantity) and x.kind == "stationary" for x in subjects)
        or "mu" in mdp.parameters
    ):
        return text
    return re.sub(r"(?<![\w^{])(?:[πμ]|\\?pi|\\?mu)(?= ?[(=])", "stationary", text)


def completed(mdp: MDP, subjects: Sequence[Term], typed: Sequence[str]) -> list[str]:
    """Each row with the left side that it leaves out, or gives only by a label."""
    vocabulary, found = vocabulary_of(mdp), [labelled(mdp, subjects, row) for row in typed]
    if subjects[1:]:
        return found
    for i in reversed(range(len(found))):
        with suppress(InputError):
            options = completions(to_text(subjects[0]), found, i, vocabulary)
            readable = [each for each in options if is_readable(each, vocabulary)]
            is_alone = len(found) == 1 and not RELATION.search(found[i])  # so its fault is the one to report
            found[i] = next(iter(readable or options * is_alone), found[i])
    return found


def completions(subject: str, typed: Sequence[str], i: int, vocabulary: Vocabulary) -> list[str]:
    """What the i-th row says, if it is about the subject without naming it."""
    row = without_lead(typed[i], vocabulary)
    before_words = re.split(r"\b(?:if|for|when|because|since|as)\b", outside_brackets(plain(row)))[0]
    relation = RELATION.search(before_words)
    if not relation and not row.startswith("- "):
        return [f"{subject} = {row}"]
    if relation and not relation.start():
        continues = any(map(RELATION.search, typed[:i])) or (i and relation[0] == "=")
        return [] if continues else [f"{subject} {row}"]
    return [] if any(map(RELATION.search, typed[i + 1 :])) else relabelled(subject, plain(row), vocabulary)


def relabelled(subject: str, row: str, vocabulary: Vocabulary) -> list[str]:
    """A last row such as x = 6.68 or 5.88/0.88 = 6.68 names no quantity, so it is about the one asked for."""
    left = RELATION.split(row)[0].strip()
    is_taken = vocabulary.symbol(left) or (vocabulary.dimensions and is_readable(row, vocabulary))
    if re.fullmatch(r"[^\W\d][\w*^{}]{0,3}", left) and not is_taken:
        return [subject + row.removeprefix(left)]
    line = next(read_lines(row, vocabulary), None)
    is_arithmetic = line and line.read and not has_quantity(line.read)
    return [f"{subject} = {row}"] if is_arithmetic and not vocabulary.symbol(left) else []


def is_readable(row: str, vocabulary: Vocabulary) -> bool:
    return any(line.claims for line in read_lines(row, vocabulary))


def labelled(mdp: MDP, subjects: Sequence[Term], row: str) -> str:
    """A row with V(S0) = for each "S0:", "S0 →" or "V(S0) is", where S0 has just one subject."""

    def left_side(label: re.Match[str]) -> str:
        state = mdp.vocabulary.labels["s"].find(label[1])
        meant = [x for x in subjects if isinstance(x, Quantity) and x.args == (Name(state or ""),)]
        is_value = label[2] == "=" and (
            re.match(r"[^\w(]|\d", label[1]) or label[1] in mdp.vocabulary.symbols
        )
        return label[0] if len(meant) != 1 or is_value else rf" \\ {to_text(meant[0])} = "

    if not RELATION.search(row):
        row = re.sub(rf"(?<=\))(?::| is| equals) ({ABOUT})?", lambda found: " ≈ " if found[1] else " = ", row)
    if braced := re.fullmatch(r"\s*\{([^{}]*(?::|->|→)[^{}]*)\}\s*", row):
        row = braced[1]
    return LABEL.sub(left_side, row).removeprefix(r" \\ ")


def equations(mdp: MDP, subjects: Sequence[Term], x: Term) -> Iterator[Apply]:
    """What a statement gives each subject as. It may be about a whole policy, or a vector of the states."""
    if not is_a(x, "=", "~", "in"):
        return
    left, right = x.args if isinstance(x.args[0], Quantity) else x.args[::-1]
    given: dict[Term, Term] = {left: right}
    if isinstance(mdp, LinearQuadratic):
        pairs = (y.children for y in about_entries(x.map(partial(with_letters, mdp)), mdp))
        given = dict((a, b) if isinstance(a, Quantity) else (b, a) for a, b in pairs)
    elif choices.is_choice(left) and not left.children:
        with suppress(InputError):
            given = dict(choices.subjects(x, mdp).items())
    elif isinstance(left, Quantity) and not left.args and is_a(right, "tuple", "matrix"):
        values = entries_of(right)
        if len(values) in (len(mdp.states), len(mdp.states) - len(mdp.terminal)):
            given = dict(zip((replace(left, args=names(mdp, s)) for s in mdp.states), values, strict=False))
    for quantity, value in given.items():
        if subject := meant(mdp, subjects, quantity):
            yield Apply("~" if x.op == "~" else "=", (subject, value))


def with_letters(system: LinearQuadratic, x: Term) -> Term:
    """x with the system's matrices for A, B, Q and R, whose shapes are needed."""
    return substitute(x, {Sym(name): value for name, value in system.letters.items()})


def entries_of(x: Term) -> list[Term]:
    is_list = is_a(x, "tuple", "matrix", "row")
    return [y for child in x.children for y in entries_of(child)] if is_list else [x]


def holds_throughout(mdp: MDP, claim: Claim) -> bool:
    with suppress(InputError, Undecided):
        if not claim.given:
            return True
        setting = Setting(mdp, mdp.domain)
        if isinstance(mdp, LinearQuadratic):
            setting = setting.where_formulas_hold(Expansion(mdp)(claim.about_first))
        return bool(setting.region.implies(Expansion(mdp)(joined("and", claim.given))))
    return False


def meant(mdp: MDP, subjects: Sequence[Term], x: Term) -> Term | None:
    """The one subject that a quantity can be, when its policy and its steps may go without saying."""
    if not isinstance(x, Quantity):
        return None
    fits = [y for y in subjects if isinstance(y, Quantity) and (y.kind, y.args) == (x.kind, x.args)]
    same = [y for y in fits if resolve(mdp, y) == resolve(mdp, x)]
    filled = {y: replace(marked_like(y, x), steps=x.steps or y.steps) for y in fits}
    fits = same or [y for y in fits if resolve(mdp, filled[y]) == resolve(mdp, y)]
    return fits[0] if len(fits) == 1 else None


def marked_like(subject: Quantity, x: Quantity) -> Quantity:
    """x with the subject's policy, if it names none."""
    is_open = x.policy is None or (x.policy == "pi" and subject.policy != "*")
    return replace(x, policy=subject.policy) if is_open else x
