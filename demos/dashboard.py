"""A live dashboard of simulated servers. A thread feeds the traffic, and an asyncio task the table."""

import asyncio
import sys
import threading
from functools import partial
from typing import Any, Unpack

import numpy as np
from _launch import launch

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.keywords import CardKeywords

REGIONS = "dublin", "osaka", "oregon", "sydney", "lagos", "lima"
PERIOD = 0.1


def traffic():
    """Requests a second, and the times that some of them took, for ever."""
    rng, level = np.random.default_rng(4), 0.0
    for step in range(sys.maxsize):
        level = 0.93 * level + rng.normal(0, 45)
        yield 2400 + 600 * np.sin(step / 19) + level, rng.gamma(5, 9 + level / 200, 60)


def servers():
    rng = np.random.default_rng(2)
    names, loads = [f"{region}-{n}" for n in range(1, 9) for region in REGIONS], rng.uniform(0.1, 0.95, 48)
    while True:
        loads = (loads + rng.normal(0, 0.02, 48)).clip(0.02, 1)
        yield [{"name": name, "load": load, "open": int(load * 900)} for name, load in zip(names, loads, strict=True)]


class Plot(w.Widget):
    """An array as a filled line or as bars, from 0 to `top`, in the colours of the theme."""

    def __init__(self, top: float, bars: bool = False, **properties) -> None:
        super().__init__(role="image", x_expand=True, y_expand=True, **properties)
        self.values, self.top, self.bars = np.zeros(2), top, bars

    def show(self, values: np.ndarray) -> None:
        self.values = values
        self.queue_redraw()

    def paint(self, painter: cp.Painter) -> None:
        width, height, count, accent = self.width, self.height, len(self.values), self.variable("--accent")
        for y in np.linspace(0, max(height - 1, 0), 5).round():
            painter.rectangle(0, y, width, 1, self.variable("--border"))
        tall = (self.values / self.top).clip(0, 1) * height
        if self.bars:
            x, thick = np.arange(count) * width / count, np.full(count, width / count * 0.75)
            painter.rectangles(np.column_stack((x, height - tall, thick, tall)), accent, corner_radius=2)
        else:
            points = np.column_stack((np.linspace(0, width, count), height - tall))
            painter.polygon(np.vstack((points, [(width, height), (0, height)])), accent.with_alpha(36))
            painter.fill(cp.Path().polyline(points).stroked(2, join="round"), accent)


def card(title: str, *content: cp.Actor, **properties: Unpack[CardKeywords]) -> w.Card:
    properties.setdefault("x_expand", True)
    properties.setdefault("spacing", 8)
    return w.Card(w.Label(title, classes="muted"), *content, **properties)


class Dashboard(cp.Stage):
    def __init__(self) -> None:
        super().__init__(960, 600, title="Dashboard", layout=cp.BoxLayout("vertical", spacing=12), padding=16)
        w.StyleSheet(":root { font-family: Inter; font-variant-numeric: tabular-nums }").attach(self)
        self.rates, self.times, self.traffic, self.servers = np.zeros(160), np.zeros(2400), traffic(), servers()
        self.figures = {name: w.Label(classes="title") for name in ("Requests", "Median", "99th percentile", "Busy")}
        self.line, self.bars = Plot(4000, accessible_name="Requests"), Plot(200, True, accessible_name="Times")
        columns = [
            w.TableColumn("Server", "name"),
            w.TableColumn("Load", "load", create=lambda server: w.ProgressBar(server["load"]), align="fill"),
            w.TableColumn("Open", "open", align="end", width=84),
        ]
        self.table = w.Table([], columns, key=lambda server: server["name"], width=360, x_expand=False)
        self.table.sort("Server")
        self.live = w.Switch("Live", checked=True)
        dark = w.Switch("Dark", on_change=lambda on: setattr(self, "theme", "dark" if on else "light"))
        figures = w.Row(*map(card, self.figures, self.figures.values()), spacing=12, homogeneous=True)
        plots = card("Requests a second", self.line), card("Response times, 0 to 150 ms", self.bars)
        self.add_child(w.Row(w.Label("Edge network", classes="title", x_expand=True), self.live, dark, spacing=20))
        self.add_child(figures)
        self.add_child(w.Row(w.Column(*plots, spacing=12), self.table, spacing=12))
        for _ in self.rates:
            self.show_traffic(*next(self.traffic))
        self.show_servers(next(self.servers))

    def show_traffic(self, rate: float, times: np.ndarray) -> None:
        if self.live.checked:
            self.rates, self.times = np.append(self.rates[1:], rate), np.append(self.times[len(times) :], times)
            self.line.show(self.rates)
            self.bars.show(np.histogram(self.times, 50, (0, 150))[0])
            self.figures["Requests"].text = f"{rate:,.0f} /s"
            self.figures["Median"].text = f"{np.median(self.times):.0f} ms"
            self.figures["99th percentile"].text = f"{np.percentile(self.times, 99):.0f} ms"

    def show_servers(self, rows: list[dict[str, Any]]) -> None:
        if self.live.checked:
            self.table.items = rows
            self.figures["Busy"].text = f"{sum(row['load'] > 0.8 for row in rows)} of {len(rows)} servers"


def build() -> cp.Stage:
    return Dashboard()


async def serve(stage: Dashboard, until) -> None:
    stop = threading.Event()

    def read_traffic() -> None:  # another thread may only post
        while not stop.wait(PERIOD):
            stage.post(partial(stage.show_traffic, *next(stage.traffic)))

    async def poll_servers() -> None:  # a task may change the stage freely
        for rows in stage.servers:
            stage.show_servers(rows)
            await asyncio.sleep(10 * PERIOD)

    threading.Thread(target=read_traffic, daemon=True).start()
    polling = asyncio.create_task(poll_servers())
    try:
        await until
    finally:
        stop.set()
        polling.cancel()


if __name__ == "__main__":
    launch(build, run=lambda stage: asyncio.run(serve(stage, until=cp.run_async(stage))))
