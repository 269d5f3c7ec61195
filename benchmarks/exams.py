"""Writing 200 variants of a four-question exam, against pdflatex on the same documents and as many cores."""

import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
from harness import SYMMDP, compare, process, report, seconds

from symmdp.progress import tracked

EXAM = Path(__file__).parents[1] / "examples" / "midterm.yaml"
CORES = os.cpu_count() or 1


def pdflatex(source: Path) -> None:
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", source.name]
    subprocess.run(command, cwd=source.parent, check=True, capture_output=True)


def compile_all(sources: list[Path]) -> None:
    with ThreadPoolExecutor(CORES) as cores:
        list(tracked(cores.map(pdflatex, sources), "pdflatex", len(sources)))


def peak_memory(*command: object) -> float:
    """In MB, sampled ten times a second. A page that processes share is counted once."""
    running, peak = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL), 0
    while running.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_full_info().pss for each in (running, *running.children(True))))
        time.sleep(0.1)
    return peak / 2**20


def writing(folder: Path, variants: int) -> None:
    command = SYMMDP, "exam", EXAM, "--variants", variants, "-o"
    ours, _ = process(*command, folder / "pdf", runs=1)
    process(*command, folder / "tex", "--format", "latex", runs=1)
    sources = sorted(folder.glob("tex/*/*.tex"))
    theirs = seconds(lambda: compile_all(sources), runs=1)
    compare(f"{variants} variants, papers and solutions, on {CORES} cores", ours, "pdflatex", theirs, 5)
    peak = peak_memory(*command, folder / "again")
    report("memory of all its processes together", f"{peak:.0f} MB, target 500 MB", peak < 500)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as here:
        writing(Path(here), 200)
