import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.widgets.accessibility import describe
from clutterpy.widgets.views.plots.plot_axes import ticks


def is_red(picture):
    return (picture[..., 0] > 200) & (picture[..., 1] < 170)


def red_at(stage, plot, x, y):
    across, down = map(int, plot.position_of(x, y))
    return is_red(stage.snapshot())[down - 1 : down + 2, across - 1 : across + 2].any()


@pytest.mark.parametrize("count", [50, 300_000])
@pytest.mark.parametrize("is_reversed", [False, True])
@pytest.mark.parametrize("kind", ["line", "points", "bars"])
def test_one_outlier_shows_among_any_number_of_values(kind, is_reversed, count, show, cp_stage):
    x, y = np.linspace(0, 10, count), np.ones(count)
    y[count // 2], y[(x > 7) & (x < 9)] = 5, np.nan
    order = slice(None, None, -1 if is_reversed else 1)
    plot = w.Plot()
    getattr(plot, kind)(x[order], y[order], color="red")
    show(plot)
    assert red_at(cp_stage, plot, x[count // 2], 5) and red_at(cp_stage, plot, x[count // 5], 1)
    assert not red_at(cp_stage, plot, 8, 1) and not red_at(cp_stage, plot, 2, 3)
    assert cp_stage.stats.entries_culled + len(cp_stage.render_list) < 600


def test_a_line_stays_right_when_zoomed_far_in(show, cp_stage):
    plot = show(w.Plot(x_range=(0.5, 0.5 + 1e-9), y_range=(1, 1 + 2e-9)))
    plot.line([0, 1], [0, 2], color="red")
    assert red_at(cp_stage, plot, 0.5 + 5e-10, 1 + 1e-9) and not red_at(cp_stage, plot, 0.5 + 5e-10, 1 + 5e-10)


@pytest.mark.parametrize("direction", ["ltr", "rtl"])
def test_pointer_and_keys_pan_zoom_and_read(direction, show, cp_stage, cp_driver):
    plot = show(w.Plot(x_label="t", text_direction=direction))
    series = plot.points([3, 0, 10, 5], [2, 0, 10, 5], name="a")
    whole, point = plot.shown_range, plot.position_of(3, 2)
    cp_driver.scroll(point, dy=-200)
    assert np.ptp(plot.x_range) == pytest.approx(np.ptp(whole[0]) / 2)
    assert plot.position_of(3, 2) == pytest.approx(point) and plot.point == (series, 0, 3, 2)
    cp_driver.drag(point, by=(40, -20))
    assert plot.position_of(3, 2) == pytest.approx((point[0] + 40, point[1] - 20))
    cp_driver.click(point, count=2)
    assert plot.shown_range == whole
    cp_driver.leave()
    cp_driver.press("+", "right", "shift+right", "shift+right", "shift+right")
    assert cp_driver.find(role="alert").text == "a\nt: 10\ny: 10"
    assert "a: points, 4 values from 0 to 10" in [item.description for item in describe(cp_stage)[0].values()]
    cp_driver.press("home")
    cp_driver.click("a")
    assert not series.visible and plot.point is None and plot.shown_range == ((0, 1), (0, 1))


def test_series_share_their_categories_and_can_be_changed(show, cp_stage, cp_driver):
    plot = show(w.Plot())
    first, second = plot.bars(["a", "b"], [1, 2]), plot.points(pd.Series(["c", None, "a"]), [3, 4, 5], color="red")
    np.testing.assert_array_equal(second.x, [2, np.nan, 0])
    first.remove()
    second.set_data(["z"], [1])
    assert red_at(cp_stage, plot, 0, 1) and cp_driver.find_all(text="z") and not cp_driver.find_all(text="a")
    with pytest.raises(cp.InvalidValueError, match=r"x holds numbers, but .* names"):
        plot.line([1, 2])
    with pytest.raises(cp.InvalidValueError, match="x has 1 values and y has 2"):
        second.set_data(["z"], [1, 2])


@pytest.mark.parametrize(
    "values", [[], [np.nan], [0], [5, 5], [1e-320, 0], [-1e300, 1e300], [np.inf, 1], [1e15, 1e15 + 1]]
)
def test_odd_data_is_drawn_at_any_size(values, show, cp_stage, cp_driver):
    plot = cp_stage.key_focus = show(w.Plot())
    for add in (plot.line, plot.points, plot.bars):
        add(values, values)
    with cp.collect_errors() as errors:
        cp_driver.hover(plot)
        cp_driver.press("-", "shift+right", "shift+up")
        cp_stage.snapshot()
        cp_stage.width = cp_stage.height = 5
        cp_stage.snapshot()
    assert errors == [] and np.isfinite(plot.shown_range).all()


@pytest.mark.parametrize(
    ("span", "scale", "expected"),
    [
        ((-0.25, 0.45), "number", "−0.2 0.0 0.2 0.4"),
        ((0, 31_000), "number", "0 10,000 20,000 30,000"),
        ((0, 3.1e12), "number", "0 1e+12 2e+12 3e+12"),
        ((80_000, 95_000), "time", "1970-01-02"),
        ((0, 2e7), "time", "1970-01 1970-03 1970-05 1970-07"),
        ((1, 1.7), "time", "00:00:01.0 00:00:01.2 00:00:01.4 00:00:01.6"),
    ],
)
def test_ticks_are_round(span, scale, expected):
    assert " ".join(text for _, text in ticks(span, 4, scale)) == expected


def test_a_figure_follows_its_view_and_its_own_changes(show, cp_stage):
    axes = (figure := Figure(dpi=100)).subplots()
    view = show(w.FigureView(figure))
    cp_stage.width, cp_stage.scale_factor = 333, 2
    picture = cp_stage.snapshot()
    assert np.array_equal(picture, np.asarray(figure.canvas.buffer_rgba())) and figure.dpi == 200
    axes.set_facecolor("red")
    assert is_red(cp_stage.snapshot()).mean() > 0.5 and not cp_stage.needs_frame
    ticked = []
    (timer := figure.canvas.new_timer(100, [(ticked.append, (1,), {})])).start()
    cp_stage.advance(0.15)
    view.destroy()
    cp_stage.advance(1)
    timer.stop()
    assert ticked == [1] and figure.dpi == 100


def test_a_figure_takes_the_pointer_and_the_keys(show, cp_driver):
    axes, heard = (figure := Figure()).add_axes((0, 0, 1, 1), xlim=(0, 4), ylim=(0, 3)), []
    figure.canvas.mpl_connect("button_press_event", lambda event: heard.append((event.xdata, event.ydata)))
    figure.canvas.mpl_connect("key_press_event", lambda event: heard.append(event.key))
    show(w.FigureView(figure))
    cp_driver.drag((100, 100), by=(100, 0))
    assert heard == [pytest.approx((1, 2))] and axes.get_xlim() == pytest.approx((-1, 3))
    cp_driver.scroll((100, 100), dy=-48)
    assert axes.get_xlim() == pytest.approx((-1 / 1.2, 3 / 1.2), abs=1e-6)
    cp_driver.press("ctrl+shift+a", "home")
    assert axes.get_xlim() == (0, 4) and heard[1:] == ["ctrl+A", "home"]


def test_two_fingers_zoom_about_their_middle(show, cp_driver):
    plot = show(w.Plot(x_range=(0, 10), y_range=(0, 10)))
    point = plot.position_of(4, 6)
    cp_driver.pinch(point, 2)
    assert np.ptp(plot.x_range) == pytest.approx(5, rel=0.05) and plot.position_of(4, 6) == pytest.approx(point, abs=3)


@pytest.mark.parametrize("rounds", [1, 50])
def test_a_line_may_turn_back(rounds, show, cp_stage):
    angles, plot = np.linspace(0, 2 * np.pi * rounds, 100_000), show(w.Plot(x_range=(-2, 2), y_range=(-2, 2)))
    plot.line(np.cos(angles), np.sin(angles), color="red", size=2)
    assert all(red_at(cp_stage, plot, np.cos(angle), np.sin(angle)) for angle in np.arange(8) * np.pi / 4)
    assert not red_at(cp_stage, plot, 0, 0)


def test_a_series_of_an_unknown_kind_is_refused():
    with pytest.raises(cp.InvalidValueError, match="'pie'"):
        w.Series("pie", [1], None)
