"""Linear-quadratic control: the cost of a linear policy, and the best one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from symmdp.algebra import (
    NOT_FINITE,
    Exact,
    Region,
    denominator,
    real_roots,
    real_to_term,
    to_sympy,
    to_term,
    variable,
    variables,
)
from symmdp.algebra.conditions import essential, inequality, shortest
from symmdp.algebra.dense import Matrix
from symmdp.algebra.evaluate import nearly
from symmdp.algebra.spans import spans
from symmdp.algebra.textbook import rounded
from symmdp.answers.extensions.analysis import question
from symmdp.display import Display
from symmdp.errors import InputError
from symmdp.explain.extensions.control import explain_cost, explain_recursion, explain_steady
from symmdp.explain.linear import times
from symmdp.formats.files import VERSION
from symmdp.model import MDP
from symmdp.model.certificate import Surd
from symmdp.model.control import LinearQuadratic
from symmdp.proof.certificates.control import check_cost, check_recursion, check_stability, check_steady
from symmdp.proof.derivation import Derivation
from symmdp.proof.verdict import Finding, Judged, judge, worst
from symmdp.render.document import Document, Heading, Paragraph, equations
from symmdp.render.subjects import status, working
from symmdp.solve.extensions.control import closed_loop, lyapunov, recursion, steady
from symmdp.syntax import to_source
from symmdp.syntax.term import (
    FALSE,
    INFINITY,
    TRUE,
    Apply,
    Num,
    Sym,
    Term,
    Words,
    apply,
    equation,
    is_a,
    joined,
    subterms,
    term,
)


@dataclass(frozen=True, repr=False)
class Control(Judged, Display):
    """A policy u = Kx, whose cost from x is xᵀPx. Over a horizon, these are for the first decision."""

    system: LinearQuadratic
    terms: Sequence[tuple[Term, Term]]  # K and P: with 1, 2… decisions left, or else just once
    certified: Finding
    derivation: Derivation | None
    holds: Term = TRUE  # within the range of the parameters
    note: Words = ()

    @property
    def stages(self) -> list[tuple[Any, Any]]:
        """K and P in SymPy, with 1, 2… decisions left."""
        return [(self._exact(K), self._exact(P)) for K, P in self.terms]

    @property
    def K(self) -> Any:
        return self._exact(self.terms[-1][0])

    @property
    def P(self) -> Any:
        return self._exact(self.terms[-1][1])

    @property
    def condition(self) -> Any:
        """Where the formula holds: for a given policy, where it is stable."""
        return self._exact(self.holds)

    def _exact(self, x: Term) -> Any:
        return to_sympy(x, self.system.ranges.symbols)

    @property
    def finding(self) -> Finding:
        return worst(self.certified, *([self.derivation.finding] if self.derivation else []))

    def document(self) -> Document:
        k, form = self.system.horizon, "Px²" if self.system.is_scalar else "xᵀPx"
        names = [Apply(f"{letter}_", (term(k),)) if k else Sym(letter) for letter in "KP"]
        where = joined("and", [self.system.region.condition, self.holds])
        blocks = (
            *(working(self.derivation) if self.derivation else ()),
            Heading(("Answer",)),
            equations(*map(equation, names, self.terms[-1])),
            *(Paragraph(note) for notes in map(in_decimals, names, self.terms[-1]) for note in notes),
            *[Paragraph(("for ", where))] * (where != TRUE),
            Paragraph(
                (
                    f"The policy is u = Kx, and its cost from x is {form}. ",
                    *self.note,
                )
            ),
            status(self.finding),
        )
        return Document(self.derivation.title if self.derivation else (), blocks)

    def data(self) -> dict[str, Any]:
        stages = [{"K": to_source(K), "P": to_source(P)} for K, P in self.terms]
        rest = {"stages": stages} if self.system.horizon else {}
        return {
            "version": VERSION,
            **stages[-1],
            **rest,
            "condition": to_source(self.holds),
            **question(self.system, {"topic": "control"}),
            "verdict": self.verdict,
        }


def in_decimals(name: Term, x: Exact | Term) -> tuple[Words, ...]:
    """A note that rounds a surd, or a matrix of awkward fractions."""

    def near(y: Term) -> Term:
        return y.map(near) if is_a(y, "matrix", "row") else rounded(nearly(y))

    if not isinstance(x, Term) or any(isinstance(y, Sym) or y in NOT_FINITE for y in subterms(x)):
        return ()
    is_awkward = any(
        is_a(y, "sqrt") or (isinstance(y, Num) and y.value.denominator > 12) for y in subterms(x)
    )
    return (("In decimals, ", apply("~", name, near(x)), "."),) * is_awkward


def control(system: MDP, policy: Any = None, horizon: int | None = None) -> Control:
    """The cost of the policy u = Kx or, where there is no policy, the least cost and the best K.

    A policy and a horizon that are left out are the system's own. Over an unbounded horizon, the least cost
    has a closed form for a scalar system only.

    Examples
    --------
    >>> system = LinearQuadratic(A=1, B=1, Q=1, R=1)
    >>> cost = control(system, policy="k")
    >>> cost.P, cost.condition
    (-(k**2 + 1)/(k*(k + 2)), (-2 < k) & (k < 0))
    >>> control(system).P, control(system, horizon=3).P
    (1/2 + sqrt(5)/2, 8/5)
    """
    if not isinstance(system, LinearQuadratic):
        raise InputError("this is not a linear-quadratic system, which has the matrices A, B, Q and R")
    system = system.replace(
        **{key: x for key, x in {"policy": policy, "horizon": horizon}.items() if x is not None}
    )
    if system.horizon:
        stages = recursion(system)
        terms = [(system.shown(K), system.shown(P)) for K, P in stages]
        return Control(
            system, terms, judge(check_recursion, system, stages), explain_recursion(system, stages)
        )
    return _steady(system) if system.K is None else _cost(system, system.K)


def where_stable(system: MDP) -> tuple[Term, Finding]:
    """The part of the range in which √γ(A + BK) has spectral radius below 1, for the system's own policy."""
    if not isinstance(system, LinearQuadratic) or not system.K:
        raise InputError("only a policy is stable or not; give the system one under policy")
    stable = _all_positive(lyapunov(system, system.K)[1], system.region)
    return stable, judge(check_stability, system, system.K, stable)


def _cost(system: LinearQuadratic, K: Matrix) -> Control:
    (P, margins), gain = lyapunov(system, K), system.shown(K)
    stable = _all_positive(margins, system.region)
    if P is None or stable == FALSE:
        if not (system.is_scalar and system.region.holds(closed_loop(system, K)[1][0][0], ">")):
            raise InputError(
                "under this policy the system is not stable, so its cost has no formula; give a horizon"
            )
        note: Words = ("The policy is not stable.",)
        return Control(system, [(gain, INFINITY)], judge(check_stability, system, K, FALSE), None, note=note)
    note = ("The condition is that it is stable: √γ(A + BK) has spectral radius below 1.",) * (stable != TRUE)
    certified = judge(check_cost, system, K, P, stable)
    return Control(
        system, [(gain, system.shown(P))], certified, explain_cost(system, K, P, stable), stable, note
    )


def _steady(system: LinearQuadratic) -> Control:
    if not system.is_scalar:
        raise InputError("the least cost is found in closed form only for a scalar system; give a horizon")
    a, b, q = (x[0][0] for x in (system.A, system.B, system.Q))
    holds = _all_positive([q, system.discount * b**2, *[a**2] * bool(a)], system.region)
    if holds == FALSE:
        raise InputError("where Q, B or the discount is 0, the best policy is K = 0; give that as the policy")
    K, P = steady(system)
    certified, cost = judge(check_steady, system, K, P, system.region.where(holds)), _written(P)
    gain = _written(K)
    return Control(system, [(gain, cost)], certified, explain_steady(system, gain, cost, holds), holds)


def _all_positive(values: Sequence[Exact], region: Region) -> Term:
    """Where in the region all the values are positive: as intervals, if one parameter decides it."""
    conditions = [inequality(essential(x, region), ">") for x in values if not region.holds(x, ">")]
    if region.where(*conditions).is_empty():
        return FALSE
    if len(names := variables(*values)) == 1 and conditions:
        return joined("or", (joined("and", span.conditions) for span in spans(Region(conditions), names[0])))
    return shortest(conditions, region)


def _written(x: Surd) -> Term:
    if not x.weight:
        return to_term(x.whole)
    if not variables(*x):
        return real_to_term(
            real_roots((variable("x") - x.whole) ** 2 - x.weight**2 * x.square)[
                -(Region().sign(x.weight) == 1)
            ]
        )
    below = denominator(x.weight) * denominator(x.whole * denominator(x.weight))
    surd = times(to_term(x.weight * below), apply("sqrt", to_term(x.square)))
    return joined("+", [*[to_term(x.whole * below)] * bool(x.whole), surd]) / to_term(below)
