"""Reading max, min, abs, sqrt, root and cases into polynomial conditions.

Each is resolved where one branch holds throughout. Otherwise it becomes a new variable with a definition.
"""

from collections.abc import Callable
from math import prod

from symmdp.algebra.evaluate import Atom, evaluate
from symmdp.algebra.formula import SIGNS, Formula, Sign, all_of, any_of, to_formula
from symmdp.algebra.rational import Exact, Rational, factors, ratio, substitute, variable
from symmdp.algebra.roots import Root, irrational, real_roots, sign_at, square_root
from symmdp.errors import InputError
from symmdp.syntax.term import Apply, Num, Term, branches


class Reader:
    def __init__(self, atom: Atom, always: Callable[[Formula], bool | None] = lambda claim: None) -> None:
        self.atom, self.always = atom, always
        self.definitions: list[Formula] = []  # of the new variables; some value always satisfies each
        self.needs: list[Formula] = []  # for all that was read to be defined
        self._read: dict[Term, Exact] = {}

    def formula(self, condition: Term) -> Formula:
        return to_formula(condition, self._compare)

    def _compare(self, left: Term, signs: frozenset[int], right: Term) -> Formula:
        if (root := irrational(right)) is not None and (other := irrational(left)) is not None:
            return Sign(Rational((other > root) - (other < root)), signs)
        if root is not None:
            return _against(self.value(left), signs, root)
        if (root := irrational(left)) is not None:
            return _against(self.value(right), frozenset(-sign for sign in signs), root)
        return Sign(self.value(left - right), signs)

    def value(self, x: Term) -> Exact:
        divisors: list[Exact] = []
        result = evaluate(x, self._function, divisors)
        self.needs += [Sign(divisor, SIGNS["!="]) for divisor in divisors]
        return result

    def _function(self, x: Term) -> Exact:
        match x:
            case Apply("max" | "min" as op, args) if args:
                return self._extreme(x, [self.value(arg) for arg in args], ">=" if op == "max" else "<=")
            case Apply("abs", (inner,)):
                return self._extreme(x, [value := self.value(inner), -value], ">=")
            case Apply("sqrt", (inner,)):
                return self._square_root(x, self.value(inner))
            case Apply("root", (poly, Num(index))):
                return self._root(x, evaluate(poly), int(index))
            case Apply("cases"):
                return self._cases(x)
        return self.atom(x)

    def _new(self, x: Term, definition: Callable[[Exact], Formula]) -> Exact:
        if x not in self._read:
            self._read[x] = variable(f"#{x!r}")
            self.definitions.append(definition(self._read[x]))
        return self._read[x]

    def _extreme(self, x: Term, options: list[Exact], op: str) -> Exact:
        def beats(best: Exact) -> Formula:
            return all_of(*(Sign(best - other, SIGNS[op]) for other in options))

        for option in options:
            if self.always(beats(option)):
                return option
        return self._new(x, lambda y: all_of(beats(y), any_of(*(Sign(y - v, SIGNS["="]) for v in options))))

    def _square_root(self, x: Term, square: Exact) -> Exact:
        scale, found = factors(square)
        if (root := square_root(scale)) is not None and all(k % 2 == 0 for _, k in found):
            root *= prod(factor ** (k // 2) for factor, k in found)
            return self._extreme(x, [root, -root], ">=")
        self.needs.append(real := Sign(square, SIGNS[">="]))
        return self._new(
            x, lambda y: all_of(Sign(y, SIGNS[">="]), any_of(~real, Sign(y * y - square, SIGNS["="])))
        )

    def _root(self, x: Term, poly: Exact, index: int) -> Exact:
        roots = [] if isinstance(poly, Rational) or poly.names != ("x",) else real_roots(poly)
        if index >= len(roots):
            raise InputError("the polynomial has no such root")
        if not isinstance(root := roots[index], Root):
            return root
        return self._new(
            x,
            lambda y: all_of(
                Sign(substitute(poly, {"x": y}), SIGNS["="]),
                Sign(y - root.low, SIGNS[">"]),
                Sign(y - root.high, SIGNS["<"]),
            ),
        )

    def _cases(self, x: Term) -> Exact:
        """The first branch whose condition holds. Its value needs to be defined only there."""
        passed: list[Formula] = []
        options: list[tuple[Formula, Exact]] = []
        for value, condition in branches(x):
            test = self.formula(condition)
            taken = all_of(*passed, test)
            passed.append(~test)
            if not self.always(~taken):
                mark = len(self.needs)
                options.append((taken, self.value(value)))
                self.needs[mark:] = [any_of(~taken, need) for need in self.needs[mark:]]
        self.needs.append(~all_of(*passed))
        if len({value for _, value in options}) == 1:
            return options[0][1]
        return self._new(
            x, lambda y: all_of(*(any_of(~taken, Sign(y - v, SIGNS["="])) for taken, v in options))
        )


def _against(x: Exact, signs: frozenset[int], root: Root) -> Formula:
    """That x − root has one of the signs, with no new variable: near the root its polynomial tells."""
    poly = ratio(("x",), root.poly)
    near = substitute(poly, {"x": x}) * sign_at(poly, root.high)
    low, high = Sign(x - root.low, SIGNS[">"]), Sign(x - root.high, SIGNS["<"])
    outside = [~end for sign, end in ((-1, low), (1, high)) if sign in signs]
    return any_of(*outside, all_of(low, high, Sign(near, signs)))
