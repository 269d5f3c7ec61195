"""Reading a typed list of classes, returns, trajectories or α-vectors. What is in doubt is refused.

Entries are shaped as in `answers.extensions.listings`, except that a path holds its items as they were typed.
"""

import re
from collections.abc import Iterator

from symmdp.errors import InputError
from symmdp.syntax import Vocabulary, parse
from symmdp.syntax.brackets import group, outside_brackets, pieces, split
from symmdp.syntax.grammar import is_statement
from symmdp.syntax.plain import plain
from symmdp.syntax.term import Name, Quantity, Term, apply, is_a, subterms

HEADINGS = {
    "kind": "kind",
    "markov": "markov",
    "classes": "(?:communicating )?classes",
    "closed": "closed(?: classes)?",
    "distribution": "distribution",
    "trajectories": "trajectories",
    "vectors": "(?:(?:α|alpha)[- ]?)?vectors",
}
SPELLINGS = {
    "chain": "(?:markov )?chain|markov (?:reward )?process|mrp",
    "hidden Markov model": "hidden markov (?:model|chain)|hmm",
    "MDP": "mdp|markov decision process",
    "POMDP": "pomdp|partially observ(?:able|ed) (?:mdp|markov decision process)",
    "yes": "yes|true|markov(?:ian)?(?: state)?",
    "no": "no|false|(?:not|isn't|non)[- ](?:an? )?markov(?:ian)?(?: state)?",
}
CLASS_KINDS = ("closed", "open", "transient", "recurrent", "absorbing", "terminal")  # which are not marked
LEAD = r"(?:(?:so|answer:?|it|it's|this|the (?:model|state|observation)|is|an?) )*"
REASON = r"[,;:.(]| - |\b(?:because|since|as)\b"
HEDGE = re.compile(r"\b(?:or|but|maybe|perhaps|unless|if|although|though|however|actually|probably)\b|\?")
CHANCE = r":|->|→|=|\bwith probability\b|\bw\.p\."
RETURN = re.compile(r"^G(?:_\w|_\{\w\})? ?= ?")
OF_AN_EVENT = re.compile(r"^(?:Pr?|p)(?:[_^](?:\{[^{}]*\}|\w+))* ?(?=[(\[])")


def read_list(topic: str, text: str, vocabulary: Vocabulary) -> list[Term]:
    text = "; ".join(without_bullets([*filter(None, (plain(row).strip(" ,;") for row in text.splitlines()))]))
    text = re.sub(
        rf"^(?:the )?(?:{HEADINGS[topic]})(?: ?[:=]| are:?| is:?);? ?", "", text, flags=re.IGNORECASE
    )
    if topic in ("kind", "markov"):
        return [choice(text.casefold())]
    if topic == "classes":
        text = re.sub(rf"(?<=[}}\]])(?: is|:)? ?\(?(?:{'|'.join(CLASS_KINDS)})\b\)?", "", text)
    if topic in ("classes", "closed"):
        return list(state_sets(text, vocabulary))
    read = {"distribution": outcome, "trajectories": trajectory, "vectors": vector}[topic]
    separators = ";" if topic == "trajectories" else r";|, | and |(?<=#),(?=#)"
    found = [read(piece, vocabulary) for piece in pieces(unbraced(text), separators)]
    if not found:
        raise InputError("the list is empty")
    return found


def without_bullets(rows: list[str]) -> list[str]:
    """A dash and a space are a bullet where several rows have them, and in doubt where only one does."""
    if sum(row.startswith("- ") for row in rows) == 1:
        raise InputError("the first - could be a bullet or a minus sign; drop it, or the space after it")
    return [re.sub(r"^[-·*] ", "", row).removesuffix(".") for row in rows]


def choice(text: str) -> Term:
    """The answer comes first. Its reasons may neither hedge nor name a rival answer.

    A kind may be qualified, as in "chain (hidden)", so only a reason that is plainly one can follow it.
    """
    first, *rest = re.split(REASON, text := text.removeprefix("answer: "))
    own, *others = (
        [
            name
            for name, spelling in SPELLINGS.items()
            if re.fullmatch(f"{LEAD}(?:{spelling})", clause.strip(") "))
        ]
        for clause in (first, *filter(str.strip, rest))
    )
    is_plain = own in (["yes"], ["no"]) or re.match(r"\.|,? ?(?:because|since|as)\b", text[len(first) :])
    if not own or HEDGE.search(text) or any(each != own and (each or not is_plain) for each in others):
        raise InputError("it is not clear which one answer it gives")
    return Name(own[0])


def state_sets(text: str, vocabulary: Vocabulary) -> Iterator[Term]:
    """Each class is in braces or square brackets, or else on its own line."""
    text = re.sub(r"_\{(\w+)\}", r"_\1", text)
    innermost = re.compile(r"[{\[]([^{}\[\]]*)[}\]]")
    if groups := innermost.findall(text):
        if rest := re.sub(r"\band\b|\bC_?\d+ ?[=:]|[,;{}\[\] ]", "", innermost.sub("", text)):
            raise InputError(f"it is not clear what {rest:.40} beside the classes means")
    elif len(groups := text.split(";")) == 1 and len(split(text, ",")) > 1:
        raise InputError("these states could be one class or several; put each class in braces")
    states = vocabulary.labels["s"]
    for typed in (split(each, ",;") for each in groups):
        for label in (label for label in typed if states.find(label) is None):
            raise states.missing(label)
        yield apply("set", *(Name(str(states.find(label))) for label in typed))


def outcome(text: str, vocabulary: Vocabulary) -> Term:
    """5: 1/4, (5, 1/4) or Pr(G = 5) = 1/4."""
    total, chance = with_chance(RETURN.sub("", text))
    return apply("tuple", value(RETURN.sub("", total), vocabulary), value(chance, vocabulary))


def trajectory(text: str, vocabulary: Vocabulary) -> Term:
    """S0, a, 5, S1: 1/4 or Pr(S0, S1) = 1/4. An arrow is as good as a comma."""
    path, chance = with_chance(re.sub("->|→", ",", text))
    items = pieces(path[1:-1] if is_bracket(path) else path, ",")
    return apply("tuple", apply("tuple", *map(Name, items)), value(chance, vocabulary))


def vector(text: str, vocabulary: Vocabulary) -> Term:
    """(1, −2), perhaps after a name or an action, and perhaps transposed."""
    if not is_bracket(typed := re.sub(r"\^\{?T\}?$", "", (pieces(text, "[:=]") or [""])[-1])):
        raise InputError(f"{text} is not a vector, such as (1, −2)")
    inside = typed[1:-1].replace("[", "(").replace("]", ")")
    return apply("tuple", *(value(x, vocabulary) for x in separated(inside)))


def with_chance(text: str) -> tuple[str, str]:
    """What happens, and its probability."""
    if len(parts := separated(text[1:-1]) if is_bracket(text) else pieces(text, CHANCE)) != 2:
        raise InputError(f"{text} is not one thing with its probability, as in 5: 1/4")
    event = OF_AN_EVENT.sub("", parts[0])
    return event[1:-1] if event != parts[0] and is_bracket(event) else parts[0], parts[1]


def separated(text: str) -> list[str]:
    """The items of a list. A comma with no space after it is decimal if there are other separators."""
    return pieces(text, next((x for x in (";", ", ") if x in outside_brackets(text)), ","))


def is_bracket(text: str) -> bool:
    return text[:1] in ("(", "[", "{") and group(text, 0)[1] == len(text)


def value(text: str, vocabulary: Vocabulary) -> Term:
    x = parse(text, vocabulary)
    if is_statement(x) or any(isinstance(y, Quantity | Name) or is_a(y, "tuple", "set") for y in subterms(x)):
        raise InputError("an entry of the list is not a number or a formula")
    return x


def unbraced(text: str) -> str:
    """Without the brackets around a whole list, which are not those of a lone vector."""
    return text[1:-1] if is_bracket(text) and re.match(r"\{|\[ ?[(\[]", text) else text
