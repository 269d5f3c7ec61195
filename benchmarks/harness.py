"""Timing and reporting that the benchmarks share. Each script measures symmdp and its peer in one run."""

import random
import subprocess
import sys
import time
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from statistics import median
from typing import Any

SYMMDP = str(Path(sys.executable).with_name("symmdp"))


def seconds(work: Callable[..., object], prepare: Callable[[], Any] | None = None, runs: int = 5) -> float:
    """The median time of `work`. Each run is handed a fresh, untimed `prepare()`, so no result is reused."""
    times = []
    for _ in range(runs):
        given = [] if prepare is None else [prepare()]
        start = time.perf_counter()
        work(*given)
        times.append(time.perf_counter() - start)
    return median(times)


def process(*command: object, runs: int = 5, status: int = 0) -> tuple[float, float]:
    """The median time of a whole process in seconds, and its peak memory in MB. It must end with `status`."""
    launcher = [sys.executable, "-S", "-c", _LAUNCHER, str(status), *map(str, command)]
    found = [subprocess.check_output(launcher, text=True).split() for _ in range(runs)]
    return median(float(elapsed) for elapsed, _ in found), max(int(peak) for _, peak in found) / 1024


# A child inherits its parent's peak memory, so a small process starts the one that is measured.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
assert subprocess.call(sys.argv[2:], stdout=subprocess.DEVNULL) == int(sys.argv[1])
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def import_sympy() -> float:
    """The time of a process that only imports SymPy: the yardstick for work that has no peer."""
    return process(sys.executable, "-c", "import sympy")[0]


def random_rows(states: int, actions: int = 1, seed: int = 0) -> list[tuple[int, int, int, Fraction, int]]:
    """Three successors for each state and action, with probabilities in tenths and whole rewards."""
    rng, rows = random.Random(seed), []
    for s in range(states):
        for a in range(actions):
            low, high = sorted(rng.sample(range(1, 10), 2))
            for after, tenths in zip(rng.sample(range(states), 3), (low, high - low, 10 - high), strict=True):
                rows.append((s, a, after, Fraction(tenths, 10), rng.randint(-5, 5)))
    return rows


def shown(time: float) -> str:
    return f"{time * 1000:.3g} ms" if time < 1 else f"{time:.3g} s"


def compare(work: str, ours: float, peer: str, theirs: float, target: float) -> None:
    """Report one row. `target` is the least ratio of the peer's time to ours that is wanted."""
    ratio = theirs / ours
    report(
        work, f"{shown(ours)}; {peer} {shown(theirs)}; ratio {ratio:.4g}, target {target:g}", ratio >= target
    )


def report(work: str, figures: str, met: bool | None = None) -> None:
    print(f"{work}: {figures}{ {None: '', True: ' (met)', False: ' (MISSED)'}[met] }", flush=True)
