"""The grammar of typed mathematics, and the Term that each of its rules builds.

Tokens come from `scanner`, and carry values: an ATOM is a Term, and a FUNCTION or BINDER makes one.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, v_args
from lark.lexer import Lexer

from symmdp.errors import InputError
from symmdp.syntax.symbols import INFIX
from symmdp.syntax.term import (
    RELATIONS,
    TRUE,
    Apply,
    Binder,
    Name,
    Num,
    Sym,
    Term,
    is_a,
    joined,
    matrix,
    operands,
    subterms,
)

GRAMMAR = """
start: items
items: item                             -> first
     | items COMMA item                 -> further
?item: claim
     | claim IF claim                   -> case
     | claim OTHERWISE                  -> otherwise
     | claim FORALL                     -> forall_after
     | FORALL item                      -> prefixed
?claim: either
     | either IMPLIES claim             -> implication
?either: both
     | either OR both                   -> connected
?both: fact
     | both AND fact                    -> connected
fact: chain
     | NOT fact                         -> prefixed
chain: sum                              -> first_sum
     | chain RELATION sum               -> further_sum
sum: term                               -> first
     | SIGN term                        -> first_signed
     | sum SIGN term                    -> further_signed
term: run                               -> product
     | term TIMES run                   -> times
     | term SLASH run                   -> over
run: power                              -> first
     | run power                        -> beside
?power: atom
     | atom CARET power                 -> raised
     | PREFIX power                     -> prefixed
     | BINDER term                      -> prefixed
atom: ATOM
     | OPEN items CLOSE                 -> bracketed
     | FUNCTION OPEN items CLOSE        -> call
%declare ATOM FUNCTION PREFIX BINDER OPEN CLOSE COMMA CARET TIMES SLASH SIGN RELATION
%declare NOT AND OR IMPLIES IF OTHERWISE FORALL
"""
FENCES = {"|": "abs", "‖": "norm", "⌈": "ceil", "⌊": "floor"}
TRANSPOSED = Apply("transpose")  # as an exponent
Items = list[Any]  # terms, with the tokens that separate them in between


def is_statement(x: Term) -> bool:
    return is_a(x, *INFIX, "and", "or", "not", "stable") or (isinstance(x, Binder) and x.op == "forall")


def whole(op: str, parts: list[Term]) -> Term:
    return parts[0] if len(parts) == 1 else Apply(op, tuple(parts))


def by_cases(items: list[Term]) -> Term:
    """`a if c; b otherwise`, which may follow `V =` without a brace."""
    if not all(is_a(item, "if") for item in items):
        raise InputError("each case needs a condition, or the word otherwise")
    (first, condition), *others = (item.children for item in items)
    rest = tuple(part for pair in others for part in pair)
    if isinstance(first, Apply) and first.op in INFIX:
        return Apply(first.op, (first.args[0], Apply("cases", (first.args[1], condition, *rest))))
    return Apply("cases", (first, condition, *rest))


def with_whole_conditions(items: list[Term]) -> list[Term]:
    """In `V = 3 if a = 1, b = 2`, what follows the comma is part of the condition."""
    found = items[:1]
    for x in items[1:]:
        if is_a(last := found[-1], "if") and is_bound(last.args[1]) and is_bound(x):
            found[-1] = Apply("if", (last.args[0], joined("and", (last.args[1], x))))
        else:
            found.append(x)
    return found


def is_bound(x: Term) -> bool:
    """Whether x only says where letters lie."""
    links = operands(x, "and")
    is_bare = all(is_a(link, *RELATIONS) and Sym in map(type, link.children) for link in links)
    return is_bare and {type(y) for y in subterms(x)} <= {Apply, Num, Sym}


def statements(items: list[Term]) -> Term:
    """A whole line: statements side by side, a formula by cases, or a list."""
    first, *rest = items
    if any(is_a(item, "if") and not is_statement(item.children[0]) for item in items):
        return by_cases(items)
    if rest and is_a(first, "=", "in") and all(isinstance(item, Name) for item in rest):
        return Apply("=", (first.children[0], Apply("set", (first.children[1], *rest))))
    items = [Apply("=>", item.children[::-1]) if is_a(item, "if") else item for item in items]
    return joined("and", items) if all(map(is_statement, items)) else whole("tuple", items)


def as_matrix(items: Items) -> Term:
    """[a, b; c, d] or [[a, b], [c, d]]."""
    rows = [[items[0]]]
    for separator, item in zip(items[1::2], items[2::2], strict=True):
        if separator.value == ";":
            rows.append([])
        rows[-1].append(item)
    if all(is_a(item, "matrix") for item in items[::2]):
        rows = [[entry for row in item.children for entry in row.children] for item in items[::2]]
    if len(set(map(len, rows))) > 1:
        raise InputError("the rows of a matrix differ in length")
    return matrix(rows)


def link(left: Term, op: str, right: Term) -> Term:
    if op == "in" and is_a(right, "()", "[]", "[)", "(]"):
        assert isinstance(right, Apply)
        below, above = ("<=" if bracket in "[]" else "<" for bracket in right.op)
        return Apply("and", (Apply(below, (right.args[0], left)), Apply(above, (left, right.args[1]))))
    if op == "in" and isinstance(left, Num) and isinstance(right, Num):
        raise InputError("a chance is written as a fraction, with / for “in”")
    return Apply("tuple" if op == "to" else op, (left, right))


@v_args(inline=True)
class Build(Transformer):
    def start(self, items: Items) -> Term:
        return statements(with_whole_conditions(items[::2]))

    def first(self, x: Term) -> Items:
        return [x]

    def further(self, items: Items, separator: Token, x: Term) -> Items:
        return [*items, separator, x]

    def case(self, value: Term, _: Token, condition: Term) -> Term:
        return Apply("if", (value, condition))

    def otherwise(self, value: Term, _: Token) -> Term:
        return Apply("if", (value, TRUE))

    def prefixed(self, operator: Token, x: Term) -> Term:
        return operator.value(x)

    def forall_after(self, x: Term, operator: Token) -> Term:
        return operator.value(x)

    def implication(self, left: Term, arrow: Token, right: Term) -> Term:
        return Apply(arrow.value, (left, right))

    def connected(self, left: Term, word: Token, right: Term) -> Term:
        if is_a(left, "=") and isinstance(right, Name):
            subject, choice = left.children
            return Apply("=", (subject, Apply("set", (*operands(choice, "set"), right))))
        return joined(word.value, (left, right))

    def fact(self, chain: Items) -> Term:
        if len(chain) == 1:
            return chain[0]
        return joined("and", map(link, chain[:-1:2], chain[1::2], chain[2::2]))

    def first_sum(self, terms: Items) -> Items:
        return [whole("+", terms)]

    def further_sum(self, chain: Items, relation: Token, terms: Items) -> Items:
        return [*chain, relation.value, whole("+", terms)]

    def first_signed(self, sign: Token, x: Term) -> Items:
        return [sign.value(x)]

    def further_signed(self, terms: Items, sign: Token, x: Term) -> Items:
        terms.append(sign.value(x))
        return terms

    def product(self, run: Items) -> Term:
        return whole("*", run)

    def times(self, left: Term, _: Token, run: Items) -> Term:
        return Apply("*", (*operands(left, "*"), *run))

    def over(self, top: Term, slash: Token, run: Items) -> Term:
        other_reading: Callable[[], bool] = slash.value
        if len(run) > 1 and not other_reading():
            return Apply("*", (top / run[0], *run[1:]))
        return top / whole("*", run)

    def beside(self, run: Items, x: Term) -> Items:
        run.append(x)
        return run

    def raised(self, base: Term, _: Token, exponent: Term) -> Term:
        if exponent == TRANSPOSED or (exponent == Sym("T") and is_a(base, "matrix", "tuple")):
            return Apply("transpose", (base,))
        return base**exponent

    def atom(self, token: Token) -> Term:
        return token.value

    def call(self, function: Token, _: Token, items: Items, __: Token) -> Term:
        return function.value(
            tuple(x if isinstance(x, Term) else x.value for x in items if x not in (",", ";"))
        )

    def bracketed(self, opening: Token, items: Items, closing: Token) -> Term:
        terms = items[::2]
        if opening.value in FENCES:
            return closing.value(Apply(FENCES[opening.value], (whole("tuple", terms),)))
        if opening.value == "interval" and len(terms) == 2:
            return Apply(opening + closing, tuple(terms))
        if opening + closing not in ("()", "[]", "{}"):
            raise InputError(f"a {opening} is closed by a {closing}")
        if any(is_a(x, "if") for x in terms):
            return statements(terms)
        one_action = opening == "{" and all(isinstance(x, Name) for x in operands(terms[0], "tuple"))
        if len(terms) == 1 and opening.value != "row" and not one_action:
            return terms[0]
        return (
            as_matrix(items) if opening == "[" else Apply("set" if opening == "{" else "tuple", tuple(terms))
        )


class Scanned(Lexer):
    """Hands the parser tokens that have been scanned already."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, tokens: list[Token]) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


@cache
def parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", lexer=Scanned, transformer=Build())
