"""Checking the whole library of theorems, against the time that SymPy takes to import."""

import pickle
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from harness import SYMMDP, compare, import_sympy, process, report, shown

from symmdp.explain.theorems import LIBRARY, theorem

# Each runs in a new process, so that nothing has been checked, or remembered, before the clock starts.
CHECK = """
import pickle, sys, time
library = pickle.load(open(sys.argv[1], "rb"))
import symmdp.proof.checker
start = time.perf_counter()
assert all(proof.verdict == "verified" for proof in library)
print(time.perf_counter() - start)
"""
WRITE_AND_CHECK = "import symmdp as sm; assert all(sm.prove(x).verdict == 'verified' for x in sm.theorems())"

with tempfile.TemporaryDirectory() as folder:
    unchecked = Path(folder, "library.pickle")
    unchecked.write_bytes(pickle.dumps([theorem(name) for name in LIBRARY]))
    times = [float(subprocess.check_output([sys.executable, "-c", CHECK, unchecked])) for _ in range(5)]

compare(f"checking all {len(LIBRARY)} proofs", median(times), "import sympy", import_sympy(), 1 / 3)
report(
    "a process that also writes them all out in small steps",
    shown(process(sys.executable, "-c", WRITE_AND_CHECK)[0]),
)
for name in "geometric-series", "bellman-equation", "contraction":
    report(f"symmdp prove {name}", shown(process(SYMMDP, "prove", name)[0]))
