"""The verdict on one statement about numbers: the first of correct, rounded, follows and wrong to apply."""

from collections.abc import Iterator, Mapping

from symmdp.algebra import Rational, to_term
from symmdp.checking.diagnosis import diagnose
from symmdp.checking.equations import model_equations
from symmdp.checking.following import Fact, Work
from symmdp.checking.lines import LINKS
from symmdp.checking.rounding import (
    exactly,
    from_exact_numbers,
    to_the_decimals,
    within_its_decimals,
)
from symmdp.checking.truth import Setting, unknowns
from symmdp.checking.verdicts import Judgement, Undecided
from symmdp.syntax.term import (
    Apply,
    Num,
    Sym,
    Term,
    Words,
    equation,
    free_symbols,
    is_a,
    joined,
    substitute,
    subterms,
)


def verdict_on(statement: Term, about_first: Term, work: Work) -> Judgement:
    setting = work.setting
    holds = setting.decide(exactly(statement))
    if holds:
        return Judgement("correct")
    if holds is None:
        return Judgement("undecided", ("It was neither proved nor refuted within the limits.",))
    if to_the_decimals(statement, setting, {}):
        return Judgement("rounded")
    if facts := work.sources(statement, {"rounded"}):
        return Judgement("rounded", (f"It uses the rounded value of {lines(facts)}.",))
    sources = exact_sources(statement, work)
    if from_exact_numbers(statement, setting, sources) or within_its_decimals(statement, setting):
        return Judgement("rounded")
    if facts := work.sources(statement, {"rounded", "follows", "wrong"}):
        return Judgement("follows", (f"It is false, but follows from {lines(facts)}.",))
    mistake, repaired = diagnose(about_first, work) or (None, None)
    return Judgement("wrong", (), mistake, counterexample(statement, setting), repaired)


def exact_sources(statement: Term, work: Work) -> Iterator[Term]:
    """What a line's decimals may be rounded from: its own parts, its equation's, and earlier numbers."""
    yield from statement.children[:1]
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
    statement = exactly(statement)
    point: Mapping[str, Rational] = setting.counterexample(statement) or {}
    used = free_symbols(setting.closed(statement))
    at = [equation(Sym(name), to_term(x)) for name, x in point.items() if Sym(name) in used]
    if used and not at:
        return ("It fails for some values of the parameters.",)
    opening: Words = ("At ", joined("and", at), ", the ") if at else ("The ",)
    if not is_a(statement, *LINKS):
        return ("It fails at ", joined("and", at), ".") if at else ()
    shown = []
    for side in statement.args:
        try:
            shown.append(to_term(setting.exact(side, {}, point), decimals=setting.mdp.decimals))
        except (Undecided, ZeroDivisionError):
            shown.append(substitute(setting.closed(side), {x.args[0]: x.args[1] for x in at}))
    if statement.op != "=":
        return (*opening, "claim ", statement, " would need ", Apply(statement.op, tuple(shown)), ".")
    return (*opening, "left side is ", shown[0], " and the right side is ", shown[1], ".")
