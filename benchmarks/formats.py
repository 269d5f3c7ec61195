"""Importing other tools' models, and whether reading a file is linear in its size."""

import tempfile
import time
from itertools import pairwise
from pathlib import Path

import gymnasium
from harness import compare, import_sympy, random_rows, report, seconds, shown

import symmdp as sm


def taxi() -> None:
    env = gymnasium.make("Taxi-v4")

    def solve() -> None:
        assert sm.ask(sm.from_gymnasium(env, discount="9/10"), "J*").verdict == "verified"

    compare("Taxi, imported and solved exactly", seconds(solve), "import sympy", import_sympy(), 1 / 5)


def reading(folder: Path) -> None:
    """Each size is ten times the last. An archive is dense, so its size is its entries, not its rows."""
    listed, dense = (300, 3_000, 30_000), (316, 1_000, 3_162)
    for suffix, sizes in ((".yaml", listed), (".csv", listed), (".mdp", listed), (".npz", dense)):
        paths = [folder / f"{states}{suffix}" for states in sizes]
        for states, path in zip(sizes, paths, strict=True):
            mdp = sm.MDP(random_rows(states, 2), discount="gamma" if suffix == ".csv" else 0.9)
            sm.convert(mdp, path, "quantecon" if suffix == ".npz" else None)
        rounds = [[processor_time(path) for path in paths] for _ in range(5)]
        times = [min(each) for each in zip(*rounds, strict=True)]
        ratios = [after / before for before, after in pairwise(times)]
        figures = f"{', '.join(map(shown, times))}; {ratios[0]:.1f} and {ratios[1]:.1f} times as long"
        report(f"reading {suffix}, {' and '.join(map(str, sizes))} states", figures, max(ratios) < 15)


def processor_time(path: Path) -> float:
    start = time.process_time()
    sm.load(path)
    return time.process_time() - start


if __name__ == "__main__":
    taxi()
    with tempfile.TemporaryDirectory() as folder:
        reading(Path(folder))
