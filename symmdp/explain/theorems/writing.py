"""Writing a proof as it goes on the board: typed statements, each with its reason."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain

from symmdp.errors import InputError, suggestion, within
from symmdp.explain.theorems.library import LIBRARY, Entry, theorem
from symmdp.explain.theorems.search import Search, Stuck, Terms, trimmed
from symmdp.explain.theorems.sources import Source, generalised
from symmdp.model import MDP
from symmdp.proof.axioms import AXIOMS
from symmdp.proof.context import Context
from symmdp.proof.derivation import Derivation, Step
from symmdp.proof.language import conjuncts, is_limit
from symmdp.proof.reading import reader_for
from symmdp.proof.verdict import Refuted, Unknown
from symmdp.syntax.term import RELATIONS, Apply, Binder, Term, Words, apply, joined, subterms

Given = Mapping[str, str] | Iterable[str | Mapping[str, str]]
Use = str | Derivation
CONTINUES = re.compile(r"\s*(=(?!>)|<(?!=>)|[>≤≥]|\\[lg]eq?\b)")


@dataclass
class Scope:
    """The steps of the whole proof, or of one supposition in it."""

    context: Context
    labelled: dict[str, Term]
    lines: list[Term] = field(default_factory=list)  # those that a step may use without naming them
    steps: list[Step] = field(default_factory=list)
    heading: Words = ()  # for the next step


class Proof:
    """A proof in the writing. `qed` gives the derivation, which says whether it checks, or where it fails.

    Parameters
    ----------
    claim
        What is to be shown.
    given
        The hypotheses. One in a dictionary has a label, by which a step can name it.
    model
        For a proof about one model, in its own names.

    Examples
    --------
    >>> proof = Proof("sum_{k=0}^{oo} gamma^(2k) = 1/(1 - gamma^2)", given=["0 <= gamma < 1"])
    >>> proof.step("sum_{k=0}^{oo} (gamma^2)^k = 1/(1 - gamma^2)", by="geometric-series")
    >>> proof.qed().verdict
    'verified'
    """

    def __init__(self, claim: str, given: Given = (), title: str = "", model: MDP | None = None) -> None:
        self._reader = reader_for(model)
        groups = [given] if isinstance(given, str | Mapping) else given
        pairs = [pair for x in groups for pair in ([("", x)] if isinstance(x, str) else x.items())]
        labels = tuple(label for label, _ in pairs)
        hypotheses = tuple(self._read(text, "a hypothesis") for _, text in pairs)
        words = self._words(title or "Theorem")
        self._stated = Derivation(words, self._read(claim, "the claim"), (), hypotheses, model, labels=labels)
        self._scope = Scope(Context.of(model, hypotheses), dict(zip(labels, hypotheses, strict=True)))

    def part(self, heading: str) -> None:
        """Start a new part. It can use the lines of earlier parts only by their labels."""
        self._scope.heading, self._scope.lines = self._words(heading), []

    def step(self, statement: str, reason: str = "", by: Use | Iterable[Use] = (), label: str = "") -> None:
        """Add a line. One that starts with =, ≤ or ≥ continues from the right side of the line before.

        Parameters
        ----------
        reason
            Words for the margin, with any mathematics between dollar signs.
        by
            Theorems, axioms, labels or derivations. Values that cannot be guessed follow a name, as in
            "geometric-sum with x = gamma; n = T".
        label
            A name for later steps to use.
        """
        goal = self._statement(statement)
        sources = [self._source(use) for use in ([by] if isinstance(by, Use) else by)]
        lines = [x.what for x in sources if isinstance(x.what, Term) and not isinstance(x.what, Binder)]
        general = [x if x.what not in lines else generalised(self._scope.context, x) for x in sources]
        step = self._justified(goal, (*lines, *self._limits(goal)), [x for x in general if x])
        names = tuple(chain.from_iterable((", ", *x.name) for x in sources))[1:]
        self._add(replace(step, reason=self._words(reason) or _in_words(names)), label)

    def from_model(self, statement: str, reason: str = "", label: str = "") -> None:
        """Add the model's own equation for a quantity, with the values in earlier lines put in."""
        premises = tuple(self._scope.lines)
        self._add(Step(self._statement(statement), "definition", premises, self._words(reason)), label)

    def induction(self, statement: str, on: str, reason: str = "", label: str = "") -> None:
        """Add a line that holds at 0, and passes from `on` to `on` + 1, by the lines of this part."""
        n, premises = self._read(on, "the variable"), (*self._assumed(), *self._scope.lines)
        words = self._words(reason) or ("by induction on ", n)
        self._add(Step(self._statement(statement), "induction", premises, words, witness=(n,)), label)

    @contextmanager
    def suppose(self, condition: str, reason: str = "", label: str = "") -> Iterator[None]:
        """The lines inside become one line: the condition implies the last of them."""
        supposed, outer = self._statement(condition), self._scope
        inner = self._scope = Scope(
            outer.context.assuming(supposed), {**outer.labelled}, [*outer.lines, supposed]
        )
        try:
            yield
        finally:
            self._scope = outer
        last, words = inner.steps[-1].statement if inner.steps else supposed, self._words(reason)
        self._add(
            Step(apply("=>", supposed, last), "assume", (last,), words, substeps=tuple(inner.steps)), label
        )

    def qed(self) -> Derivation:
        """The whole derivation. If no line states the claim, a last one draws it from the others."""
        steps = tuple(self._scope.steps)
        lines = tuple(step.statement for step in steps)
        if missing := [part for part in conjuncts(self._stated.claim) if part not in conjuncts(*lines)]:
            last = self._justified(joined("and", missing), lines, [])
            steps += (replace(last, reason=("as claimed",) if lines else ()),)
        return replace(self._stated, steps=steps)

    def _read(self, text: str, where: str) -> Term:
        with within(f"{where}, {text.strip()}"):
            return self._reader(text)

    def _words(self, text: str) -> Words:
        parts = enumerate(text.split("$") if text.count("$") % 2 == 0 else [text])
        return tuple(self._read(part, "a remark") if i % 2 else part for i, part in parts if part)

    @property
    def _place(self) -> str:
        return f"step {len(self._scope.steps) + 1}"

    def _statement(self, text: str) -> Term:
        if not CONTINUES.match(text):
            return self._read(text, self._place)
        before = conjuncts(*self._scope.lines[-1:])[-1:]
        if not (before and isinstance(before[0], Apply) and before[0].op in RELATIONS):
            raise InputError(f"{self._place}, {text}: there is no relation before it to continue")
        first, *rest = conjuncts(self._read(f"0 {text}", self._place))
        assert isinstance(first, Apply)
        return joined("and", [Apply(first.op, (before[0].args[1], first.args[1])), *rest])

    def _assumed(self) -> Terms:
        """The assumptions that have no quantifier, and that the checker does not bear in mind by itself."""
        context = self._scope.context
        ambient = {*context.region.conditions, *context.declarations}
        return tuple(x for x in context.assumptions if x not in ambient and not isinstance(x, Binder))

    def _limits(self, goal: Term) -> Terms:
        """The lines that show the goal's limits to exist."""
        limits = set(filter(is_limit, subterms(goal)))
        return tuple(line for line in self._scope.lines if limits.intersection(subterms(line)))

    def _justified(self, goal: Term, facts: Terms, sources: list[Source]) -> Step:
        """The step with its detail or, if none is found, one on which the checker will say what is wrong."""
        pairs = zip(self._stated.labels, self._stated.hypotheses, strict=True)
        hypotheses = tuple(Source(x, (label or "hypothesis",)) for label, x in pairs if isinstance(x, Binder))
        facts, lines = (*self._assumed(), *facts), tuple(self._scope.lines)
        blamed: tuple[Step, ...] = ()
        try:
            context = self._scope.context
            return trimmed(context, Search(lines, hypotheses).justify(context, goal, facts, sources))
        except Stuck as stuck:
            if stuck.step.statement == goal:
                return stuck.step
            blamed = (stuck.step,) if stuck.step.cites else ()
        except (Refuted, Unknown):
            pass
        return Step(goal, "algebra", (*facts, *lines), substeps=blamed)

    def _add(self, step: Step, label: str) -> None:
        scope = self._scope
        scope.steps.append(replace(step, heading=scope.heading))
        scope.lines.append(step.statement)
        scope.labelled[label], scope.heading = step.statement, ()

    def _source(self, use: Use) -> Source:
        if isinstance(use, Derivation):
            return Source(use, use.title)
        name, labelled = use.partition(" with ")[0].strip(), self._scope.labelled
        name = use if use in labelled else name
        sides = [value.partition("=")[::2] for value in use[len(name) :].replace(" with ", "").split(";")]
        given = {self._read(left, use): self._read(right, use) for left, right in sides if left.strip()}
        if name and name in labelled:
            return Source(labelled[name], (name,), given)
        if name in LIBRARY or name in AXIOMS:
            return Source(theorem(name), (name,), given)
        advice = suggestion(name, [*labelled, *LIBRARY, *AXIOMS])
        raise InputError(f"{self._place}: there is no theorem or label {name}{advice}")


def _in_words(names: Words) -> Words:
    return tuple(x.replace("-", " ") if isinstance(x, str) and x in {*LIBRARY, *AXIOMS} else x for x in names)


Writer = Callable[[Proof], None]


def _enter(kind: str, start: Callable[[str], Proof]) -> Callable[[Writer], None]:
    """Put a proof into the library, under its function's name and with its docstring for a title."""

    def register(write: Writer) -> None:
        name, title = write.__name__.replace("_", "-"), write.__doc__ or ""

        def build() -> Derivation:
            write(proof := start(title))
            return replace(proof.qed(), name=name)

        LIBRARY[name] = Entry(title.replace("$", ""), kind, build)

    return register


def proves(claim: str, *given: str | Mapping[str, str], kind: str = "theorem") -> Callable[[Writer], None]:
    return _enter(kind, lambda title: Proof(claim, given, title))


def refutes(claim: str, model: Callable[[], MDP | None] = lambda: None) -> Callable[[Writer], None]:
    """`claim` is what is true in the model, and contradicts the title."""
    return _enter("counterexample", lambda title: Proof(claim, (), title, model()))
