"""The commands that ask a model for answers."""

from collections.abc import Callable
from inspect import signature
from typing import Any, Literal

import symmdp as sm
from symmdp.cli.options import TERMINAL, At, Model, Output, app, open_model
from symmdp.errors import InputError, located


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
    from symmdp.answers.extensions.listings import analysis

    run = analysis(topic)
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
def control(file: str, /, *, horizon: int | None = None, at: At = (), out: Output = TERMINAL) -> int:
    """Solve a linear-quadratic system: the cost of its policy or, if it has none, the best policy.

    Parameters
    ----------
    file
        A YAML file with the matrices A, B, Q and R.
    horizon
        The number of decisions.
    """
    system = open_model(file, at)
    with located(file=file):
        out.show(result := sm.control(system, horizon=horizon))
    return int(result.verdict == "refuted")


def _applying(run: Callable[..., object], name: str, **options: object) -> dict[str, Any]:
    """The options that were given, each of which the function must take."""
    given = {option: x for option, x in options.items() if x is not None}
    for option in (option for option in given if option not in signature(run).parameters):
        raise InputError(f"--{option.replace('_', '-')} does not apply to {name}")
    return given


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
