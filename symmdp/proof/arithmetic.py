"""Whether a statement follows from premises by logic and the arithmetic of the real numbers.

Equations among the premises are solved, each for one atom, and substituted. Whatever that leaves is a
question about signs, which the Region decides. A premise that cannot be read is left out, which is safe.
"""

from collections.abc import Iterable

from symmdp.algebra import Exact, Rational, coefficients, numerator, variables
from symmdp.errors import InputError
from symmdp.proof.context import Context, supposable
from symmdp.proof.language import body_at, conjuncts, fresh, membership
from symmdp.proof.matrices import differences
from symmdp.proof.normal import WHOLE, Normaliser, Split, written
from symmdp.proof.verdict import Refuted, Unknown
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    RELATIONS,
    TRUE,
    Apply,
    Binder,
    Sym,
    Term,
    apply,
    equation,
    joined,
    subterms,
)

MAX_CASES = 40  # conditions on which one step is split, one inside another
READINGS = 3  # of the premises: a later equation may simplify the inside of an earlier atom


def follows(context: Context, premises: Iterable[Term], goal: Term, splits: int = 0) -> None:
    """Return if the goal follows. Otherwise raise Refuted or Unknown."""
    known = conjuncts(*premises)
    for premise in known:
        if _has(premise, "=>") and set(conjuncts(premise.children[0])) <= {*known, *context.assumptions}:
            known += conjuncts(premise.children[1])
    plain = []
    for part in conjuncts(goal):
        if part in context.assumptions or (part in known and part in context.facts):
            continue
        if isinstance(part, Binder) and part.op == "forall":
            _for_any_value(context, known, part)
        elif _has(part, "=>"):
            condition, conclusion = part.children
            follows(context.assuming(supposable(condition)), [*known, condition], conclusion, splits)
        else:
            plain.append(part)
    try:
        _decide(context, known, plain)
    except Split as split:
        if splits == MAX_CASES or {split.condition, apply("not", split.condition)} & {*known}:
            raise Unknown(f"could not settle whether {to_text(split.condition)}") from None
        for case in (supposable(split.condition), apply("not", split.condition)):
            follows(context.assuming(case), [case, *known], joined("and", plain), splits + 1)


def does_follow(context: Context, premises: Iterable[Term], goal: Term) -> bool:
    try:
        follows(context, premises, goal)
    except (Refuted, Unknown, InputError, ZeroDivisionError):
        return False
    return True


def _has(x: Term, op: str) -> bool:
    return isinstance(x, Apply) and x.op == op


def _is_atomic(x: Term) -> bool:
    return isinstance(x, Apply) and x.op in (*RELATIONS, "in", "converges")


def _for_any_value(context: Context, premises: list[Term], goal: Binder) -> None:
    """Take an arbitrary value, and read the quantified premises at that same value."""
    x = fresh(Sym(goal.variable.name + "#"), [goal, *premises, *context.assumptions])
    inner = context.assuming(declared := supposable(membership(x, goal)))
    general = [p for p in premises if isinstance(p, Binder) and p.op == "forall"]
    instances = [body_at(p, x) for p in general if does_follow(inner, [declared], membership(x, p))]
    follows(inner, [*premises, declared, *instances], body_at(goal, x))


def _decide(context: Context, premises: list[Term], goals: list[Term]) -> None:
    if not goals:
        return
    reader, failure = Normaliser(context), None
    premises = [p for p in dict.fromkeys(premises) if not isinstance(p, Binder) and p not in reader.declared]
    premises.sort(key=lambda p: (not _has(p, "in"), _has(p, "="), not _is_atomic(p)))
    for _ in range(READINGS):
        before = len(reader.solved), len(reader.region.conditions)
        unread = {premise: reason for premise in premises if (reason := _learn(reader, premise))}
        if not (goals := [goal for goal in goals if goal in unread or goal not in premises]):
            return
        try:
            failure, left = None, [c for goal in goals for c in _conditions(reader, goal) if c != TRUE]
        except (Refuted, Unknown) as error:
            failure, left = error, goals
        if not left:
            return
        progress = before != (len(reader.solved), len(reader.region.conditions))
        if not (progress and (unread or failure or _is_stale(reader))):
            break
        reader.read.clear()
    if failure and not reader.region.is_empty():
        raise failure
    if failure or (found := reader.implies(joined("and", left))):
        return
    if unread:
        raise next(iter(unread.values()))
    if found is None:
        raise Unknown("could not decide whether it follows")
    raise Refuted("it does not follow from the premises")


def _is_stale(reader: Normaliser) -> bool:
    """Whether something that has been solved for stands inside an atom."""
    return not _inside(reader.names).isdisjoint(reader.atoms.get(Sym(v), Sym(v)) for v in reader.solved)


def _inside(atoms: Iterable[Term]) -> set[Term]:
    return {part for atom in atoms for child in atom.children for part in subterms(child)}


def _conditions(reader: Normaliser, x: Term) -> list[Term]:
    if _has(x, "="):
        return [equation(written(d), 0) for d in differences(reader, *x.children) if d]
    return [reader.condition(x)]


def _learn(reader: Normaliser, premise: Term) -> Exception | None:
    """Take in a premise, or give the reason why it could not be read."""
    match premise:
        case Apply("in", (Sym(name), domain)) if domain in WHOLE:
            reader.integers.add(name)
    if premise in reader.parameters.conditions and not _has(premise, "="):
        return None
    reader.in_true_relation = _is_atomic(premise)
    try:
        if _has(premise, "="):
            found = [d for d in differences(reader, *premise.children) if d]
            left = premise.children[0]
            unsolved = [
                d
                for d in found
                if not _solve(reader, d, left.name if isinstance(left, Sym) else reader.names.get(left))
            ]
            conditions: list[Term] = [equation(written(d), 0) for d in unsolved]
        else:
            conditions = conjuncts(reader.condition(premise))
    except (Refuted, Unknown, InputError) as error:
        return error
    finally:
        reader.in_true_relation = False
    if new := [c for c in conditions if c not in reader.region.conditions]:
        reader.region = reader.region.where(*new)
    return None


def _solve(reader: Normaliser, zero: Exact, preferred: str | None) -> bool:
    """Solve `zero` = 0 for a variable whose coefficient is never 0, and that no atom has inside it."""
    zero = numerator(reader.substituted(zero))
    atoms = {name: reader.atoms.get(Sym(name), Sym(name)) for name in variables(zero)}
    inside, doubtful = _inside(atoms.values()), []
    for name in sorted(atoms, key=lambda name: (name != preferred, isinstance(atoms[name], Sym))):
        if atoms[name] not in inside and len(linear := coefficients(zero, name)) == 2:
            if isinstance(linear[1], Rational):
                reader.solved[name] = -linear[0] / linear[1]
                return True
            doubtful += [] if isinstance(atoms[name], Sym) else [(name, linear[0], linear[1])]
    for name, constant, slope in doubtful:
        if reader.holds(slope, "!="):
            reader.solved[name] = -constant / slope
            return True
    return not zero
