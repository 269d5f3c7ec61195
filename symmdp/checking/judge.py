"""The verdict on each claim about a model: the first of correct, rounded, follows and wrong that applies."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product

from symmdp.algebra import Rational, evaluate, to_term, variables
from symmdp.answers.optimal import attains
from symmdp.checking import choices
from symmdp.checking.diagnosis import diagnose
from symmdp.checking.dots import dots_summed
from symmdp.checking.equations import model_equations
from symmdp.checking.expansion import Expansion, labelling
from symmdp.checking.following import Fact, Work, rearranges
from symmdp.checking.lines import LINKS, Claim
from symmdp.checking.rounding import exactly, from_exact_numbers, oriented, to_the_decimals
from symmdp.checking.truth import Setting, unknowns
from symmdp.checking.vectors import MATRICES, entrywise
from symmdp.checking.verdicts import Judgement, Undecided, Verdict, gravest
from symmdp.errors import InputError
from symmdp.model import MDP
from symmdp.syntax import Vocabulary, to_text
from symmdp.syntax.term import (
    Apply,
    Num,
    Quantity,
    Sym,
    Term,
    Words,
    equation,
    free_symbols,
    joined,
    operands,
    substitute,
    subterms,
    term,
)

INDICES = ("T", "t", "k", "n", "H", "N")  # stand for any whole number, unless they are parameters
INSTANCES = (2, 1, 3)


def vocabulary_of(mdp: MDP) -> Vocabulary:
    """The model's names, with the letters that any working may use."""
    known = mdp.vocabulary
    return replace(
        known, symbols=tuple(dict.fromkeys((*known.symbols, *INDICES, *MATRICES, mdp.notation.discount)))
    )


class Judge:
    def __init__(self, mdp: MDP) -> None:
        self.mdp = mdp
        self.works: dict[tuple[Term, ...], Work] = {}
        self.stated: list[tuple[Claim, int]] = []
        self.found: dict[Term, Verdict] = {}  # the quantities that the working has given a value

    def judge(self, claim: Claim, number: int) -> Judgement:
        work = self.work(claim.given)
        judgement = self.within(work, claim, number)
        if not claim.given:
            self.stated.append((claim, number))
        return judgement

    def work(self, given: tuple[Term, ...]) -> Work:
        """The working so far, under some assumptions. One such as γ = 1 makes a new model."""
        if given not in self.works:
            self.works[given] = work = Work(self.setting(given))
            for claim, number in self.stated if given else ():
                with suppress(InputError, Undecided):
                    self.within(work, claim, number)
        return self.works[given]

    def setting(self, given: tuple[Term, ...]) -> Setting:
        conditions = [link for condition in given for link in operands(self.spelt(condition), "and")]
        fixing = {
            x: x.children for x in conditions if isinstance(x, Apply) and x.op == "=" and not unknowns(x)
        }
        point = {
            name.name: value
            for name, value in fixing.values()
            if isinstance(name, Sym)
            and name.name in self.mdp.parameters
            and not free_symbols(value)
            and "sqrt" not in repr(value)
            and "root" not in repr(value)
        }
        mdp = self.mdp.at(point)
        setting = Setting(mdp, mdp.domain)
        if conditions:
            setting = Setting(mdp, mdp.domain.where(*(setting.closed(Expansion(mdp)(x)) for x in conditions)))
            if setting.region.is_empty():
                raise InputError(f"{to_text(joined('and', given))} holds nowhere in the parameter range")
        return setting

    def spelt(self, x: Term) -> Term:
        """x with a Σ for its dots, and with the model's own name for the discount."""
        letter = self.mdp.notation.discount
        renamed = letter not in self.mdp.vocabulary.symbols and self.mdp.ranges.discount
        return dots_summed(substitute(x, {Sym(letter): Sym(renamed)}) if renamed else x)

    def within(self, work: Work, claim: Claim, number: int) -> Judgement:
        link, whole = self.spelt(claim.link), self.spelt(claim.about_first)
        if indices := self.indices(link, work.setting.mdp):
            return self.for_every(indices, link, work, number)
        statements = list(self.statements(link, work.setting))
        wholes = (
            statements
            if link == whole or self.indices(whole, work.setting.mdp)
            else list(self.statements(whole, work.setting))
        )
        paired = wholes if len(wholes) == len(statements) else statements
        judgements = [verdict_on(x, about, work) for x, about in zip(statements, paired, strict=True)]
        for x, about, judgement in zip(statements, paired, judgements, strict=True):
            self.record(
                about,
                judgement.verdict if x is about else None,
                judgement.verdict,
                work,
                number,
                not claim.given,
            )
        judgement = gravest(judgements)
        return self.attained(link, work.setting) or judgement if judgement.holds else judgement

    def record(
        self, x: Term, verdict: Verdict | None, of_link: Verdict, work: Work, number: int, general: bool
    ) -> None:
        x = exactly(x)
        if not (isinstance(x, Apply) and x.op in LINKS):
            return
        if verdict is None:
            earlier = [fact.verdict for fact in work.starting[x.args[0]][-1:]]
            verdict = (
                "correct" if work.setting.decide(x) else gravest(map(Judgement, [of_link, *earlier])).verdict
            )
        if verdict != "undecided":
            work.add(Fact(x, verdict, number))
        if general and x.op == "=" and unknowns(x) == [x.args[0]] and not unknowns(x.args[1]):
            self.found[x.args[0]] = verdict

    def statements(self, x: Term, setting: Setting) -> Iterator[Term]:
        """The statements about numbers that x stands for."""
        expansion = Expansion(setting.mdp)
        for instance in expansion.instances(x):
            if isinstance(instance, Apply) and any(map(choices.is_choice, instance.args)):
                yield from choices.comparisons(instance, expansion)
            else:
                yield from map(oriented, entrywise(instance, expansion))

    def indices(self, x: Term, mdp: MDP) -> list[Sym]:
        letters = {y for y in free_symbols(x) if y.name in INDICES and y.name not in mdp.vocabulary.symbols}
        transposes = (
            any(getattr(y, "op", "") in ("matrix", "tuple") for y in subterms(x)) if letters else False
        )
        return sorted(letters - ({Sym("T")} if transposes else set()), key=repr)

    def for_every(self, indices: list[Sym], x: Term, work: Work, number: int) -> Judgement:
        """A statement about any T or k is refuted by an instance, or else proved with the letter kept."""
        for numbers in product(INSTANCES, repeat=len(indices)) if len(indices) < 3 else ():
            chosen = dict(zip(indices, map(term, numbers), strict=True))
            instance = substitute(x, chosen)  # type: ignore[arg-type]
            judgement = self.within(work, Claim(instance, instance, (x,)), number)
            if judgement.verdict != "correct":
                at = joined("and", (equation(*pair) for pair in chosen.items()))
                return replace(
                    judgement,
                    counterexample=judgement.counterexample
                    and ("With ", at, ": ", *judgement.counterexample),
                )
        stepped = [
            y
            for y in subterms(x)
            if isinstance(y, Quantity) and y.steps and free_symbols(y.steps) and y.kind[0] != "G"
        ]
        if stepped:
            proved = self.by_definition(x, indices, stepped, work.setting)
        else:
            proved = all(work.setting.decide(exactly(each)) for each in self.statements(x, work.setting))
        if not proved:
            raise Undecided(f"it holds for small {to_text(indices[0])}, but was not proved for all")
        return Judgement("correct")

    def by_definition(self, x: Term, indices: list[Sym], stepped: list[Quantity], setting: Setting) -> bool:
        """Whether x is the model's own recursion, which is the same at every sweep."""
        bare = substitute(x, {y: replace(y, steps=None) for y in stepped})
        offsets = [evaluate(y.steps - indices[0]) for y in stepped if y.steps]
        if len(indices) > 1 or indices[0] in free_symbols(bare) or variables(*offsets):
            return False
        return all(
            any(
                rearranges(each, own, setting)
                for y in unknowns(each)
                for own in model_equations(setting.mdp, y)
            )
            for each in self.statements(substitute(x, {indices[0]: term(INSTANCES[0])}), setting)
        )

    def attained(self, x: Term, setting: Setting) -> Judgement | None:
        """At γ = 1 an action may tie, and yet be taken by no optimal policy. Says so if it is."""
        mdp = setting.mdp
        if (
            mdp.discount != 1
            or labelling(x)
            or not (isinstance(x, Apply) and any(map(choices.is_choice, x.args)))
        ):
            return None
        taken = choices.commitments(x.map(Expansion(mdp)), mdp)  # type: ignore[arg-type]
        if not taken or (outcome := attains(mdp, taken)):
            return None
        if outcome is None:
            raise Undecided("it is not known whether an optimal policy takes these actions")
        return Judgement("wrong", ("This ties for one step, but a policy that does it never attains V*.",))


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
    if from_exact_numbers(statement, setting, exact_sources(statement, work)):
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
    opening: Words = ("At ", joined("and", at), ", the ") if at else ("The ",)
    if not (isinstance(statement, Apply) and statement.op in LINKS):
        return ("It fails at ", joined("and", at), ".") if at else ()
    shown = []
    for side in statement.args:
        try:
            shown.append(to_term(setting.exact(side, {}, point), decimals=setting.mdp.decimals))
        except (Undecided, ZeroDivisionError):
            shown.append(substitute(setting.closed(side), dict(x.args for x in at)))  # type: ignore[misc]
    if statement.op != "=":
        return (*opening, "claim ", statement, " would need ", Apply(statement.op, tuple(shown)), ".")
    return (*opening, "left side is ", shown[0], " and the right side is ", shown[1], ".")
