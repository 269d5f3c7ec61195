"""The words that belong to an MDP: its quantities, its probabilities and rewards, and expectations."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symmdp.errors import InputError
from symmdp.syntax.brackets import outside_brackets, split
from symmdp.syntax.cursor import Cursor
from symmdp.syntax.events import RETURN, events
from symmdp.syntax.kinds import KINDS
from symmdp.syntax.one_step import ADVICE, one_step
from symmdp.syntax.quantities import DYNAMICS, Labels, marks, policy_named, script, scripted, with_arguments
from symmdp.syntax.term import GIVEN, INFINITY, Apply, Binder, Name, Quantity, Sym, Term
from symmdp.syntax.vocabulary import GENERAL

INFINITIES = "oo", "inf", "infty", "infinity"
DRAWN = re.compile(r"(a'?|s')(?: ?[≈~] ?([^( ]+) ?(?:\((?:[^|]*\|)?(.*)\))?)?")
OF_THE_POLICY = re.compile(r"[_^](?:π|pi|\{(?:π|pi)\})")


class ModelWords(Cursor):
    def other_usage(self, name: str, end: int) -> bool:
        """P_π is the matrix P, and a bare R is the vector r."""
        if name == "P" and name in self.vocabulary.symbols and (mark := OF_THE_POLICY.match(self.text, end)):
            self.emit("ATOM", Sym(name), mark.end())
            return True
        is_bare = name == "R" and name not in self.vocabulary.symbols and not self.bracket(end)
        return is_bare and self.quantity("r", end, False)

    def dynamics(self, name: str, end: int) -> bool:
        """p(s' | s, a), T(s, a, s') and the like."""
        if (found := scripted(self.text, end)) and (GIVEN in found[0]) == (name not in "Rr"):
            self.emit("ATOM", Apply(name, found[0]), found[1])
            return True
        if not (bracket := self.bracket(end)) or name == "R" and name in self.vocabulary.symbols:
            return False
        if self.vocabulary.general:
            listed = outside_brackets(bracket[0])
            takes = name != "r" and (re.search(r"\D,|\|", listed) or name == "Pr" or is_state(listed))
            if takes:
                self.emit("FUNCTION", partial(Apply, name), end)
            return bool(takes)
        args = Labels(self.vocabulary, self.bound).fitting(bracket[0], DYNAMICS[name])
        if name == "Pr" and all(isinstance(arg, Name) or arg == GIVEN for arg in args or ()):
            return False  # it is a quantity
        if args:
            self.emit("ATOM", Apply(name, args), bracket[1])
        elif name in "Pp" and (outside_brackets(bracket[0]).count("|") == 1 or RETURN.match(bracket[0])):
            self.emit("ATOM", self.conditional_chance(bracket[0]), bracket[1])
            return True
        return bool(args)

    def conditional_chance(self, text: str) -> Quantity:
        """P(rain | wet) is a belief, and P(wet | rain) is as Pr has it."""
        with suppress(InputError):
            if self.vocabulary.observations and "|" in text:
                return Quantity(
                    "b", Labels(self.vocabulary, self.bound).history(re.sub(r"\b[soa] ?=", "", text))
                )
        return Quantity("Pr", events(text, self.vocabulary, self.inner))

    def expectation(self, end: int) -> bool:
        if not self.vocabulary.general and (self.vocabulary.open or "E" in self.vocabulary.symbols):
            return False
        mark, end = script(self.text, end + 1) if self.text[end : end + 1] in ("_", "^") else ("", end)
        if drawn := DRAWN.fullmatch(mark):
            self.emit("BINDER", self.mean_over(*drawn.groups()), end)
            return True
        policy = policy_named(mark, self.vocabulary) if mark else ""
        if not self.vocabulary.general:
            if policy is None or not (bracket := self.bracket(end)):
                raise InputError(ADVICE)
            added = {"s'", "a", "r"} - self.bound
            self.bound |= added
            self.emit("ATOM", one_step(bracket[0], policy, self.inner), bracket[1])
            self.bound -= added
            return True
        if policy is None or not self.bracket(end):
            return False
        self.emit("FUNCTION", partial(Apply, f"E_{policy}" if policy else "E"), end)
        return True

    def mean_over(self, letter: str, source: str | None, given: str | None) -> Callable[[Term], Term]:
        """E_{a∼π(·|s)} and E_{s'∼P(·|s,a)} as sums. Where less is written, the rest goes without saying."""
        usual = ("π", "s" + letter[1:]) if letter[0] == "a" else ("P", "s, a")
        self.bound.add(letter)
        weight = self.inner(f"{source or usual[0]}({letter} | {given or usual[1]})")
        return lambda body: Binder("sum", Sym(letter), (), weight * body)

    def quantity(self, kind: str, start: int, is_symbol: bool) -> bool:
        """Take a quantity. Where its letter is also a symbol, it must be one beyond doubt."""
        if kind != "pi" and self.text.startswith("'", start):
            return False
        if is_symbol and len(self.vocabulary.actions) == 1 and self.text.startswith(("π", "pi"), start):
            return False  # in a chain, qπ(s) is a product
        try:
            head, end = self.head(kind, start)
            bracket = self.bracket(end) if KINDS[kind] != ("",) and not head.args else None
            if bracket and self.text[bracket[1] - 1] == "}" and self.text[end:].lstrip().startswith("{{"):
                bracket = None
            if self.vocabulary.general or KINDS[kind] == ("#",):
                return self.quantity_of_terms(head, end, bracket and bracket[0], is_symbol)
            head, end = self.with_labels(head, end, bracket)
        except InputError:
            if is_symbol:
                return False
            raise
        if is_symbol and (not bracket or (bracket[0].isdigit() and self.reading.takes_other())):
            return False
        if not bracket and (
            "" not in KINDS[kind] or re.match("[A-Za-z0-9]{2}", self.text[end - 1 : end + 1])
        ):
            return False
        self.choosing = kind == "pi" and len(head.args) < 2
        self.emit("ATOM", head, end)
        return True

    def with_labels(self, head: Quantity, end: int, bracket: tuple[str, int] | None) -> tuple[Quantity, int]:
        """The quantity with its arguments, and where they end. J(s), the cost to go, is V(s)."""
        labels = Labels(self.vocabulary, self.bound)
        if head.kind == "J" and (later := self.bracket(end)):
            if self.is_history(later[0]):
                return replace(head, args=labels.steps(later[0])), later[1]
            if state := labels.one(later[0], "s"):
                return replace(head, kind="V", args=(state,)), later[1]
        if not bracket:
            return head, end
        inside, end = bracket
        if head.kind == "Var" and inside == "G" and not labels.one(inside, "s"):
            return head, end
        if head.kind == "Pr":
            return replace(head, args=events(inside, self.vocabulary, self.inner)), end
        return replace(head, args=labels.arguments(head.kind, inside)), end

    def is_history(self, text: str) -> bool:
        """Whether the bracket after J, in a model with observations, holds a history rather than a factor."""
        labels, first = self.vocabulary.labels, split(text, ",;")[0].strip()
        acts = any(labels["a"].find(first[: gap.start()]) for gap in re.finditer(r" (?![-+*/] )|$", first))
        return bool(self.vocabulary.observations and (acts or labels["o"].find(first)))

    def head(self, kind: str, start: int) -> tuple[Quantity, int]:
        primes = re.compile("'*" if kind == "pi" else "").match(self.text, start)
        assert primes
        policy, steps, end = marks(self.text, primes.end(), self.vocabulary)
        head = Quantity(kind, policy="pi" + primes[0] if primes[0] else policy)
        if not steps:
            return head, end
        if head == Quantity("pi") and (numbered := self.vocabulary.labels["p"].find("π" + steps)):
            return replace(head, policy=numbered), end
        state = None if steps.isdigit() or self.bracket(end) else self.vocabulary.labels["s"].find(steps)
        if state and "s" in KINDS[kind]:
            return replace(head, args=(Name(state),)), end
        if len(steps) > 2 and steps.isalpha() and steps not in INFINITIES:
            raise self.vocabulary.labels["p"].missing(steps)
        count = self.inner(steps, GENERAL)
        if count == INFINITY and (horizon := self.vocabulary.horizon) is not None:
            raise InputError(f"{kind}_∞ needs a model with no horizon, and this one's is {horizon}")
        return (head if count == INFINITY else replace(head, steps=count)), end

    def quantity_of_terms(self, head: Quantity, end: int, inside: str | None, is_symbol: bool) -> bool:
        doubtful = is_symbol or (self.vocabulary.general and head.kind in ("r", "delta", "G", "b", "A"))
        if inside is not None and not (doubtful and "," not in inside and not is_state(inside)):
            if head.kind == "G" and (head != Quantity("G") or self.vocabulary.open):
                return False
            self.emit("FUNCTION", partial(with_arguments, head), end)
        elif doubtful or "" not in KINDS[head.kind]:
            return False
        else:
            self.emit("ATOM", head, end)
        return True


def is_state(text: str) -> bool:
    return bool(re.fullmatch(r"[sS]'*(_\w|_\{[^{}]*\})?", text))
