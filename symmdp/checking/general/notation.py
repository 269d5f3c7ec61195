"""From a course's notation to the few symbols of `language`.

Where courses differ, as on whether r_t is R_t or R_{t+1}, a line has several readings. One true one will do.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from symmdp.checking.general.expectations import expectation, probability
from symmdp.checking.general.language import (
    GAMMA,
    R_MAX,
    R_MIN,
    after,
    chance,
    domain_of,
    mark,
    outcome,
    over,
    reward_chance,
    td_error,
    under,
)
from symmdp.checking.verdicts import Undecided
from symmdp.proof.language import NATURALS, STATES, UNDERSTOOD, fresh
from symmdp.syntax import to_text
from symmdp.syntax.term import (
    GIVEN,
    INFINITY,
    RELATIONS,
    ZERO,
    Apply,
    Binder,
    Num,
    Quantity,
    Sym,
    Term,
    apply,
    free_symbols,
    is_a,
    joined,
    subterms,
)

ARITHMETIC = "+", "*", "neg", "/", "^", "max", "min", "abs", "sqrt", "log", "ceil", "floor", "cases", "oo"
LOGIC = *RELATIONS, "in", "and", "or", "not", "=>", "<=>"
POLICIES = "pi", "pi'", "*"
T = Sym("T")


@dataclass(frozen=True)
class Convention:
    policy: str = "pi"  # of an unmarked V, Q or E
    first_reward: int = 1  # r_t is R_{t + first_reward}
    capital_is_return: bool = False  # R_t is the return, as it may be beside r_t
    largest_size: bool = False  # R_max bounds |R_t|, and is not r_max
    episodic: bool = False  # G_t ends at time T
    on_entry: bool = False  # R(s) is paid for arriving in s, and not for leaving it

    @property
    def remarks(self) -> list[str]:
        """The choices that a reader should be told of."""
        unusual = {
            "R_t is read as the return": self.capital_is_return,
            "R_max is read as a bound on the size of a reward": self.largest_size,
            "the episode is taken to end at time T": self.episodic,
            "R(s) is read as the reward for entering s": self.on_entry,
        }
        return [remark for remark, chosen in unusual.items() if chosen]

    def __call__(self, x: Term) -> Term:
        match x:
            case Num():
                return x
            case Sym():
                return self._symbol(x)
            case Binder():
                return self._binder(x)
            case Quantity():
                return self._quantity(x)
            case Apply("norm", (body,)):
                return over("max", STATES, lambda s: apply("abs", self(_at(body, s))), body)
            case Apply(op) if op in (*ARITHMETIC, *LOGIC):
                return x.map(self)
            case Apply(op) if op.split("_")[0] == "E":
                return expectation(x, self, op[2:] or self.policy)
            case Apply("Pr" | "P" | "p", (event, *_)) if is_a(event, "=", "and"):
                return self(probability(x))
            case Apply(op, (index,)) if op.endswith("_") and not is_a(index, "tuple"):
                return self._at_time(x, self(index))
            case Apply(op, args):
                return self._dynamics(x, op, [arg if arg == GIVEN else self(arg) for arg in args])
        raise _unknown(x)

    def _symbol(self, x: Sym) -> Term:
        if x.name == "R_max":
            return apply("max", R_MAX, -R_MIN) if self.largest_size else R_MAX
        if x.name in ("G", "R"):
            return self(apply("G_", 0))
        if x.name in ("P", "I", "S", "A") or x.name.endswith(("_pi", "_*")):
            raise _unknown(x)
        return R_MIN if x.name == "R_min" else x

    def _at_time(self, x: Apply, t: Term) -> Term:
        match x.op:
            case "S_" | "s_" | "A_" | "a_":
                return Sym(x.op + to_text(t).replace(" ", ""))
            case "r_":
                return apply("R_", t + 1 if self.first_reward else t)
            case "R_" if not self.capital_is_return:
                return apply("R_", t)
            case "G_" | "R_" if self.episodic:
                k = fresh(Sym("k"), [t])
                return Binder("sum", k, (t + 1, T), GAMMA ** (k - t - 1) * apply("R_", k))
            case "G_" | "R_":
                return apply("G_", t)
            case "delta_":
                return self(td_error(x.args[0]))
        raise _unknown(x)

    def _binder(self, x: Binder) -> Term:
        if x.variable == Sym("pi"):
            if x.op == "max" and isinstance(x.body, Quantity) and x.body.kind in ("V", "Q"):
                return self(replace(x.body, policy="*"))
            raise _unknown(x)
        body, limits = self(x.body), tuple(map(self, x.bounds if len(x.bounds) == 2 else ()))
        if x.op == "lim" and x.bounds == (INFINITY,):
            if isinstance(body, Binder) and body.op == "sum" and _ends_near(body, x.variable):
                return replace(body, bounds=(body.bounds[0], INFINITY))
            return replace(x, body=body)
        domain = domain_of(x.variable, body) or UNDERSTOOD.get(x.variable.name[0])
        if limits and x.op != "lim":
            return Binder(x.op, x.variable, limits, body)
        if domain is None or x.bounds not in ((), (domain,)) or x.op == "lim":
            raise Undecided(f"it is not clear what {to_text(x.variable)} ranges over in {to_text(x)}")
        limits = (ZERO, INFINITY) if domain == NATURALS and x.op == "sum" else (domain,)
        return _in_order(Binder(x.op, x.variable, limits, body))

    def _quantity(self, x: Quantity) -> Term:
        policy, args, steps = x.policy or self.policy, [*map(self, x.args)], x.steps and self(x.steps)
        if policy not in POLICIES:
            raise _unknown(x)

        def value(s: Term, left: Term | None = steps) -> Term:
            return Quantity("V", (s,), policy, left)

        def action_value(s: Term, a: Term) -> Term:
            if steps is None:
                return Quantity("Q", (s, a), policy)
            return after(s, a, lambda next: apply("R", s, a, next) + GAMMA * value(next, steps - 1), steps)

        match x.kind, args:
            case "V", [s]:
                return value(s)
            case "Q", [s, a]:
                return action_value(s, a)
            case "A" | "delta", [s, a]:
                return action_value(s, a) - value(s)
            case "delta", [s]:
                return under(policy, s, lambda a: action_value(s, a)) - value(s)
            case "pi", [_] | [_, _] if steps is None:
                return Quantity("pi", tuple(args), mark(x.policy or "pi"))
            case "r", _:
                return self._dynamics(x, f"R_{x.policy}" if x.policy else "R", args)
            case "G_max" | "G_min", []:
                return (
                    (R_MAX if x.kind == "G_max" else R_MIN) * (1 - GAMMA**steps if steps else 1) / (1 - GAMMA)
                )
        raise _unknown(x)

    def _dynamics(self, x: Term, op: str, args: list[Term]) -> Term:
        letter, _, policy = op.partition("_")
        letter = {"P": "p", "T": "p", "Pr": "p", "r": "R"}.get(letter, letter)
        if op.endswith("_") and len(args) == 3:  # P_a(s, s')
            args = [args[1], args[0], args[2]]
        before, given = (
            (args[: args.index(GIVEN)], args[args.index(GIVEN) + 1 :]) if GIVEN in args else ([], args)
        )
        match letter, before, given:
            case "p", [r], [s, a] if isinstance(r, Sym) and r.name[0] == "r":
                return after(s, a, lambda next: reward_chance(r, s, a, next), r)
            case ("p", [next], [s, a]) | ("p", [], [s, a, next]):
                return chance(next, s, a)
            case "p", [next, r], [s, a]:
                next, r = (r, next) if isinstance(next, Sym) and next.name[0] == "r" else (next, r)
                return chance(next, s, a) * reward_chance(r, s, a, next)
            case ("p", [next], [s]) | ("p", [], [s, next]) if policy in ("", *POLICIES):
                return under(policy or self.policy, s, lambda a: chance(next, s, a), next)
            case "R", [], [s] if policy in POLICIES:
                return under(policy, s, lambda a: self._dynamics(x, "R", [s, a]))
            case "R", [], [s, a] if not policy:
                return after(s, a, lambda next: apply("R", s, a, next))
            case "R", [], [_] | [_, _, _] if not policy:
                return apply("R", *args)
        raise _unknown(x)


def _at(x: Term, s: Term) -> Term:
    """A vector of values, in one state."""
    return replace(x, args=(s,)) if isinstance(x, Quantity) and not x.args else x.map(lambda y: _at(y, s))


def _in_order(x: Binder) -> Binder:
    """In Σ_{s', a}, the action comes first, since the chance of s' depends on it."""
    y = x.body
    if not (isinstance(y, Binder) and x.op == y.op == "sum" and len(x.bounds) == len(y.bounds) == 1):
        return x
    chances = (z for z in subterms(y.body) if outcome(z) == x.variable != y.variable)
    if any(y.variable in free_symbols(z) for z in chances):
        return replace(y, body=_in_order(replace(x, body=y.body)))
    return x


def _ends_near(x: Binder, n: Sym) -> bool:
    """Whether a sum runs to n, give or take one, and n has no other part in it."""
    elsewhere = free_symbols(joined("+", [x.bounds[0], x.body]))
    return len(x.bounds) == 2 and x.bounds[1] in (n, n - 1, n + 1) and n not in elsewhere


def _unknown(x: Term) -> Undecided:
    return Undecided(f"symmdp does not know what {to_text(x)} means for every MDP")


def conventions(x: Term) -> Iterator[Convention]:
    """Those that make a difference to x, the most usual first."""
    parts = list(subterms(x))

    def has(*ops: str) -> bool:
        return any(is_a(part, *ops) for part in parts)

    def either(matters: bool) -> list[bool]:
        return [False, True][: 1 + matters]

    quantities = [part for part in parts if isinstance(part, Quantity)]
    marks = {q.policy or (q.kind == "pi" and "pi") for q in quantities} | {has("E_pi", "P_pi") and "pi"}
    policies = ["pi"] if "pi" in marks else ["*", "pi"] if quantities or has("E", "P", "delta_") else ["pi"]
    returns = has("G_") or Sym("G") in parts or Sym("R") in parts or (has("R_") and has("r_"))
    for choice in product(
        policies,
        [1, 0][: 1 + has("r_")],
        either(has("R_") and has("r_")),
        either(Sym("R_max") in parts),
        either(returns and T in parts),
        either(any((is_a(y, "R") or getattr(y, "kind", "") == "r") and len(y.children) == 1 for y in parts)),
    ):
        yield Convention(*choice)
