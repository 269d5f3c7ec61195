"""Finding the statements in a row of prose, each with the words that lead up to it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from symmdp.checking.chains import has_quantity, is_range, is_simple
from symmdp.checking.conditions import in_plain_logic
from symmdp.checking.remarks import (
    ARROW,
    JOINERS,
    OPERATOR,
    RELATION,
    is_prose,
    without_margin,
    without_remark,
)
from symmdp.errors import InputError
from symmdp.syntax import Vocabulary, parse
from symmdp.syntax.brackets import outside_brackets

REASONS = {"since", "because", "as", "using", "by", "from", "see", "cf"}
CONDITIONAL = {"at", "for", "with", "when", "where", "if", "given"}
CONDITIONAL |= {"taking", "setting", "substituting", "using", "from"}
TWO_ROOTS = re.compile(r"(\S+) ?[=≈][^=]* and \1 ?[=≈][^=]*")
CLAUSE_WORDS = {"and", "but", "so", "then", "hence", "thus", "while", "whereas"}


class Part(NamedTuple):
    """Mathematics, and the words that come before it, in lower case."""

    words: tuple[str, ...]
    text: str
    opens: bool = False  # a clause


def parts(row: str, vocabulary: Vocabulary) -> Iterator[Part]:
    """The stretches of a row that hold a relation. A reason given for an earlier one is left out."""
    text = without_remark(in_plain_logic(without_margin(row, vocabulary)), vocabulary)
    words: list[str] = []
    found, opens = False, True
    for prose, chunks in runs(text, vocabulary):
        stretch = trimmed(" ".join(chunks), vocabulary)
        if prose or not RELATION.search(stretch):
            words += (chunk.strip(",.:;").lower() for chunk in chunks)
            continue
        if "roots" in words and TWO_ROOTS.fullmatch(stretch):
            stretch = stretch.replace(" and ", " or ")
        setting = words[-1:] == ["using"] and re.fullmatch(r"(\w+) ?= ?[\d./]+", stretch)
        if not (found and REASONS.intersection(words)) or (setting and vocabulary.symbol(setting[1])):
            yield Part(tuple(words), stretch, opens or bool(CLAUSE_WORDS.intersection(words[:1])))
        words, found, opens = [], True, chunks[-1].endswith((".", ";"))


def runs(text: str, vocabulary: Vocabulary) -> list[tuple[bool, list[str]]]:
    """The text as alternate runs of prose and of mathematics. A word next to an operator is mathematics."""
    if again := re.match(r"(if|for|when|at|with) ", text, re.IGNORECASE):
        text = re.sub(rf"(, [^,;]*[=<>≤≥≈][^,;]*), (?={again[1].lower()} [^,;]*, )", r"\1; ", text)
    chunks = [text[found.start() : found.end()] for found in re.finditer(r"\S+", outside_brackets(text))]
    beside = list(zip(["", *chunks], chunks, [*chunks[1:], ""], strict=False))
    prose = [
        is_prose(chunk, vocabulary)
        and not before.endswith(OPERATOR)
        and not (before and is_operator(after, chunk))
        and not (chunk == "stable" and {before, after} & {"⇔", "<=>"})
        for before, chunk, after in beside
    ]
    for i in (*range(len(chunks)), *reversed(range(len(chunks)))):
        before, chunk, after = beside[i]
        quantifies = chunk in ("for", "all", "every") and {"all", "every"} & {chunk, after}
        if (
            chunk in JOINERS
            and not quantifies
            and not before.endswith(OPERATOR)
            and not is_operator(after, chunk)
        ):
            prose[i] = prose[i] or i == 0 or any(prose[max(0, i - 1) : i + 2]) or starts_case(chunks, i)
    found: list[tuple[bool, list[str]]] = []
    for is_word, (before, chunk, _) in zip(prose, beside, strict=True):
        sentence_ended = re.search(r"[^.]\.$", before)
        if not found or found[-1][0] != is_word or sentence_ended:
            found.append((is_word, []))
        found[-1][1].append(chunk)
    return found


def starts_case(chunks: list[str], i: int) -> bool:
    """Whether an `if` opens a clause, as the second does in "if a > 1, V = 2; if a < 1, V = 3"."""
    is_repeated = chunks[i] == chunks[0].lower() and chunks[i - 1] == "and"
    return chunks[i] in CONDITIONAL and (chunks[i - 1].endswith(";") or is_repeated)


def is_operator(chunk: str, word: str) -> bool:
    return chunk in OPERATOR[:-1] and not word.endswith((":", ","))


def trimmed(text: str, vocabulary: Vocabulary) -> str:
    """Drops what belongs to the sentence at either end, such as "S0:" or ", S3"."""
    outside = outside_brackets(text)
    relations = list(RELATION.finditer(outside))
    if not relations:
        return text
    lead = re.match(r".*(?::(?!=)|[,;] )", outside[: relations[0].start()] + " ")
    start = (
        lead.end()
        if lead and not re.search("∀|for ?(all|every)", lead[0]) and outside[lead.end() :][:1] != "="
        else 0
    )
    tail = re.compile(r", (\S+)$").search(outside, relations[-1].end())
    aside = tail and not vocabulary.labels["a"].find(text[tail.start(1) :]) and not tail[1][0].isdigit()
    return without_remark(text[start : tail.start() if tail and aside else None].strip(), vocabulary)


def arrows(part: Part, vocabulary: Vocabulary) -> Iterator[Part]:
    """Each arrow starts a new statement, and so does the colon or comma after an opening condition."""
    outside, words, start = outside_brackets(part.text), part.words, 0
    conditional = CONDITIONAL.intersection(words[-2:]) and end_of_conditions(part, vocabulary)
    cuts = [*ARROW.finditer(outside), *thin_arrows(outside), *([conditional] if conditional else [])]
    for found in sorted(cuts, key=re.Match.start):
        if text := part.text[start : found.start()].strip(" ,"):
            yield Part(words, text, part.opens and not start)
        words, start = ("⇔" if found[0] in ("⇔", "<=>") else "⇒",), found.end()
    if text := part.text[start:].strip():
        yield Part(words, text, part.opens and not start)


def end_of_conditions(part: Part, vocabulary: Vocabulary) -> re.Match[str] | None:
    """In "at a = 0.1, b = 0.2, V = 3" it is the second comma. But "if a > 1, b > 2" may claim something."""
    cuts = list(re.finditer(r"(?:[,:;] (?:and )?| and )(?=.*[=<>≤≥≈])", outside_brackets(part.text)))
    for cut, end in zip(cuts, [*(cut.start() for cut in cuts[1:]), None], strict=False):
        x = None
        with suppress(InputError):
            x = None if vocabulary.general else parse(part.text[cut.end() : end], vocabulary)
        if cut[0] in (" and ", "; "):
            is_over = x is not None and has_quantity(x)
        else:
            is_over = (
                x is None or cut[0] == ": " or not is_simple(x) or (part.opens and not end and is_range(x))
            )
        if is_over:
            return cut
    return None


def thin_arrows(outside: str) -> Iterator[re.Match[str]]:
    """Each → or colon that leads from one statement to another, and not from a state to its action."""
    for found in re.finditer(r"→|->|:(?!=)", outside):
        before, after = (
            re.split("[,;]", outside[: found.start()])[-1],
            re.split("[,;]", outside[found.end() :])[0],
        )
        follows = not found.start() or (RELATION.search(before) and not re.search("∀|for", before))
        if follows and RELATION.search(after):
            yield found
