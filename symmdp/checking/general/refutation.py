"""A counterexample, as a student is shown it."""

from symmdp.algebra import to_term
from symmdp.checking.general.language import CONSTANTS, GAMMA, is_about_a_model
from symmdp.checking.general.reading import Reading
from symmdp.checking.general.worlds import NAMES, VARIED, Diverges, Evaluation, Point, World
from symmdp.checking.verdicts import Judgement
from symmdp.render.model import listed, model_blocks
from symmdp.syntax.term import RELATIONS, Name, Quantity, Term, Words, apply, equation, is_a, subterms


def refuted(reading: Reading, evaluation: Evaluation, point: Point) -> Judgement:
    world, parts = evaluation.world, [*subterms(reading.claim)]
    values = [equation(x, to_term(point[x])) for x in CONSTANTS if x in parts or x == GAMMA]
    for x, domain in reading.domains.items():
        values.append(
            equation(x, Name(NAMES[domain][int(point[x])]) if domain in NAMES else to_term(point[x]))
        )
    words: Words = ("With ", *listed((x,) for x in values))
    if any(is_a(y, "R_", "G_") for y in parts):
        words += _rewards(reading, world)
    sides = _sides(reading.claim, evaluation, point)
    if not is_about_a_model(reading.claim):
        return Judgement("wrong", counterexample=(*words, ", ", *sides))
    policies = {y.policy or "pi" for y in subterms(reading.whole) if isinstance(y, Quantity)}
    words += (" in the model below, ", *sides)
    return Judgement("wrong", counterexample=words, evidence=model_blocks(world.model(policies)))


def _rewards(reading: Reading, world: World) -> Words:
    letter, first = ("r_", reading.convention.first_reward) if reading.small_rewards else ("R_", 0)
    *early, late = map(to_term, world.sequence[first : VARIED + 1])
    if set(early) == {late}:
        return ", and every reward ", late
    return (
        ", and the rewards ",
        *listed((r,) for r in early),
        " from ",
        apply(letter, 0),
        " on, then always ",
        late,
    )


def _sides(claim: Term, evaluation: Evaluation, point: Point) -> Words:
    if not is_a(claim, *RELATIONS):
        return ("it is false.",)
    try:
        left, right = (to_term(evaluation.value(side, point)) for side in claim.args)
    except Diverges:
        return ("the series has no finite sum.",)
    return "the left side is ", left, " and the right side is ", right, "."
