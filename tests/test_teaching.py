"""Every lecture and notebook runs from top to bottom, and all that it shows is verified.

They run in this process, in an IPython shell, which is many times quicker than a kernel for each.
"""

import re
import shutil
import sys
from pathlib import Path

import jupytext
import matplotlib.pyplot as plt
import pytest
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.text import Text
from traitlets.config import Config

import symmdp as sm
from lectures.build import build
from symmdp.checking.report import Check
from symmdp.display import Display

ROOT = Path(__file__).parent.parent
LECTURES = sorted((ROOT / "lectures").glob("[0-9]*.md"))
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """A function that runs one cell, and fails on an error or on a result that is not verified."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    shell = InteractiveShell.instance(
        config=Config(HistoryManager={"enabled": False}), ipython_dir=str(tmp_path)
    )
    shown = []
    # IPython would swallow an error in displaying an object, so that is left to `confirm`.
    monkeypatch.setattr(shell.display_formatter, "format", lambda x, **_: shown.append(x) or ({}, {}))
    monkeypatch.setattr(Display, "__str__", lambda x: shown.append(x) or repr(x), raising=False)

    def run(source):
        shown.clear()
        before = dict(shell.user_ns)
        shell.run_cell(source).raise_error()
        named = [x for name, x in shell.user_ns.items() if x is not before.get(name)]
        for x in tuple(shown):
            if isinstance(x, Display):
                x._repr_mimebundle_()
        for x in (*shown, *named):
            confirm(x)
        for figure in map(plt.figure, plt.get_fignums()):
            figure.draw_without_rendering()
            assert not [text for text in figure.findobj(Text) if "not verified" in text.get_text()]
        plt.close("all")

    yield run
    plt.close("all")
    InteractiveShell.clear_instance()


def confirm(x):
    """Working may be wrong on purpose, but the checker must then have read and decided every line."""
    if isinstance(x, Check):
        assert not {line.verdict for line in x.lines} & {"unreadable", "undecided", "tested"}, x
    elif isinstance(x, Display):
        assert getattr(x, "verdict", "verified") == "verified", x
    elif hasattr(x, "sliders"):
        for slider in x.sliders.values():
            slider.value -= slider.step
        x.redraw()
        for answer in x.scene.drawn:
            confirm(answer)


@pytest.mark.parametrize("path", LECTURES + NOTEBOOKS, ids=lambda path: path.name)
def test_it_runs_and_every_result_is_verified(path, run):
    shutil.copytree(path.parent, ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("build"))
    cells = [cell.source for cell in jupytext.read(path).cells if cell.cell_type == "code"]
    assert cells
    for source in cells:
        run(source)


FALSE_PROOF = "p = sm.Proof('1 = 2'); p.step('1 = 2')\n"


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("sm.load('no such model')", sm.InputError),
        (FALSE_PROOF + "p.qed()", AssertionError),
        (FALSE_PROOF + "display(p.qed());", AssertionError),
        (FALSE_PROOF + "print(p.qed())", AssertionError),
        (FALSE_PROOF + "unshown = p.qed()", AssertionError),
        ("sm.check(sm.load('cyclic'), 'V(S9) = 1')", AssertionError),
        ("sm.plot(sm.load('cyclic'), 'V').set_title('V (not verified)');", AssertionError),
    ],
)
def test_a_bad_cell_is_caught(run, source, error):
    run("import symmdp as sm")
    with pytest.raises(error):
        run(source)


def test_the_lectures_show_every_counterexample():
    shown = re.findall(r'sm\.prove\("(false-.+?)"', "".join(path.read_text("utf-8") for path in LECTURES))
    assert set(shown) == {name for name in sm.theorems() if name.startswith("false-")}


def test_a_lecture_builds_to_a_page_with_its_code_and_to_slides_without(tmp_path):
    source = tmp_path / "short.md"
    source.write_text("# Short\n\n```python\nimport symmdp\nsymmdp.discounted_return([1, 2])\n```\n")
    build(source, tmp_path)
    page, slides = ((tmp_path / name).read_text("utf-8") for name in ("short.html", "short.slides.html"))
    assert all(r"1 + 2 \gamma" in html and "✓ verified" in html for html in (page, slides))
    assert "discounted_return" in page and "discounted_return" not in slides
