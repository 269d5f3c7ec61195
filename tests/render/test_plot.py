"""What the pictures show is read back from their axes, and compared with values known from textbooks."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.quiver import Quiver

import symmdp as sm
from symmdp.cli import main
from symmdp.proof.verdict import Finding
from symmdp.render.plots.canvas import blank

pytestmark = pytest.mark.filterwarnings("error")

DICE = [("in", "stay", "in", "2/3", 4), ("in", "stay", "end", "1/3", 4), ("in", "quit", "end", 1, "r")]


def plot(*what, **options):
    return sm.plot(*what, ax=blank(), **options)


def dice():
    return sm.MDP(DICE, terminal=["end"], parameters={"r": "0 <= r <= 20"})


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def arrows(ax, row, column):
    (drawn,) = (x for x in ax.collections if isinstance(x, Quiver))
    here = (np.round(drawn.X) == column) & (np.round(drawn.Y) == row)
    return set(zip(np.sign(drawn.V[here]), np.sign(drawn.U[here]), strict=True))


def test_a_value_against_the_discount():
    gamma, value = plot(sm.value(sm.load("cyclic"))).lines[0].get_data()
    assert value == pytest.approx((95 + 52 * gamma) / (25 - 3 * gamma**2))


def test_a_value_that_differs_at_one_end_gets_a_dot():
    mdp = sm.MDP(chain=[("s", "s", "1 - p", 0), ("s", "end", "p", 1)], terminal=["end"], discount=1,
                 parameters={"p": "0 <= p <= 1"})  # fmt: skip
    assert plot(mdp, "V(s)").lines[1].get_xydata().tolist() == [[0, 0]]


def test_a_heat_map_has_the_first_parameter_of_over_across():
    ax = plot(dice(), "V(in)", over={"r": (0, 20), "gamma": (0, 0.5)})
    values = ax.collections[-1].get_array()
    assert (ax.get_xlim(), ax.get_ylim()) == ((0, 20), (0, 0.5))
    assert [values[0, 0], values[-1, 0], values[0, -1]] == pytest.approx([4, 6, 20], abs=0.01)


def test_regions_are_shaded_on_each_side_of_the_exact_breakpoint():
    ax = plot(sm.optimal(dice().at(r=10)))
    assert [(band.get_x(), band.get_x() + band.get_width()) for band in ax.patches] == [(0, 0.9), (0.9, 1)]
    assert [text.get_text() for text in ax.texts] == ["9/10"]
    assert ["quit" in text for text in legend(ax)] == [False, True, True, False]


def test_an_unbounded_axis_shows_all_eight_breakpoints_of_the_4x3_world_without_overlap():
    ax = plot(sm.load("4x3"), "pi*")
    ax.figure.draw_without_rendering()
    middles = [text.get_position()[0] for text in ax.texts]
    assert len(middles) == 8 and min(np.diff(middles)) > 0.04
    assert ax.get_xlim()[0] < -1.65


def test_a_phase_diagram_tints_where_each_action_is_best():
    ax = plot(dice(), "pi*")
    areas = [x.get_paths()[0] for x in ax.collections if x.filled]
    stay = areas[["stay" in text for text in legend(ax)].index(True)]
    for gamma, r in np.random.default_rng(0).uniform((0.02, 0.5), (0.98, 19.5), (50, 2)):
        if abs(gap := 4 / (1 - 2 * gamma / 3) - r) > 0.2:
            assert stay.contains_point((gamma, r)) == (gap > 0)


def test_a_grid_shows_values_in_their_cells_and_every_tied_arrow():
    gridworld = sm.load("gridworld").at(gamma=0.9)
    numbers = {text.get_position(): text.get_text() for text in plot(gridworld).texts}
    assert (numbers[1, 0], numbers[2, 2], numbers[4, 4]) == ("8.79", "0.67", "−1.98")
    for ax in plot(gridworld, "pi*"), plot(gridworld, "V*"):
        assert arrows(ax, 0, 0) == {(0, 1)}
        assert arrows(ax, 1, 0) == {(-1, 0), (0, 1)}
        assert len(arrows(ax, 0, 1)) == 4


def test_a_move_that_ties_by_standing_still_for_ever_is_pale():
    (drawn,) = plot(sm.MDP(grid={"map": [".G"], "exits": {"G": 1}}, discount=1), "pi*").findobj(Quiver)
    assert [bool(red < 0.5) for red in drawn.get_facecolor()[:, 0]] == [u > 0 for u in drawn.U]


def test_weights_show_the_return_bounds():
    ax = plot(sm.load("cyclic").at(gamma=0.5), kind="weights")
    t, upper = ax.lines[0].get_data()
    assert upper == pytest.approx(10 * (1 - 0.5**t))


def test_convergence_stays_under_its_bound():
    error, bound = plot(sm.value_iteration(dice().at(gamma=0.95, r=10), 12)).lines
    assert all(error.get_ydata() <= np.array(bound.get_ydata()) * (1 + 1e-12))
    assert error.get_ydata()[0] == pytest.approx(4 / (1 - 0.95 * 2 / 3))


def test_floats_are_drawn_on_the_map():
    ax = plot(sm.optimal(sm.load("gridworld").at(gamma=0.9), tolerance=1e-6))
    assert "24.4" in [text.get_text() for text in ax.texts]


def test_a_histogram_marks_the_exact_value():
    ax = plot(sm.simulate(sm.load("cyclic").replace(start="S0").at(gamma=0.9), seed=0))
    assert sum(bar.get_height() for bar in ax.containers[0]) == pytest.approx(1)
    assert ax.lines[-1].get_xdata()[0] == pytest.approx(14180 / 2257)


def test_a_picture_says_when_the_checker_has_doubts():
    mdp = sm.load("cyclic")
    answer = sm.ask(mdp, "V(S0)")
    assert "not verified" not in plot(answer).get_title()
    mdp.cache[answer.quantity] = replace(answer, finding=Finding("unknown"))
    assert "not verified" in plot(answer).get_title()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["robot", "V"], "has room for 2; fix 3"),
        (["cyclic", "--kind", "heatmpa"], "did you mean heatmap"),
        (["cyclic", "G_max_T"], "needs a number of steps"),
        (["cyclic", "--kind", "map"], "has no map"),
        (["cyclic", "--kind", "regions"], "a model with a choice"),
        (["cyclic", "V", "--over", "gamma=1:0"], "two numbers, the lower first"),
        (["cyclic", "V", "--over", "gama=0:1"], "did you mean gamma"),
        (["cyclic", "V", "--over", "gamma=2:3"], "outside its range"),
    ],
)
def test_the_command_names_each_mistake_and_writes_nothing(arguments, message, tmp_path, capsys):
    assert main(["plot", *arguments, "-o", str(tmp_path / "a.svg")]) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_result_without_a_picture_is_refused():
    with pytest.raises(sm.InputError, match="no picture of its own"):
        plot(sm.policy_iteration(dice().at(gamma=0.5, r=1)))


def test_a_slider_redraws_and_reports_a_point_outside_the_range():
    widget = sm.slider(sm.load("4x3"), over={"r": (-2, 1)})
    before = bytes(widget.image.value)
    widget.sliders["r"].value = -0.04
    assert sm.optimal(widget.scene.model)["r2c0"] * 5840 == 4119
    assert bytes(widget.image.value) != before
    widget.sliders["r"].value = 0.5
    assert "r < 0" in widget.message.value
    assert widget._repr_mimebundle_()["image/png"].startswith(b"\x89PNG")


def test_a_slider_starts_on_a_step_and_stops_short_of_an_open_end():
    rows = [("on", "on", "p", 1), ("on", "off", "1 - p", 0)]
    widget = sm.slider(sm.MDP(chain=rows, terminal=["off"], parameters={"p": "0 < p <= 1/2"}))
    p, gamma = widget.sliders["p"], widget.sliders["gamma"]
    assert (p.min, p.max, p.step, gamma.max) == pytest.approx((0.01, 0.5, 0.01, 1))
    assert p.value == round(p.value, 2)


def test_sliders_start_inside_ranges_that_depend_on_each_other():
    assert list(sm.slider(sm.load("robot")).sliders) == ["gamma", "alpha", "beta", "rs", "rw"]
