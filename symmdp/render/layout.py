"""Decisions that all writers share: which lines form a chain, and where a table is cut."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from symmdp.render.document import Equations, Line, Table
from symmdp.syntax import to_text
from symmdp.syntax.term import TRUE, Apply, Num, Term, Words, branches, joined, operands

PAGE = 78  # characters of a formula that a typeset line holds
BESIDE_A_REASON = 52  # the same, where the line has a reason in its margin
LONGEST_REASON = 80  # that stands in the margin
LONGEST_HEAD = 20  # a chain is not aligned under a left side longer than this
GAP = 3  # between the columns of a table

EQUIVALENCES = {"=", "<=>"}
CHAINS = [{"=", "~"}, {"=", "<", "<="}, {"=", ">", ">="}, {"<=>", "=>"}]  # relations that may share a chain


@dataclass(frozen=True)
class Row(Line):
    """A line as it is shown. With a `head`, it continues the chain so begun, and its left side is dropped."""

    head: Term | None = None


def length(words: Words) -> int:
    """Roughly how many characters the words take."""
    return sum(len(word if isinstance(word, str) else to_text(word)) for word in words)


def shown_length(row: Row) -> int:
    if row.head is None:
        return length((row.statement,))
    return min(length((row.head,)), LONGEST_HEAD) + sum(3 + length(x.args[1:]) for x in links(row.statement))


def links(statement: Term) -> tuple[Apply, ...]:
    """The relations that make up a chain such as a = b ≤ c. Any other statement has none."""
    parts = operands(statement, "and")
    found = tuple(x for x in parts if isinstance(x, Apply) and any(x.op in chain for chain in CHAINS))
    linked = all(a.args[-1] == b.args[0] for a, b in zip(found, found[1:], strict=False))
    return found if linked and len(found) == len(parts) else ()


def rows(equations: Equations) -> list[Row]:
    """The lines as a teacher writes them: one statement a row, and no left side written twice."""
    shown: list[Row] = []
    chain: tuple[Apply, ...] = ()
    for line in equations.lines:
        parts = [row for part in _conjuncts(line) for row in _by_cases(part)]
        added = _continuation(chain, links(line.statement)) if len(parts) == 1 else ()
        if not added:
            shown += parts
            chain = links(line.statement) if len(parts) == 1 else ()
        elif _joins(shown[-1], line):
            shown[-1] = replace(shown[-1], statement=joined("and", [shown[-1].statement, *added]))
        else:
            shown.append(replace(parts[0], statement=joined("and", added), head=chain[0].args[0]))
        chain = () if line.unfolded else chain + added
    return shown


def _conjuncts(line: Line) -> list[Row]:
    """One row for each conjunct, with the reason on the first and the detail on the last."""
    statements: list[Term] = []
    for part in operands(line.statement, "and") or (TRUE,):
        longer = joined("and", [*statements[-1:], part])
        if statements and links(longer) and not isinstance(part.children[0], Num):
            statements[-1] = longer
        else:
            statements.append(part)
    parts = [Row(statement) for statement in statements]
    parts[0] = replace(parts[0], reason=line.reason)
    parts[-1] = replace(parts[-1], detail=line.detail, unfolded=line.unfolded)
    return parts


def _by_cases(row: Row) -> list[Row]:
    """A formula whose cases are too long to stand behind a brace becomes one row for each."""
    if not isinstance(row.statement, Apply) or row.statement.op != "=":
        return [row]
    left, right = row.statement.args
    cases = branches(right)
    if len(cases) == 1 or all(length((left, *case)) < PAGE - 10 for case in cases):
        return [row]
    *first, last = [
        Row(Apply("=", (left, value)), ("otherwise",) if when == TRUE else ("else if " if i else "if ", when))
        for i, (value, when) in enumerate(cases)
    ]
    reason = (*last.reason, "; ", *row.reason) if row.reason else last.reason
    return [*first, replace(row, statement=last.statement, reason=reason)]


def _continuation(chain: tuple[Apply, ...], new: tuple[Apply, ...]) -> tuple[Apply, ...]:
    """The new links, made to start where the chain ends, if the longer chain then says only what is known."""
    if not chain or not new or not any({x.op for x in chain + new} <= ops for ops in CHAINS):
        return ()
    (left, right), head, end = new[0].args, chain[0].args[0], chain[-1].args[1]
    follows_on = left == end and not isinstance(end, Num)
    restates = left == head and right != end and all(x.op in EQUIVALENCES for x in chain)
    return (Apply(new[0].op, (end, right)), *new[1:]) if follows_on or restates else ()


def _joins(row: Row, line: Line) -> bool:
    """Whether a short continuation with nothing to explain stays on the row before, as in 1 + γ·0 = 1."""
    plain = not (line.reason or line.detail or row.detail)
    return plain and shown_length(row) + length(line.statement.children[1:]) < BESIDE_A_REASON - 10


def panels(
    table: Table, page: int = PAGE, measure: Callable[[Words], int] = length
) -> Iterator[tuple[Table, list[int]]]:
    """The table cut into pieces that fit the page, with their column widths. Row labels repeat in each."""
    body = (table.header, *table.rows) if table.header else table.rows
    natural = [max(1, *map(measure, column)) for column in zip(*body, strict=True)]
    kept = [0] if table.header and len(natural) > 1 else []
    labels = min(natural[0], page // 3) + GAP if kept else 0
    widths = [
        labels - GAP if j in kept else min(width, page - labels - GAP) for j, width in enumerate(natural)
    ]
    groups = [kept.copy()]
    for j in range(len(kept), len(widths)):
        if sum(widths[k] + GAP for k in [*groups[-1], j]) > page:
            groups.append(kept.copy())
        groups[-1].append(j)
    for group in filter(None, groups):
        cut = tuple(tuple(row[j] for j in group) for row in body)
        yield (Table(cut[0], cut[1:]) if table.header else Table((), cut)), [widths[j] for j in group]
