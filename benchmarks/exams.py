"""Writing 200 variants of a four-question exam, against pdflatex on the same documents and as many cores."""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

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


def writing(folder: Path, variants: int) -> None:
    command = SYMMDP, "exam", EXAM, "--variants", variants, "-o"
    ours, peak = process(*command, folder / "pdf", runs=1)
    process(*command, folder / "tex", "--format", "latex", runs=1)
    sources = sorted(folder.glob("tex/*/*.tex"))
    theirs = seconds(lambda: compile_all(sources), runs=1)
    compare(f"{variants} variants, papers and solutions, on {CORES} cores", ours, "pdflatex", theirs, 5)
    total = peak * (CORES + 1)
    report("memory", f"{peak:.0f} MB in the largest process, so at most {total:.0f} MB in all", total < 500)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as here:
        writing(Path(here), int(sys.argv[1]) if sys.argv[1:] else 200)
