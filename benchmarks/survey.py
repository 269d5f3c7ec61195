"""Every feature through Python, a notebook and the command line, on random models of 6 and of 60 states.

Run as `python benchmarks/survey.py [WORD…]`, where the words choose features. It prints a Markdown table.

Each figure is one run in a new process, so it includes the imports and the reading of the model. "Python" is
the call and its verdict, and "notebook" is the further time to display that result. Memory is the peak.
"""

import json
import resource
import shlex
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import wrap
from time import perf_counter
from typing import Any

from harness import SYMMDP, compare, import_sympy, process, random_rows, shown

import symmdp as sm

SIZES = (6, 60)
SEED = 7121


def write_models(n: int) -> None:
    """Models of n states, each with two actions and three successors for each. JSON is also YAML."""
    rows = [[f"S{s}", "ab"[a], f"S{to}", str(p), r] for s, a, to, p, r in random_rows(n, 2, SEED + n)]
    states = [f"S{s}" for s in range(n)]
    policies = {"left": dict.fromkeys(states, "a"), "right": dict.fromkeys(states, "b")}
    choice = {"transitions": rows, "start": "S0", "policies": policies}
    free = choice | {"policy": "left"}
    fixed = free | {"discount": 0.9}
    mixed = {"policy": policies["left"] | {"S0": {"a": "p", "b": "1 - p"}}, "parameters": {"p": "[0, 1]"}}
    seen = [[f"S{s}", "xy"[(s + k) % 2], p] for s in range(n) for k, p in enumerate((0.8, 0.2))]
    ending = [[s, a, "end" if i % 3 == 0 else to, p, r] for i, (s, a, to, p, r) in enumerate(rows)]
    timed = [[*row, f"{r} - t"] for *row, r in rows]
    grid = "\n".join(wrap("." * (n - 1) + "G", 3 if n < 10 else 10))
    models = {
        "free": free,
        "fixed": fixed,
        "mixed": free | mixed,
        "ending": free | {"transitions": ending, "terminal": ["end"], "discount": 1},
        "hidden": choice | {"discount": 0.9, "observations": seen},
        "timed": fixed | {"transitions": timed, "time": "t", "horizon": 5},
        "rates": {"rates": rows, "policy": "uniform"},
        "grid": {"grid": {"map": grid, "exits": {"G": 1}, "slip": 0.2, "step": -0.04}},
    }
    for name, model in models.items():
        Path(f"{name}.yaml").write_text(json.dumps(model, indent=1))
    ahead = [f"({p})({r} + γV({to}))" for _, a, to, p, r in rows if a == "a"]
    work = "".join(f"V(S{s}) = {' + '.join(ahead[3 * s : 3 * s + 3])}\n" for s in range(n))
    Path("work.txt").write_text(work.replace("γ", "", 1), encoding="utf-8")  # with one discount dropped


def write_others(n: int) -> None:
    """Inputs that grow in another way: n steps of control, n lines, n variants and 10n students."""
    system = {"A": [[1, 1], [0, 1]], "B": [0, 1], "Q": [[2, 0], [0, 1]], "R": 3, "horizon": n}
    Path("system.yml").write_text(json.dumps(system))
    series = (f"sum_{{t=0}}^{{oo}} {k} gamma^t = {k}/(1 - gamma)\n" for k in range(2, n + 2))
    Path("general.txt").write_text("".join(series))
    parts = [{"id": "1a", "ask": "V*(high)", "marks": 2}, {"id": "1b", "sweeps": 2, "marks": 2}]
    vary = {"alpha": [0.5, 0.75], "beta": [0.25, 0.5], "rs": "4..12", "rw": "1..3"}
    question = {"model": "robot", "vary": vary, "at": {"gamma": 0.5}, "parts": parts}
    Path("quiz.yml").write_text(json.dumps({"seed": SEED, "variants": n, "questions": [question]}))
    answers = (f"s{k},{1 + k % n},1a,{k % 97}/7\n" for k in range(10 * n))
    Path("class.csv").write_text("student,variant,part,answer\n" + "".join(answers))


def text(name: str) -> str:
    return Path(name).read_text(encoding="utf-8")


def solving(model: str, *quantities: str) -> tuple[str, Callable[[Any], object]]:
    return shlex.join(["solve", f"{model}.yaml", *quantities]), lambda m: sm.solution(m, *quantities)


# A command, and the same in Python as a function of its .yaml model. A dash stands where there is no such
# command. Verifying and grading read what the feature before them wrote.
FEATURES: dict[str, tuple[str, Callable[[Any], object]]] = {
    "show a model": ("show free.yaml", lambda m: m),
    "convert": ("convert free.yaml -o m.json", lambda m: sm.convert(m, "m.json")),
    "V in γ": solving("free", "V"),
    "V in γ and p": solving("mixed", "V"),
    "V at γ = 1, and duration": solving("ending", "V", "duration"),
    "Q, A and δ": solving("free", "Q", "A", "delta"),
    "occupancy": solving("free", "occupancy"),
    "Bellman equations": ("bellman free.yaml", lambda m: sm.bellman(m)),
    "returns and their bounds": solving("free", "G(1, repeat(2, 3))", "G_min", "G_max_T"),
    "V* at a point": solving("fixed", "V*"),
    "V* at γ = 1": solving("ending", "V*"),
    "π* for every γ": solving("free", "pi*"),
    "compare policies": ("compare free.yaml left right", lambda m: sm.compare(m, "left", "right")),
    "best parameter": ("tune mixed.yaml --at gamma=0.9", lambda m: sm.best_parameter(m.at(gamma=0.9), "J")),
    "V* of 5 steps in γ": solving("free", "V*_5"),
    "value iteration": ("iterate fixed.yaml --sweeps 10", lambda m: sm.value_iteration(m, 10)),
    "Q iteration": ("iterate fixed.yaml q --sweeps 5", lambda m: sm.q_iteration(m, 5)),
    "evaluation in γ": (
        "iterate free.yaml evaluation --sweeps 5",
        lambda m: sm.policy_evaluation(m, sweeps=5),
    ),
    "policy iteration": ("iterate fixed.yaml policy", lambda m: sm.policy_iteration(m)),
    "linear programme": ("iterate fixed.yaml programme", lambda m: sm.linear_programme(m)),
    "floats": ("solve fixed.yaml --tolerance 1e-6", lambda m: sm.value(m, tolerance=1e-6)),
    "simulate": ("- fixed.yaml", lambda m: sm.simulate(m, seed=SEED)),
    "the long run": solving("free", "gain", "bias", "stationary"),
    "variance": solving("free", "Var"),
    "classes": ("analyse free.yaml classes", lambda m: sm.classes(m)),
    "trajectories": ("analyse free.yaml trajectories --horizon 4", lambda m: sm.trajectories(m, horizon=4)),
    "distribution": ("analyse fixed.yaml distribution --horizon 5", lambda m: sm.distribution(m, horizon=5)),
    "Markov test": ("analyse hidden.yaml markov", lambda m: sm.markov_test(m)),
    "belief, and J* of a POMDP": solving("hidden", "b(S1 | a x, b y, a x)", "J*_4"),
    "α-vectors": ("analyse hidden.yaml vectors --horizon 3", lambda m: sm.alpha_vectors(m, 3)),
    "time-dependent": solving("timed", "J*"),
    "continuous time": solving("rates", "V(S0)"),
    "control": ("control system.yml", lambda _: sm.control(sm.load("system.yml"))),
    "PDF": ("solve free.yaml -o v.pdf", lambda m: sm.solution(m).save("v.pdf")),
    "HTML": ("solve free.yaml -o v.html", lambda m: sm.solution(m).save("v.html")),
    "LaTeX": ("solve free.yaml -o v.tex", lambda m: sm.solution(m).save("v.tex")),
    "JSON": ("solve free.yaml -o v.json", lambda m: sm.solution(m).save("v.json")),
    "verify that JSON": ("verify v.json", lambda _: sm.verify("v.json")),
    "prove": ("prove contraction --model free.yaml", lambda m: sm.prove("contraction", m)),
    "check, with a slip": ("check free.yaml work.txt", lambda m: sm.check(m, text("work.txt"))),
    "check in general": ("check --general general.txt", lambda _: sm.check(None, text("general.txt"))),
    "audit": ("audit fixed.yaml V(S0) 1.23", lambda m: sm.audit(m, "V(S0)", "1.23")),
    "exam": ("exam quiz.yml -o quiz", lambda _: sm.exam("quiz.yml", "set")),
    "grade that exam": ("grade quiz class.csv -o marks", lambda _: sm.grade("set", "class.csv", "graded")),
    "plot a model": ("plot free.yaml -o p.png", lambda m: sm.plot(m)),
    "plot curves": ("plot free.yaml V -o p.png", lambda m: sm.plot(m, "V")),
    "plot regions": ("plot free.yaml pi* -o p.png", lambda m: sm.plot(m, "pi*")),
    "plot a heat map": ("plot mixed.yaml J -o p.png", lambda m: sm.plot(m, "J")),
    "plot a grid": ("plot grid.yaml V* --at gamma=0.9 -o p.png", lambda m: sm.plot(m.at(gamma=0.9), "V*")),
    "slider": ("- grid.yaml", lambda m: sm.slider(m, "V*")),
}


def display(result: Any) -> None:
    if hasattr(result, "figure"):
        result.figure.savefig(BytesIO())
    else:
        result._repr_mimebundle_()


def in_python(feature: str) -> tuple[int, float, float | None, float]:
    """The exit status that the command should have, the times of the call and the display, and the MB."""
    command, call = FEATURES[feature]
    file = next((word for word in command.split() if word.endswith(".yaml")), "")
    start, status, displayed = perf_counter(), 0, None
    try:
        result: Any = call(sm.load(file) if file else None)
        assert getattr(result, "verdict", None) not in ("refuted", "unknown"), feature
        status = int(not getattr(result, "holds", True))
    except sm.LimitError:
        result, status = None, 2
    called = perf_counter()
    if result is not None:
        display(result)
        displayed = perf_counter() - called
    return status, called - start, displayed, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def cells(feature: str) -> list[str]:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        status, called, displayed, peak = fresh.submit(in_python, feature).result()
    command, whole = shlex.split(FEATURES[feature][0]), ""
    if command[0] != "-":
        elapsed, memory = process(SYMMDP, *command, runs=1, status=status)
        whole, peak = shown(elapsed), max(peak, memory)
    notebook = "refused" if status == 2 else shown(displayed) if displayed else ""
    return [shown(called), notebook, whole, f"{peak:.0f}"]


def main(words: list[str]) -> None:
    main_job, _ = process(SYMMDP, "solve", "cyclic")
    compare("symmdp solve cyclic", main_job, "2 × import sympy", 2 * import_sympy(), 1)
    headings = [heading for n in SIZES for heading in (f"{n}: Python", "notebook", "command", "MB")]
    print(f"\n| Feature | {' | '.join(headings)} |\n|---|{'--:|' * len(headings)}")
    with TemporaryDirectory() as small, TemporaryDirectory() as large:
        for n, folder in zip(SIZES, (small, large), strict=True):
            with chdir(folder):
                write_models(n)
                write_others(n)
        for feature in (x for x in FEATURES if not words or any(word in x for word in words)):
            row = [feature]
            for folder in (small, large):
                with chdir(folder):
                    row += cells(feature)
            print(f"| {' | '.join(row)} |".replace("*", r"\*"), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
