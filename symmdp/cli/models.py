"""The commands that show, draw and convert a model."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import symmdp as sm
from symmdp.cli.options import TERMINAL, At, Model, Output, app, open_model, write
from symmdp.errors import located


@app.command
def plot(
    model: Model,
    /,
    *quantity: str,
    output: Annotated[Path, Parameter(alias="-o")],
    at: At = (),
    kind: str | None = None,
    over: tuple[str, ...] = (),
) -> None:
    """Draw a model, or some of its quantities.

    Parameters
    ----------
    quantity
        What to draw, such as V, "Q*(S2)" or "pi*". The default is the model itself.
    output
        A .png, .svg or .pdf file.
    kind
        diagram, map, grid, policy, bars, weights, curves, regions, heatmap or phases.
    over
        The ends of an axis, as in --over r=-2:0. May be repeated.
    """
    ranges = {name.strip(): tuple(ends.split(":")) for name, _, ends in (x.partition("=") for x in over)}
    mdp = open_model(model, at)
    with located(file=model):
        sm.save_plot(output, mdp, *quantity, kind=kind, over=ranges)


@app.command
def show(model: Model, /, *, at: At = (), out: Output = TERMINAL) -> None:
    """Show a model as symmdp has read it."""
    out.show(open_model(model, at))


@app.command
def convert(
    model: Model,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    to: str | None = None,
    at: At = (),
    without: tuple[str, ...] = (),
) -> None:
    """Write a model in another format. What the format cannot hold is refused, never dropped.

    Parameters
    ----------
    output
        The file to write: .yaml, .json, .csv, .tsv, .pomdp, .mdp, .prism or .npz.
    to
        The format, where the suffix does not show it: cassandra, prism, mdptoolbox or quantecon.
    without
        Leave out a key of the model, as in --without policies. May be repeated.
    """
    mdp = open_model(model, at)
    with located(file=model):
        sm.convert(mdp, output, to, without)


@app.command
def examples() -> None:
    """List the built-in models."""
    listed = sm.examples()
    width = max(map(len, listed))
    write("".join(f"{name:{width}}  {about}\n" for name, about in listed.items()), sys.stdout)
