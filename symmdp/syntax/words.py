"""Whatever starts with a letter: keywords, functions, sums, quantities, symbols and labels.

The longest name that the vocabulary knows is taken first, so `rs` can be one symbol and `pV(2)` a product.
"""

import re
from functools import partial
from typing import Any

from symmdp.errors import InputError, suggestion
from symmdp.syntax import binders
from symmdp.syntax.brackets import is_balanced, outside_brackets
from symmdp.syntax.control import SystemWords
from symmdp.syntax.kinds import KINDS, SPELLINGS
from symmdp.syntax.model_words import INFINITIES, ModelWords, is_state
from symmdp.syntax.quantities import DYNAMICS, script
from symmdp.syntax.symbols import GREEK
from symmdp.syntax.term import (
    FALSE,
    INFINITY,
    TRUE,
    UNDEFINED,
    Apply,
    Sym,
    Term,
    apply,
)
from symmdp.syntax.vocabulary import SPELT_OUT, canonical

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
    **dict.fromkeys(INFINITIES, ("ATOM", INFINITY)),
}
FUNCTIONS = {name: name for name in ("max", "min", "abs", "sqrt", "log", "ceil", "floor", "repeat")}
FUNCTIONS |= {"Max": "max", "Min": "min", "Abs": "abs", "ln": "log", "√": "sqrt"}
SPAN = re.compile(r"√|[^\W_]{1,60}(?:_(?:\{[^{}]*\}|[^\W_]{1,60})){0,4}'*")
WORD = re.compile(r"[^\W\d_]+")
NEW_SYMBOL = re.compile(r"(?:[α-ωΑ-Ω][0-9]*|[^\W_α-ωΑ-Ω]+)(?:_(?:\{\w+\}|[^\W_]+))*'*")
LETTER = re.compile(rf"({'|'.join(GREEK)}|[^\W\d_])('*)")


class Words(ModelWords, SystemWords):
    def word(self) -> None:
        text, at = self.text, self.at
        whole = WORD.match(text, at)
        if self.state():
            return None
        found = binders.HEAD.match(text, at)
        is_name = found and (self.vocabulary.open or found[0] in self.vocabulary.symbols)
        if found and not (
            is_name and found[0].isascii() and text.startswith("^", found.end())
        ):  # as in max^2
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
        if self.vocabulary.dimensions:
            if symbol and following != "_":
                self.emit("ATOM", Sym(symbol), end)
                return True
            return self.of_the_system(name, end)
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

    def function(self, op: str, end: int) -> bool:
        self.choosing = False
        if self.bracket(end):
            self.emit("FUNCTION", partial(applied, op), end)
        elif op in ("sqrt", "log"):
            self.emit("PREFIX", partial(apply, op), end)
        else:
            raise InputError(f"{op} needs its arguments in brackets")
        return True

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
