"""Times a table of a data frame and a plot, each beside what it should cost: `python benchmarks/tables.py`.

Times are medians of this thread's CPU time. Those of the table's work include layout and recording, but not drawing,
which is the same for any new screen of rows. Those of scrolling and of the plot are whole frames.
"""

import argparse
import gc
import statistics
import time
from itertools import count

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

import clutterpy as cp
from clutterpy import widgets as w


def dicts(columns):
    return [
        dict(zip(columns, row, strict=True)) for row in zip(*(each.tolist() for each in columns.values()), strict=True)
    ]


FRAMES = {"pandas": pd.DataFrame, "polars": pl.DataFrame, "arrow": pa.table, "dicts": dicts}
FRAME_MS = 1000 / 60


def timed(work, before=lambda: None, repeat=11):
    times = []
    for _ in range(repeat + 1):
        before()
        start = time.thread_time()
        work()
        times.append(1000 * (time.thread_time() - start))
    return statistics.median(times[1:])


def report(name, taken, reference, base):
    print(f"{name:<38} {taken:7.1f} ms   {taken / base:5.2f} x {reference} ({base:.1f} ms)", flush=True)


def stage_for(widget):
    stage = cp.Stage(1000, 700, layout=cp.BinLayout(x_align="fill", y_align="fill"), children=[widget])
    stage.update()
    gc.collect()
    gc.freeze()
    return stage


def columns_of(rows):
    rng = np.random.default_rng(1)
    cities = np.array(["Évora", "Łódź", "Lima", "Oslo", "Zürich"], object)
    numbers = {"id": np.arange(rows), "price": rng.normal(100, 30, rows), "count": rng.integers(0, 10**6, rows)}
    return numbers | {"city": cities[rng.integers(0, 5, rows)], "share": rng.random(rows), "ok": rng.random(rows) > 0.5}


def table_work(library, rows):
    """The work that depends on the number of rows is what a table of 1,000 rows does not have."""
    times = {}
    for size in (1000, rows):
        columns = columns_of(size)
        table = w.Table(FRAMES[library](columns), editable=True)
        stage = stage_for(table)

        def step(work, before=lambda: None, stage=stage):
            def prepare():
                before()
                stage.update()

            return timed(lambda: (work(), len(stage.render_list)), prepare)

        def mask(columns=columns):
            return (columns["count"] > 1000) & (columns["share"] < 0.5)

        def edit(name, table=table, turns=count()):  # noqa: B008
            value = next(turns) * 7.25 + 40
            table.set_value(table.visible_indices[3], name, value if name == "price" else f"City {value}")

        found = times[size] = {"mask": timed(mask)}
        for name in ("price", "count"):
            found[f"argsort {name}"] = timed(lambda name=name, columns=columns: np.argsort(columns[name]))
            found[f"sort {name}"] = step(lambda name=name, t=table: t.sort(name), lambda t=table: t.sort(None))
        table.sort("price")
        found["edit"] = step(lambda: edit("price"))
        found["edit text"] = step(lambda: edit("city"))
        found["undo"] = step(table.undo_stack.undo, lambda: edit("price"))
        passing = mask()
        found["filter"] = step(lambda t=table, m=passing: t.filter(m), lambda t=table: t.filter(None))
        last = columns["price"] > 100
        found["worst"] = step(lambda t=table, m=last: t.filter(m), lambda t=table: t.filter(None))
        found["select"] = step(table.select_all, lambda t=table: setattr(t, "selection", []))
        stage.destroy()
    small, large = times[1000], times[rows]
    for name, kind in (("price", "floats"), ("count", "integers")):
        report(f"{library}: sort by {kind}", large[f"sort {name}"], "np.argsort", large[f"argsort {name}"])
    for name, title in (("edit", "edit the sorted column"), ("undo", "undo that"), ("edit text", "edit text")):
        report(f"{library}: {title}", large[name], "a frame", FRAME_MS)
    report(f"{library}: filter 1,000 sorted rows", small["filter"], "a frame", FRAME_MS)
    for name, title in (("filter", "all rows add"), ("worst", "or, if the first half fail")):
        report(f"{library}:   {title}", large[name] - small[name], "the mask", large["mask"])
    report(f"{library}: select all", large["select"], "1,000 rows", small["select"])


def scrolling(rows):
    values, times = np.random.default_rng(1).random(rows) * 1000, {}
    for width in (6, 200):
        data = pl.DataFrame({f"c{n}": pl.Series(values) for n in range(width)})
        table = w.Table(data, [w.TableColumn(name, width=180) for name in data.columns])
        stage = stage_for(table)
        times[width] = timed(lambda t=table, s=stage: (t.scroll_by(0, 300), s.update()), repeat=30)
        stage.destroy()
    report("scroll with 200 columns", times[200], "6 columns", times[6])


def plotting(rows):
    rng = np.random.default_rng(1)
    x, y = np.arange(rows), rng.normal(size=rows)
    for kind, data in (("line", (x, y.cumsum())), ("bars", (x, y)), ("points", (rng.normal(size=rows), y))):
        plot = w.Plot()
        getattr(plot, kind)(*data)
        stage = stage_for(plot)
        taken = timed(lambda p=plot, s=stage: (p.zoom(1.005), s.update()), repeat=30)
        report(f"plot: zoom {kind}", taken, "a frame", FRAME_MS)
        stage.destroy()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--only", nargs="+", choices=[*FRAMES, "scrolling", "plot"])
    arguments = parser.parse_args()
    for name in arguments.only or [*FRAMES, "scrolling", "plot"]:
        if name in FRAMES:
            table_work(name, arguments.rows)
        else:
            (scrolling if name == "scrolling" else plotting)(arguments.rows)


if __name__ == "__main__":
    main()
