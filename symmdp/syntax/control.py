"""The words that belong to a linear-quadratic system: P and K, transposes and, for scalars, V(x) and u."""

import re
from dataclasses import replace

from lark import Token

from symmdp.errors import InputError
from symmdp.syntax.cursor import Cursor
from symmdp.syntax.grammar import TRANSPOSED
from symmdp.syntax.quantities import script
from symmdp.syntax.term import INFINITY, STABLE, Quantity, Sym, Term, term
from symmdp.syntax.vocabulary import GENERAL

STATE = Sym("x")
RAISED_MARK = re.compile(r"\^(?:\{ ?(\*|π|pi) ?\}|(\*|π|pi))")
STAR = re.compile(r"\*(?![*0-9.]|[^\W_])")
GLUED_STAR = re.compile(r"\*(?![*0-9.])")  # P*A is in doubt only beside a star that is not
STARRED = re.compile(r"[PK]\*(?= ?[=≈)/+-]|$)")
FACTOR = re.compile(r" ?(?!(?:and|or|if|for|when)\b)(?:[(\[{√]|[^\W_])")
ENTRY = re.compile(r"(?:_\{|[(\[])([0-9]), ?([0-9])[)\]}]")
TIMED_STATE = re.compile(r"x(?:('|_\{t ?\+ ?1\})|_t\b|_\{t\})")
TRANSPOSE = re.compile(r"'|\^(?:\{ ?[T⊤] ?\}|[T⊤])")


class SystemWords(Cursor):
    def transpose(self) -> bool:
        """A prime, or a raised T."""
        found = self.vocabulary.dimensions and TRANSPOSE.match(self.text, self.at)
        if found:
            self.tokens.append(Token("CARET", "^"))
            self.emit("ATOM", TRANSPOSED, found.end())
        return bool(found)

    def of_the_system(self, name: str, end: int) -> bool:
        """Take `name` if it is one of the system's words. V(y) is Py², u is Kx, and x' is (A + BK)x."""
        is_scalar = self.vocabulary.dimensions == (1, 1)
        if name == "stable":
            self.emit("ATOM", STABLE, end)
        elif name in ("P", "K") or (is_scalar and name == "p"):
            x, end = self.marked(name.upper(), end)
            self.emit("ATOM", x, self.past_parameter(name, end))
        elif is_scalar and name in ("u", "pi"):
            self.control(name, end)
        elif is_scalar and name in ("V", "v", "J"):
            cost, end = self.marked("P", end, is_factor=False)
            if not (bracket := self.bracket(end)) or self.is_parameter(bracket[0]):
                raise InputError(f"{name} needs a state, as in {name}(x); its coefficient is P")
            self.emit("ATOM", cost * self.inner(bracket[0]) ** 2, bracket[1])
        else:
            return False
        return True

    def state(self) -> bool:
        """x_t is x, and x' or x_{t+1} the state that the policy leads to."""
        is_free = self.vocabulary.dimensions == (1, 1) and "x" not in (
            *self.vocabulary.parameters,
            *self.bound,
        )
        if found := is_free and TIMED_STATE.match(self.text, self.at):
            control = Sym("u") if "u" in self.bound else Quantity("K") * STATE
            self.emit("ATOM", Sym("A") * STATE + Sym("B") * control if found[1] else STATE, found.end())
        return bool(found)

    def control(self, name: str, start: int) -> None:
        """u, u(x) or π(x). Over an unbounded horizon the time in u_t makes no difference."""
        timed = not self.vocabulary.horizon and re.compile(r"_t\b|_\{t\}").match(self.text, start)
        gain, end = self.marked("K", timed.end() if timed else start, is_factor=name == "u")
        if (bracket := self.bracket(end)) and bracket[0] in ("x", "x_t"):
            end = bracket[1]
        elif name == "pi":
            raise InputError("π needs the state, as in π(x)")
        self.emit("ATOM", gain * STATE, end)

    def past_parameter(self, name: str, end: int) -> int:
        """P(k) is P as a function of the parameter k. P(2) and P(t + 1) could mean several things."""
        if not (bracket := self.bracket(end)) or self.text[end] != "(":
            return end
        if self.is_parameter(bracket[0]):
            return bracket[1]
        index = re.fullmatch(r"-?[0-9./]+|([tknTN])(?: ?[-+] ?1)?", bracket[0])
        if (
            index
            and index[1] not in self.vocabulary.parameters
            and self.last not in ("ATOM", "CLOSE", "TIMES")
        ):
            advice = (
                f"write {name}·({bracket[0]}), {name}_2 for 2 decisions left, or “at k = 2” after the line"
            )
            raise InputError(f"{name}({bracket[0]}) has several readings; {advice}")
        return end

    def is_parameter(self, text: str) -> bool:
        return self.vocabulary.symbol(text) in self.vocabulary.parameters

    def marked(self, kind: str, start: int, is_factor: bool = True) -> tuple[Quantity, int]:
        """The quantity with its star, its decisions left and its entry, and where these end."""
        x, text = Quantity(kind), self.text
        while True:
            if self.vocabulary.dimensions != (1, 1) and (found := ENTRY.match(text, start)):
                return replace(x, args=self.entry(kind, int(found[1]), int(found[2]))), found.end()
            if found := RAISED_MARK.match(text, start) or self.star(start, is_factor):
                x, start = replace(x, policy=self.policy("*" in found[0])), found.end()
            elif x.steps is None and text.startswith("_", start):
                mark, start = script(text, start + 1)
                x = replace(x, policy=self.policy(mark == "*")) if mark in "*π" else self.counted(x, mark)
            elif x == Quantity(kind) and (found := re.compile(r"[0-9]+(?![0-9]*\.[0-9])").match(text, start)):
                x, start = self.counted(x, found[0]), found.end()
            else:
                return x, start

    def star(self, start: int, is_factor: bool) -> re.Match[str] | None:
        """P*(1 + k) is a product, or else P* times it. The two differ where the system has a policy."""
        found = (GLUED_STAR if STARRED.search(self.text) else STAR).match(self.text, start)
        if found and is_factor and FACTOR.match(self.text, found.end()):
            is_plain = (
                ENTRY.match(self.text, found.end())
                or self.text.startswith("(x)", found.end())
                or not self.vocabulary.policies
            )
            return found if is_plain or self.reading.takes_other() else None
        return found

    def policy(self, is_optimal: bool) -> str | None:
        """No mark is needed for the system's policy or, where it has none, for the best one."""
        if not (is_optimal or self.vocabulary.policies):
            raise InputError("the system has no policy; give it one under policy")
        return "*" if is_optimal and self.vocabulary.policies else None

    def counted(self, x: Quantity, mark: str) -> Quantity:
        steps = self.inner(mark, GENERAL)
        if steps == INFINITY and (horizon := self.vocabulary.horizon):
            raise InputError(f"{x.kind}_∞ needs a system with no horizon, and this one's is {horizon}")
        return x if steps == INFINITY else replace(x, steps=steps)

    def entry(self, kind: str, i: int, j: int) -> tuple[Term, Term]:
        n, m = self.vocabulary.dimensions
        rows = n if kind == "P" else m
        if not (1 <= i <= rows and 1 <= j <= n):
            raise InputError(f"{kind} is {rows}×{n}, so it has no entry ({i}, {j})")
        return term(i), term(j)


def with_commas(text: str) -> str:
    """A matrix of numbers whose entries stand apart by spaces alone, as in [1 0; 0 1], or by bare commas."""
    tight = re.compile(r"\[ ?-?[\d./]+(?:,-?[\d./]+)+(?: ?; ?-?[\d./]+(?:,-?[\d./]+)+)+ ?\]")
    text = tight.sub(lambda found: found[0].replace(",", ", "), text)
    spaced = re.compile(r"\[ ?-?[\d./]+(?: ?[ ;] ?-?[\d./]+)+ ?\]")
    return spaced.sub(lambda found: re.sub(r"(?<=\d) (?=[-\d.])", ", ", found[0]), text)
