"""A theorem at particular values, or for a particular model."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count
from math import floor, log

from symmdp.algebra import Exact, Rational, evaluate, power, to_term, variable
from symmdp.errors import InputError, suggestion
from symmdp.explain.theorems.library import theorem
from symmdp.explain.theorems.setting import ENDS_AT_ZERO
from symmdp.explain.theorems.sources import with_values
from symmdp.model import MDP
from symmdp.proof.arithmetic import does_follow
from symmdp.proof.certificates.dynamics import dynamics, reward_range
from symmdp.proof.context import Context
from symmdp.proof.derivation import Derivation, Step
from symmdp.proof.language import FIXED_SETS, conjuncts, fresh, instance, is_expectation, is_function
from symmdp.proof.reading import read
from symmdp.proof.verdict import judge
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    RELATIONS,
    ZERO,
    Apply,
    Name,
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
    term,
)

GAMMA = Sym("gamma")
OF_THE_MODEL = "R_", "p", "P"


def instantiated(general: Derivation, values: Mapping[str, Term], mdp: MDP | None = None) -> Derivation:
    """The theorem's claim at these values. Each hypothesis is confirmed, kept if it is open, or refused."""
    if general.model is not None:
        raise InputError(f"{general.name} is about one model, and takes neither values nor another model")
    bindings = _bindings(general, values, mdp)
    new_discount = mdp is None and GAMMA in free_symbols(joined("and", values.values()))
    kept = {read("0 <= gamma < 1"): "discount"} if new_discount else {}
    context, steps = Context.of(mdp, tuple(kept)), []
    for hypothesis, label in zip(general.hypotheses, general.labels, strict=True):
        needed = instance(hypothesis, bindings)
        if step := _confirmed(context, needed):
            if step.rule != "algebra" or free_symbols(needed):  # 0 ≤ 0.9 goes without saying
                steps.append(replace(step, reason=(label or "the hypothesis holds", *step.reason)))
        elif _is_broken(context, needed):
            stated = f'"{label}", {to_text(hypothesis)}' if label else to_text(hypothesis)
            here = to_text(needed) if needed != hypothesis else "it"
            raise InputError(f"{general.name} has the hypothesis {stated}, and here {here} does not hold")
        else:
            kept[needed] = label
    witness, premises = (
        tuple(equation(*pair) for pair in bindings.items()),
        (*kept, *(x.statement for x in steps)),
    )
    claim, reason = instance(general.claim, bindings), with_values((general.name,), witness)
    last = _tidied(context, Step(claim, "cite", premises, reason, witness=witness, cites=general))
    title = (*general.title, f": {mdp.name}") if mdp and mdp.name else general.title
    return Derivation(title, last.statement, (*steps, last), tuple(kept), mdp, labels=tuple(kept.values()))


def with_potential(proof: Derivation, potential: Mapping[Hashable, Term]) -> Derivation:
    """A theorem about shaping, for one potential of its model. A state that is left out has potential 0."""
    if (mdp := proof.model) is None or not any(is_a(x, "Phi") for x in subterms(proof.claim)):
        raise InputError("a potential Φ is for potential-shaping, stated for a model")
    values = dict.fromkeys(mdp.states, ZERO) | {mdp.state(s): value for s, value in potential.items()}
    stated = {s: equation(apply("Phi", Name(mdp.label(s))), value) for s, value in values.items()}
    for s in mdp.terminal:
        if not does_follow(Context.of(mdp), (), equation(values[s], ZERO)):
            raise InputError(
                f'potential-shaping has the hypothesis "{ENDS_AT_ZERO}", and here {to_text(stated[s])}'
            )
    hypotheses = (*proof.hypotheses, joined("and", stated.values()))
    return replace(proof, hypotheses=hypotheses, labels=(*proof.labels, "the potential"))


def _tidied(context: Context, step: Step) -> Step:
    """The step with its numbers worked out, and the statement as it was folded inside."""
    rounded = {x: found for x in subterms(step.statement) if (found := _whole_steps(x))}
    whole = substitute(step.statement, {x: found.witness[0].children[1] for x, found in rounded.items()})
    if (simpler := _simplified(context, whole)) == step.statement:
        return step
    detail = (step, *rounded.values())
    return Step(simpler, "algebra", tuple(x.statement for x in detail), step.reason, substeps=detail)


def _bindings(general: Derivation, values: Mapping[str, Term], mdp: MDP | None) -> dict[Term, Term]:
    statement = joined("and", [general.claim, *general.hypotheses])
    names = sorted(x.name for x in free_symbols(statement) - FIXED_SETS)
    for name in values:
        if name not in names:
            advice = suggestion(name, names) or f"; it has {', '.join(names) or 'none'}"
            raise InputError(f"{general.name} has no variable {name}{advice}")
    found: dict[str, Term] = {}
    if mdp is not None:
        taken = [Sym(name) for name in mdp.vocabulary.symbols]
        found = {name: fresh(Sym(name), [*taken, statement]) for name in names if Sym(name) in taken}
        least, greatest = reward_range(mdp)
        sizes = {"r_min": least, "r_max": greatest, "R_max": apply("max", -least, greatest)}
        found |= {name: _simplified(Context.of(mdp), x) for name, x in sizes.items()}
        found["gamma" if "gamma" in names else "x"] = to_term(mdp.discount, mdp.decimals)
    return {Sym(name): x for name, x in (found | {**values}).items() if name in names and x != Sym(name)}


def _confirmed(context: Context, hypothesis: Term) -> Step | None:
    if does_follow(context, (), hypothesis):
        return Step(hypothesis, "algebra")
    step = Step(hypothesis, "dynamics", reason=(", from the model's rows",))
    return step if context.model and judge(dynamics, context, step).verdict == "verified" else None


def _is_broken(context: Context, hypothesis: Term) -> bool:
    """Whether a hypothesis that could not be confirmed is false, or is one that the model alone settles."""
    if (mdp := context.model) is not None:
        functions = [x for x in subterms(hypothesis) if is_function(x)]
        if mdp.horizon is not None and any(isinstance(x, Quantity) and x.kind == "V" for x in functions):
            return True  # with a horizon, a value depends on the time as well as the state
        settled = all(is_a(x, *OF_THE_MODEL) for x in functions) and not any(
            map(is_expectation, subterms(hypothesis))
        )
        if settled and free_symbols(hypothesis) <= {*FIXED_SETS, *map(Sym, mdp.vocabulary.symbols)}:
            return True
    return does_follow(context, (), apply("not", hypothesis))


def _whole_steps(x: Term) -> Step | None:
    """For a number log(c)/log(x), the step which shows that the next whole number n is no less."""
    match x:
        case Apply("/", (Apply("log", (c,)), Apply("log", (base,)))) if not free_symbols(x):
            with suppress(InputError, ValueError, ZeroDivisionError):
                small, ratio = Rational(evaluate(c)), Rational(evaluate(base))
                guess = max(0, floor(log(float(small)) / log(float(ratio))))
                n = next(n for n in count(guess) if Rational(power(ratio, n)) <= small)
                values: dict[Term, Term] = {Sym("n"): term(n), Sym("x"): base, Sym("c"): c}
                lemma, witness = theorem("enough-steps"), tuple(equation(*pair) for pair in values.items())
                return Step(
                    instance(lemma.claim, values), "cite", (), ("round up",), witness=witness, cites=lemma
                )
    return None


def _simplified(context: Context, x: Term) -> Term:
    """x without the conditions that are sure to hold, and with its arithmetic done where that is shorter."""
    if is_a(x, "=>"):
        conditions = (y for y in conjuncts(x.args[0]) if not does_follow(context, (), y))
        return apply("=>", *(_simplified(context, y) for y in (joined("and", conditions), x.args[1])))
    if is_a(x, "and", *RELATIONS):
        return x.map(lambda part: _simplified(context, part))
    others: dict[Term, Sym] = {}

    def atom(y: Term) -> Exact:
        with suppress(InputError):
            if (value := context.region.value(y)) is not None:
                return value
        return variable(others.setdefault(y, Sym(f"~{len(others)}")).name)

    shorter = substitute(
        to_term(evaluate(x, atom), decimals=_has_decimals(x)), {v: y for y, v in others.items()}
    )
    return min(x, shorter, key=lambda y: len([*subterms(y)]))


def _has_decimals(x: Term) -> bool:
    return any(isinstance(y, Num) and y.places for y in subterms(x))
