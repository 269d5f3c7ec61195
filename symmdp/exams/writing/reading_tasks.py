"""Reading what one part asks for."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from symmdp.answers.extensions.listings import OPTIONS as ANALYSES
from symmdp.answers.extensions.listings import Listing
from symmdp.answers.topics import is_whole
from symmdp.checking.working import asked_for
from symmdp.errors import InputError, located
from symmdp.exams.writing import fields
from symmdp.exams.writing.control import Stability
from symmdp.exams.writing.faults import MADE, Fault
from symmdp.exams.writing.lists import Analyse
from symmdp.exams.writing.proofs import Prove
from symmdp.exams.writing.sweeps import Sweep
from symmdp.exams.writing.tasks import MAX_ANSWERS, Ask, Bellman, Task
from symmdp.exams.writing.thresholds import Switch, Threshold
from symmdp.explain.theorems import LIBRARY, theorem
from symmdp.model import MDP
from symmdp.model.control import LinearQuadratic
from symmdp.model.quantities import resolve
from symmdp.model.written import line_of
from symmdp.syntax import parse, parse_quantity
from symmdp.syntax.grammar import is_statement
from symmdp.syntax.term import STABLE, Quantity, Term

# The key that sets each task, and the further keys that it takes.
OPTIONS = {
    "ask": (),
    "bellman": (),
    "threshold": ("where",),
    "sweeps": ("policy", "in-place"),
    "analyse": ("policy", "horizon", "start"),
    "prove": (),
    "error": ("working", "mistake"),
}


def read_task(given: Mapping[str, Any], mdp: MDP | None, fixed: Collection[str]) -> Task | Prove:
    """`fixed` names the parameters that will have values in this part."""
    if len(kinds := [key for key in OPTIONS if key in given]) != 1:
        both = f", not {' and '.join(kinds)}" * bool(kinds)
        raise InputError(f"it needs one of {', '.join(OPTIONS)}{both}")
    kind, x = kinds[0], given[kinds[0]]
    for owner, keys in OPTIONS.items():
        fields.refuse(
            given, (k for k in keys if k not in OPTIONS[kind]), f"goes with {owner}, not with {kind}"
        )
    with located(line_of(x)):
        if kind == "prove":
            return _prove(given)
        if mdp is None:
            raise InputError(f"{kind} needs a model: give the question one, or ask for a fresh one")
        if kind in ("bellman", "sweeps", "analyse") and isinstance(mdp, LinearQuadratic):
            raise InputError(f"{kind} needs a list of states; of a linear-quadratic system, ask for P or K")
        match kind:
            case "ask":
                return Ask(tuple(_quantity(each, mdp) for each in fields.texts(x, kind)))
            case "analyse":
                return _analysis(given, mdp)
            case "bellman":
                return _bellman(x, mdp)
            case "threshold":
                return _threshold(given, mdp, fixed)
            case "sweeps":
                return _sweeps(given, mdp)
        return _fault(given, mdp)


def read_conditions(node: object, mdp: MDP) -> tuple[Term, ...]:
    return tuple(_condition(each, mdp) for each in fields.texts(node or [], "a condition"))


def _condition(x: object, mdp: MDP) -> Term:
    with located(line_of(x)):
        if not is_statement(found := parse(fields.text(x, "a condition"), mdp.vocabulary)):
            raise InputError(f"{x} is not a condition, such as Q*(s, a) > Q*(s, b)")
    return _starred(found, mdp)


def _quantity(x: object, mdp: MDP) -> Quantity:
    if str(x).casefold() in ANALYSES:
        raise InputError(f"{x} is not a quantity; write analyse: {x}")
    found = _starred(parse_quantity(fields.text(x, "a quantity"), mdp.vocabulary), mdp)
    assert isinstance(found, Quantity)
    return found


def _starred(x: Term, mdp: MDP) -> Term:
    """A quantity that is optimal for want of a policy is marked so on the paper."""
    if isinstance(x, Quantity):
        return replace(x, policy="*") if x.kind != "Pr" and resolve(mdp, x).policy == "*" else x
    return x.map(lambda child: _starred(child, mdp))


def _prove(given: Mapping[str, Any]) -> Prove:
    name = str(fields.text(given["prove"], "a theorem")).casefold()
    theorem(name)
    if name not in LIBRARY:
        raise InputError(f"{name} is an axiom, and so has no proof")
    fields.refuse(given, ("at", "require"), "does not go with a proof, which is general")
    return Prove(name)


def _analysis(given: Mapping[str, Any], mdp: MDP) -> Analyse:
    topic = fields.option(given["analyse"], "analyse", ANALYSES)
    if policy := given.get("policy"):
        mdp.policy_named(policy := str(fields.text(policy, "a policy")))
    horizon = fields.between(given["horizon"], "the horizon", 1, MAX_ANSWERS) if "horizon" in given else None
    start = mdp.state(fields.text(given["start"], "the start")) if "start" in given else None
    return Analyse(Listing(topic, policy, horizon, start))  # type: ignore[arg-type]


def _bellman(x: object, mdp: MDP) -> Bellman:
    asked = _quantity("V" if fields.SWITCHES.get(str(x).casefold()) else x, mdp)
    if asked.kind not in ("V", "Q"):
        raise InputError(f"bellman takes V or Q, as in V*, Q^safe or V(S0), not {x}")
    return Bellman(asked)


def _threshold(given: Mapping[str, Any], mdp: MDP, fixed: Collection[str]) -> Threshold | Switch:
    if any(sign in fields.text(given["threshold"], "threshold") for sign in "<>=≤≥"):
        raise InputError("threshold names the parameter; put the condition under where")
    name = str(mdp.ranges.name(given["threshold"]))
    if name not in mdp.parameters:
        raise InputError(f"the model fixes {name}; a threshold needs it to be free")
    if any(mdp.ranges.name(key) == name for key in given.get("at", ())):
        raise InputError(f"at fixes {name}, so it has no threshold")
    if others := [other for other in mdp.parameters if other != name and other not in fixed]:
        raise InputError(f"a threshold is in one parameter; fix {' and '.join(others)} under vary or at")
    if "where" in given:
        condition = _condition(given["where"], mdp)
        return Stability(name) if condition == STABLE else Threshold(name, condition)
    if isinstance(mdp, LinearQuadratic):
        raise InputError("give a condition under where, such as stable or P < 3")
    if mdp.is_chain:
        raise InputError("the model has no choice of actions, so give a condition under where")
    return Switch(name)


def _sweeps(given: Mapping[str, Any], mdp: MDP) -> Sweep:
    policy = str(fields.text(given.get("policy", "pi" if mdp.is_chain else "*"), "a policy"))
    if policy != "*":
        mdp.policy_named(policy)
    count = fields.between(given["sweeps"], "the number of sweeps", 1, MAX_ANSWERS)
    return Sweep(count, policy, fields.switch(given.get("in-place", "false"), "in-place"))


def _fault(given: Mapping[str, Any], mdp: MDP) -> Fault:
    asked = _quantity(given["error"], mdp)
    if not is_whole(asked) or asked_for(mdp, asked) != [asked] or asked.kind == "pi":
        raise InputError("error takes the one value that the working arrives at, such as V(S0)")
    if "working" in given:
        if "mistake" in given:
            raise InputError("give the working or name a mistake to make, not both")
        return Fault(asked, "\n".join(fields.texts(given["working"], "the working")), ())
    if asked.kind not in ("V", "Q") or asked.policy == "*":
        raise InputError(
            "working with an error is made for V or Q under a policy; give your own under working"
        )
    chosen = fields.texts(given.get("mistake", list(MADE)), "a mistake")
    return Fault(asked, None, tuple(fields.option(each, "a mistake", MADE) for each in chosen))
