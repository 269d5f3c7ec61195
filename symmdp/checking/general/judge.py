"""The verdict on each link of a derivation that is meant to hold for every MDP."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from symmdp.checking.claims import Claim
from symmdp.checking.general.dots import summed
from symmdp.checking.general.language import CONSTANTS, GAMMA
from symmdp.checking.general.reading import Reading, readings
from symmdp.checking.general.refutation import refuted
from symmdp.checking.general.slips import repairs
from symmdp.checking.general.theory import RETURNS
from symmdp.checking.general.worlds import Evaluation, Point
from symmdp.checking.rounding import exactly, tolerance
from symmdp.checking.verdicts import Judgement, Undecided
from symmdp.errors import InputError
from symmdp.proof.derivation import Derivation, Step
from symmdp.proof.language import Bindings, head, instance
from symmdp.syntax.term import (
    ONE,
    Apply,
    Binder,
    Quantity,
    Sym,
    Term,
    apply,
    equation,
    is_a,
    joined,
    subterms,
)

QUICK_TRIALS = 4  # models that are tried before a proof is looked for
FOLLOWED = 4  # how many of the latest wrong links a line may follow from
IN_WORDS = {
    "n-step-return": RETURNS,
    "telescoping-sum": "a telescoping sum",
    **dict.fromkeys(["geometric-series", "weighted-series"], "the geometric series"),
    **dict.fromkeys(["return-bounds", "finite-return-bounds"], "the bounds on a return"),
    **dict.fromkeys(["maximum", "maximum-multiple"], "the meaning of max"),
    "power-limit": "the limit of a power",
}
Refutation = tuple[Reading, Evaluation, Point]


class GeneralJudge:
    def __init__(self) -> None:
        self.names: Bindings = {}  # such as S, after S = 1 + γ + γ² + …
        self.greedy: tuple[Term, ...] = ()  # π'(s) = argmax …, which says what π' is
        self.wrong: list[tuple[Apply, int]] = []

    def judge(self, claim: Claim, number: int) -> Judgement:
        assumed = [x for x in map(summed, claim.given) if not self._defines(x, said=True)]
        link = instance(summed(claim.link), self.names)
        if self._defines(link, said=False):
            return Judgement("correct", ("Taken as the definition of ", link.children[0], "."))
        given = (*(instance(x, self.names) for x in assumed), *self.greedy)
        found = _decided(exactly(link), given)
        if isinstance(found, Judgement):
            return found
        if is_a(link, "=", "~") and (room := tolerance(link.args[1], link.op == "~")):
            near = apply("<=", apply("abs", link.args[0] - link.args[1]), room)
            if _is_proved(near, given):
                return Judgement("rounded")
        elif is_a(link, "~"):
            raise Undecided("it is not exact, and ≈ does not say how near it should be")
        source = next((line for x, line in self.wrong[-FOLLOWED:] if _follows(link, x, given)), None)
        if isinstance(link, Apply):
            self.wrong.append((link, number if source is None else source))
        if source is not None and source != number:
            return Judgement("follows", (f"This follows from line {source}, which is wrong.",))
        mistake, repaired = next(((m, x) for m, x in repairs(link) if _is_proved(x, given)), (None, None))
        return replace(refuted(*found), mistake=mistake, repaired=repaired)

    def _defines(self, link: Term, said: bool) -> bool:
        """Takes note of a new name for a sum, or a greedy π'. G_t is defined anew only if so `said`."""
        if not is_a(link, "=", "in"):
            return False
        name, meaning = link.args
        if isinstance(meaning, Binder) and meaning.op == "argmax":
            named = isinstance(name, Quantity) and name.policy == "pi'" and not self.greedy
            self.greedy += (link,) * named
            return named
        plain = isinstance(name, Sym) or (
            is_a(name, "S_", "s_", *["G_"] * said) and isinstance(name.args[0], Sym)
        )
        parts = [*subterms(meaning)]
        has_sum = any(isinstance(y, Binder) and y.bounds[1:] for y in parts)
        if plain and has_sum and name not in CONSTANTS and head(name) not in map(head, parts):
            self.names = {**self.names, name: meaning}
            return True
        return False


def _decided(link: Term, given: tuple[Term, ...]) -> Judgement | Refutation:
    """The best that any reading can do."""
    outcomes = []
    for reading in readings(link, given):
        outcomes.append(_outcome(reading))
        if isinstance(outcomes[-1], Judgement) and outcomes[-1].holds:
            return outcomes[-1]
    return next((x for x in outcomes if isinstance(x, Judgement)), outcomes[0])


def _outcome(reading: Reading) -> Judgement | Refutation:
    trials, tried, doubt = reading.trials(), 0, "no small model meets the assumptions"
    for most in QUICK_TRIALS, None:
        try:
            for evaluation, outcomes in islice(trials, most):
                tried += bool(outcomes)
                if outcomes and not outcomes[-1][1]:
                    return reading, evaluation, outcomes[-1][0]
        except Undecided as error:
            tried, doubt = 0, str(error)
        if most and (proof := reading.proof()):
            remarks = (f"; {remark}" for remark in reading.convention.remarks)
            provided = (", provided that ", joined("and", reading.provisos)) if reading.provisos else ()
            return Judgement("correct", (_grounds(proof), *provided, *remarks, "."))
    if not tried:
        return Judgement("undecided", (f"No proof was found, and {doubt}.",))
    return Judgement("tested", (f"This held on all {tried} small models tried, but no proof was found.",))


def _is_proved(link: Term, given: tuple[Term, ...]) -> bool:
    with suppress(Undecided, InputError):
        found = _decided(link, given)
        return isinstance(found, Judgement) and found.holds
    return False


def _follows(link: Term, wrong: Apply, given: tuple[Term, ...]) -> bool:
    """Whether the link restates a wrong one: the same gap between its sides, or a sound step on from it."""
    if not is_a(link, wrong.op) or len(link.args) != 2:
        return False
    gap, old = (x.args[0] - x.args[1] for x in (link, wrong))
    if link.args[0] == wrong.args[0]:
        return _is_proved(Apply(link.op, (wrong.args[1], link.args[1])), given)
    shared = set(subterms(link)) & set(subterms(wrong))
    if not any(y.children for y in shared - {1 - GAMMA, -GAMMA}):
        return False
    scales = [ONE, 1 - GAMMA, GAMMA]
    pairs = [pair for c in scales for pair in ((gap, c * old), (c * gap, old))][1:]
    pairs += [(one, -other) for one, other in pairs if link.op == "="]
    return any(_is_proved(equation(*pair), given) for pair in pairs)


def _steps(steps: tuple[Step, ...]) -> Iterator[Step]:
    for step in steps:
        yield from _steps(step.substeps)
        yield step


def _grounds(proof: Derivation) -> str:
    labels = dict(zip(proof.hypotheses, proof.labels, strict=True))
    used = [labels.get(step.premises[0]) for step in _steps(proof.steps) if step.rule == "instantiate"]
    cited = [IN_WORDS.get(step.cites.name) for step in _steps(proof.steps) if step.cites]
    names = [name for name in dict.fromkeys([*used, *cited]) if name]
    listed = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    return f"Proved from {listed}" if names else "Proved by arithmetic"
