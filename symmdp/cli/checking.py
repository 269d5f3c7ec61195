"""The commands that check working and proofs."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import symmdp as sm
from symmdp.cli.options import TERMINAL, At, Output, app, open_model, settings
from symmdp.errors import InputError, located


@app.command
def check(
    *files: Annotated[str, Parameter(name="MODEL WORK")],
    at: At = (),
    ask: str | None = None,
    solving: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    general: bool = False,
    hint: bool = False,
    out: Output = TERMINAL,
) -> int:
    """Check a hand derivation line by line.

    Parameters
    ----------
    files
        A model and a text file of working, or with --general the working alone.
    ask
        The quantity that the working should arrive at, such as "V(S0)".
    solving
        A condition on the parameters. Each line must have the same solutions.
    general
        The lines are about every MDP, so there is no model.
    hint
        Say where a line goes wrong and in what way, but show no true value.
    """
    from symmdp.formats import read_text

    if len(files) != 2 - general or (general and at):
        raise InputError("write symmdp check MODEL WORK, or symmdp check --general WORK")
    mdp = None if general else open_model(files[0], at)
    with located(file=files[-1]):
        report = sm.check(mdp, read_text(files[-1]), ask=ask, solving=solving, hint=hint)
    out.show(report)
    return int(not report.holds)


@app.command
def prove(
    theorem: str | None = None, /, *, model: str | None = None, at: At = (), out: Output = TERMINAL
) -> int:
    """Show a theorem's checked proof, or list the theorems.

    Parameters
    ----------
    model
        State the theorem for this model.
    """
    if theorem is None:
        out.show(sm.theorems())
        return 0
    proof = sm.prove(theorem, open_model(model) if model else None, **settings(at))
    out.show(proof)
    return int(proof.verdict != "verified")


@app.command
def verify(file: Path, /, *, out: Output = TERMINAL) -> int:
    """Check again the JSON that prove, solve, bellman or analyse wrote, whatever verdict it holds."""
    verification = sm.verify(file)
    out.show(verification)
    return int(verification.verdict != "verified")
