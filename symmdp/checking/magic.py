"""The %%check cell magic, which `%load_ext symmdp` makes available."""

import argparse
import shlex
from typing import Any, NoReturn

from symmdp.checking.report import Check
from symmdp.checking.working import check
from symmdp.errors import InputError
from symmdp.formats import load
from symmdp.model import MDP


class Arguments(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"%%check: {message}")


def check_cell(line: str, cell: str, variables: dict[str, Any]) -> Check:
    """`%%check MODEL [--at NAME=VALUE] [--ask Q] [--solving C] [--hint]`, or `%%check --general`.

    MODEL is a variable that holds a model, a path, or the name of a built-in example.
    """
    arguments = Arguments(add_help=False)
    subject = arguments.add_mutually_exclusive_group(required=True)
    subject.add_argument("model", nargs="?")
    subject.add_argument("--general", action="store_true")
    arguments.add_argument("--at", action="append", default=[])
    arguments.add_argument("--ask")
    arguments.add_argument("--solving")
    arguments.add_argument("--hint", action="store_true")
    try:
        given = arguments.parse_args(shlex.split(line))
    except ValueError as error:
        raise InputError(str(error)) from None
    held = variables.get(given.model)
    mdp = None if given.general else held if isinstance(held, MDP) else load(given.model)
    values = dict(setting.partition("=")[::2] for setting in given.at)
    return check(mdp and mdp.at(values), cell, ask=given.ask, solving=given.solving, hint=given.hint)


def load_ipython_extension(shell: Any) -> None:
    """Add the `%%check` cell to a notebook. `%load_ext symmdp` calls this."""
    shell.register_magic_function(lambda line, cell: check_cell(line, cell, shell.user_ns), "cell", "check")
