"""The command line: arguments in, one call, output.

Exit status: 0 when done, 1 when a line or a proof does not check, and 2 for bad input.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from os.path import isfile, samefile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TextIO

from cyclopts import App, CycloptsError, Parameter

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
            _print(written, sys.stdout)
        else:
            sys.stdout.buffer.write(written.encode() if isinstance(written, str) else written)


TERMINAL = Output()


def _print(text: str, stream: TextIO) -> None:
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


@app.command
def solve(
    model: Model,
    /,
    *quantity: str,
    at: At = (),
    method: str | None = None,
    tolerance: float | None = None,
    out: Output = TERMINAL,
) -> int:
    """Derive exact answers, with the working.

    Parameters
    ----------
    quantity
        What to find, such as "V(S0)", "Q*(S2,a2)", "pi*" or J. The default is every state's value.
    method
        The method of the working: substitution, elimination, series or matrix.
    tolerance
        Find every state's value in floats, to within this error. This is for large models.
    """
    mdp = open_model(model, at)
    with located(file=model):
        report = sm.solution(mdp, *quantity, method=method, tolerance=tolerance)
        out.show(report)
    return int(report.verdict == "refuted")


@app.command
def iterate(
    model: Model,
    algorithm: Literal["value", "q", "evaluation", "policy", "programme"] = "value",
    /,
    *,
    sweeps: int | None = None,
    in_place: bool = False,
    initial: str | None = None,
    policy: str | None = None,
    at: At = (),
    out: Output = TERMINAL,
) -> int:
    """Tabulate an algorithm of dynamic programming, exactly.

    Parameters
    ----------
    algorithm
        Value iteration, Q-value iteration, policy evaluation, policy iteration or the linear programme.
    sweeps
        How many sweeps to make.
    in_place
        Update each state from the newest values.
    initial
        The value of every state before the first sweep.
    policy
        The policy to evaluate, or to start from: uniform, or one that the model names.
    """
    algorithms: dict[str, Callable[..., Any]] = {
        "value": sm.value_iteration,
        "q": sm.q_iteration,
        "evaluation": sm.policy_evaluation,
        "policy": sm.policy_iteration,
        "programme": sm.linear_programme,
    }
    run = algorithms[algorithm]
    options = {"sweeps": sweeps, "in_place": in_place or None, "initial": initial, "policy": policy}
    given = _applying(run, f"the algorithm {algorithm}", **options)
    mdp = open_model(model, at)
    with located(file=model):
        out.show(result := run(mdp, **given))
    return int(result.verdict == "refuted")


@app.command
def analyse(
    model: Model,
    topic: Literal["kind", "classes", "markov", "trajectories", "distribution", "vectors"],
    /,
    *,
    policy: str | None = None,
    horizon: int | None = None,
    start: str | None = None,
    at: At = (),
    out: Output = TERMINAL,
) -> int:
    """Give a result that is more than one number. Distributions and vectors can be drawn, with -o FILE.png.

    Parameters
    ----------
    topic
        The kind of the model, its communicating classes, whether its observations are a Markov state, every
        trajectory, the distribution of the return, or the alpha-vectors of a POMDP.
    policy
        uniform, or one that the model names.
    horizon
        The number of decisions.
    start
        The state that trajectories start in.
    """
    run = getattr(sm, {"markov": "markov_test", "vectors": "alpha_vectors"}.get(topic, topic))
    given = _applying(run, topic, policy=policy, horizon=horizon, start=start)
    mdp = open_model(model, at)
    with located(file=model):
        result = run(mdp, **given)
        if out.output and out.output.suffix.lower() in (".png", ".svg") and hasattr(result, "draw"):
            sm.save_plot(out.output, result)
        else:
            out.show(result)
    return int(topic != "kind" and result.verdict == "refuted")


@app.command
def control(file: Path, /, *, horizon: int | None = None, at: At = (), out: Output = TERMINAL) -> int:
    """Solve a linear-quadratic system: the cost of its policy or, if it has none, the best policy.

    Parameters
    ----------
    file
        A YAML file with the matrices A, B, Q and R.
    horizon
        The number of decisions.
    """
    values = settings(at)
    with located(file=file):
        out.show(result := sm.control(sm.load_system(file).at(values), horizon=horizon))
    return int(result.verdict == "refuted")


def _applying(run: Callable[..., object], name: str, **options: object) -> dict[str, Any]:
    """The options that were given, each of which the function must take."""
    given = {option: x for option, x in options.items() if x is not None}
    for option in (option for option in given if option not in signature(run).parameters):
        raise InputError(f"--{option.replace('_', '-')} does not apply to {name}")
    return given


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
def bellman(model: Model, /, *, policy: str | None = None, at: At = (), out: Output = TERMINAL) -> int:
    """Write the Bellman equations: in general, with the model's numbers in, and as matrices.

    Parameters
    ----------
    policy
        One of the model's policies, uniform, or "*" for the optimality equations.
    """
    mdp = open_model(model, at)
    with located(file=model):
        equations = sm.bellman(mdp.replace(notation=out.notation) if out.notation else mdp, policy)
        out.show(equations)
    return int(equations.verdict == "refuted")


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
    """Check again the JSON that prove or solve wrote, whatever verdict it holds."""
    verification = sm.verify(file)
    out.show(verification)
    return int(verification.verdict != "verified")


@app.command
def compare(model: Model, first: str, second: str, /, *, at: At = (), out: Output = TERMINAL) -> int:
    """Find where one policy is at least as good as another. Each is uniform, or one that the model names."""
    mdp = open_model(model, at)
    with located(file=model):
        out.show(result := sm.compare(mdp, first, second))
    return int(result.verdict == "refuted")


@app.command
def tune(model: Model, quantity: str = "J", /, *, at: At = (), out: Output = TERMINAL) -> int:
    """Find the value of the one free parameter at which a quantity is best."""
    mdp = open_model(model, at)
    with located(file=model):
        out.show(result := sm.best_parameter(mdp, quantity))
    return int(result.verdict == "refuted")


@app.command
def exam(
    file: Path,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    variants: int | None = None,
    format: tuple[str, ...] = (),
) -> None:
    """Write an exam's papers, verified solutions and keys.

    Parameters
    ----------
    output
        The folder to write. One that holds a different exam is refused.
    variants
        How many different papers to make.
    format
        pdf (the default), latex, html, markdown, text, notebook, moodle or qti. May be repeated.
    """
    from symmdp.exams.cores import cores

    with cores() as pool:
        TERMINAL.show(sm.exam(file, output, variants, format, pool))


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
def grade(
    folder: Path,
    submissions: Path,
    /,
    *,
    output: Annotated[Path, Parameter(alias="-o")],
    roster: Path | None = None,
    format: str = "text",
    gradescope: bool = False,
) -> None:
    """Mark a class's typed answers. Grade again into the same folder to take in a person's marks.

    Parameters
    ----------
    folder
        What symmdp exam wrote.
    submissions
        A CSV file with the columns student, variant, part and answer, or a folder of text files.
    output
        The folder for the marks, the feedback, the summary and the list for a person.
    roster
        A CSV file of the students to expect, and perhaps of the variant that each was given.
    format
        Of the feedback: text, markdown, html, latex or pdf.
    gradescope
        Also write Gradescope's results.json.
    """
    TERMINAL.show(
        sm.grade(folder, submissions, output, roster=roster, format=format.lower(), gradescope=gradescope)
    )


@app.command
def audit(
    source: str,
    asked: str,
    answer: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    variant: int | None = None,
    at: At = (),
    out: Output = TERMINAL,
) -> int:
    """Say whether your own answer is right and, if not, whether another convention explains it.

    Parameters
    ----------
    source
        A model, or a folder that symmdp exam wrote.
    asked
        A quantity of the model, such as "V(S0)", or a part of the exam, such as 1b.
    answer
        As a student would type it.
    variant
        Of the exam, where it has several.
    """
    is_exam = Path(source, "keys").is_dir()
    if is_exam and at:
        raise InputError("--at goes with a model; a part of an exam has its own values")
    with located(file=source):
        found = sm.audit(source if is_exam else open_model(source, at), asked, answer, variant)
    out.show(found)
    return int(not found.holds)


@app.command
def examples() -> None:
    """List the built-in models."""
    listed = sm.examples()
    width = max(map(len, listed))
    _print("".join(f"{name:{width}}  {about}\n" for name, about in listed.items()), sys.stdout)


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
        _print(f"symmdp: {error}\n", sys.stderr)
        return 2
    except BrokenPipeError:  # as in `symmdp solve … | head`
        sys.stderr.close()
        return 0
