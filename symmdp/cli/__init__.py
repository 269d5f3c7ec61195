"""The command line: arguments in, one call, output.

Exit status: 0 when done, 1 when a line or a proof does not check, and 2 for bad input.
"""

import sys
from os.path import isfile, samefile

from cyclopts import CycloptsError

from symmdp.cli import checking, exams, models, solving  # noqa: F401 (each adds its commands)
from symmdp.cli.options import app, write
from symmdp.errors import InputError


def _spare_inputs(arguments: list[str]) -> None:
    """Refuse an output that would take the place of a file that the command reads."""
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("-") else [word])]
    for i, word in enumerate(words[1:], 1):
        if (
            words[i - 1] in ("-o", "--output")
            and isfile(word)
            and any(isfile(other) and samefile(word, other) for other in words[1:i] + words[i + 1 :])
        ):
            raise InputError("this is read by the command, so give -o another name", file=word)


def main(arguments: list[str] | None = None) -> int:
    try:
        _spare_inputs(sys.argv[1:] if arguments is None else arguments)
        return app(arguments, exit_on_error=False, print_error=False) or 0
    except (InputError, CycloptsError) as error:
        write(f"symmdp: {error}\n", sys.stderr)
        return 2
    except BrokenPipeError:  # as in `symmdp solve … | head`
        sys.stderr.close()
        return 0
