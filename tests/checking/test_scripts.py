"""Student-style working in work/*.txt, whose verdicts are model-labelled.

A script starts with `# model ; name=value ; solving=condition`. Each line is `verdict[:mistake] | text`.
"""

import re
from pathlib import Path

import pytest

import symmdp as sm

HERE = Path(__file__).parent
SCRIPTS = {
    f"{path.stem}-{n}": script
    for path in sorted(HERE.glob("work/*.txt"))
    for n, script in enumerate(re.split(r"(?m)^# ", path.read_text("utf-8"))[1:], 1)
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_each_line_gets_its_verdict(name):
    head, *rows = SCRIPTS[name].splitlines()
    model, *settings = head.split(" ; ")
    values = dict(setting.split("=", 1) for setting in settings)
    solving = values.pop("solving", None)
    path = HERE / "models" / f"{model}.yaml"
    marks, lines = zip(*(row.split(" | ", 1) for row in rows), strict=True)
    report = sm.check(sm.load(path if path.exists() else model).at(values), "\n".join(lines), solving=solving)
    found = {line.line: f"{line.verdict}:{line.mistake}" for line in report.lines}
    got = [
        found.get(n, "-") if ":" in mark else found.get(n, "-").split(":")[0]
        for n, mark in enumerate(marks, 1)
    ]
    assert [f"{mark} | {line}" for mark, line in zip(got, lines, strict=True)] == rows
