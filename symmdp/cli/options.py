"""What the commands share: the application, the model argument and the output options."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

from cyclopts import App, Parameter

import symmdp as sm
from symmdp.display import Display
from symmdp.errors import InputError, located

if TYPE_CHECKING:
    from symmdp.model import MDP


app = App(
    name="symmdp",
    help="Exact, explained and independently checked answers about Markov decision processes.",
    default_parameter=Parameter(negative=(), show_default=False),
    result_action="return_value",
)


Model = Annotated[str, Parameter(help="A model file, or the name of a built-in example.")]


At = Annotated[tuple[str, ...], Parameter(help="Fix a parameter, as in --at gamma=0.9. May be repeated.")]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Output:
    format: str | None = None
    """text, markdown, latex, html, pdf or json. Without it, the suffix of -o decides."""
    output: Annotated[Path | None, Parameter(alias="-o")] = None
    """Write to this file."""
    notation: str | None = None
    """A course's notation, such as sutton-barto."""
    full: bool = False
    """Unfold every step."""

    def show(self, subject: Display) -> None:
        format, detail = self.format and self.format.lower(), "full" if self.full else "board"
        if self.output:
            subject.save(self.output, format, self.notation, detail)  # type: ignore[arg-type]
            return
        if format == "pdf" and sys.stdout.isatty():
            raise InputError("a PDF needs a file: add -o FILE.pdf")
        written = subject.export(format or "text", self.notation, detail)  # type: ignore[arg-type]
        if isinstance(written, str) and format in (None, "text"):
            write(written, sys.stdout)
        else:
            sys.stdout.buffer.write(written.encode() if isinstance(written, str) else written)


TERMINAL = Output()


def write(text: str, stream: TextIO) -> None:
    from symmdp.render.text import for_terminal

    stream.write(for_terminal(text, stream.encoding))


def settings(at: tuple[str, ...]) -> dict[str, str]:
    values: dict[str, str] = {}
    for setting in at:
        name, _, value = (part.strip() for part in setting.partition("="))
        if not name or not value:
            raise InputError(f"--at {setting}: write NAME=VALUE, as in --at gamma=0.9")
        if values.setdefault(name, value) != value:
            raise InputError(f"--at gives {name} two values, {values[name]} and {value}")
    return values


def open_model(model: str, at: tuple[str, ...] = ()) -> "MDP":
    """The model, with the values of --at written in."""
    values = settings(at)
    with located(file=model):
        return sm.load(model).at(values)
