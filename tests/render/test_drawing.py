import random
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from matplotlib.patches import Ellipse, FancyBboxPatch

from symmdp.errors import LimitError
from symmdp.formats import load
from symmdp.model import MDP
from symmdp.render.plots.canvas import blank, label, picture
from symmdp.render.plots.charts import Axis, curves
from symmdp.render.plots.models import model_diagram
from symmdp.syntax import DEFAULT
from symmdp.syntax.term import Name, Sym

X = np.linspace(0, 1, 401)


def random_model(seed):
    rng = random.Random(seed)
    states = rng.sample(["A", "S1", "low battery", "the long way round", 7, (1, 2)], rng.randint(2, 5))
    rows = [
        (s, a, rng.choice([*states, s, "end"]), p, rng.choice([0, -100, 2.5, "r"]))
        for s in states
        for a in rng.sample(["go", "wait a while", "x"], rng.randint(1, 2))
        for p in rng.choice([[1], ["p", "1 - p"], [0.25, 0.25, 0.5]])
    ]
    return MDP(rows, terminal={"end": 3}, parameters={"p": "0 < p < 1", "r": "real"}, start=states[0])


@pytest.mark.parametrize("seed", range(8))
def test_no_label_of_a_diagram_overlaps_another_or_a_node(seed):
    ax = model_diagram(random_model(seed), blank())
    if seed % 2:
        ax.figure.set_size_inches(9, 6)
    ax.figure.draw_without_rendering()
    labels = [text.get_window_extent() for text in ax.texts if text.get_text()]
    nodes = [x.get_window_extent() for x in ax.patches if isinstance(x, Ellipse | FancyBboxPatch)]
    assert not any(a.overlaps(b) for a, b in combinations(labels, 2))
    for box in labels:
        assert ax.bbox.contains(*box.min) and ax.bbox.contains(*box.max)
        assert all(
            node.contains(*box.min) and node.contains(*box.max) for node in nodes if node.overlaps(box)
        )


def test_a_diagram_has_action_nodes_only_where_there_is_a_choice():
    boxes = [
        sum(isinstance(x, FancyBboxPatch) for x in model_diagram(load(name), blank()).patches)
        for name in ("cyclic", "robot")
    ]
    assert boxes == [0, 5]


def test_a_diagram_that_could_not_be_read_is_refused():
    with pytest.raises(LimitError, match="at most 120 transitions"):
        model_diagram(MDP(chain=[(i, (i + 1) % 500, 1) for i in range(500)]), blank())


@pytest.mark.parametrize("text", ["$", "$\\frac$", "a_b^c", "50% {", "\\$x$", "a<b"])
def test_any_name_can_be_a_label(text):
    assert picture(lambda ax: ax.set_title(label((text, Name(text), Sym("gamma"), text), DEFAULT)), "svg")


def test_a_pole_does_not_flatten_the_curve():
    ax = curves(Axis("γ", X[:-1], (0, 1)), {"V": 1 / (1 - X[:-1])}, ax=blank())
    assert 5 < ax.get_ylim()[1] < 20


def test_a_jump_is_not_joined_up_but_a_corner_is():
    ax = curves(Axis("r", X, (0, 1)), {"jump": X + (X > 0.5), "corner": np.maximum(X, 0.5)}, ax=blank())
    assert [np.isnan(line.get_ydata()).sum() for line in ax.lines] == [1, 0]


def test_infinite_values_are_marked():
    ax = curves(Axis("r", X, (0, 1)), {"V": np.where(X > 0.5, np.inf, X)}, ax=blank())
    assert [text.get_text() for text in ax.texts] == ["+∞"]


def test_a_file_is_drawn_without_pyplot(tmp_path):
    code = "import sys, symmdp.cli as c; print(c.main(sys.argv[1:]), 'matplotlib.pyplot' in sys.modules)"
    command = [sys.executable, "-c", code, "plot", "cyclic", "-o", tmp_path / "a.png"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "0 False\n"
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
