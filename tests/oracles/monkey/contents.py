"""Data for the widgets that show some, and actors that take several steps to make. Lines know this module as `m`."""

import datetime as dt
from functools import cache

import numpy as np

import clutterpy as cp
from clutterpy import widgets as w
from tests.media.lotties import SLIDING as SLIDING

DAY = dt.date(2024, 2, 27)
WAVE = np.stack([np.arange(40) * 2.5, 30 + 25 * np.sin(np.arange(40))], 1)
OUTLINES = "M4 13 l5 5 L20 7z", "M2 2 H22 V22 H2z", "M2 12 C2 0 22 0 22 12 M4 20 h16"
PLAN = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 30">
<linearGradient id="g"><stop stop-color="red"/><stop offset="1" stop-color="gold"/></linearGradient>
<clipPath id="c"><circle cx="28" cy="12" r="9"/></clipPath>
<rect id="room" x="2" y="2" width="20" height="16" fill="url(#g)" stroke="black"/>
<g opacity=".7" clip-path="url(#c)"><path id="hall" d="M16 4 h22 l-8 18z" fill="teal"/></g>
<text x="3" y="27" font-size="8">Hall</text>
</svg>"""


@cache
def film():
    from tests.media import films

    pictures = np.random.default_rng(0).integers(0, 256, (6, 32, 48, 3))
    return films.film([films.from_rgb(each) for each in pictures])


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

    __slots__ = ("picture",)  # with a dict, it would keep a refused value as its own attribute

    def __init__(self):
        self.picture = cp.Actor(width=90, height=70, background_color="gold", children=[cp.Text("Hi")])
        gestures = [cp.PanAction(content=self.picture, confined=False), cp.SwipeAction()]
        gestures.append(cp.PinchAction(content=self.picture, min_scale=0.3, max_scale=4))
        super().__init__(width=120, height=90, clip_to_allocation=True, actions=gestures, children=[self.picture])
