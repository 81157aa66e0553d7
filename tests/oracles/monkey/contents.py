"""Data for the widgets that show some, and actors that take several steps to make. Lines know this module as `m`."""

import datetime as dt

import numpy as np

import clutterpy as cp
from clutterpy import widgets as w

DAY = dt.date(2024, 2, 27)
WAVE = np.stack([np.arange(40) * 2.5, 30 + 25 * np.sin(np.arange(40))], 1)


def records():
    names = "Oslo", "Évora", "שלום", "", "a rather long name"
    return [{"name": names[i % 5], "n": i * 7 % 11, "ok": i % 3 == 0, "day": DAY + dt.timedelta(i)} for i in range(40)]


def frame():
    import pandas as pd

    return pd.DataFrame(records())


def columns():
    """Each has a width, since that of the others is guessed from the data as it once was."""
    return [w.TableColumn(name, width=70) for name in ("name", "n", "ok", "day")]


def branches(prefix="", depth=3):
    return [{"name": prefix + key, "children": branches(prefix + key, depth - 1)} for key in "abc" if depth]


def name(item):
    return item["name"]


def pages(count=4):
    return {f"Page {i}": w.Label(f"page {i}", id=f"page {i}") for i in range(count)}


def page(number):
    return w.Card(w.Label(f"page {number}"), w.Button("On"), id=f"page {number}")


def plotted(plot):
    plot.line(WAVE[:, 0], WAVE[:, 1], name="wave")
    plot.points([10, 50, 90], [5, 40, 20], name="dots")
    plot.bars([20, 60], [15, 30])
    return plot


def figured(view):
    """Its axes are placed by hand, since each pass of matplotlib's own layout starts from the last."""
    view.figure.set_layout_engine("none")
    view.figure.add_axes((0.1, 0.1, 0.8, 0.8), xticks=[], yticks=[]).plot(*WAVE.T)
    return view


def checked(form):
    form.add("Name", w.TextField("ab", width=80), hint="Short", required=True, validator=lambda text: len(text) < 4)
    form.add("Sure", w.Checkbox("yes"))
    return form


class Viewer(cp.Actor):
    """A picture that is panned, pinched and swiped."""

    def __init__(self):
        self.picture = cp.Actor(width=90, height=70, background_color="gold", children=[cp.Text("Hi")])
        gestures = [cp.PanAction(content=self.picture, confined=False), cp.SwipeAction()]
        gestures.append(cp.PinchAction(content=self.picture, min_scale=0.3, max_scale=4))
        super().__init__(width=120, height=90, clip_to_allocation=True, actions=gestures, children=[self.picture])
