"""One reading of a line: what it claims, what it assumes, and what its variables range over."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

from symmdp.algebra import Rational, evaluate
from symmdp.checking.general.language import (
    CONSTANTS,
    GAMMA,
    HORIZONS,
    R_MAX,
    R_MIN,
    check_arguments,
    domain_of,
    over,
)
from symmdp.checking.general.notation import Convention, T, conventions
from symmdp.checking.general.prover import proof_of
from symmdp.checking.general.worlds import Diverges, Evaluation, Point, World, worlds
from symmdp.checking.verdicts import Undecided
from symmdp.errors import InputError, LimitError
from symmdp.explain.theorems.setting import DISCOUNT
from symmdp.proof.arithmetic import does_follow
from symmdp.proof.context import Context
from symmdp.proof.derivation import Derivation
from symmdp.proof.language import ACTIONS, NATURALS, REWARDS, STATES, body_at, conjuncts, instance, is_random
from symmdp.proof.reading import read
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    INFINITY,
    ONE,
    ZERO,
    Binder,
    Num,
    Quantity,
    Sym,
    Term,
    apply,
    equation,
    free_symbols,
    is_a,
    joined,
    substitute,
    subterms,
)

POINTS_TRIED = 48  # values of the variables, in each model
NUMBERS = [Rational(1, 2), Rational(2), Rational(-1, 3), Rational(1), Rational(0), Rational(-3)]
TIMES, LENGTHS = [0, 1, 3], [2, 1, 3, 7]
SAME_ZEROS = "same zeros"
STATE_REWARDS = {
    "leaving": "forall s, a, s': R(s, a, s') = R(s)",
    "entry": "forall s, a, s': R(s, a, s') = R(s')",
}
ONE_LATER = {"R_t": "R_{t+1}", "G_t": "G_{t+1}"}  # the theorems have no return that starts with R_0


@dataclass(frozen=True)
class Reading:
    claim: Term
    assumptions: tuple[Term, ...]
    convention: Convention
    small_rewards: bool  # the line writes r_t, not R_t

    @cached_property
    def whole(self) -> Term:
        return joined("and", [self.claim, *self.assumptions])

    @cached_property
    def domains(self) -> dict[Sym, Sym | None]:
        names = sorted(free_symbols(self.whole) - {*CONSTANTS, NATURALS, STATES, ACTIONS, REWARDS}, key=repr)
        names += [NATURALS] * (domain_of(NATURALS, self.whole) == NATURALS)
        found = {x: domain_of(x, self.whole) for x in names}
        for x in (x for x in found if x.name[:2] in ("S_", "s_", "A_", "a_") and not found[x]):
            raise Undecided(f"it is not clear what {to_text(x)} is; define it first")
        return found

    @cached_property
    def provisos(self) -> tuple[Term, ...]:
        """That the divisors in the line are not 0, where that is not known already."""
        divisors = dict.fromkeys(y.args[1] for y in subterms(self.claim) if is_a(y, "/"))
        plain = [
            y
            for y in divisors
            if free_symbols(y) <= free_symbols(self.claim) and not any(map(_is_not_plain, subterms(y)))
        ]
        context = Context.of(None, (*map(read, DISCOUNT.values()), *self.assumptions))
        for y in plain:
            evaluate(1 / y)
        return tuple(x for y in plain if not does_follow(context, (), x := apply("!=", y, 0)))

    @cached_property
    def paid(self) -> str:
        """How R(s) is paid, in a line that writes it."""
        written = any(is_a(y, "R") and len(y.args) == 1 for y in subterms(self.whole))
        return "" if not written else "entry" if self.convention.on_entry else "leaving"

    def proof(self) -> Derivation | None:
        declared: list[Term] = [apply("in", x, domain) for x, domain in self.domains.items() if domain]
        steps = {y.steps for y in subterms(self.whole) if isinstance(y, Quantity)}
        declared += [
            apply(">=", x, 1) for x, d in self.domains.items() if d and (x in HORIZONS or x - 1 in steps)
        ]
        if self.paid:
            declared.append(read(STATE_REWARDS[self.paid]))
        later = {read(old): read(new) for old, new in ONE_LATER.items()}
        claim, *assumptions = (
            x if _is_timeless(x) else instance(x, later) for x in (self.claim, *self.assumptions)
        )
        return proof_of(
            equation(*claim.args) if is_a(claim, SAME_ZEROS) else claim,
            (*declared, *assumptions, *self.provisos),
        )

    def trials(self) -> Iterator[tuple[Evaluation, list[tuple[Point, bool]]]]:
        """In each model, values of the variables that meet the assumptions, and whether the claim holds."""
        fixed = _settings(self.assumptions)
        ends = tuple(fixed[x] for x in (R_MIN, R_MAX) if x in fixed)
        if not 0 <= fixed.get(GAMMA, 0) < 1:
            raise Undecided("a statement about every MDP is checked with 0 ≤ γ < 1")
        for world in worlds(fixed.get(GAMMA), ends, self.paid):
            evaluation = Evaluation(world)
            yield evaluation, [*self._outcomes(evaluation, fixed)]

    def _outcomes(self, evaluation: Evaluation, fixed: Point) -> Iterator[tuple[Point, bool]]:
        world = evaluation.world
        claim, assumed = (_state_rewards(x, self.paid) for x in (self.claim, joined("and", self.assumptions)))
        options = [[fixed[x]] if x in fixed else _options(world, x, d) for x, d in self.domains.items()]
        for values in islice(product(*options), POINTS_TRIED):
            point = dict([*world.constants.items(), *zip(self.domains, values, strict=True)])
            try:
                if _holds(evaluation, assumed, point):
                    holds = _holds(evaluation, claim, point)
                    yield point, holds
                    if not holds:
                        return
            except LimitError:
                raise
            except (ZeroDivisionError, InputError):
                continue


def readings(claim: Term, given: tuple[Term, ...]) -> list[Reading]:
    """The line under each convention that can read it."""
    found, failures = [], []
    while isinstance(claim, Binder) and claim.op == "forall" and not claim.bounds[1:]:
        claim = claim.body
    undiscounted, valued = (
        equation(GAMMA, 1),
        any(is_a(y, "G_") or isinstance(y, Quantity) for y in subterms(claim)),
    )
    if undiscounted in given and not valued:
        claim, given = substitute(claim, {GAMMA: ONE}), tuple(x for x in given if x != undiscounted)
    small = any(is_a(y, "r_") for y in subterms(claim))
    for convention in conventions(joined("and", [claim, *given])):
        try:
            assumptions = [_for_all_times(_greedy(convention(x))) for x in conjuncts(*given)]
            if convention.episodic and Sym("t") in free_symbols(claim):
                assumptions.append(apply("<=", Sym("t") + 1, T))
            plain = _optimal_choice(convention(claim))
            check_arguments(joined("and", [plain, *assumptions]))
            assumptions += _in_range(plain)
            found.append(Reading(plain, tuple(assumptions), convention, small))
        except Undecided as error:
            failures.append(error)
    if not found:
        raise failures[0]
    return found


def _in_range(x: Term) -> list[Term]:
    """Whoever writes Σ_{k=t}^{T} or G_{t−1} means that t is at most T + 1, or at least 1."""
    sums = (y for y in subterms(x) if isinstance(y, Binder) and y.bounds[1:] and INFINITY not in y.bounds)
    times = (y.args[0] for y in subterms(x) if is_a(y, "R_", "G_"))
    free = free_symbols(x) - {y.variable for y in subterms(x) if isinstance(y, Binder)}
    counts = dict.fromkeys([*(y.bounds[1] - y.bounds[0] + 1 for y in sums), *times])
    doubtful = (y for y in counts if any(is_a(z, "neg") for z in subterms(y)))
    return [apply(">=", y, 0) for y in doubtful if set() < free_symbols(y) <= free]


def _is_not_plain(x: Term) -> bool:
    return not (
        isinstance(x, Num | Sym) or is_a(x, "+", "*", "neg") or (is_a(x, "^") and isinstance(x.args[1], Num))
    )


def _holds(evaluation: Evaluation, x: Term, point: Point) -> bool:
    try:
        if is_a(x, SAME_ZEROS):
            return len({not evaluation.value(side, point) for side in x.args}) == 1
        return evaluation.holds(x, point)
    except Diverges:
        if not is_a(x, "=") or INFINITY in x.args:
            raise Undecided(f"a side of {to_text(x)} is not a finite number") from None
        return False


def _settings(assumptions: tuple[Term, ...]) -> dict[Term, Rational]:
    """The variables that are assumed to have particular values."""
    equations = (x.args for x in assumptions if is_a(x, "=") and isinstance(x.args[0], Sym))
    return {
        name: evaluate(x)
        for name, x in equations
        if not any(isinstance(y, Sym | Quantity) for y in subterms(x))
    }


def _options(world: World, x: Sym, domain: Sym | None) -> list[Rational]:
    if domain == NATURALS:
        return [*map(Rational, TIMES if x.name[0] == "t" else LENGTHS)]
    return world.members(domain) if domain else NUMBERS


def _state_rewards(x: Term, paid: str) -> Term:
    """R(s) is the reward for any step that leaves s, or that enters it."""
    if is_a(x, "R") and len(x.args) == 1:
        return apply("R", x.args[0], 0, x.args[0])
    return x.map(lambda y: _state_rewards(y, paid)) if paid else x


def _for_all_times(x: Term) -> Term:
    """An assumption about R_t is about every reward."""
    x = x.body if isinstance(x, Binder) and x.bounds == (NATURALS,) and is_random(x) else x
    times = [
        y for y in sorted(free_symbols(x), key=repr) if y.name[0] in "tki" and domain_of(y, x) == NATURALS
    ]
    if not is_random(x) or len(times) != 1:
        return x
    (t,), rewards = times, {y for y in subterms(x) if is_a(y, "R_")}
    if len(rewards) == 1 and t not in free_symbols(substitute(x, dict.fromkeys(rewards, ZERO))):
        x = substitute(x, {rewards.pop(): apply("R_", t)})
    return Binder("forall", t, (NATURALS,), x)


def _is_timeless(x: Term) -> bool:
    """Whether x says the same of every reward, and so may say it of one more before the first."""
    if not isinstance(x, Binder) or x.bounds != (NATURALS,):
        return False
    return x.variable not in free_symbols(
        rest := substitute(x.body, {apply("R_", x.variable): ZERO})
    ) and not is_random(rest)


def _choice(x: Term) -> tuple[Quantity, Binder] | None:
    if (
        is_a(x, "=", "in")
        and isinstance(chosen := x.args[0], Quantity)
        and isinstance(best := x.args[1], Binder)
    ):
        return (chosen, best) if (chosen.kind, best.op) == ("pi", "argmax") else None
    return None


def _greedy(x: Term) -> Term:
    """To assume π(s) = argmax f is to assume that π attains the maximum of f in every state."""
    if not (found := _choice(x)) or not isinstance(s := found[0].args[0], Sym):
        return x
    chosen, best = found
    attained = equation(body_at(best, chosen), Binder("max", best.variable, best.bounds, best.body))
    return Binder("forall", s, (STATES,), attained)


def _optimal_choice(x: Term) -> Term:
    """π*(s) = argmax f says that f and Q* are largest at the same actions. Equal gaps are enough for that."""
    if not (found := _choice(x)):
        return x
    chosen, best = found
    if chosen.policy != "*":
        return _greedy(x)
    a, (s,) = over("max", ACTIONS, lambda a: a, x).variable, chosen.args
    gap = body_at(best, a) - Binder("max", best.variable, best.bounds, best.body)
    return apply(SAME_ZEROS, gap, Quantity("Q", (s, a), "*") - Quantity("V", (s,), "*"))
