"""Reading a quantity: its marks, as in V*_3 or v_π, and the labels that are its arguments."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace

from symmdp.errors import InputError
from symmdp.syntax.brackets import group, split
from symmdp.syntax.kinds import KINDS
from symmdp.syntax.symbols import GREEK
from symmdp.syntax.term import GIVEN, Apply, Name, Quantity, Sym, Term
from symmdp.syntax.vocabulary import Vocabulary, canonical, folded

BARE_SCRIPT = re.compile(
    rf"(?:π|pi)(?:\*|'+|[0-9]+)?|\*|∞|inf(?:ty|inity)?|oo|[0-9]+|max|min|(?:{'|'.join(GREEK)}|[^\W\d_])'*"
)
MARK_WORD = re.compile(r"[^\W\d_][\w-]*?(?=_[0-9{]|_[a-zA-Z]\b|[^\w-]|$)")
VARIABLES = {"s": ("s", "s'", "s''"), "a": ("a", "a'"), "o": ()}
DYNAMICS = {
    "p": ("s|sa", "s|s", "ss|sa"),
    "P": ("s|sa", "s|s", "sas", "ss"),
    "Pr": ("s|sa", "s|s"),
    "T": ("sas", "s|sa"),
}
DYNAMICS |= {"R": ("sas", "sa", "s"), "r": ("sas",)}
SCRIPTED = re.compile(r"(?:\^\{?(a'?)\}?)?_(?:\{(s'?) ?,? ?(s'+)?\}|(s))(?:\^(?:\{(a'?)\}|(a'?)))?")
SORTS = {"s": "state", "a": "action"}


def script(text: str, start: int) -> tuple[str, int]:
    """The subscript or superscript that starts after a _ or ^, and where it ends."""
    if text[start : start + 1] in ("{", "("):
        return group(text, start)
    if found := BARE_SCRIPT.match(text, start):
        return found[0], found.end()
    raise InputError(f"nothing follows the {text[start - 1]}")


def scripted(text: str, start: int) -> tuple[tuple[Term, ...], int] | None:
    """The arguments that are written as the scripts of P_{ss'}^a or R_s^a, and where they end."""
    if not (found := SCRIPTED.match(text, start)) or not (action := found[1] or found[5] or found[6]):
        return None
    before = Sym(found[2] or found[4]), Sym(action)
    return ((Sym(found[3]), GIVEN, *before) if found[3] else before), found.end()


def policy_named(mark: str, vocabulary: Vocabulary) -> str | None:
    policies, bare = vocabulary.labels["p"], folded(mark).replace("^", "")
    if bare in ("*", "pi*"):
        return "*"
    if mark in policies.names:
        return mark
    if bare == "opt":
        return "*"
    if re.fullmatch("pi'*", bare):
        return bare
    if vocabulary.general:
        return canonical(mark) if bare.startswith(("pi", "mu")) else None
    return policies.find(mark) or (policies.find(bare[2:]) if bare.startswith("pi") else None)


def marks(text: str, start: int, vocabulary: Vocabulary) -> tuple[str | None, str | None, int]:
    """The policy and the subscript that follow a quantity's letter, and where they end."""
    policy = steps = None
    while True:
        if not policy and (found := re.compile(r"\*(?![*0-9.]|[^\W_])|π\*?").match(text, start)):
            policy, start = "*" if "*" in found[0] else "pi", found.end()
            continue
        if not steps and (found := re.compile(r"[0-9]+(?=\*?\()").match(text, start)):
            steps, start = found[0], found.end()
            continue
        side = text[start : start + 1]
        if side not in ("^", "_") or text[start + 1 : start + 2] == "-":
            return policy, steps, start
        mark, end = whole_mark(text, start + 1, vocabulary)
        named = None if policy or (side == "_" and mark.isdigit()) else policy_named(mark, vocabulary)
        if named:
            policy = named
        elif not (policy or steps) and (counted := re.fullmatch("π([0-9]+)", mark)):
            policy, steps = "pi", counted[1]
        elif not steps and (side == "_" or "(" in text[start + 1 : start + 3]):
            steps = mark
        elif len(mark) > 1 and mark[0].isalpha() or text[end : end + 1] == "(":
            raise vocabulary.labels["p"].missing(mark)
        else:
            return policy, steps, start
        start = end


def whole_mark(text: str, start: int, vocabulary: Vocabulary) -> tuple[str, int]:
    """A script which, even without braces, may be a policy's whole name."""
    for found in (re.compile(r"[\w-]+").match(text, start), MARK_WORD.match(text, start)):
        if found and vocabulary.labels["p"].find(found[0]):
            return found[0], found.end()
    if (found := MARK_WORD.match(text, start)) and len(found[0]) > 2 and not vocabulary.general:
        return found[0].rstrip("_"), found.end()
    return script(text, start)


class Labels:
    """Reads the inside of a bracket as the labels that a signature asks for."""

    def __init__(self, vocabulary: Vocabulary, bound: Container[str]) -> None:
        self.vocabulary, self.bound = vocabulary, bound

    def one(self, text: str, sort: str) -> Term | None:
        text = text.strip()
        if text in self.bound:
            return Sym(text)
        if (name := self.vocabulary.labels[sort].find(text)) is not None:
            return Name(name)
        if sort == "a" and (choice := re.fullmatch(r"(?:π|pi)(?:\^?\{?(\*)\}?|_\*)? ?\((.*)\)", text)):
            state = self.one(choice[2], "s")
            return state and Quantity("pi", (state,), "*" if "*" in text else None)
        return Sym(text) if text in VARIABLES[sort] else None

    def readings(self, text: str, signature: str, separators: str = ",;") -> Iterator[tuple[Term, ...]]:
        if len(signature) == 1:
            if only := self.one(text, signature):
                yield (only,)
            return
        barred = signature[1] == "|"
        for cut in re.finditer(f"[{'|' if barred else separators}]", text):
            if first := self.one(text[: cut.start()], signature[0]):
                for rest in self.readings(text[cut.end() :], signature[1 + barred :], separators):
                    yield (first, GIVEN, *rest) if barred else (first, *rest)

    def fitting(self, text: str, signatures: tuple[str, ...]) -> tuple[Term, ...] | None:
        return next((args for each in signatures if each for args in self.readings(text, each)), None)

    def arguments(self, kind: str, text: str) -> tuple[Term, ...]:
        if KINDS[kind] == ("h",):
            return self.history(text)
        if kind == "pi" and (args := self.fitting(text, ("a|s",))):
            return args[2], args[0]
        if args := self.fitting(text, KINDS[kind]):
            return args
        raise self.fault(kind, text, ("as",) if kind == "pi" and "|" in text else KINDS[kind])

    def fault(self, kind: str, text: str, signatures: tuple[str, ...]) -> InputError:
        parts = split(text, ",;|")
        for signature in signatures:
            if len(signature) == len(parts):
                for part, sort in zip(parts, signature, strict=True):
                    if not self.one(part, sort):
                        return self.vocabulary.labels[sort].missing(part)
        forms = (
            f"{kind}({', '.join(SORTS[sort] for sort in each)})" if each else kind for each in signatures
        )
        return InputError(f"{kind}({text}) should be {' or '.join(forms)}")

    def history(self, text: str) -> tuple[Term, ...]:
        state, _, history = text.partition("|")
        if not (first := self.one(state, "s")):
            raise self.vocabulary.labels["s"].missing(state)
        return first, *self.steps(history)

    def steps(self, text: str) -> tuple[Term, ...]:
        return tuple(Apply("tuple", self.step(step.strip())) for step in split(text, ",;") if text.strip())

    def step(self, text: str) -> tuple[Term, ...]:
        """An action and the observation after it, or just one of the two."""
        if found := next(self.readings(text, "ao", " "), None) or self.fitting(text, ("o", "a")):
            return found
        if not self.vocabulary.observations:
            raise InputError("the model has no observations; add them under observations")
        action, _, observation = text.partition(" ")
        if observation and not self.one(action, "a"):
            raise self.vocabulary.labels["a"].missing(action)
        raise self.vocabulary.labels["o"].missing(observation or action)


def with_arguments(head: Quantity, args: tuple[Term, ...]) -> Term:
    """A quantity of any expressions, as in G(1, 2), π(a | s) or v(S_t)."""
    if head.kind == "pi" and len(args) == 3 and args[1] == GIVEN:
        return replace(head, args=(args[2], args[0]))
    if head.kind == "r" and len(args) == 3:
        return Apply("r", args)
    if GIVEN in args or not any(each == "#" or len(each) == len(args) for each in KINDS[head.kind]):
        raise InputError(f"{head.kind} cannot take these arguments")
    return replace(head, args=args)
