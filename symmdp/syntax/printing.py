"""Terms as text, LaTeX, Typst and SymPy source: one walk, which brackets only where it must."""

import re
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from symmdp.syntax import spelling
from symmdp.syntax.notation import DEFAULT, Notation
from symmdp.syntax.products import between, factors
from symmdp.syntax.symbols import BINDERS, ENCLOSING, GREEK, INFIX, PIECES, SUPERSCRIPTS, Target, fill
from symmdp.syntax.term import (
    GIVEN,
    TRUE,
    Apply,
    Binder,
    Name,
    Num,
    Quantity,
    Sym,
    Term,
    branches,
    operands,
    subterms,
)

TEXT, LATEX, TYPST, SOURCE = Target
TUPLE = re.compile(r"\(-?\w+(, -?\w+)+\)")
NATURALS = ("ℕ", r"\mathbb{N}", "NN", "N")  # after ∈, where N is no parameter
TALL = re.compile(r"\\(frac|sum|begin|left)")


class Level(IntEnum):
    """How tightly a printed term holds together. An OPEN one, as a/b or Σx, would take in a next factor."""

    FORALL, IMPLIES, OR, AND, NOT, RELATION, SUM, NEGATIVE, OPEN, PRODUCT, POWER, ATOM = range(12)


class Printed(NamedTuple):
    text: str
    level: Level = Level.ATOM


class Printer:
    def __init__(self, target: Target, notation: Notation = DEFAULT) -> None:
        self.target, self.notation = target, notation

    def __call__(self, x: Term, least: Level = Level.FORALL) -> str:
        """x, in brackets unless it holds together at least so tightly."""
        return self.bracketed(self.printed(x), least)

    def bracketed(self, x: Printed, least: Level) -> str:
        return x.text if x.level >= least else self.piece("brackets", x.text)

    def piece(self, name: str, *parts: str) -> str:
        return self.filled(PIECES[name], *parts)

    def filled(self, templates: tuple[str, ...], *parts: str) -> str:
        template = templates[self.target]
        if self.target is LATEX and "|" not in template and not any(map(TALL.search, parts)):
            template = template.replace(r"\left", "").replace(r"\right", "")
        return fill(template, *parts)

    def printed(self, x: Term) -> Printed:
        match x:
            case Num():
                return self.number(x)
            case Sym(name) if self.target is SOURCE and name.endswith("'"):
                return Printed(f'Symbol("{name}")')
            case Sym(name):
                return Printed(
                    spelling.symbol(self.notation.discount if name == "gamma" else name, self.target)
                )
            case Name(text):
                return Printed(spelling.label(text, self.target))
            case Quantity():
                return Printed(self.quantity(x))
            case Binder():
                return self.binder(x)
        assert isinstance(x, Apply)
        return self.operation(x)

    def operation(self, x: Apply) -> Printed:
        match x.op, x.args:
            case "+", (first, *rest):
                return Printed(self(first, Level.NEGATIVE) + "".join(map(self.summand, rest)), Level.SUM)
            case "neg", (body,):
                return Printed(self.piece("minus") + self(body, Level.OPEN), Level.NEGATIVE)
            case "*", (_, *_):
                return self.product(factors(x))
            case "/", (top, bottom):
                return self.quotient(self.printed(top), self.printed(bottom))
            case "^", (base, exponent):
                return Printed(self.power(base, exponent), Level.POWER)
            case "transpose", (body,):
                return Printed(self.piece("transpose", self(body, Level.ATOM)), Level.POWER)
            case "and" | "or", _:
                return self.connective(x)
            case "not", (body,):
                return Printed(self.piece("not", self(body, Level.NOT)), Level.NOT)
            case "in", (element, Sym() as domain):
                element_text = self(element, Level.SUM)
                return Printed(self.filled(INFIX["in"], element_text, self.domain(domain)), Level.RELATION)
            case op, (left, right) if op in INFIX:
                level = Level.IMPLIES if op in ("=>", "<=>") else Level.RELATION
                return Printed(
                    self.filled(INFIX[op], *(self(y, Level(level + 1)) for y in (left, right))), level
                )
            case "sqrt", (Num() | Sym() as body,) if self.target is TEXT:
                return Printed("√" + self(body, Level.ATOM), Level.POWER)
        return Printed(self.enclosed(x))

    def enclosed(self, x: Apply) -> str:
        match x.op, x.args:
            case "cases", _:
                return self.piece("cases", self.piece("next case").join(self.cases(x)))
            case "matrix", (Apply(_, (only,)),) if self.target is TEXT:  # [1] would read back as 1
                return self.piece("matrix", self.piece("square", self(only)))
            case "matrix", rows:
                lines = (self.piece("next column").join(map(self, row.children)) for row in rows)
                return self.piece("matrix", self.piece("next row").join(lines))
            case "root", (polynomial, Num(k)):
                if self.target is SOURCE:
                    return f"CRootOf({self(polynomial)}, {k})"
                return self.piece("root", spelling.ordinal(int(k) + 1), self(polynomial))
            case "norm", (body, p):
                return self.below(self(Apply("norm", (body,))), self(p))
            case "abs", (body,):
                inside = self(body)
                nested = any(isinstance(y, Apply) and y.op in ("abs", "norm") for y in subterms(body))
                return self.filled(ENCLOSING["abs"], self.piece("brackets", inside) if nested else inside)
            case op, args if op in ENCLOSING:
                return self.filled(ENCLOSING[op], self.listed(args))
            case op, (index, *args) if op.endswith("_"):
                return self.call(self.below(spelling.symbol(op[:-1], self.target), self(index)), tuple(args))
            case op, args if op == "E" or op.startswith("E_"):
                head = self.piece("E") if op == "E" else self.below(self.piece("E"), self.policy(op[2:]))
                return self.piece("call", head, self.piece("square", self.listed(args)))
        name = self.notation.transition if x.op == "p" and GIVEN in x.args else x.op
        return self.call(spelling.symbol(name, self.target, "word"), x.args)

    def number(self, x: Num) -> Printed:
        style = "fractions" if self.target is SOURCE else self.notation.numbers
        wanted = style == "decimals" or (style == "written" and x.places is not None)
        if wanted and (places := spelling.decimal_places(x.value)) is not None:
            return Printed(spelling.decimal(x.value, max(places, x.places or 0)))
        top, bottom = (Printed(spelling.digits(n)) for n in x.value.as_integer_ratio())
        return top if bottom.text == "1" else self.quotient(top, bottom)

    def summand(self, x: Term) -> str:
        printed, minus = self.printed(x), self.piece("minus")
        if printed.level is Level.NEGATIVE:
            return f" {minus} {printed.text.removeprefix(minus)}"
        return " + " + self.bracketed(printed, Level.OPEN)

    def product(self, xs: list[Term]) -> Printed:
        parts = [self.printed(x) for x in xs]
        texts = [self.bracketed(part, Level.PRODUCT) for part in parts]
        level = Level.PRODUCT
        if isinstance(xs[-1], Binder) and parts[-1].level is Level.OPEN:
            texts[-1], level = parts[-1].text, Level.OPEN
        if parts[0].level is Level.NEGATIVE and isinstance(xs[0], Apply) and xs[0].op == "neg":
            texts[0], level = self.piece("minus") + self(xs[0].args[0], Level.PRODUCT), Level.NEGATIVE
        signs = (self.times(*pair, *both) for pair, both in zip(pairwise(xs), pairwise(texts), strict=True))
        return Printed(texts[0] + "".join(map(str.__add__, signs, texts[1:])), level)

    def times(self, left: Term, right: Term, before: str, after: str) -> str:
        return self.piece(between(left, right, before, after, self.target is TEXT))

    def quotient(self, top: Printed, bottom: Printed) -> Printed:
        if self.target in (LATEX, TYPST):
            return Printed(self.piece("fraction", top.text, bottom.text), Level.POWER)
        below = self.bracketed(bottom, Level.POWER)
        if top.level is Level.NEGATIVE and not re.search("[/Σ]|_", top.text):
            return Printed(f"{top.text}/{below}", Level.NEGATIVE)
        return Printed(f"{self.bracketed(top, Level.PRODUCT)}/{below}", Level.OPEN)

    def power(self, base: Term, exponent: Term) -> str:
        marked = isinstance(base, Quantity) and not base.args and self.target is not SOURCE
        lower, upper = (
            self.piece("brackets", self(base)) if marked else self(base, Level.ATOM),
            self(exponent),
        )
        if self.target is TEXT and all(character in SUPERSCRIPTS for character in upper):
            return lower + "".join(SUPERSCRIPTS[character] for character in upper)
        if self.target in (TEXT, SOURCE) and len(upper) > 1 and not upper.isdigit():
            upper = f"({upper})"
        return self.piece("above", lower, upper)

    def below(self, base: str, script: str, side: str = "below") -> str:
        if self.target is TEXT and len(script) > 1 and not script.isdigit():
            script = "{" + re.sub(r" ([−+=∈]) ", r"\1", script) + "}"
        return self.piece(side, base, script)

    def connective(self, x: Apply) -> Printed:
        level = Level.AND if x.op == "and" else Level.OR
        if len(x.args) < 2:
            return (
                self.printed(x.args[0]) if x.args else Printed(self.piece("true" if x == TRUE else "false"))
            )
        if self.target is SOURCE:
            return Printed(self.piece(x.op, self.listed(x.args)))
        text = self(x.args[0], Level(level + 1))
        for before, link in pairwise(x.args):
            if x.op == "and" and continues(before, link):
                assert isinstance(link, Apply)
                text += self.filled(INFIX[link.op], "", self(link.args[1], Level.SUM))
            else:
                text += self.piece(x.op) + self(link, Level(level + 1))
        return Printed(text, level)

    def cases(self, x: Apply) -> list[str]:
        *others, (last, condition) = branches(x) if len(x.args) > 2 else [(x.args[0], x.args[1])]
        lines = [self.piece("case", self(value), self(when)) for value, when in others]
        if condition == TRUE or self.target is SOURCE:
            return [*lines, self.piece("otherwise", self(last))]
        return [*lines, self.piece("case", self(last), self(condition))]

    def listed(self, args: tuple[Term, ...]) -> str:
        if GIVEN in args:
            bar = args.index(GIVEN)
            return self.piece("given", self.listed(args[:bar]), self.listed(args[bar + 1 :]))
        return ", ".join(map(self, args))

    def call(self, head: str, args: tuple[Term, ...]) -> str:
        return self.piece("call", head, self.piece("brackets", self.listed(args))) if args else head

    def policy(self, name: str) -> str:
        if name == "*":
            return name
        return (
            spelling.symbol(name, self.target)
            if name.rstrip("'0123456789") in GREEK
            else spelling.word(name, self.target)
        )

    def quantity(self, x: Quantity) -> str:
        head = self.head(x)
        if (x.kind == "b" and len(x.args) > 1) or (x.kind == "J" and x.args):
            steps = x.args[x.kind == "b" :]
            history = ", ".join(self.piece("gap").join(map(self, operands(y, "tuple"))) for y in steps)
            inside = self.piece("given", self(x.args[0]), history) if x.kind == "b" else history
            return self.piece("call", head, self.piece("brackets", inside))
        match x.kind, x.args:  # V(unsold, 0), without a second pair of brackets
            case "V" | "pi", (Name(text),) if self.target is not SOURCE and TUPLE.fullmatch(text):
                return self.call(head, (Name(text[1:-1]),))
        if x.kind == "Pr" and self.target is SOURCE:
            return self.call(head, tuple(Name(self.event(y)) if y.children else y for y in x.args))
        return self.call(
            head, (x.args[1], GIVEN, x.args[0]) if x.kind == "pi" and len(x.args) == 2 else x.args
        )

    def event(self, x: Term) -> str:
        """r = 5 or G >= 5, as it is typed rather than as SymPy has it."""
        assert isinstance(x, Apply)
        return f" {x.op} ".join(map(self, x.args))

    def head(self, x: Quantity) -> str:
        if x.kind == "pi" and x.policy and x.policy.rstrip("'0123456789") == "pi":
            return self.head(Quantity(x.policy, steps=x.steps))
        letter = {"V": self.notation.value, "Q": self.notation.action_value}.get(x.kind, x.kind)
        head = spelling.symbol(letter, self.target, "word")
        if x.policy is not None:
            mark = self.policy(x.policy)
            lowered = (
                self.notation.policy == "subscript" and x.steps is None and x.policy in ("*", "pi", "pi'")
            )
            if self.target in (TEXT, SOURCE) and not lowered and (mark == "*" or mark.isalpha()):
                head += mark if mark == "*" else "^" + mark
            elif self.target in (TEXT, SOURCE) and not lowered:
                head += "^{" + mark + "}"
            else:
                head = self.below(head, mark, "below" if lowered and "_" not in letter else "above")
        if x.steps is not None and "_" in letter and self.target in (LATEX, TYPST):
            stem, bound = letter.split("_", 1)
            return self.below(
                spelling.symbol(stem, self.target), f"{spelling.word(bound, self.target)}, {self(x.steps)}"
            )
        return head if x.steps is None else self.below(head, self(x.steps))

    def domain(self, x: Term) -> str:
        return self.filled(NATURALS) if x == Sym("N") else self(x)

    def binder(self, x: Binder) -> Printed:
        variables, body = [x.variable], x.body
        while not x.bounds and isinstance(body, Binder) and body.op == x.op and not body.bounds:
            variables, body = [*variables, body.variable], body.body
        under = self.listed(tuple(variables))
        if x.op == "lim" and x.bounds:
            under = self.piece("to", under, self(x.bounds[0]))
        elif x.op == "forall" and len(x.bounds) == 2:
            under = self.piece("range", under, *map(self, x.bounds))
        elif x.bounds:
            first = self(x.bounds[0]) if len(x.bounds) == 2 else self.domain(x.bounds[0])
            under = self.filled(INFIX["=" if len(x.bounds) == 2 else "in"], under, first)
        if x.op == "forall":
            return Printed(self.piece("forall", under, self(body)), Level.FORALL)
        if self.target is SOURCE:
            return Printed(f"{BINDERS[x.op][SOURCE]}({self(body)}, ({self.listed((*variables, *x.bounds))}))")
        head = self.below(BINDERS[x.op][self.target], under)
        if len(x.bounds) == 2:
            head = self.below(head, self(x.bounds[1]), "above")
        return Printed(f"{head} {self(body, Level.OPEN)}", Level.OPEN)


def continues(before: Term, link: Term) -> bool:
    """Whether two relations can be written as one chain, such as 0 ≤ γ < 1."""
    if not (isinstance(before, Apply) and isinstance(link, Apply)):
        return False
    aligned = any({before.op, link.op} <= way for way in ({"<", "<=", "=", "~"}, {">", ">=", "=", "~"}))
    return aligned and before.args[1] == link.args[0]


def to_text(x: Term, notation: Notation = DEFAULT) -> str:
    """One line of Unicode.

    >>> gamma = Sym("gamma")
    >>> to_text((95 + 52 * gamma) / (25 - 3 * gamma**2))
    '(95 + 52γ)/(25 − 3γ²)'
    """
    return Printer(TEXT, notation)(x)


def to_latex(x: Term, notation: Notation = DEFAULT) -> str:
    """LaTeX for mathematics mode, which needs amsmath and amssymb."""
    return Printer(LATEX, notation)(x)


def to_typst(x: Term, notation: Notation = DEFAULT) -> str:
    """Typst for mathematics mode."""
    return Printer(TYPST, notation)(x)


def to_source(x: Term) -> str:
    """SymPy syntax, with exact fractions in place of decimals."""
    return Printer(SOURCE)(x)
