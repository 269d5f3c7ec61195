"""Whatever starts with a letter: keywords, functions, sums, quantities, symbols and labels.

The longest name that the vocabulary knows is taken first, so `rs` can be one symbol and `pV(2)` a product.
"""

import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from lark import Token

from symmdp.errors import InputError, suggestion
from symmdp.syntax import binders
from symmdp.syntax.events import events
from symmdp.syntax.kinds import KINDS, SPELLINGS
from symmdp.syntax.plain import group, outside_brackets
from symmdp.syntax.quantities import (
    DYNAMICS,
    Labels,
    marks,
    policy_named,
    script,
    scripted,
    split,
    with_arguments,
)
from symmdp.syntax.symbols import GREEK
from symmdp.syntax.term import (
    FALSE,
    GIVEN,
    INFINITY,
    TRUE,
    UNDEFINED,
    Apply,
    Name,
    Quantity,
    Sym,
    Term,
    apply,
)
from symmdp.syntax.vocabulary import GENERAL, SPELT_OUT, Vocabulary, canonical

KEYWORDS: dict[str, tuple[str, Any]] = {
    "and": ("AND", "and"),
    "or": ("OR", "or"),
    "not": ("NOT", partial(apply, "not")),
    "in": ("RELATION", "in"),
    "iff": ("IMPLIES", "<=>"),
    "implies": ("IMPLIES", "=>"),
    "undefined": ("ATOM", UNDEFINED),
    "true": ("ATOM", TRUE),
    "false": ("ATOM", FALSE),
    **dict.fromkeys(("if", "when", "for"), ("IF", None)),
    **dict.fromkeys(("otherwise", "else"), ("OTHERWISE", None)),
    **dict.fromkeys(("oo", "inf", "infty", "infinity"), ("ATOM", INFINITY)),
}
FUNCTIONS = {name: name for name in ("max", "min", "abs", "sqrt", "log", "ceil", "floor", "repeat")}
FUNCTIONS |= {"Max": "max", "Min": "min", "Abs": "abs", "ln": "log", "√": "sqrt"}
SPAN = re.compile(r"√|[^\W_]{1,60}(?:_(?:\{[^{}]*\}|[^\W_]{1,60})){0,4}'*")
WORD = re.compile(r"[^\W\d_]+")
NEW_SYMBOL = re.compile(r"(?:[α-ωΑ-Ω][0-9]*|[^\W_α-ωΑ-Ω]+)(?:_(?:\{\w+\}|[^\W_]+))*'*")
LETTER = re.compile(rf"({'|'.join(GREEK)}|[^\W\d_])('*)")
OF_THE_POLICY = re.compile(r"[_^](?:π|pi|\{(?:π|pi)\})")
BRACKET_NEXT = re.compile(r" ?[(\[{]")


@dataclass
class Reading:
    """Which way a text is being read at the places that have two readings, and whether it has any."""

    other: bool = False
    ambiguous: bool = False

    def takes_other(self) -> bool:
        self.ambiguous = True
        return self.other


class Words:
    def __init__(self, text: str, vocabulary: Vocabulary, reading: Reading, bound: set[str]) -> None:
        self.text, self.vocabulary, self.reading, self.bound = text, vocabulary, reading, bound
        self.tokens: list[Token] = []
        self.at, self.last = 0, ""
        self.choosing = False  # whether the line is about a policy, so that -1 or `in` may be an action

    def inner(self, text: str, vocabulary: Vocabulary | None = None) -> Term:
        raise NotImplementedError

    def emit(self, kind: str, value: object, end: int) -> None:
        if kind in ("IF", "OTHERWISE", "FORALL") and self.last == "COMMA":
            self.tokens.pop()
        token = Token(kind, self.text[self.at : end])
        token.value = value
        self.tokens.append(token)
        self.at, self.last = end, kind

    def bracket(self, start: int) -> tuple[str, int] | None:
        """The inside of the bracket that comes next, if one does, and where it ends."""
        found = BRACKET_NEXT.match(self.text, start)
        return found and group(self.text, found.end() - 1)

    def word(self) -> None:
        text, at = self.text, self.at
        whole = WORD.match(text, at)
        if found := binders.HEAD.match(text, at):
            self.choosing = False
            return self.emit(*binders.read(found, self.bound, self.inner, self.vocabulary.general))
        if whole and whole[0] in KEYWORDS and whole[0] not in self.vocabulary.symbols:
            return self.emit(*KEYWORDS[whole[0]], whole.end())
        span = SPAN.match(text, at)
        assert span
        if self.vocabulary.open and (found := NEW_SYMBOL.match(text, at)):
            if not self.named(found[0], found.end()):
                self.emit("ATOM", Sym(canonical(found[0])), found.end())
            return None
        taken = self.vocabulary.symbol(span[0]) or span[0].translate(SPELT_OUT) in SPELLINGS
        if len(span[0]) > 1 and not taken and not self.bracket(span.end()) and self.label(span.end(), "as"):
            return None
        if any(self.named(text[at:end], end) for end in range(span.end(), at, -1)):
            return None
        return self.unknown(span)

    def named(self, spelling: str, end: int) -> bool:
        """Take `spelling` if it is a name that can stand here."""
        name, following = spelling.translate(SPELT_OUT), self.text[end : end + 1]
        if (
            spelling[-1] == "_"
            or not is_balanced(spelling)
            or (spelling[-1].isdigit() and following.isdigit())
        ):
            return False
        symbol = name if name in self.bound else self.vocabulary.symbol(spelling)
        is_symbol = bool(symbol) or self.vocabulary.open
        if name in FUNCTIONS and not symbol and (self.bracket(end) or not is_symbol):
            return self.function(FUNCTIONS[name], end)
        if name in self.vocabulary.functions and self.bracket(end):
            self.emit("FUNCTION", partial(Apply, name), end)
            return True
        if (name in DYNAMICS and self.dynamics(name, end)) or (name == "E" and self.expectation(end)):
            return True
        if name in SPELLINGS and self.quantity(SPELLINGS[name], end, is_symbol):
            return True
        if not (self.vocabulary.general or self.vocabulary.open) and self.other_usage(name, end):
            return True
        if symbol and following not in ("_", "'"):
            self.emit("ATOM", Sym(symbol), end)
            return True
        return False

    def other_usage(self, name: str, end: int) -> bool:
        """P_π is the matrix P, and a bare R is the vector r."""
        if name == "P" and name in self.vocabulary.symbols and (mark := OF_THE_POLICY.match(self.text, end)):
            self.emit("ATOM", Sym(name), mark.end())
            return True
        is_bare = name == "R" and name not in self.vocabulary.symbols and not self.bracket(end)
        return is_bare and self.quantity("r", end, False)

    def function(self, op: str, end: int) -> bool:
        self.choosing = False
        if self.bracket(end):
            self.emit("FUNCTION", partial(applied, op), end)
        elif op in ("sqrt", "log"):
            self.emit("PREFIX", partial(apply, op), end)
        else:
            raise InputError(f"{op} needs its arguments in brackets")
        return True

    def dynamics(self, name: str, end: int) -> bool:
        """p(s' | s, a), T(s, a, s') and the like."""
        if (found := scripted(self.text, end)) and (GIVEN in found[0]) == (name not in "Rr"):
            self.emit("ATOM", Apply(name, found[0]), found[1])
            return True
        if not (bracket := self.bracket(end)) or name == "R" and name in self.vocabulary.symbols:
            return False
        if self.vocabulary.general:
            listed = outside_brackets(bracket[0])
            takes = name != "r" and (re.search(r"\D,|\|", listed) or name == "Pr" or is_state(listed))
            if takes:
                self.emit("FUNCTION", partial(Apply, name), end)
            return bool(takes)
        args = Labels(self.vocabulary, self.bound).fitting(bracket[0], DYNAMICS[name])
        if name == "Pr" and all(isinstance(arg, Name) or arg == GIVEN for arg in args or ()):
            return False  # it is a quantity
        if args:
            self.emit("ATOM", Apply(name, args), bracket[1])
        return bool(args)

    def expectation(self, end: int) -> bool:
        if not self.vocabulary.general:
            return False
        mark, end = script(self.text, end + 1) if self.text[end : end + 1] in ("_", "^") else ("", end)
        policy = policy_named(mark, self.vocabulary) if mark else ""
        if policy is None or not self.bracket(end):
            return False
        self.emit("FUNCTION", partial(Apply, f"E_{policy}" if policy else "E"), end)
        return True

    def quantity(self, kind: str, start: int, is_symbol: bool) -> bool:
        """Take a quantity. Where its letter is also a symbol, it must be one beyond doubt."""
        if kind != "pi" and self.text.startswith("'", start):
            return False
        try:
            head, end = self.head(kind, start)
            bracket = self.bracket(end) if KINDS[kind] != ("",) and not head.args else None
            if bracket and self.text[bracket[1] - 1] == "}" and self.text[end:].lstrip().startswith("{{"):
                bracket = None
            if self.vocabulary.general or KINDS[kind] == ("#",):
                return self.quantity_of_terms(head, end, bracket and bracket[0], is_symbol)
            if kind == "J" and (later := self.bracket(end)) and self.is_history(later[0]):
                head, end = replace(head, args=Labels(self.vocabulary, ()).steps(later[0])), later[1]
            elif kind == "J" and later and (state := Labels(self.vocabulary, self.bound).one(later[0], "s")):
                head, end = replace(head, kind="V", args=(state,)), later[1]  # the cost to go
            elif bracket and kind == "Pr":
                head, end = replace(head, args=events(bracket[0], self.vocabulary, self.inner)), bracket[1]
            elif bracket:
                args = Labels(self.vocabulary, self.bound).arguments(kind, bracket[0])
                head, end = replace(head, args=args), bracket[1]
        except InputError:
            if is_symbol:
                return False
            raise
        if is_symbol and (not bracket or (bracket[0].isdigit() and self.reading.takes_other())):
            return False
        if not bracket and (
            "" not in KINDS[kind] or re.match("[A-Za-z0-9]{2}", self.text[end - 1 : end + 1])
        ):
            return False
        self.choosing = kind == "pi" and len(head.args) < 2
        self.emit("ATOM", head, end)
        return True

    def is_history(self, text: str) -> bool:
        """Whether the bracket after J, in a model with observations, holds a history rather than a factor."""
        labels, first = self.vocabulary.labels, split(text, ",;")[0].strip()
        acts = any(labels["a"].find(first[: gap.start()]) for gap in re.finditer(r" (?![-+*/] )|$", first))
        return bool(self.vocabulary.observations and (acts or labels["o"].find(first)))

    def head(self, kind: str, start: int) -> tuple[Quantity, int]:
        primes = re.compile("'*" if kind == "pi" else "").match(self.text, start)
        assert primes
        policy, steps, end = marks(self.text, primes.end(), self.vocabulary)
        head = Quantity(kind, policy="pi" + primes[0] if primes[0] else policy)
        if not steps:
            return head, end
        if head == Quantity("pi") and (numbered := self.vocabulary.labels["p"].find("π" + steps)):
            return replace(head, policy=numbered), end
        state = None if steps.isdigit() or self.bracket(end) else self.vocabulary.labels["s"].find(steps)
        if state and "s" in KINDS[kind]:
            return replace(head, args=(Name(state),)), end
        if len(steps) > 2 and steps.isalpha() and steps not in KEYWORDS:
            raise self.vocabulary.labels["p"].missing(steps)
        count = self.inner(steps, GENERAL)
        if count == INFINITY and (horizon := self.vocabulary.horizon) is not None:
            raise InputError(f"{kind}_∞ needs a model with no horizon, and this one's is {horizon}")
        return (head if count == INFINITY else replace(head, steps=count)), end

    def quantity_of_terms(self, head: Quantity, end: int, inside: str | None, is_symbol: bool) -> bool:
        doubtful = is_symbol or (self.vocabulary.general and head.kind in ("r", "delta", "G", "b", "A"))
        if inside is not None and not (doubtful and "," not in inside and not is_state(inside)):
            if head.kind == "G" and (head != Quantity("G") or self.vocabulary.open):
                return False
            self.emit("FUNCTION", partial(with_arguments, head), end)
        elif doubtful or "" not in KINDS[head.kind]:
            return False
        else:
            self.emit("ATOM", head, end)
        return True

    def label(self, end: int, sorts: str) -> bool:
        for sort in sorts:
            if (name := self.vocabulary.labels[sort].find(self.text[self.at : end])) is not None:
                self.emit("ATOM", Name(name), end)
                return True
        return False

    def action(self) -> bool:
        """Take the longest label that starts here, in a place where a policy's choice can stand."""
        if self.last not in ("RELATION", "OPEN", "COMMA", "OR") or self.text[self.at] in "{[":
            return False
        kinds = [token.type for token in self.tokens if token.type in ("IF", "COMMA")]
        if kinds[-1:] == ["IF"]:
            return False
        ends = [self.at + cut.start() for cut in re.finditer(r"[,;:→)}\] ]|->|$", self.text[self.at :][:80])]
        whole = [end for end in ends if re.compile(r" ?(?:[,;:→)}\]=]|->|$|[a-z]+\b)").match(self.text, end)]
        exact = [end for end in whole if is_balanced(self.text[self.at : end])]
        return any(self.label(end, "asp") for end in reversed(exact) if end > self.at)

    def unknown(self, span: re.Match[str]) -> None:
        text, at = self.text, self.at
        if span[0] == "x" and self.last in ("ATOM", "CLOSE") and not self.vocabulary.general:
            return self.emit("TIMES", None, span.end())
        if span[0] == "T" and text.endswith(("]^", "]^{"), 0, at):
            return self.emit("ATOM", Sym("T"), span.end())
        if self.label(span.end(), "as"):
            return None
        before = re.search(r"[A-Za-z]*$", text[max(0, at - 60) : at])
        word = (before[0] if before else "") + span[0]
        letter = LETTER.match(text, at)
        if (
            self.vocabulary.general
            and letter
            and (len(letter[1]) > 1 or not re.match("[a-z]{3}", word, re.I))
        ):
            return self.variable(canonical(letter[0]), letter.end())
        if self.bracket(span.end()) and len(word) > 1:
            raise InputError(
                f"there is no quantity or function {word}{suggestion(word, [*KINDS, *FUNCTIONS])}"
            )
        raise InputError(f"there is no symbol {word}{suggestion(word, self.vocabulary.symbols)}")

    def variable(self, name: str, end: int) -> None:
        """Any letter, in a statement about every MDP: s', G_t, R_max or P_π."""
        mark = ""
        if self.text.startswith("_", end) or re.compile(r"\^\{?(π|pi)").match(self.text, end):
            mark, end = script(self.text, end + 1)
        if re.fullmatch(r"π'*|\*|[A-Za-z]{2,}", mark):
            name, mark = f"{name}_{canonical(mark)}", ""
        bracket = self.bracket(end)
        takes = bracket and (
            re.search(r"\D," + r"|\|" * ("_" in name), outside_brackets(bracket[0])) or is_state(bracket[0])
        )
        takes = takes and self.last != "CARET" and name not in ("gamma", "alpha", "epsilon")
        if mark:
            index = self.inner(mark)
            if takes:
                return self.emit("FUNCTION", lambda args: Apply(name + "_", (index, *args)), end)
            return self.emit("ATOM", Apply(name + "_", (index,)), end)
        return (
            self.emit("FUNCTION", partial(Apply, name), end) if takes else self.emit("ATOM", Sym(name), end)
        )


def is_balanced(text: str) -> bool:
    return sum(map(text.count, "([{")) == sum(map(text.count, ")]}"))


def is_state(text: str) -> bool:
    return bool(re.fullmatch(r"[sS]'*(_\w|_\{[^{}]*\})?", text))


def applied(op: str, args: tuple[Term, ...]) -> Term:
    if (
        op in ("max", "min")
        and len(args) == 1
        and isinstance(args[0], Apply)
        and args[0].op in ("set", "tuple")
    ):
        args = args[0].args
    if op in ("max", "min") and len(args) == 1 and isinstance(args[0], Apply) and args[0].op == "matrix":
        args = tuple(entry for row in args[0].args for entry in row.children)
    if op not in ("max", "min", "repeat") and len(args) != 1:
        raise InputError(f"{op} takes one argument")
    return Apply(op, args)
