"""The words and spellings around a typed answer: which can be passed over, and which need a person."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from symmdp.checking.page import sub_rows
from symmdp.checking.prose import parts
from symmdp.checking.remarks import ARROW, NUMBERING
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.syntax import Vocabulary
from symmdp.syntax.brackets import group, outside_brackets, pieces
from symmdp.syntax.plain import plain

ABOUT = r"(?:about|approx(?:imately|\.)?|roughly|around)\s"
LEAD = re.compile(
    r"(?:(?:so|hence|thus|therefore|the|my|our|i|we|get|got|think|it|it's|is|are|equals|to|final|answer|ans"
    r"|result|value|expected|return|exactly|optimal|best|actions?|policy|choose|take|go|both|always|only"
    r"|threshold|at|for|when)\b[\s:,.]+|⇒\s*|=>\s*)*",
    re.IGNORECASE,
)
HEDGE = re.compile(
    r"\b(?:or|either|not|\w+n't|never|maybe|perhaps|possibly|unless|except|but|instead|wrong|incorrect|ignore"
    r"|worse|worst|bad|avoid|suboptimal|minus|negative|plus|times|over|squared|cubed|divided|half|halves|twice"
    r"|(?:third|quarter|fifth|tenth|hundred|thousand|million|billion)s?|per ?cent|less|more|least|most"
    r"|zero|one|two|three|four|five|six|seven|eight|nine|ten|recurring|repeating)\b",
    re.IGNORECASE,
)
ASIDE = re.compile(
    r"(?<=\d),? +\(?(?:rounded )?(?:to )?\d ?"
    r"(?:d\.? ?p|s\.? ?f|decimals?|sig(?:nificant|\.)? fig(?:ure)?s?)\b\.?(?: places?)?\)?|[€£]",
    re.IGNORECASE,
)
REASON = re.compile(r"(?<=\S)[ ,(]+(?:because|since|as)\b.*", re.IGNORECASE)
SYMPY_CALLS = {
    "Piecewise": (r"\begin{cases} ", r" \\ ", r" \end{cases}"),
    "FiniteSet": (r"\{", ", ", r"\}"),
    "And": ("", " and ", ""),
    "Eq": ("", " = ", ""),
    "Ne": ("", " ≠ ", ""),
}
MOST_CALLS = 100  # of those in one answer; one with more is unreadable, and so goes to a person
SYMPY_CALL = re.compile(rf"\b({'|'.join(SYMPY_CALLS)})\(")


class Unclear(Exception):
    """Why a person must read an answer."""


def from_sympy(text: str) -> str:
    """SymPy's names for cases, sets and conditions, in the usual notation.

    >>> from_sympy("And(Eq(p, 0), q > 1)")
    'p = 0 and q > 1'
    """
    for _ in range(MOST_CALLS):
        if not (call := SYMPY_CALL.search(text)):
            break
        inside, end = group(text, call.end() - 1)
        args = pieces(inside, ",")
        if call[1] == "Piecewise":
            cases = (r" & \text{if } ".join(pieces(arg[1:-1], ",")) for arg in args)
            args = [case.replace(r"\text{if } True", r"\text{otherwise}") for case in cases]
        opening, joint, closing = SYMPY_CALLS[call[1]]
        text = text[: call.start()] + opening + joint.join(args) + closing + text[end:]
    return text


def tidied(mdp: MDP, text: str) -> str:
    """Without "to 2 d.p." and the like, and with γ for the letters that stand in for it on a keyboard."""
    text = from_sympy(text.removeprefix("'"))  # the ' by which a spreadsheet keeps 1/2 as text
    text = re.sub(r"(?m)^(?=\s*[-−][\d.,/]+\s*$)", "\n", ASIDE.sub("", text))  # no rest of the line above
    text = re.sub(rf"(?<=\d) \((?:{ABOUT}|[≈~])([^()]+)\)", r" ≈ \1", text)
    if mdp.vocabulary.dimensions:  # a matrix may be typed a row to a line
        text = re.sub(r"(?<=\],)\s*\n\s*(?=\[)|(?<=\d;)\s*\n\s*(?=[^\[\n]*[;\]]\s*$)", " ", text, flags=re.M)
    known = " ".join(chain(mdp.vocabulary.symbols, *(own.names for own in mdp.vocabulary.labels.values())))
    for letter in "gy" if "gamma" in mdp.vocabulary.symbols else "":
        alone = rf"(?<![A-Za-z\\.]){letter}(?![A-Za-z])"
        if not re.search(alone, known, re.IGNORECASE):
            text = re.sub(alone, "γ", text)
    return text


def is_name(word: str, vocabulary: Vocabulary) -> bool:
    return word in vocabulary.symbols or any(own.fitting(word) for own in vocabulary.labels.values())


def without_lead(row: str, vocabulary: Vocabulary) -> str:
    """A row without an opening such as "the answer is". A name from the model is never part of that."""
    row = re.sub(r"^\([a-z]\) +", "", row.strip())
    lead = LEAD.match(row)
    words = re.finditer(r"[\w']+", lead[0] if lead else "")
    end = next((word.start() for word in words if is_name(word[0], vocabulary)), lead.end() if lead else 0)
    return re.sub(f"^{ABOUT}", "≈ ", row[end:], flags=re.IGNORECASE)


def bare_list(text: str) -> list[str]:
    """The entries of a bare list, such as "1/3, 1/2" or "V = (4; 5.5)"."""
    text = re.sub(r"^[^\s=(]*\s*[=∈]\s*(?=\\?[(\[{])", "", text.strip())
    text = text.replace(r"\{", "{").replace(r"\}", "}")
    if set(outside_brackets(text)) == {"#"} and not re.search(r"[)\]}].*[,;]", text):
        text = text[1:-1]
    return pieces(text, r"[;\n]|,(?!\d)|(?<=[./]\d),|(?<=[./]\d\d),|(?<=[./]\d\d\d),| and ")


def check_prose(vocabulary: Vocabulary, typed: Sequence[str], working: Sequence[str]) -> None:
    """The words that the reading passed over must hold no hedge, and no other number or action."""
    for row in working:
        for text in sub_rows(row):
            try:
                read = " ".join(ARROW.sub(" ", part.text) for part in parts(text, vocabulary))
                passed = tokens(NUMBERING.sub("", plain(text), 1)) - tokens(read)
            except InputError as error:
                raise Unclear(error.cause) from None
            if other := [x for x in passed if x.isdigit() or vocabulary.labels["a"].fitting(x)]:
                raise Unclear(f"it is not clear what the {other[0]} beside the answer means")
    for line in typed:
        lists_actions = any(vocabulary.labels["a"].fitting(x) for x in tokens(line) if x.isalpha())
        for word in HEDGE.findall(line):
            if not is_name(word, vocabulary) and not (word == "or" and lists_actions):
                raise Unclear(f"the word “{word}” may change what it says")


def tokens(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W\d]\w*|\d+", text))
