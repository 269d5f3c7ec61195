"""Finding the mathematics in a page of working: what is layout, what is prose, and what is a remark."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from symmdp.errors import InputError, suggestion
from symmdp.syntax import Vocabulary, parse
from symmdp.syntax.kinds import SPELLINGS
from symmdp.syntax.plain import outside_brackets, plain, undecorated
from symmdp.syntax.symbols import GREEK

RELATION = re.compile(r"(?<![-<=])>|<(?!-|=>)|(?<!<)=(?!=?>)|[≤≥≈≠∈~←]")
ARROW = re.compile(r"<=>|==?>|[⇒⇔]")
OPERATOR = tuple("+-*/^·=<>≤≥≈≠∈~(")
GAP = "\x00"  # a wide space, after which words or an equation's number are a remark
MARGIN = re.compile(r"&\s*&|\\q?quad\b|\t| {2,}|(?<=\s)(?:#|//|--|—|<-+|←)(?= ?[A-Za-z]{2})")
LEADER = re.compile(r"(?<![-+−] )(?<![-+−.])(?:[-.]{3,}|[…—]+) ?(?=\(\w{1,3}\)\W*$)")  # as in "...... (2)"
TIE = re.compile(r"~(?= ?(?:[&=]\W|&=|\\(?:text|eqref)))|(?<=[=&])~(?=\S)")  # LaTeX's space
DASHED = re.compile(r" [-–] (?=([A-Za-z]{2,}) [A-Za-z]{2})")
EMPHASIS = re.compile(r"(?:^|(?<=\s))(\*\*|`)(\S(?:.*?\S)?)\1(?=[\s.,:]|$)")
TEXT = re.compile(r"\\(?:text(?:rm|it|bf)?|mbox)\{((?:[^{}]|\{[^{}]*\})*)\}")
NUMBERING = re.compile(
    r"(?:[•*] +|> (?=[A-Za-z]+ [A-Za-z]{2,}\b)|\(?(?:\d{1,2}|[a-z]|[ivx]+)\) +|\d{1,2}[.:] +"
    r"|(?:[Ss]tep|[Ll]ine|[Pp]art|[Qq]uestion|[Ii]teration|[Ss]weep) \d{1,3}(?: -)? +)+"
    r"(?=[^-+*/=<>·×^\s])"
)
EQUATION_NUMBER = re.compile(r"[(\[](?:\d{1,2}(?:\.\d+)*|\*+|[ivx]+)[)\]]")
SHORT_WORD = re.compile("a[mnst]|b[ey]|do|e[gq]|[hmw]e|i[est]|my|no|o[fkn]|[st]o|u[ps]", re.IGNORECASE)
JOINERS = {"and", "or", "if", "for", "when", "in", "not", "a", "A", "I", "all", "every"}
MATHEMATICAL = {"max", "min", "arg", "argmax", "argmin", "lim", "log", "ln", "sqrt", "sum", "forall", "else"}
REASONS = {"since", "because", "as", "using", "by", "from", "see", "cf"}


class Part(NamedTuple):
    """Mathematics, and the words that come before it, in lower case."""

    words: tuple[str, ...]
    text: str


@lru_cache(maxsize=4096)
def is_prose(chunk: str, vocabulary: Vocabulary) -> bool:
    """Whether something between two spaces is an ordinary word, and no name that the model has."""
    word = chunk.strip("()[],.:;!?\"'*“”")
    if not re.fullmatch(r"[^\W\d_α-ωΑ-Ω]{2,}(?:['-][^\W\d_]+)*|i\.e|e\.g", word) or word in JOINERS:
        return False
    if word in GREEK or word in SPELLINGS or word in MATHEMATICAL or word in vocabulary.symbols:
        return False
    if any(word in labels.names for labels in vocabulary.labels.values()) or word == "otherwise":
        return False
    if SHORT_WORD.fullmatch(word):
        return True
    try:
        parse(word, vocabulary)
    except InputError:
        return not (word[0].islower() and len(word) > 3 and is_misspelt(word, vocabulary))
    return False


def is_misspelt(word: str, vocabulary: Vocabulary) -> bool:
    return bool(suggestion(word, (name for name in vocabulary.symbols if set(word) <= set(name))))


def has_prose(text: str, vocabulary: Vocabulary) -> bool:
    return any(is_prose(chunk, vocabulary) for chunk in text.split())


def without_margin(row: str, vocabulary: Vocabulary) -> str:
    """A row in its plain spelling, without numbering and without whatever stands in its margin."""
    row = LEADER.sub(GAP, TIE.sub(" ", undecorated(row.strip())))
    row = TEXT.sub(lambda text: GAP + text[0] if is_remark(text[1], vocabulary) else text[0], row)
    row = re.sub(
        r"\\begin\{(\w*matrix|d?cases|array)\}.*?\\end\{\1\}",
        lambda table: plain(table[0].replace(GAP, "")),
        row,
    )
    row = DASHED.sub(lambda dash: GAP if is_prose(dash[1], vocabulary) else dash[0], EMPHASIS.sub(r"\2", row))
    kept = ""
    for column in map(plain, MARGIN.sub(GAP, row).replace("&", " ").split(GAP)):
        complete = is_complete(kept)
        if complete and (EQUATION_NUMBER.fullmatch(column) or is_margin(column, vocabulary)):
            break
        apart = complete and RELATION.search(outside_brackets(column)) and not goes_on(column)
        kept = f"{kept}{',' * bool(apart and kept[-1] not in ',;')} {column}".strip()
    found = NUMBERING.match(kept)
    return kept[found.end() :] if found else kept


def is_complete(text: str) -> bool:
    """Whether a statement could end here."""
    hangs = text.endswith((*OPERATOR, " and", " or", " if")) or outside_brackets(text + " ").endswith("#")
    return bool(RELATION.search(text)) and not hangs


def is_remark(text: str, vocabulary: Vocabulary) -> bool:
    return "real root" not in text and has_prose(text, vocabulary)


def is_margin(column: str, vocabulary: Vocabulary) -> bool:
    continued = goes_on(column) and (RELATION.search(column) or not column[0].isalpha())
    return not continued and is_remark(column, vocabulary)


def goes_on(column: str) -> bool:
    linking = re.match(r"(?:so|and|or|hence|thus|at|with|for|if|when)\b", column, re.IGNORECASE)
    return bool(
        linking
        or ARROW.match(column)
        or column.startswith(OPERATOR[:-1])
        and column[0] != "-"
        or column[:2] == "- "
    )


def without_remark(text: str, vocabulary: Vocabulary) -> str:
    """Drops a last bracket that holds words. One that holds a condition, as (γ = 0.9) does, becomes `if`."""
    text = text.rstrip(" .,;:✓✔✅∎□■") if not text.endswith("...") else text
    outside = outside_brackets(text).rstrip("#")
    inside = text[len(outside) + 1 : -1]
    if not outside.endswith(" ") or not RELATION.search(outside) or outside.rstrip().endswith(OPERATOR):
        return text
    condition = re.fullmatch(r"(?:(?:at|for|with|if|when) )?(.*)", inside)
    if condition and not has_prose(condition[1], vocabulary) and text[len(outside) :][:1] == "(":
        first = RELATION.split(condition[1])[0].strip()
        about_parameter = RELATION.search(outside_brackets(inside)) and (
            first.isdigit() or vocabulary.symbol(first)
        )
        if about_parameter:
            return f"{text[: len(outside)]}if {condition[1]}"
    is_event = re.search(r"\b(Pr|P|p|E)$", outside.rstrip())
    is_aside = is_remark(inside, vocabulary) or (
        RELATION.search(outside_brackets(inside)) and " if " not in inside and not is_event
    )
    return without_remark(text[: len(outside)], vocabulary) if is_aside else text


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
        if not (found and REASONS.intersection(words)):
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
