"""What stands beside the mathematics in a row: its numbering, its margin and its remarks."""

import re
from functools import lru_cache

from symmdp.errors import InputError, suggestion
from symmdp.syntax import Vocabulary, parse
from symmdp.syntax.brackets import outside_brackets
from symmdp.syntax.kinds import SPELLINGS
from symmdp.syntax.latex import undecorated
from symmdp.syntax.plain import plain
from symmdp.syntax.symbols import GREEK

RELATION = re.compile(r"(?<![-<=])>|<(?!-|=>)|(?<!<)=(?!=?>)|[≤≥≈≠∈~←]")
ARROW = re.compile(r"<=>|==?>|[⇒⇔]")
OPERATOR = tuple("+-*/^·=<>≤≥≈≠∈~(")
GAP = "\x00"  # a wide space, after which words or an equation's number are a remark
MARGIN = re.compile(r"&\s*&|\\q?quad\b|\t| {2,}|(?<=\s)(?:#|//|--|—|<-+|←)(?= ?[A-Za-z]{2})")
LEADER = re.compile(r"(?<![-+−] )(?<![-+−.])(?:[-.]{3,}|[…—]+) ?(?=\(\w{1,3}\)\W*$)")  # as in "...... (2)"
TIE = re.compile(r"~(?= ?(?:[&=]\W|&=|\\(?:text|eqref)))|(?<=[=&])~(?=\S)")  # LaTeX's space
LABEL = re.compile(  # as in "= 5 (reward) + γV(S1)"
    r"(?<=[\d)α-ω}])(?: |\\q?quad)+(?:\\text\{ ?\(([A-Za-z ]+)\) ?\}|\(([A-Za-z ]+)\))"
    r"(?: |\\q?quad)*(?=[+=]|[-−] ?[\d(α-ω])"
)
SPOKEN = {"plus": "+", "minus": "-", "times": "·", "divided by": "/"}
SPOKEN_OPERATOR = re.compile(rf"(?<=[\d)α-ω] )(?:{'|'.join(SPOKEN)})(?= [\dα-ω])")
SPOKEN_EQUALS = re.compile(  # as in "= 2/2, which equals 1"
    r",? *(?:\\text\{)?,? ?\b(?:which|and this) (?:equals|is equal to|simplifies to)\b(?: ?\})?"
)
CONSEQUENCE = re.compile(
    r"[, ]*(?:and |which |this )?(?:so|hence|thus|therefore|gives|giving|means|implies)\b"
)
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
    if SHORT_WORD.fullmatch(word) or (vocabulary.dimensions and is_unlike_a_product(word, vocabulary)):
        return True
    try:
        parse(word, vocabulary)
    except InputError:
        return not (word[0].islower() and len(word) > 3 and is_misspelt(word, vocabulary))
    return False


def is_unlike_a_product(word: str, vocabulary: Vocabulary) -> bool:
    """A linear-quadratic system has so many letters that “but” and “unstable” could be read as products."""
    rest = re.sub("|".join(map(re.escape, (*vocabulary.parameters, "[abpqrx]"))), "", word.lower())
    return len(word) > 2 and word[1:].islower() and bool(rest)


def is_misspelt(word: str, vocabulary: Vocabulary) -> bool:
    return bool(suggestion(word, (name for name in vocabulary.symbols if set(word) <= set(name))))


def has_prose(text: str, vocabulary: Vocabulary) -> bool:
    return any(is_prose(chunk, vocabulary) for chunk in text.split())


def without_margin(row: str, vocabulary: Vocabulary) -> str:
    """A row in its plain spelling, without numbering and without whatever stands in its margin."""
    kept, found = "", columns(row, vocabulary)
    for i, column in enumerate(found):
        complete = is_complete(kept)
        leads_on = CONSEQUENCE.match(column) and any(map(RELATION.search, found[i : i + 2]))
        if complete and not leads_on and (EQUATION_NUMBER.fullmatch(column) or is_margin(column, vocabulary)):
            break
        apart = complete and RELATION.search(outside_brackets(column)) and not goes_on(column)
        kept = f"{kept}{',' * bool(apart and kept[-1] not in ',;')} {column}".strip()
    numbering = NUMBERING.match(kept)
    return kept[numbering.end() :] if numbering else kept


def columns(row: str, vocabulary: Vocabulary) -> list[str]:
    """The parts of a row that wide spaces, dashes and words in LaTeX set apart."""
    row = LEADER.sub(GAP, TIE.sub(" ", undecorated(row.strip())))
    row = LABEL.sub(lambda label: " " if is_label(label, vocabulary) else label[0], row)
    row = SPOKEN_OPERATOR.sub(lambda word: SPOKEN[word[0]], row)
    row = SPOKEN_EQUALS.sub(lambda words: " = " if is_link(words, vocabulary) else words[0], row)
    row = TEXT.sub(lambda text: GAP + text[0] if is_remark(text[1], vocabulary) else text[0], row)
    row = re.sub(
        r"\\begin\{(\w*matrix|d?cases|array)\}.*?\\end\{\1\}",
        lambda table: plain(table[0].replace(GAP, "")),
        row,
    )
    row = DASHED.sub(lambda dash: GAP if is_prose(dash[1], vocabulary) else dash[0], EMPHASIS.sub(r"\2", row))
    return list(filter(None, map(plain, MARGIN.sub(GAP, row).replace("&", " ").split(GAP))))


def is_label(found: re.Match[str], vocabulary: Vocabulary) -> bool:
    """Whether a bracket holds words about a term, and not the argument in V_2 (warm) = 1."""
    before = re.search(r"(?<!\S)[-\d.,]+$|[)α-ω]$", found.string[: found.start()][-40:])
    return bool(before) and has_prose(found[1] or found[2], vocabulary)


def is_link(words: re.Match[str], vocabulary: Vocabulary) -> bool:
    """Whether words stand between an equation and a formula, as they do not in "which equals the reward"."""
    before = outside_brackets(words.string[: words.start()] + " ")
    after = re.split(r"\b(?:at|if|when|since|because)\b", words.string[words.end() :])[0]
    is_formula = after.strip() and not has_prose(plain(after), vocabulary)
    clause = RELATION.split(before, maxsplit=1)[-1]
    is_equation = set(RELATION.findall(before)) == {"="} and not re.search(
        r"\b(at|if|for|when|with)\b", clause
    )
    return bool(is_formula) and is_equation and before.endswith(" ")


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
