"""Which common mistake reproduces a wrong line, and the wrong answers to which those mistakes lead."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TypeVar

from symmdp.algebra import to_term, written
from symmdp.checking.equations import model_equations, solution, system
from symmdp.checking.expansion import Expansion
from symmdp.checking.following import Work, rearranges
from symmdp.checking.mistakes import MISTAKES, wrong_equations
from symmdp.checking.repairs import MAX_REPAIRS, flipped_signs, shifted_limits, shifted_steps
from symmdp.checking.rounding import exactly, holds_with
from symmdp.checking.truth import Setting, Values, unknowns
from symmdp.checking.verdicts import Mistake, Undecided
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.syntax.term import Apply, Quantity, Term, apply, equation, is_a, joined

T = TypeVar("T")
Diagnosis = tuple[Mistake, Term]  # with the repaired line


def diagnose(statement: Term, work: Work) -> Diagnosis | None:
    """The first mistake that reproduces a false statement."""
    setting = work.setting
    if not isinstance(statement, Apply) or len(statement.args) != 2:
        return None
    if repaired := first_true(shifted_limits(statement), setting):
        return MISTAKES["off-by-one"], repaired
    if statement.op in ("=", "~"):
        subject = next((x for x in unknowns(statement) if model_equations(setting.mdp, x)), None)
        if isinstance(subject, Quantity) and (mistake := misapplied(statement, subject, work)):
            return mistake, model_equations(setting.mdp, subject)[0]
        if mistake := misread_return(statement, setting):
            return mistake, equation(statement.args[0], setting.closed(statement.args[0]))
    for name, repairs in (("sign-error", flipped_signs), ("off-by-one", shifted_steps)):
        if repaired := first_true(repairs(statement), setting):
            return MISTAKES[name], repaired
    return None


def first_true(statements: Iterator[Term], setting: Setting) -> Term | None:
    return next((x for x in islice(statements, MAX_REPAIRS) if holds_with(x, setting, {})), None)


def misapplied(statement: Apply, subject: Quantity, work: Work) -> Mistake | None:
    """A mistake whose equation is the line, or else one that gives the line's value."""
    setting, (left, right) = work.setting, statement.args
    wrong = remembered(slipped, subject, setting)
    if len(unknowns(statement)) > 1 or unknowns(right):
        for mistake, side, _ in wrong:
            if rearranges(exactly(statement), equation(subject, side), setting):
                return mistake
    own = (
        work.own_values(list({x: None for _, side, _ in wrong for x in unknowns(side)})) if work.about else {}
    )
    for mistake, side, value in wrong:
        if left != subject:
            reproduced = holds_with(statement, setting, solution({subject: equation(subject, side)}, setting))
        else:
            reproduced = holds_with(apply(statement.op, value, right), setting, {}) or holds_with(
                apply(statement.op, side, right), setting, own or None
            )
        if reproduced:
            return mistake
    worked_through = remembered(consequences, subject, setting) if unknowns(statement) == [subject] else ()
    return next(
        (mistake for mistake, values in worked_through if holds_with(statement, setting, values)), None
    )


def remembered(
    find: Callable[[Quantity, Setting], Iterator[T]], subject: Quantity, setting: Setting
) -> list[T]:
    """What mistakes make of a quantity is the same for a whole class, so it is worked out once."""
    if (key := (find, subject, setting.region)) not in setting.mdp.cache:
        setting.mdp.cache[key] = list(find(subject, setting))
    return setting.mdp.cache[key]


def slipped(subject: Quantity, setting: Setting) -> Iterator[tuple[Mistake, Term, Term]]:
    """Each mistaken right side of the subject's equation, and then that side with the true values in."""
    for mistake, side in wrong_equations(setting.mdp, subject):
        value = side
        with suppress(Undecided, InputError):
            value = written(setting.exact(side, {}))
        yield mistake, side, value


def consequences(
    subject: Quantity, setting: Setting, singly: bool = True
) -> Iterator[tuple[Mistake, Values]]:
    """The values that result from a mistake in every equation, and then `singly` in each."""
    mdp = setting.mdp
    right = system([subject], lambda x: next(iter(model_equations(mdp, x)), None))
    if any(x not in right and model_equations(mdp, x) for each in right.values() for x in unknowns(each)):
        return
    slips = {x: list(wrong_equations(mdp, x, everywhere=True)) for x in right if isinstance(x, Quantity)}
    for mistake in MISTAKES.values():
        made = {
            x: equation(x, side)
            for x, found in slips.items()
            for which, side in reversed(found)
            if which == mistake
        }
        for changed in [made, *({x: made[x]} for x in made if singly and len(made) > 1)] if made else ():
            equations = system([subject], (right | changed).get)
            if values := solution(equations, setting):
                yield mistake, values


def wrong_returns(mdp: MDP, x: Term) -> Iterator[tuple[Mistake, Term]]:
    if isinstance(x, Quantity) and x.kind == "G":
        if not any(is_a(arg, "repeat") for arg in x.args):
            yield MISTAKES["dropped-discount"], joined("+", x.args)
        yield MISTAKES["discounted-reward"], to_term(mdp.discount) * x


def misread_return(statement: Apply, setting: Setting) -> Mistake | None:
    left, right = statement.args
    found = wrong_returns(setting.mdp, left)
    return next(
        (mistake for mistake, side in found if holds_with(apply(statement.op, side, right), setting, {})),
        None,
    )


def wrong_answers(mdp: MDP, quantity: Quantity, singly: bool = True) -> list[tuple[Mistake, Term]]:
    """The different wrong values that common mistakes give to a quantity, each with the first such mistake.

    A mistake is made in all the equations at once and, if `singly`, in each of them alone.

    >>> import symmdp as sm
    >>> from symmdp.syntax import parse, to_text
    >>> cyclic = sm.load("cyclic").at(gamma="1/2")
    >>> [(m.name, to_text(x)) for m, x in wrong_answers(cyclic, parse("V(S1)", cyclic.vocabulary))][:2]
    [('dropped-reward', '0'), ('discounted-reward', '1/2')]
    """
    setting, x = Setting(mdp, mdp.domain), Expansion(mdp)(quantity)
    assert isinstance(x, Quantity)
    sides = [*wrong_equations(mdp, x, everywhere=True), *wrong_returns(mdp, x)]
    found = [(mistake, values[x]) for mistake, values in consequences(x, setting, singly) if x in values]
    for mistake, side in sides:
        with suppress(Undecided, InputError):
            found.append((mistake, setting.exact(side, {})))
    distinct: dict[Term, Mistake] = {}
    for mistake, value in found:
        if setting.decide(equation(x, written(value))) is False:
            distinct.setdefault(written(value), mistake)
    return [(mistake, value) for value, mistake in distinct.items()]
