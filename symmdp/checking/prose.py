"""Finding the statements in a row of prose, each with the words that lead up to it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symmdp.checking.remarks import (
    ARROW,
    JOINERS,
    OPERATOR,
    RELATION,
    is_prose,
    without_margin,
    without_remark,
)
from symmdp.syntax import Vocabulary
from symmdp.syntax.brackets import outside_brackets

REASONS = {"since", "because", "as", "using", "by", "from", "see", "cf"}
CONDITIONAL = {"at", "for", "with", "when", "where", "if", "given"}
CONDITIONAL |= {"taking", "setting", "substituting", "using"}
BOUND = re.compile(r"(?:[-\d./]+ ?[<≤]=? ?)?(\w+) ?([=<>≤≥]).*?(?=[,:] |$| and )")


class Part(NamedTuple):
    """Mathematics, and the words that come before it, in lower case."""

    words: tuple[str, ...]
    text: str


def parts(row: str, vocabulary: Vocabulary) -> Iterator[Part]:
    """The stretches of a row that hold a relation. A reason given for an earlier one is left out."""
    text = without_remark(without_margin(row, vocabulary), vocabulary)
    words: list[str] = []
    found = False
    for prose, chunks in runs(text, vocabulary):
        stretch = trimmed(" ".join(chunks), vocabulary)
        if prose or not RELATION.search(stretch):
            words += (chunk.strip(",.:;").lower() for chunk in chunks)
            continue
        setting = words[-1:] == ["using"] and re.fullmatch(r"(\w+) ?= ?[\d./]+", stretch)
        if not (found and REASONS.intersection(words)) or (setting and vocabulary.symbol(setting[1])):
            yield Part(tuple(words), stretch)
        words, found = [], True


def runs(text: str, vocabulary: Vocabulary) -> list[tuple[bool, list[str]]]:
    """The text as alternate runs of prose and of mathematics. A word next to an operator is mathematics."""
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
            prose[i] = prose[i] or i == 0 or any(prose[max(0, i - 1) : i + 2])
    found: list[tuple[bool, list[str]]] = []
    for is_word, (before, chunk, _) in zip(prose, beside, strict=True):
        sentence_ended = re.search(r"[^.]\.$", before)
        if not found or found[-1][0] != is_word or sentence_ended:
            found.append((is_word, []))
        found[-1][1].append(chunk)
    return found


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


def arrows(part: Part, vocabulary: Vocabulary, opens: bool) -> Iterator[Part]:
    """Each arrow starts a new statement, and so does the colon or comma after an opening condition."""
    outside, words, start = outside_brackets(part.text), part.words, 0
    conditional = CONDITIONAL.intersection(words[-2:]) and end_of_conditions(outside, vocabulary, opens)
    cuts = [*ARROW.finditer(outside), *thin_arrows(outside), *([conditional] if conditional else [])]
    for found in sorted(cuts, key=re.Match.start):
        if text := part.text[start : found.start()].strip(" ,"):
            yield Part(words, text)
        words, start = ("⇔" if found[0] in ("⇔", "<=>") else "⇒",), found.end()
    if text := part.text[start:].strip():
        yield Part(words, text)


def end_of_conditions(outside: str, vocabulary: Vocabulary, opens: bool) -> re.Match[str] | None:
    """In "at a = 0.1, b = 0.2, V = 3" it is the second comma. But "if a > 1, b > 2" may claim something."""
    for found in re.finditer(r"[,:] (?=.*[=<>≤≥≈])", outside):
        bound = BOUND.match(outside, found.end())
        concludes = bound and opens and bound[2] != "=" and bound.end() == len(outside)
        if found[0] == ": " or not (bound and is_parameter(bound[1], vocabulary)) or concludes:
            return found
    return None


def is_parameter(name: str, vocabulary: Vocabulary) -> bool:
    return bool(vocabulary.symbol(name)) and not vocabulary.general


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
