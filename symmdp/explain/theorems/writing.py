"""Writing a proof as it goes on the board: typed statements, each with its reason."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from symmdp.errors import InputError, suggestion
from symmdp.explain.theorems.library import LIBRARY, Entry, theorem
from symmdp.explain.theorems.search import Search, Source, Stuck, Terms
from symmdp.proof.axioms import AXIOMS, read
from symmdp.proof.context import Context
from symmdp.proof.derivation import Derivation, Step
from symmdp.proof.language import bounds, conjuncts, is_limit
from symmdp.proof.rules import arbitrary
from symmdp.proof.verdict import Refuted, Unknown
from symmdp.syntax import to_text
from symmdp.syntax.term import Apply, Binder, Sym, Term, Words, apply, free_symbols, subterms

Given = Mapping[str, str] | Iterable[str | Mapping[str, str]]
CONTINUES = re.compile(r"\s*(=(?!>)|<(?!=>)|[>≤≥]|\\[lg]eq?\b)")


class Proof:
    """A proof in the writing. `qed` gives the derivation, which says whether it checks, and where it fails.

    Parameters
    ----------
    claim
        What is to be shown.
    given
        The hypotheses. One in a dictionary has a label, by which a step can name it.

    Examples
    --------
    >>> proof = Proof("sum_{k=0}^{oo} gamma^(2k) = 1/(1 - gamma^2)", given=["0 <= gamma < 1"])
    >>> proof.step("sum_{k=0}^{oo} (gamma^2)^k = 1/(1 - gamma^2)", by="geometric-series")
    >>> proof.qed().verdict
    'verified'
    """

    def __init__(self, claim: str, given: Given = (), title: str = "", name: str = "") -> None:
        groups = [given] if isinstance(given, str | Mapping) else given
        pairs = [pair for x in groups for pair in ([("", x)] if isinstance(x, str) else x.items())]
        self._stated = Derivation(
            (title or "Proof",),
            _read(claim, "the claim"),
            (),
            tuple(_read(text, "a hypothesis") for _, text in pairs),
            name=name,
            labels=tuple(label for label, _ in pairs),
        )
        self._context = Context.of(None, self._stated.hypotheses)
        self._labelled = dict(zip(self._stated.labels, self._stated.hypotheses, strict=True))
        self._steps: list[Step] = []
        self._lines: list[Term] = []  # of the present part
        self._heading: Words = ()

    def part(self, heading: str) -> None:
        """Start a new part. It can use the lines of earlier parts only by their labels."""
        self._heading, self._lines = _words(heading), []

    def step(
        self,
        statement: str,
        reason: str = "",
        by: str | Derivation | Iterable[str | Derivation] = (),
        label: str = "",
    ) -> None:
        """Add a line. One that starts with =, ≤ or ≥ continues from the right side of the line before.

        Parameters
        ----------
        reason
            Words for the margin, with any mathematics between dollar signs.
        by
            Theorems, axioms, labels or derivations. Values that cannot be guessed follow the name, as in
            "geometric-sum with x = gamma; n = T".
        label
            A name for later steps to use.
        """
        goal = self._statement(statement)
        named = [self._named(x) for x in ([by] if isinstance(by, str | Derivation) else by)]
        facts = [*self._plain(), *(fact for fact, _ in named if fact)]
        step = self._justified(
            goal, (*facts, *self._limits(goal)), [x for _, sources in named for x in sources]
        )
        titles = ", ".join(_title(x) for x in ([by] if isinstance(by, str | Derivation) else by))
        self._add(replace(step, reason=_words(reason or titles)), label)

    def induction(self, statement: str, on: str, reason: str = "", label: str = "") -> None:
        """Add a line that holds at 0, and passes from `on` to `on` + 1, by the lines of this part."""
        n, premises = _read(on, "the variable"), (*self._plain(), *self._lines)
        words = _words(reason) or ("by induction on ", n)
        self._add(Step(self._statement(statement), "induction", premises, words, witness=(n,)), label)

    @contextmanager
    def suppose(self, condition: str, reason: str = "", label: str = "") -> Iterator[None]:
        """The lines inside become one line: the condition implies the last of them."""
        supposed = self._statement(condition)
        context, steps, lines, heading, labelled = (
            self._context,
            self._steps,
            self._lines,
            self._heading,
            self._labelled,
        )
        self._context, self._steps, self._lines = context.assuming(supposed), [], [*lines, supposed]
        self._heading, self._labelled = (), dict(labelled)
        yield
        inner, last = tuple(self._steps), self._lines[-1]
        self._context, self._steps, self._lines, self._heading, self._labelled = (
            context,
            steps,
            lines,
            heading,
            labelled,
        )
        self._add(Step(apply("=>", supposed, last), "assume", (last,), _words(reason), substeps=inner), label)

    def qed(self) -> Derivation:
        """The whole derivation. If no line states the claim, a last one draws it from the others."""
        lines = tuple(step.statement for step in self._steps)
        steps = tuple(self._steps)
        if not set(conjuncts(self._stated.claim)) <= set(conjuncts(*lines)):
            last = self._justified(self._stated.claim, (*self._plain(), *lines), [])
            steps += (replace(last, reason=("altogether",) if lines else ()),)
        return replace(self._stated, steps=steps)

    def _statement(self, text: str) -> Term:
        where = f"step {len(self._steps) + 1}"
        if not CONTINUES.match(text):
            return _read(text, where)
        if not self._lines or len((before := conjuncts(self._lines[-1])[-1]).children) != 2:
            raise InputError(f"{where}, {text}: there is no relation before it to continue")
        first, *rest = conjuncts(_read(f"0 {text}", where))
        assert isinstance(first, Apply)
        link = Apply(first.op, (before.children[1], first.args[1]))
        return Apply("and", (link, *rest)) if rest else link

    def _plain(self) -> Terms:
        """The assumptions that have no quantifier, and that the checker does not bear in mind by itself."""
        ambient = {*self._context.region.conditions, *self._context.declarations}
        return tuple(x for x in self._context.assumptions if x not in ambient and not isinstance(x, Binder))

    def _limits(self, goal: Term) -> Terms:
        """The lines that show the goal's limits to exist."""
        limits = set(filter(is_limit, subterms(goal)))
        return tuple(line for line in self._lines if limits.intersection(subterms(line)))

    def _justified(self, goal: Term, facts: Terms, sources: list[Source]) -> Step:
        pairs = zip(self._stated.labels, self._stated.hypotheses, strict=True)
        general = tuple(
            Source(x, _words(label or "hypothesis")) for label, x in pairs if isinstance(x, Binder)
        )
        try:
            return Search(tuple(self._lines), general).justify(self._context, goal, facts, sources)
        except Stuck as stuck:
            if stuck.step.statement == goal:
                return stuck.step
            blamed = (stuck.step,) if stuck.step.cites else ()
            return Step(goal, "algebra", (*facts, *self._lines), substeps=blamed)
        except (Refuted, Unknown):
            return Step(goal, "algebra", (*facts, *self._lines))

    def _add(self, step: Step, label: str) -> None:
        self._steps.append(replace(step, heading=self._heading))
        self._lines.append(step.statement)
        self._heading = ()
        if label:
            self._labelled[label] = step.statement

    def _named(self, use: str | Derivation) -> tuple[Term | None, list[Source]]:
        """What a name stands for: a statement as it is, or something to instantiate, or both."""
        if isinstance(use, Derivation):
            return None, [Source(use, use.title)]
        name, _, values = (part.strip() for part in use.partition(" with "))
        sides = [value.partition("=")[::2] for value in values.split(";") if value.strip()]
        given = {_read(left, use): _read(right, use) for left, right in sides}
        if name in LIBRARY or name in AXIOMS and name not in self._labelled:
            return None, [Source(theorem(name), (name,), given)]
        if name not in self._labelled:
            known = [*filter(None, self._labelled), *LIBRARY, *AXIOMS]
            raise InputError(
                f"step {len(self._steps) + 1}: there is no theorem or label {name}{suggestion(name, known)}"
            )
        if isinstance(line := self._labelled[name], Binder):
            return None, [Source(line, _words(name), given)]
        return line, [replace(source, given=given) for source in self._generalised(line, name)]

    def _generalised(self, line: Term, name: str) -> Iterator[Source]:
        """A line about arbitrary states and actions holds for them all."""
        general, variables = line, []
        for declaration in reversed(self._context.declarations):
            variable, domain = declaration.children
            if isinstance(variable, Sym) and variable in free_symbols(line) and line != declaration:
                try:
                    arbitrary(self._context, variable, declaration, domain)
                except Refuted:
                    continue
                understood = bounds(Binder("forall", variable, (), line)) == (domain,)
                general = Binder("forall", variable, () if understood else (domain,), general)
                variables.insert(0, variable)
        if variables:
            step = Step(
                general,
                "generalise",
                (line,),
                ("nothing was assumed of ", *variables[:1]),
                (),
                tuple(variables),
            )
            yield Source(general, _words(name), grounds=(step,))


def _read(text: str, where: str) -> Term:
    try:
        return read(text)
    except InputError as error:
        raise type(error)(f"{where}, {text.strip()}: {error}") from None


def _words(text: str) -> Words:
    parts = text.split("$")
    return tuple(_read(part, "a reason") if i % 2 else part for i, part in enumerate(parts) if part)


def _title(use: str | Derivation) -> str:
    if isinstance(use, str):
        return use.partition(" with ")[0]
    return "".join(word if isinstance(word, str) else to_text(word) for word in use.title)


def proves(
    claim: str, *given: str | Mapping[str, str], kind: str = "theorem"
) -> Callable[[Callable[[Proof], None]], None]:
    """Put a proof into the library, under its function's name and with its docstring for a title."""

    def register(write: Callable[[Proof], None]) -> None:
        name, title = write.__name__.replace("_", "-"), write.__doc__ or ""

        def build() -> Derivation:
            proof = Proof(claim, given, title, name)
            write(proof)
            return proof.qed()

        LIBRARY[name] = Entry(title, kind, build)

    return register
