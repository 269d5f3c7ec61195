"""Certificates for gain, bias, the stationary distribution and the duration of an episode.

The first two are in a checked `LongRun`. A duration is a value at discount 1, where each step pays 1. The
probability of ending up in a closed class is the one x = Px that is 1 there and 0 in the other classes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from symmdp.algebra import Exact, Piece, Rational, Region, agrees, substitute, total, written
from symmdp.model import MDP
from symmdp.model.certificate import LongRun
from symmdp.model.clock import unit
from symmdp.model.quantities import state_of
from symmdp.proof.certificates.defined import require_particular
from symmdp.proof.certificates.finite import quantities
from symmdp.proof.certificates.longrun import check_long_runs, closed_classes, limit
from symmdp.proof.certificates.model_rules import certificate, model_of, stated
from symmdp.proof.certificates.rows import System, chain_for, place
from symmdp.proof.context import Context
from symmdp.proof.derivation import Step
from symmdp.proof.language import conjuncts
from symmdp.proof.verdict import Refuted, require
from symmdp.syntax import term as terms
from symmdp.syntax import to_text
from symmdp.syntax.term import UNDEFINED, Apply, Quantity, Term

ZERO, ONE = Rational(0), Rational(1)
Vectors = Sequence[Sequence[Exact]]


@dataclass(frozen=True)
class Averages:
    """The long run of one chain. Making one checks it. `endings` are needed only for shares of time."""

    mdp: MDP
    region: Region
    chain: System
    runs: Sequence[LongRun]
    endings: Sequence[Vectors] = ()

    def __post_init__(self) -> None:
        check_long_runs(self.chain, self.runs, self.region)

    def check(self, quantity: Quantity, claimed: Exact | Term) -> None:
        right = agrees(claimed, self.pieces(quantity), self.region)
        require(right, f"the value given for {to_text(quantity)} is wrong")

    def check_relation(self, statement: Term) -> None:
        """Confirm, case by case, an equation among gains, biases and shares of time."""
        found = {x: self.pieces(x) for x in quantities(statement)}
        require(all(x.kind != "duration" for x in found), "a duration does not stand alone")
        for k, run in enumerate(self.runs):
            values: dict[Term, Term] = {x: written(pieces[k].value) for x, pieces in found.items()}
            part, defined = self.region.where(*run.conditions), UNDEFINED not in values.values()
            holds = part.implies(terms.substitute(statement, values)) if defined else part.is_empty()
            require(holds, "it is false in the long run")

    def pieces(self, quantity: Quantity) -> list[Piece]:
        i, scale = place(self.chain, state_of(self.mdp, quantity)), unit(self.mdp, quantity.kind)
        match quantity.kind:
            case "duration":
                return limit(self.runs, ZERO, [(i, scale)])
            case "gain" | "bias":
                values = [scale * getattr(run, quantity.kind)[i] for run in self.runs]
            case "stationary":
                values = [shares[i] for shares in self._shares]
            case _:
                raise Refuted(f"{to_text(quantity)} is not read from the long run")
        return [Piece(x, tuple(run.conditions)) for x, run in zip(values, self.runs, strict=True)]

    @cached_property
    def _shares(self) -> list[list[Exact | Term]]:
        require(len(self.endings) == len(self.runs), "the certificate does not say where the chain ends up")
        return [self._shares_in(*case) for case in zip(self.runs, self.endings, strict=True)]

    def _shares_in(self, run: LongRun, endings: Vectors) -> list[Exact | Term]:
        point, start = run.point, self.mdp.start
        P = [{j: q for j, p in row.items() if (q := substitute(p, point))} for row in self.chain.P]
        sinks = [states for states, _, _ in closed_classes(P, self.region.where(*run.conditions))]
        sinks += [[i] for i, row in enumerate(P) if not row]
        if start is None and (len(sinks) > 1 or len(P) < len(self.mdp.states)):
            return [UNDEFINED] * len(P)
        weights = [(place(self.chain, s), substitute(p, point)) for s, p in start.items()] if start else []
        shares: list[Exact | Term] = [ZERO] * len(P)
        for sink in sinks:
            x = next((x for x in endings if len(x) == len(P) and x[sink[0]] == 1), None)
            if x is None or any(x[i] != int(other is sink) for other in sinks for i in other):
                raise Refuted("the certificate leaves out a closed class")
            steady = all(x[i] == total(p * x[j] for j, p in row.items()) for i, row in enumerate(P) if row)
            require(steady, "the probability of ending up in a class does not satisfy x = Px")
            mass = total(p * x[i] for i, p in weights) if start else ONE
            for i in sink:
                shares[i] = mass * run.stationary[i] if P[i] else mass
        return shares


def long_run(context: Context, step: Step) -> None:
    """The statement is true of the long run in the witness, which is that of a policy's chain."""
    mdp, mentioned = model_of(context), quantities(step.statement)
    require(bool(mentioned), "the statement is not about the long run")
    for x in mentioned:
        require_particular(x)
    chain = chain_for(mdp, mentioned[0])
    require(all(chain_for(mdp, x) == chain for x in mentioned), "the quantities are of different chains")
    with certificate(step) as (runs, endings):
        found = Averages(mdp, context.region, chain, [LongRun(*run) for run in runs], endings)
        for part in conjuncts(step.statement):
            match part:
                case Apply("=", (Quantity(), claimed)) if not quantities(claimed):
                    found.check(*stated(context, part)[0])
                case _:
                    found.check_relation(part)
