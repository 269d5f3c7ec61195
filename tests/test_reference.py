"""The reference pages leave nothing out, and name nothing that does not exist."""

import re
from inspect import getmembers, signature
from pathlib import Path

import pytest

import symmdp as sm
from symmdp.answers.algorithms.floats import Approximation
from symmdp.answers.algorithms.plan import Plan
from symmdp.cli import app
from symmdp.display import Display
from symmdp.syntax.kinds import KINDS

DOCS = Path(__file__).parent.parent / "docs"
REFERENCE = (DOCS / "reference.md").read_text("utf-8")
QUANTITIES = (DOCS / "quantities.md").read_text("utf-8")


def rows(page, heading):
    """The code in each row of the first table under a heading."""
    table = re.search(rf"# {heading}\n.*?---\|\n(.*?)\n\n", page, re.DOTALL)[1]
    return [re.findall("`(.+?)`", row) for row in table.splitlines()]


def descendants(kind):
    return [kind, *(x for child in kind.__subclasses__() for x in descendants(child))]


def test_every_public_name_is_listed():
    assert set(re.findall(r"`sm\.(\w+)", REFERENCE)) == set(sm.__all__)


def test_every_call_has_its_arguments_in_order():
    for name, listed in re.findall(r"`sm\.(\w+)\((.*?)\)`", REFERENCE):
        real = signature(getattr(sm, name)).parameters.values()
        expected = [{x.VAR_KEYWORD: "...", x.VAR_POSITIONAL: f"*{x.name}"}.get(x.kind, x.name) for x in real]
        assert listed == ", ".join(expected), name


def test_every_member_exists():
    getmembers(sm)  # imports the classes of the results
    kinds = {kind.__name__: kind for kind in (*descendants(Display), Approximation, Plan, sm.Proof)}
    for name, *members in rows(REFERENCE, "Objects"):
        kind = kinds[name.removeprefix("sm.")]
        real = {*dir(kind), *(x for base in kind.__mro__ for x in getattr(base, "__annotations__", ()))}
        assert {member.partition("(")[0] for member in members} <= real, name


def test_every_command_is_listed_with_its_options():
    listed = {usage.split()[1]: set(options) for usage, *options in rows(REFERENCE, "Commands")}
    assert set(listed) == {name for name in app if not name.startswith("-")}
    for name, options in listed.items():
        real = signature(app[name].default_command).parameters.values()
        own = [x.name for x in real if x.kind is x.KEYWORD_ONLY and x.name not in ("at", "out", "output")]
        assert options == {"--" + option.replace("_", "-") for option in own}, name


def test_every_kind_of_quantity_is_listed():
    listed = (x for row in rows(QUANTITIES, "What can be asked") for x in row)
    assert {re.match(r"\w+", x)[0] for x in listed} >= set(KINDS)


@pytest.mark.parametrize("spellings", rows(QUANTITIES, "Spellings"), ids=lambda row: row[0])
def test_the_spellings_agree(spellings):
    moves = [("home", "stay", "home", 1, 1), ("home", "go", "home", 1, 2)]
    mdp = sm.MDP(moves, discount=0.5, policies={"bold": {"home": "go"}})
    assert len({sm.ask(mdp, text).quantity for text in spellings}) == 1
