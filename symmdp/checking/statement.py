"""The verdict on one statement about numbers: the first of correct, rounded, follows and wrong to apply."""

from collections.abc import Iterator, Mapping

from symmdp.algebra import Rational, to_term
from symmdp.algebra.textbook import rounded
from symmdp.checking.chains import is_simple
from symmdp.checking.diagnosis import diagnose
from symmdp.checking.equations import model_equations
from symmdp.checking.expansion import unmarked
from symmdp.checking.following import Fact, Work
from symmdp.checking.rounding import (
    exactly,
    from_exact_numbers,
    holds_with,
    to_the_decimals,
    within_its_decimals,
)
from symmdp.checking.truth import Setting, unknowns
from symmdp.checking.verdicts import Judgement, Undecided
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    RELATIONS,
    Num,
    Sym,
    Term,
    Words,
    apply,
    equation,
    free_symbols,
    is_a,
    joined,
    substitute,
    subterms,
)

AS_AN_IDENTITY = "It is judged for all values. Assume it by “let”, or solve for it by the option solving."


def verdict_on(statement: Term, about_first: Term, work: Work) -> Judgement:
    setting = work.setting
    if holds := setting.decide(exactly(statement)):
        needs = setting.needs(statement)
        return Judgement(
            "correct", ("It divides, so it says nothing unless ", joined("and", needs), ".") if needs else ()
        )
    if holds is None:
        return Judgement("undecided", ("It was neither proved nor refuted within the limits.",))
    if to_the_decimals(statement, setting, {}) or (
        statement is not about_first and regains(about_first, work)
    ):
        return Judgement("rounded")
    if facts := work.sources(statement, {"rounded"}):
        return Judgement("rounded", (f"It uses the rounded value of {lines(facts)}.",))
    sources = exact_sources(statement, work)
    if from_exact_numbers(statement, setting, sources) or within_its_decimals(statement, setting):
        return Judgement("rounded")
    if facts := work.sources(statement, {"rounded", "follows", "wrong"}):
        return Judgement("follows", (f"It is false, but follows from {lines(facts)}.",))
    mistake, repaired = diagnose(about_first, work) or (None, None)
    shown = counterexample(exactly(statement), setting)
    is_condition = is_simple(statement) and not all(map(free_symbols, statement.children))
    return Judgement(
        "wrong", (AS_AN_IDENTITY,) * is_condition, mistake, shown, repaired and unmarked(repaired)
    )


def regains(about_first: Term, work: Work) -> bool:
    """Whether a chain that has just been rounded goes on with figures that the calculator kept."""
    was_rounded = [fact.verdict for fact in work.starting[about_first.children[0]][-1:]] == ["rounded"]
    return was_rounded and holds_with(about_first, work.setting, {})


def exact_sources(statement: Term, work: Work) -> Iterator[Term]:
    """What a line's decimals may be rounded from: its own parts, its equation's, and earlier numbers."""
    yield from statement.children[:1]
    if not unknowns(statement):
        yield from (
            x for left in statement.children[:1] for x in subterms(left) if is_a(x, "+", "*", "/", "^")
        )
    for x in unknowns(statement):
        yield x
        for own in model_equations(work.setting.mdp, x)[:1]:
            yield from unknowns(own.args[1])
        for fact in work.mentioning[x][-2:]:
            yield from (
                y for y in subterms(fact.statement) if isinstance(y, Num) and fact.verdict == "correct"
            )


def lines(facts: list[Fact]) -> str:
    *first, last = map(str, sorted({fact.line for fact in facts}))
    return f"lines {', '.join(first)} and {last}" if first else f"line {last}"


def counterexample(statement: Term, setting: Setting) -> Words:
    """Where the statement fails, and what its two sides are there."""
    used = {x.name for x in free_symbols(setting.closed(statement))}
    point = {name: x for name, x in (setting.counterexample(statement) or {}).items() if name in used}
    at = joined("and", (equation(Sym(name), to_term(x)) for name, x in point.items()))
    if used and not point:
        return ("It fails for some values of the parameters.",)
    if not is_a(statement, *RELATIONS):
        return ("It fails at ", at, ".") if point else ()
    left, right = (value_at(side, point, setting) for side in statement.args)
    opening: Words = ("At ", at, ", ") if point else ("Here ",)
    if statement.op == "=":
        return (*opening, "the left side is ", left, " and the right side is ", right, ".")
    first, second = (unmarked(side) for side in statement.args)
    said = [
        (x, " is ", value) for x, value in ((first, left), (second, right)) if unknowns(x) or free_symbols(x)
    ]
    return (*opening, *said[0], *((" and ", *said[1]) if said[1:] else ()), ".") if said else ()


def value_at(x: Term, point: Mapping[str, Rational], setting: Setting) -> Term:
    """The exact value, and a decimal too where that is easier to compare."""
    try:
        value = setting.exact(x, {}, point)
    except (Undecided, ZeroDivisionError):
        return substitute(setting.closed(x), {Sym(name): to_term(number) for name, number in point.items()})
    shown = to_term(value, setting.mdp.decimals)
    is_awkward = isinstance(value, Rational) and value.denominator > 12 and "/" in to_text(shown)
    return apply("~", shown, rounded(value)) if is_awkward else shown
