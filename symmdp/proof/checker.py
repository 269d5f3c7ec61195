"""The checker: every step follows by its rule from what is already established, and the claim is reached."""

from collections.abc import Callable

from symmdp.errors import InputError
from symmdp.proof import rules
from symmdp.proof.arithmetic import does_follow
from symmdp.proof.certificates import (
    averages,
    chance_rules,
    classes,
    dynamics,
    model_rules,
    optimal_rule,
    returns,
)
from symmdp.proof.certificates.finite import require_finite
from symmdp.proof.context import Context
from symmdp.proof.derivation import Derivation, Step
from symmdp.proof.language import conjuncts
from symmdp.proof.verdict import Finding, Refuted, Unknown, judge, require
from symmdp.syntax import to_text
from symmdp.syntax.term import FALSE, Binder, Sym, Term, subterms

Rule = Callable[[Context, Step], None]
CONTRADICTORY = "the hypotheses contradict one another"

LOGIC: dict[str, Rule] = {
    "algebra": rules.algebra,
    "assume": rules.assume,
    "cite": rules.cite,
    "generalise": rules.generalise,
    "induction": rules.induction,
    "instantiate": rules.instantiate,
    "termwise": rules.termwise,
}
RULES: dict[str, Rule] = LOGIC | {
    "backward induction": model_rules.backward_induction,
    "definition": model_rules.definition,
    "dynamics": dynamics.dynamics,
    "long run": averages.long_run,
    "optimal": optimal_rule.optimal,
    "period": classes.period,
    "policy": optimal_rule.policy,
    "return": returns.returns,
    "plans": chance_rules.plans,
    "probability": chance_rules.probability,
    "solution": model_rules.solution,
}

# These rules assume something for their substeps and premises.
SCOPES: dict[str, Callable[[Context, Step], Context]] = {
    "assume": rules.supposing,
    "generalise": rules.for_arbitrary_values,
    "termwise": rules.for_each_term,
}


def check(derivation: Derivation) -> Finding:
    """The verdict on a derivation, with the step that fails or the axioms that it rests on."""
    axioms: set[str] = set()
    finding = judge(_check, derivation, axioms)
    return Finding("verified", axioms=tuple(sorted(axioms))) if finding.verdict == "verified" else finding


def _check(derivation: Derivation, axioms: set[str]) -> None:
    _require_plain_names(*derivation.hypotheses)
    context = Context.of(derivation.model, derivation.hypotheses)
    require(not (derivation.hypotheses and does_follow(context, derivation.hypotheses, FALSE)), CONTRADICTORY)
    for number, step in enumerate(derivation.steps, 1):
        check_step(context, step, str(number))
    _require_established(context, derivation.claim, "no step establishes the claim")
    require_finite(context, *context.formal.intersection(conjuncts(derivation.claim)))
    if derivation.hypotheses:
        require(not context.assuming(derivation.claim).region.is_empty(), CONTRADICTORY)
    axioms |= context.axioms


def check_step(context: Context, step: Step, number: str) -> None:
    """Add the step's statement to the facts, or raise an error that gives the step's number."""

    def at_step(action: Callable[[], Context | None]) -> Context:
        try:
            return action() or context
        except (Refuted, Unknown, InputError, ZeroDivisionError) as error:
            failure = Refuted if isinstance(error, Refuted | ZeroDivisionError) else Unknown
            raise failure(f"step {number}, {to_text(step.statement)}: {error}") from None

    inner = at_step(lambda: SCOPES[step.rule](context, step)) if step.rule in SCOPES else context
    for k, substep in enumerate(step.substeps, 1):
        check_step(inner, substep, f"{number}.{k}")
    at_step(lambda: _apply(inner, step))
    context.facts.update(conjuncts(step.statement))


def _apply(context: Context, step: Step) -> None:
    if step.rule not in RULES:
        raise Unknown(f"there is no rule called {step.rule}")
    _require_plain_names(step.statement, *step.witness)
    for premise in step.premises:
        _require_established(context, premise, "it rests on what is neither a hypothesis nor established")
    if step.rule in (*LOGIC, "definition", "return"):  # no other rule uses its premises
        require_finite(context, *filter(context.is_formal, conjuncts(*step.premises)))
    if step.rule in LOGIC:
        shown = conjuncts(*step.statement.children if step.rule == "assume" else [step.statement])
        require_finite(context, *(x for x in shown if x not in context.facts or context.is_formal(x)))
    RULES[step.rule](context, step)


def _require_plain_names(*terms: Term) -> None:
    parts = (x.variable if isinstance(x, Binder) else x for term in terms for x in subterms(term))
    if any(isinstance(x, Sym) and x.name.startswith("#") for x in parts):
        raise Refuted("a name that starts with # is kept for the checker's own atoms")


def _require_established(context: Context, statement: Term, otherwise: str) -> None:
    for part in conjuncts(statement):
        if part not in context.facts:
            raise Refuted(f"{otherwise}: {to_text(part)}")
