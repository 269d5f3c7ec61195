"""Judging the claims about a model one after another, each in the light of the work before it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from symmdp.algebra import evaluate, variables
from symmdp.checking import choices
from symmdp.checking.assumptions import assuming
from symmdp.checking.claims import Claim, Line
from symmdp.checking.control import about_entries
from symmdp.checking.dots import dots_summed
from symmdp.checking.equations import model_equations
from symmdp.checking.expansion import Expansion, labelling
from symmdp.checking.following import Work, rearranges
from symmdp.checking.lines import read_lines
from symmdp.checking.own_policies import OwnPolicies
from symmdp.checking.rounding import exactly, oriented
from symmdp.checking.statement import verdict_on
from symmdp.checking.truth import Setting, unknowns
from symmdp.checking.vectors import MATRICES, entrywise
from symmdp.checking.verdicts import Judgement, Undecided, Verdict, gravest
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.model.control import LinearQuadratic
from symmdp.syntax import Vocabulary, to_text
from symmdp.syntax.term import (
    Quantity,
    Sym,
    Term,
    equation,
    free_symbols,
    is_a,
    joined,
    substitute,
    subterms,
    term,
)

INDICES = ("T", "t", "k", "n", "H", "N")  # stand for any whole number, unless they are parameters
INSTANCES = (2, 1, *range(3, 101))  # the first three that the assumptions allow are tried
CARRIED = 50  # the latest claims, whose errors are followed into a line with conditions of its own


def spare_letters(mdp: MDP) -> list[str]:
    """The letters that any working may use or define, except those that the model has taken."""
    matrices = ("I",) if isinstance(mdp, LinearQuadratic) else MATRICES
    return [x for x in (*INDICES, *matrices) if x not in mdp.vocabulary.symbols]


def vocabulary_of(mdp: MDP) -> Vocabulary:
    discount = [mdp.notation.discount] if mdp.ranges.discount in ("gamma", None) else []
    symbols = dict.fromkeys(
        (*mdp.vocabulary.symbols, *spare_letters(mdp), *discount, *["Lambda"] * bool(mdp.clock))
    )
    return replace(mdp.vocabulary, symbols=tuple(symbols))


class Judge:
    def __init__(self, mdp: MDP, text: str = "") -> None:
        self.mdp, self.text = mdp, text
        self.work = Work(Setting(mdp, mdp.domain))
        self.under: dict[tuple[Term, ...], Work] = {(): self.work}
        self.stated: list[tuple[Claim, int]] = []
        self.policies, self.has_new_policy = OwnPolicies(mdp, text), False

    def read(self) -> Iterator[Line]:
        vocabulary = vocabulary_of(self.mdp)
        vocabulary = replace(vocabulary, policies=(*vocabulary.policies, *self.policies.tables))
        return read_lines(self.text, vocabulary, spare_letters(self.mdp))

    def judge(self, claim: Claim, number: int) -> Judgement:
        if self.policies.define(claim.about_first):
            self.has_new_policy = True
            if claim.link == claim.about_first:
                return Judgement("correct", ("This is taken as the policy's definition.",))
        if self.has_new_policy:
            self.mdp = self.work.setting.mdp = self.policies.model()
            self.under, self.has_new_policy = {(): self.work}, False
        judgement = self.within(self.work_under(claim.given), claim, number)
        if not claim.given:
            self.stated.append((claim, number))
        return judgement

    def work_under(self, given: tuple[Term, ...]) -> Work:
        if given not in self.under:
            self.under[given] = work = Work(assuming(self.mdp, self.spelt(joined("and", given))))
            for claim, number in self.stated[-CARRIED:] if self.work.faults else ():
                with suppress(InputError, Undecided):
                    self.within(work, claim, number)
        return self.under[given]

    def spelt(self, x: Term) -> Term:
        """x with a Σ for its dots, and with the model's own name for the discount."""
        letter = self.mdp.notation.discount
        renamed = letter not in self.mdp.vocabulary.symbols and self.mdp.ranges.discount
        return dots_summed(substitute(x, {Sym(letter): Sym(renamed)}) if renamed else x)

    def within(self, work: Work, claim: Claim, number: int) -> Judgement:
        link = self.spelt(claim.link)
        whole = link if claim.about_first is claim.link else self.spelt(claim.about_first)
        if letters := indices(link, self.mdp):
            return for_every(letters, link, work, number)
        return on_link(link, link if indices(whole, self.mdp) else whole, work, number)


def statements(x: Term, mdp: MDP) -> Iterator[Term]:
    """The statements about numbers that x stands for."""
    expansion = Expansion(mdp)

    def about_numbers(y: Term) -> list[Term]:
        if is_a(y, "and", "or", "not", "=>", "<=>"):
            as_meant = oriented if y.op == "or" else exactly  # one of several roots may be rounded
            return [y.map(lambda part: joined("and", map(as_meant, about_numbers(part))))]
        if choices.is_about_choice(y):
            return choices.comparisons(y, expansion)
        found = about_entries(y, mdp) if isinstance(mdp, LinearQuadratic) else entrywise(y, expansion)
        return list(map(oriented, found))

    return (each for instance in expansion.instances(x) for each in about_numbers(instance))


def on_link(link: Term, whole: Term, work: Work, number: int) -> Judgement:
    """Judges one link of a chain, and keeps what the chain now says of its first expression."""
    mdp = work.setting.mdp
    links = list(statements(link, mdp))
    wholes = links if link == whole else list(statements(whole, mdp))
    pairs = list(zip(links, wholes if len(wholes) == len(links) else links, strict=True))
    judgements = [verdict_on(x, about_first, work) for x, about_first in pairs]
    for (x, about_first), judgement in zip(pairs, judgements, strict=True):
        verdict = judgement.verdict if x is about_first else carried(exactly(about_first), judgement, work)
        work.add(exactly(about_first), verdict, number)
    judgement = gravest(judgements)
    if choices.is_about_choice(whole) and not labelling(whole):
        written = Expansion(mdp)(whole)
        judgement = choices.unattained(written, work.setting) or judgement if judgement.holds else judgement
        work.found |= dict.fromkeys(choices.subjects(written, mdp), judgement.verdict)
    return judgement


def carried(about_first: Term, last_link: Judgement, work: Work) -> Verdict:
    """How a chain stands from its first expression to here."""
    if work.setting.decide(about_first):
        return "correct"
    earlier = [Judgement(fact.verdict) for fact in work.starting[about_first.children[0]][-1:]]
    return gravest([last_link, *earlier]).verdict


def indices(x: Term, mdp: MDP) -> list[Sym]:
    letters = {y for y in free_symbols(x) if y.name in INDICES and y.name not in mdp.vocabulary.symbols}
    if letters and any(is_a(y, "matrix", "tuple") for y in subterms(x)):
        letters.discard(Sym("T"))
    return sorted(letters, key=repr)


def for_every(letters: list[Sym], x: Term, work: Work, number: int) -> Judgement:
    """A statement about any T or k is refuted by an instance, or else proved with the letter kept."""
    region = work.setting.region
    allowed = (
        islice((n for n in INSTANCES if not region.where(equation(y, n)).is_empty()), 3) for y in letters
    )
    for numbers in islice(product(*map(list, allowed)), 9):
        chosen: dict[Term, Term] = dict(zip(letters, map(term, numbers), strict=True))
        instance, at = substitute(x, chosen), joined("and", (equation(*pair) for pair in chosen.items()))
        judgement = on_link(instance, instance, work, number)
        if judgement.verdict != "correct" or region.implies(at):
            shown = judgement.counterexample and ("Take ", at, ". ", *judgement.counterexample)
            return replace(judgement, counterexample=shown, repaired=None)
    if not is_proved(letters, x, work.setting):
        raise Undecided(f"it was neither refuted for a small {to_text(letters[0])}, nor proved for all")
    return Judgement("correct")


def is_proved(letters: list[Sym], x: Term, setting: Setting) -> bool:
    """By algebra or, for a statement about sweep k, as the model's own recursion, which no sweep changes."""
    swept = {
        y: y.steps
        for y in subterms(x)
        if isinstance(y, Quantity) and y.steps and free_symbols(y.steps) and not y.kind.startswith("G")
    }
    if not swept:
        return all(setting.decide(exactly(each)) for each in statements(x, setting.mdp))

    def without_steps(y: Term) -> Term:
        return replace(y, steps=None) if isinstance(y, Quantity) and y in swept else y.map(without_steps)

    k, bare = letters[0], without_steps(x)
    if len(letters) > 1 or k in free_symbols(bare) or any(variables(evaluate(n - k)) for n in swept.values()):
        return False

    def is_recursion(each: Term) -> bool:
        own = (equation for y in unknowns(each) for equation in model_equations(setting.mdp, y))
        return any(rearranges(each, equation, setting) for equation in own)

    return all(map(is_recursion, statements(substitute(x, {k: term(3)}), setting.mdp)))
