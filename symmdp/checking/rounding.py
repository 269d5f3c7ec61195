"""Whether a false equation is right to the decimals that it shows."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from symmdp.algebra import Exact, Rational, RationalFunction, between, evaluate, to_term, variables
from symmdp.algebra.evaluate import nearly
from symmdp.checking.truth import NotRational, Setting, Values, unknowns
from symmdp.checking.verdicts import Undecided
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.control import LinearQuadratic
from symmdp.syntax.term import Apply, Num, Term, apply, is_a, subterms, term

MAX_UNROUNDINGS = 100  # ways tried of putting exact numbers for a line's decimals


def exactly(statement: Term) -> Term:
    """The statement with = for ≈."""
    if is_a(statement, "and", "or"):
        return statement.map(exactly)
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
    if is_a(statement, "or"):
        return any(to_the_decimals(x, setting, values) for x in statement.args)
    if not is_a(statement, "=", "~"):
        return False
    left, right = statement.args
    if (room := tolerance(right, statement.op == "~")) is None:
        return False
    return bool(
        setting.decide(apply("and", apply("<=", right - room, left), apply("<=", left, right + room)), values)
    )


def holds_with(statement: Term, setting: Setting, values: Values | None, or_rounded: bool = True) -> bool:
    """Whether the statement is known to be true, or rightly rounded, with these values if there are any."""
    with suppress(Undecided, InputError):
        if values is not None:
            exact = setting.decide(exactly(statement), values)
            return bool(exact) or (or_rounded and to_the_decimals(statement, setting, values))
    return False


def from_exact_numbers(statement: Term, setting: Setting, sources: Iterable[Term]) -> bool:
    """Whether the equation is true once its decimals are exact numbers that round to them.

    Those are looked for in the model, in the values of `sources`, and among simple fractions.
    """
    decimals = computed_decimals(statement, setting.mdp)
    if not decimals or not is_a(statement, "=", "~"):
        return False
    pool = set(model_numbers(setting.mdp))
    for source in sources:
        with suppress(NotRational):
            pool.update(numbers_of(setting.exact(source, {})))
    choices = product(*([*map(to_term, unrounded(x, pool)), x] for x in decimals))
    tried = (written_in(exactly(statement), decimals, each) for each in islice(choices, MAX_UNROUNDINGS))
    return any(map(setting.decide, tried))


def within_its_decimals(statement: Term, setting: Setting) -> bool:
    """Whether arithmetic on numbers of three figures or more, as 5.67/0.903, could be a value exactly."""
    if not is_a(statement, "=", "~") or tolerance(statement.args[1], False):
        return False
    left, right = statement.args
    least = 20 if statement.op == "~" else 200  # after ≈, two figures will do
    given = [] if unknowns(statement) else list(subterms(left))  # a step of arithmetic starts from these
    rooms = [(x, tolerance(x, False) or Fraction(0)) for x in computed_decimals(statement, setting.mdp)]
    rooms = [(x, room) for x, room in rooms if x.value >= least * room and x not in given]
    corners = islice(
        product(*([term(x.value - room), term(x.value + room)] for x, room in rooms)), MAX_UNROUNDINGS
    )
    try:
        true = {x: setting.value(x) for x in unknowns(statement)}
        near = {x: nearly(y) for x, y in true.items() if isinstance(y, Term)}
        size: Rational = setting.exact(left, near)
        gaps: list[Rational] = [
            setting.exact(written_in(left - right, [x for x, _ in rooms], each), near) for each in corners
        ]
    except (NotRational, InputError):
        return False
    if variables(size, *gaps):
        return False
    return -abs(size) / 20 <= min(gaps) < 0 < max(gaps) <= abs(size) / 20


def computed_decimals(x: Term, mdp: MDP) -> list[Num]:
    """Each place where x has a decimal that is no number of the model, or is new in a step of arithmetic."""
    new = set(subterms(x)).difference(*map(subterms, x.children[:1])) if not unknowns(x) else ()
    decimals = (y for y in subterms(x) if isinstance(y, Num) and y.places)
    return [y for y in decimals if y in new or evaluate(y) not in model_numbers(mdp)]


def written_in(x: Term, places: list[Num], numbers: Iterable[Term]) -> Term:
    """x with a number at each of these places. Two places that show the same decimal are kept apart."""
    chosen = dict(zip(map(id, places), numbers, strict=True))

    def written(y: Term) -> Term:
        return chosen.get(id(y)) or y.map(written)

    return written(x)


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
    if isinstance(mdp, LinearQuadratic):
        entries = (x for a in mdp.matrices.values() for row in a for x in row)
        return frozenset(abs(x) for x in (mdp.discount, *entries) if isinstance(x, Rational))
    if model_numbers not in mdp.cache:
        steps = (o for actions in mdp.outcomes.values() for outcomes in actions.values() for o in outcomes)
        policies = (mdp.policy or {}, *mdp.policies.values())
        weights = (w for policy in policies for actions in policy.values() for w in actions.values())
        numbers = {mdp.discount, *weights, *(x for o in steps for x in (o.probability, o.reward))}
        mdp.cache[model_numbers] = frozenset(abs(x) for x in numbers if isinstance(x, Rational))
    return mdp.cache[model_numbers]
