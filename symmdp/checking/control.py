"""Claims about a linear-quadratic system, reduced to claims about its parameters.

Each of P, K, P_k and K_k is replaced by its verified value, and the usual judge decides what is left.
"""

from collections.abc import Iterator
from dataclasses import replace

from symmdp.algebra import to_term
from symmdp.algebra.dense import Matrix
from symmdp.answers.extensions.control import Control, control
from symmdp.checking.expansion import DYNAMICS
from symmdp.checking.judge import Judge
from symmdp.checking.lines import Claim, Line, read_lines
from symmdp.checking.verdicts import Judgement, Undecided
from symmdp.errors import InputError, LimitError
from symmdp.model import MDP
from symmdp.model.control import MAX_HORIZON, LinearQuadratic
from symmdp.syntax import Vocabulary, to_text
from symmdp.syntax.term import Apply, Num, Quantity, Sym, Term, apply, free_symbols, is_a, matrix, subterms

# Each answer's letter, and its number of decisions left.
ANSWERS: dict[str, tuple[str, int | None]] = {
    letter + (f"_{k}" if k else ""): (letter, k)
    for letter in "KP"
    for k in (None, *range(1, MAX_HORIZON + 1))
}
STEADY = {Sym("P"), Sym("K")}


class ControlJudge:
    def __init__(self, system: LinearQuadratic) -> None:
        self.system, ranges = system, system.ranges
        self.solved: dict[int | None, Control] = {}
        self.rounded: dict[Term, Term] = {}  # the answer that each decimal stands for
        given = {"A": system.A, "B": system.B, "Q": system.Q, "R": system.R, "P_0": system.final}
        self.data = {name: self.shown(rows) for name, rows in given.items()}
        self.data["gamma"] = to_term(system.discount)
        self.data |= {name: to_term(x) for name, x in ranges.fixed.items()}
        self.data |= {name: Sym(name) for name in ranges.conditions}
        declared = {name: spec for name, spec in ranges.declarations().items() if name in ranges.conditions}
        self.parameters_only = MDP(chain=[("x", "x", 1, 0)], discount=0, parameters=declared)

    def shown(self, rows: Matrix) -> Term:
        return to_term(rows[0][0]) if self.system.is_scalar else matrix(map(to_term, row) for row in rows)

    def read(self, text: str) -> Iterator[Line]:
        return read_lines(text, Vocabulary(symbols=(*self.data, *ANSWERS, "T")))

    def judge(self, claim: Claim, number: int) -> Judgement:
        """A line may go on with a decimal to which an earlier line rounded an answer."""
        found = self.decided(claim, number)
        if found.verdict == "wrong" and self.rounded:
            readings = (self.decided(replace(claim, link=x), number) for x in self.allowances(claim.link))
            return Judgement("rounded") if any(each.holds for each in readings) else found
        if found.verdict == "rounded" and is_a(claim.about_first, "=", "~"):
            match claim.about_first.children:
                case (Sym() as x, Num() as decimal):
                    self.rounded[decimal] = x
                case (Sym() as x, Apply("neg", (Num() as decimal,))):
                    self.rounded[decimal] = -x
        return found

    def allowances(self, link: Term) -> Iterator[Term]:
        """The link with the answers back in place of their decimals, and the link to its last decimal."""
        yield self.unrounded(link)
        places = [x.places for x in subterms(link) if isinstance(x, Num) and x.places]
        if places and self.system.is_scalar and is_a(link, "=", "~"):
            yield apply(
                "<=", apply("abs", in_fractions(link.args[0] - link.args[1])) * (2 * 10 ** max(places)), 1
            )

    def unrounded(self, x: Term) -> Term:
        return self.rounded.get(x, x) if isinstance(x, Num) and x.places else x.map(self.unrounded)

    def decided(self, claim: Claim, number: int) -> Judgement:
        """A line about P or K speaks only of the range in which their formulas hold."""
        link, given = self.written(claim.link), [*map(self.written, claim.given)]
        if STEADY & {*free_symbols(claim.link), *free_symbols(claim.about_first)}:
            holds = self.solution(None).holds
            given += [holds] if free_symbols(holds) else []
        found = Judge(self.parameters_only).judge(Claim(link, link, tuple(given)), number)
        return replace(found, mistake=None, repaired=None)  # they would speak of the values written in

    def written(self, x: Term) -> Term:
        """x with the system's matrices and the true answers written in."""
        match x:
            case Sym(name) if name in self.data:
                return self.data[name]
            case Sym(name) if name in ANSWERS:
                letter, k = ANSWERS[name]
                return in_fractions(self.solution(k).terms[-1]["KP".index(letter)])
            case Apply("^", (base, Sym("T"))) | Apply("transpose", (base,)) if "T" not in self.data:
                return self.written(base) if self.system.is_scalar else apply("transpose", self.written(base))
        if isinstance(x, Quantity) or is_a(x, *DYNAMICS):
            raise InputError(f"{to_text(x)} is not a quantity of a linear-quadratic system")
        return x.map(self.written)

    def solution(self, horizon: int | None) -> Control:
        if horizon not in self.solved:
            try:
                self.solved[horizon] = control(self.system, horizon=horizon)
            except LimitError as error:
                raise Undecided(error.cause) from None
        if self.solved[horizon].verdict != "verified":
            raise Undecided("the values of P and K could not be confirmed")
        return self.solved[horizon]


def in_fractions(x: Term) -> Term:
    """x without decimals, which the judge would allow to be rounded."""
    if isinstance(x, Num):
        return Num(x.value)
    return x.map(in_fractions)
