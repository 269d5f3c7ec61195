"""The rules of inference. Each returns if its step follows, and otherwise raises Refuted or Unknown."""

from collections.abc import Iterable

from symmdp.errors import InputError
from symmdp.proof.arithmetic import does_follow, follows
from symmdp.proof.axioms import is_axiom
from symmdp.proof.certificates.finite import require_finite
from symmdp.proof.context import Context, supposable
from symmdp.proof.derivation import Step
from symmdp.proof.language import (
    FIXED_SETS,
    INFINITE_SETS,
    NATURALS,
    Bindings,
    body_at,
    bounds,
    conjuncts,
    head,
    instance,
    is_function,
    is_limit,
    is_random,
    keep_constants,
    membership,
)
from symmdp.proof.verdict import Refuted, Unknown, require
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    GIVEN,
    ZERO,
    Apply,
    Binder,
    Sym,
    Term,
    apply,
    equation,
    free_symbols,
    subterms,
)

NOT_NUMBERS = ("oo", "undefined", "dots", "matrix", "set", "tuple")


def algebra(context: Context, step: Step) -> None:
    """The statement follows from the premises by logic and arithmetic."""
    follows(context, step.premises, step.statement)


def instantiate(context: Context, step: Step) -> None:
    """The first premise, ∀x: P(x), gives P at the witnesses."""
    require(bool(step.premises), "there is no premise to instantiate")
    general = step.premises[0]
    for value in step.witness:
        if not isinstance(general, Binder) or general.op != "forall":
            raise Refuted(f"{to_text(general)} has no variable to instantiate")
        _discharge(context, step, membership(value, general), "it needs")
        general = instance(
            general.body, _bindings(context, step, [equation(general.variable, value)], [general])
        )
    require_finite(context, general, *step.witness)
    follows(context, [*step.premises[1:], general], step.statement)


def cite(context: Context, step: Step) -> None:
    """An instance of an axiom, or of a theorem that checks. The witnesses read x = … or f(k) = …."""
    if (lemma := step.cites) is None or lemma.model is not None:
        raise Refuted("the step cites no general theorem")
    if is_axiom(lemma):
        context.axioms.add(lemma.name)
    elif lemma.verdict == "verified":
        context.axioms.update(lemma.finding.axioms)
    else:
        failure = Refuted if lemma.verdict == "refuted" else Unknown
        raise failure(f"{lemma.name} is not proved: {lemma.finding.reason}")
    bindings = _bindings(context, step, step.witness, [*lemma.hypotheses, lemma.claim])
    *hypotheses, claim = (instance(x, bindings) for x in (*conjuncts(*lemma.hypotheses), lemma.claim))
    require_finite(context, *hypotheses, claim)
    for hypothesis in hypotheses:
        _discharge(context, step, hypothesis, f"{lemma.name} needs")
    follows(context, [*step.premises, claim], step.statement)


def supposing(context: Context, step: Step) -> Context:
    """To prove A ⇒ B, suppose A…"""
    match step.statement:
        case Apply("=>", (condition, _)):
            return context.assuming(supposable(condition))
    raise Refuted("the statement is not an implication")


def assume(context: Context, step: Step) -> None:
    """…and derive B."""
    follows(context, step.premises, step.statement.children[1])


def for_arbitrary_values(context: Context, step: Step) -> Context:
    """To prove ∀x: P(x), let the witness be an arbitrary value…"""
    general = step.statement
    for variable in step.witness:
        if not isinstance(general, Binder) or general.op != "forall":
            raise Refuted(f"{to_text(general)} has no variable to generalise")
        context = arbitrary(context, variable, membership(variable, general), general)
        general = body_at(general, variable)
    return context


def generalise(context: Context, step: Step) -> None:
    """…and derive P for it."""
    general = step.statement
    for variable in step.witness:
        assert isinstance(general, Binder)
        general = body_at(general, variable)
    follows(context, step.premises, general)


def for_each_term(context: Context, step: Step) -> Context:
    """To compare two sums, maxima or limits over one range, let the witness be arbitrary in that range…"""
    left, right = _comparable(step)
    outside = [premise for premise in step.premises if premise in context.facts]
    exists = [apply("converges", side) for side in (left, right)]
    inherited = is_limit(left) and step.statement == equation(left, right)  # then one limit gives the other
    if not (inherited and any(does_follow(context, outside, one) for one in exists)):
        follows(context, outside, apply("and", *exists))
    return arbitrary(context, step.witness[0], membership(step.witness[0], left), step.statement)


def termwise(context: Context, step: Step) -> None:
    """…and compare their terms."""
    assert isinstance(step.statement, Apply)
    terms = (body_at(side, step.witness[0]) for side in _comparable(step))
    follows(context, step.premises, apply(step.statement.op, *terms))


def induction(context: Context, step: Step) -> None:
    """P(n), where the witness n is an arbitrary natural number, from P(0) and P(n) ⇒ P(n + 1)."""
    require(len(step.witness) == 1, "induction needs one variable")
    n, statement = step.witness[0], step.statement
    declared = apply("in", n, NATURALS)
    require(declared in context.assumptions, f"{to_text(n)} is not declared to be a natural number")
    arbitrary(context, n, declared, ZERO)
    _discharge(context, step, instance(statement, {n: ZERO}), "the base case is")
    _discharge(
        context, step, apply("=>", statement, instance(statement, {n: n + 1})), "the inductive step is"
    )


def _comparable(step: Step) -> tuple[Binder, Binder]:
    match step.statement, step.witness:
        case Apply("=" | "<=" | ">=", (Binder() as left, Binder() as right)), (_,):
            if left.op == right.op and bounds(left) == bounds(right):
                return left, right
    raise Refuted("the statement does not compare two sums, maxima or limits over one range")


def arbitrary(context: Context, variable: Term, declaration: Term, statement: Term) -> Context:
    """Declare a variable about which nothing else is assumed, so that what holds for it holds for any."""
    if context.model is not None:
        raise Unknown("a derivation about one model generalises only by citing a theorem")
    name = to_text(variable)
    require(isinstance(variable, Sym) and variable not in FIXED_SETS, f"{name} is not a variable")
    require(variable not in free_symbols(statement), f"{name} already has a meaning in the statement")
    for assumption in context.assumptions:
        if variable in free_symbols(assumption) and assumption not in conjuncts(declaration):
            raise Refuted(f"{name} is not arbitrary, since {to_text(assumption)} is assumed")
    return context.assuming(supposable(declaration))


def _discharge(context: Context, step: Step, condition: Term, role: str) -> None:
    try:
        follows(context, step.premises, condition)
    except (Refuted, Unknown, InputError) as error:
        raise type(error)(f"{role} {to_text(condition)}, but {error}") from None


def _bindings(context: Context, step: Step, witness: Iterable[Term], statements: list[Term]) -> Bindings:
    """The substitution that the witnesses describe, provided that it keeps the statements true."""
    parts = [part for statement in statements for part in subterms(statement)]
    sets = {x.bounds[0] for x in parts if isinstance(x, Binder) and len(x.bounds) == 1}
    sets |= {x.args[1] for x in parts if isinstance(x, Apply) and x.op == "in"}
    bindings: dict[Term, Term] = {}
    for binding in witness:
        require(isinstance(binding, Apply) and binding.op == "=", f"{to_text(binding)} is not a substitution")
        pattern, value = binding.children
        arguments = [x for x in pattern.children if x != GIVEN]
        distinct = len({x for x in arguments if isinstance(x, Sym) and not is_random(x)}) == len(arguments)
        replaceable = (isinstance(pattern, Sym) or is_function(pattern)) and distinct
        replaceable &= not FIXED_SETS & {pattern, *arguments} and head(pattern) not in map(head, bindings)
        require(replaceable, f"{to_text(pattern)} cannot be replaced")
        finite = isinstance(value, Sym) and value not in INFINITE_SETS
        require(pattern not in sets or finite, f"{to_text(value)} is not a finite set")
        _require_number(context, step, value, set(arguments))
        bindings[pattern] = value
    keep_constants(statements, bindings)
    return bindings


def _require_number(context: Context, step: Step, x: Term, bound: set[Term]) -> None:
    """A variable stands for a number: never for ∞, a matrix, or a limit that may not exist."""
    require(not (isinstance(x, Apply) and x.op in NOT_NUMBERS), f"{to_text(x)} is not a number")
    if is_limit(x):
        require(None if bound & free_symbols(x) else True, f"{to_text(x)} fails to converge somewhere")
        _discharge(context, step, apply("converges", x), "it needs")
    else:
        for child in x.children:
            _require_number(context, step, child, bound | {x.variable} if isinstance(x, Binder) else bound)
