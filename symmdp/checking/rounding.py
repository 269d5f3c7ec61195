"""Whether a false equation is right to the decimals that it shows."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from symmdp.algebra import Exact, Rational, RationalFunction, between, evaluate, to_term
from symmdp.checking.truth import NotRational, Setting, Values
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.syntax.term import Apply, Num, Term, apply, is_a, substitute, subterms, term

MAX_UNROUNDINGS = 64  # ways tried of putting exact numbers for a line's decimals


def exactly(statement: Term) -> Term:
    """The statement with = for ≈."""
    return apply("=", *statement.args) if is_a(statement, "~") else statement


def tolerance(x: Term, approximately: bool) -> Fraction | None:
    """How far a number may be from the one that it shows. A whole number is rounded only after ≈."""
    match x:
        case Apply("neg", (number,)):
            return tolerance(number, approximately)
        case Apply("truncated", (Num(_, int(places)),)):
            return Fraction(1, 10**places)
        case Num(value, places) if places or (approximately and value.denominator == 1):
            return Fraction(1, 2 * 10 ** (places or 0))
    return None


def oriented(statement: Term) -> Term:
    """An equation with its rounded number, if it has one, on the right."""
    if is_a(statement, "=", "~"):
        left, right = (tolerance(side, statement.op == "~") for side in statement.args)
        if left and not right:
            return apply(statement.op, *statement.args[::-1])
    return statement


def to_the_decimals(statement: Term, setting: Setting, values: Values) -> bool:
    """Whether the right side is a number to which the left side rounds."""
    if not is_a(statement, "=", "~"):
        return False
    left, right = statement.args
    if (room := tolerance(right, statement.op == "~")) is None:
        return False
    return bool(
        setting.decide(apply("and", apply("<=", right - room, left), apply("<=", left, right + room)), values)
    )


def from_exact_numbers(statement: Term, setting: Setting, sources: Iterable[Term]) -> bool:
    """Whether the equation is true once its decimals are exact numbers that round to them.

    Those are looked for in the model, in the values of `sources`, and among simple fractions.
    """
    given = model_numbers(setting.mdp)
    decimals = list(
        dict.fromkeys(
            x for x in subterms(statement) if isinstance(x, Num) and x.places and evaluate(x) not in given
        )
    )
    if not decimals or not is_a(statement, "=", "~"):
        return False
    pool = set(given)
    for source in sources:
        with suppress(NotRational):
            pool.update(numbers_of(setting.exact(source, {})))
    choices = product(*([*map(to_term, unrounded(x, pool)), x] for x in decimals))
    tried = (substitute(exactly(statement), dict(zip(decimals, each, strict=True))) for each in choices)
    return any(map(setting.decide, islice(tried, MAX_UNROUNDINGS)))


def within_its_decimals(statement: Term, setting: Setting) -> bool:
    """Whether arithmetic on numbers of three figures or more could be exact before they were rounded."""
    given = model_numbers(setting.mdp)
    decimals = {x: room for x in subterms(statement) if isinstance(x, Num) and (room := tolerance(x, False))}
    rounded = {x: room for x, room in decimals.items() if x.value >= 200 * room and evaluate(x) not in given}
    if not 0 < 2 ** len(rounded) - 1 < MAX_UNROUNDINGS or not is_a(statement, "=", "~"):
        return False
    gap = statement.children[0] - statement.children[1]
    corners = product(*([term(x.value - room), term(x.value + room)] for x, room in rounded.items()))
    try:
        gaps = [setting.exact(substitute(gap, dict(zip(rounded, each, strict=True))), {}) for each in corners]
    except (NotRational, InputError):
        return False
    small = isinstance(size := setting.exact(statement.children[0], {}), Rational) and abs(size) / 20
    return all(isinstance(x, Rational) for x in gaps) and -small <= min(gaps) < 0 < max(gaps) <= small


def unrounded(x: Num, pool: set[Rational]) -> list[Rational]:
    shown, room = evaluate(x), evaluate(term(tolerance(x, False) or 0))
    near = sorted((y for y in pool if 0 < abs(y - shown) <= room), key=lambda y: (abs(y - shown), y))[:2]
    simplest = between(shown - room, shown + room)
    return near or ([simplest] if simplest != shown and (x.places or 0) > 1 else [])


def numbers_of(x: Exact) -> Iterator[Rational]:
    """A number's size, or a formula's coefficients once its denominator starts or ends with 1."""
    if not isinstance(x, RationalFunction):
        yield abs(x)
        return
    below = [c for c in x.den.coeffs() if c]
    for scale in (below[0], below[-1]):
        yield from (abs(Rational(c, scale)) for c in (*x.num.coeffs(), *below))


def model_numbers(mdp: MDP) -> frozenset[Rational]:
    if model_numbers not in mdp.cache:
        steps = (o for actions in mdp.outcomes.values() for outcomes in actions.values() for o in outcomes)
        policies = (mdp.policy or {}, *mdp.policies.values())
        weights = (w for policy in policies for actions in policy.values() for w in actions.values())
        numbers = {mdp.discount, *weights, *(x for o in steps for x in (o.probability, o.reward))}
        mdp.cache[model_numbers] = frozenset(abs(x) for x in numbers if isinstance(x, Rational))
    return mdp.cache[model_numbers]
