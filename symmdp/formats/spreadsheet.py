"""A model as a table with the columns state, action, next, probability and reward.

A table has no place for declarations. Its symbols are parameters, its states without actions are terminal,
and its discount is gamma.
"""

import re
from collections.abc import Collection
from functools import cache, partial

from symmdp.algebra import variable
from symmdp.errors import InputError
from symmdp.formats.description import number_text
from symmdp.formats.exporting import refuse_unheld, unheld
from symmdp.formats.tables import Sheet, parse_table, table_text, with_decimal_points
from symmdp.model import MDP
from symmdp.model.labels import folded, slips
from symmdp.model.reading import KEYS
from symmdp.model.scalars import Scalars
from symmdp.model.written import Text, quoted, refusal
from symmdp.syntax import to_text
from symmdp.syntax.term import free_symbols

FORMAT = "a table"
COLUMNS = {
    "state": ["s", "from", "from state", "current state"],
    "action": ["a"],
    "next": ["next state", "s'", "s′", "s’", "to", "to state", "successor"],
    "probability": ["p", "prob", "transition probability"],
    "reward": ["r"],
}
OPTIONAL = ("action", "reward")
DECLARATIONS = (*KEYS[2:], "gamma", "γ", "done", "terminated")  # headings that it would be wrong to ignore
MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
DATE = re.compile(rf"\d+[-. ]+{MONTH}.*|{MONTH}[- ]\d+|\d+/\d+/\d+|\d{{4}}-\d\d-\d\d.*", re.IGNORECASE)
BLANKS = ("na", "n/a", "nan", "none", "null", "inf", "-inf", "true", "false")


def from_table(text: str, name: str | None = None) -> MDP:
    sheet = parse_table(text, COLUMNS, OPTIONAL)
    if not sheet.records:
        raise InputError("there are no rows below the header", 1)
    _check_columns(sheet)
    columns = {key: [record[key] for record in sheet.records] for key in COLUMNS if key in sheet.records[0]}
    for key, column in columns.items():
        for cell in (cell for cell in column if not cell):
            raise refusal(f"the cell in the column {key} is empty", cell)
    _check_spelling(columns["state"])
    _check_spelling(columns.get("action", []))
    count, cells = len(sheet.records), [*columns.pop("probability"), *columns.pop("reward", ())]
    numbers = with_decimal_points(cells, sheet.separator)
    rows = zip(*columns.values(), numbers[:count], numbers[count:] or [Text("0")] * count, strict=True)
    parameters, terminal = _symbols(numbers), _terminal(columns["state"], columns["next"])
    listed: dict[str, Collection[str]] = {
        "Taken as parameters": parameters,
        "Taken as terminal, having no action": terminal,
        "Columns not read": sheet.others,
    }
    notes = [f"{what}: {', '.join(names)}." for what, names in listed.items() if names]
    dynamics = {"transitions" if "action" in columns else "chain": rows}
    return MDP(name=name, parameters=parameters, terminal=terminal, notes=notes, **dynamics)


def to_table(mdp: MDP, separator: str = ",") -> str:
    """CSV or TSV, with the rewards for leaving and entering states added to the rows."""
    refuse_unheld(mdp, FORMAT, ["parameters"])
    if mdp.discount != variable("gamma"):
        raise unheld(FORMAT, f"discount {number_text(mdp.discount, mdp.decimals)}", "discount")
    if any(mdp.terminal.values()):
        raise unheld(FORMAT, "terminal values")
    label, number = mdp.label, cache(partial(number_text, decimals=mdp.decimals))
    rows = [
        (label(state), label(action), label(after), number(p), number(r))
        for state, own in mdp.outcomes.items()
        for action, outcomes in own.items()
        for after, p, r in outcomes
    ]
    text = table_text([COLUMNS, *rows], separator)
    _check_kept(mdp, text)
    return text


def _check_kept(mdp: MDP, text: str) -> None:
    """Read the table again, since it only implies the ranges and the terminal states."""
    try:
        again = from_table(text)
    except InputError as error:
        raise unheld(FORMAT, f"declarations, and without them {error.cause}") from None
    for label in sorted(set(map(mdp.label, mdp.states)) - set(again.states)):
        raise unheld(FORMAT, f"state {label!r}, which no row would name")
    for condition in mdp.region.conditions:
        if not again.region.implies(condition):
            raise unheld(FORMAT, f"range {to_text(condition)}", "parameters")


def _check_columns(sheet: Sheet) -> None:
    absent = [key for key in OPTIONAL if key not in sheet.records[0]]
    for heading in sheet.others:
        if heading.casefold() in DECLARATIONS:
            raise refusal(f"a table cannot declare {heading}; write the model as YAML", heading)
        if absent:
            raise refusal(
                f"there is no column {' or '.join(absent)}, but there is {quoted(heading)}", heading
            )


def _check_spelling(names: list[Text]) -> None:
    """Two words that differ only by case or spacing are one name, typed twice. A and a may well be two."""
    first: dict[str, Text] = {}
    for name in dict.fromkeys(names):
        other = first.setdefault(folded(name), name)
        if other != name and sum(map(str.isalpha, name)) > 2:
            raise refusal(
                f"{quoted(name)} is spelt {quoted(other)} on line {other.line}; choose one spelling", name
            )


def _symbols(cells: list[Text]) -> list[str]:
    scalars, found = Scalars(), dict[str, None]()
    for cell in dict.fromkeys(cells):
        if DATE.fullmatch(cell):
            raise refusal(
                f"{cell} is a date, which a spreadsheet makes of a fraction; format it as text", cell
            )
        if re.fullmatch(r"\([\d.]+\)", cell):
            raise refusal(f"{cell} has two readings; write {cell[1:-1]} or -{cell[1:-1]}", cell)
        if cell.casefold() in BLANKS:
            raise refusal(f"{cell} is not a number", cell)
        found |= dict.fromkeys(sorted(symbol.name for symbol in free_symbols(scalars.term(cell))))
    return [name for name in found if name != "gamma"]


def _terminal(sources: Collection[Text], nexts: Collection[Text]) -> list[Text]:
    acting = dict.fromkeys(sources)
    terminal = [state for state in dict.fromkeys(nexts) if state not in acting]
    for state, meant in slips(terminal, acting):
        advice = f"did you mean {meant}? If not, give it a row that stays there and pays 0"
        raise refusal(f"the state {quoted(state)} has no action; {advice}", state)
    return terminal
