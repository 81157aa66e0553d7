"""Churns cards for many frames, or opens and closes pages, and checks that resources level off.

Cards have text, images, effects and transitions. Pages hold forms, tables and video, and the words of each are new.
"""

import argparse
import gc
import os
import random
import sys
import tempfile
from functools import cache
from itertools import count
from pathlib import Path

import numpy as np

import clutterpy as cp
from clutterpy import widgets as w
from clutterpy.testing import export_animation

CARDS = 12


def resident_mb():
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) / 1024 for line in status if line.startswith("VmRSS"))


def card(dice, frame):
    pixels = np.random.default_rng(frame).integers(0, 256, (dice.randint(4, 40), dice.randint(4, 40), 3), np.uint8)
    label = cp.Text(f"card {frame}", font_size=dice.randint(8, 16))
    actor = cp.Actor(x=dice.randrange(200), y=dice.randrange(130), reactive=True, children=[cp.Image(pixels), label])
    if frame % 16 == 0:
        actor.add_effect(dice.choice((cp.BlurEffect(dice.uniform(1, 4)), cp.DesaturateEffect(dice.random()))))
    if frame % 8 == 1:
        with actor.easing(0.05):
            actor.opacity = 0.5
    actor.pressed.connect(lambda event: actor.destroy())
    return actor


def cards(stage, dice):
    for frame in count(1):
        stage.insert_child(dice.randrange(CARDS), card(dice, frame))
        if len(stage.children) > CARDS:
            dice.choice(stage.children).destroy()
        if frame % 4 == 0:
            dice.choice(stage.children).children[1].text = str(dice.random())[:8]
        stage.advance(1 / 60)
        stage.update()
        yield


def form(number):
    fields = {f"Field {index}": w.TextField(f"{number}.{index}") for index in range(3)}
    return w.Column(w.Markdown(f"# Page {number}"), w.Form(fields), w.Button("Save"))


def table(number):
    return w.Table(
        {"name": [f"row {number}.{row}" for row in range(50)], "value": np.arange(50) + number}, editable=True
    )


@cache
def film():
    with cp.Stage(64, 48, children=[w.Spinner()]) as stage, tempfile.TemporaryDirectory() as folder:
        stage.background_color = "teal"
        export_animation(stage, path := Path(folder, "film.mp4"), 1, fps=10)
        return path.read_bytes()


def video(number):
    return w.Column(w.Label(f"Film {number}"), cp.Video(film(), loop=True))


def pages(stage, dice):
    stage.add_child(stack := w.PageStack(w.Button("Home"), width=stage.width, height=stage.height))
    for number in count():
        stack.push(page := dice.choice((form, table, video))(number))
        stage.advance(0.5)
        for event in cp.KeyPressEvent("down"), cp.TextEvent("7"), cp.KeyPressEvent("enter"):
            stage.dispatch(event)
        stage.update()
        stack.pop()
        stage.advance(0.5)
        page.destroy()
        stage.update()
        yield


def is_level(run, steps):
    rows = []
    print(
        f"{run.__name__:>8}"
        + "".join(f"{title:>10}" for title in ("RSS MB", "objects", "entries", "GL", "atlas", "files", "threads"))
    )
    with cp.Stage(240, 160) as stage:
        for step, _ in zip(range(1, steps + 1), run(stage, random.Random(1)), strict=False):
            # A cache of text is emptied whenever it is full, so it takes many looks to see its peaks.
            if step % max(steps // 100, 1) == 0:
                gc.collect()
                stats, files, threads = stage.stats, *(len(os.listdir(f"/proc/self/{each}")) for each in ("fd", "task"))
                counts = len(gc.get_objects()), stats.entries, stats.gl_objects, stats.atlas_images, files, threads
                rows.append((resident_mb(), *counts))
                if len(rows) % 10 == 0:
                    print(f"{step:8}" + "".join(f"{value:10.0f}" for value in rows[-1]), flush=True)
    # Caches fill during the first half. The counts vary with what happens to be on the stage.
    early, late = np.max(rows[: len(rows) // 2], 0), np.max(rows[len(rows) // 2 :], 0)
    level = (late <= early * (1.05, 1.05, 1.5, 1.5, 1.5, 1, 1)).all()
    print("level" if level else "still growing")
    return level


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=100_000, help="how many frames of cards; 0 for none")
    parser.add_argument("--pages", type=int, default=6000, help="how many pages; 0 for none")
    options = parser.parse_args()
    verdicts = [is_level(run, steps) for run, steps in ((cards, options.frames), (pages, options.pages)) if steps]
    return not all(verdicts)


if __name__ == "__main__":
    sys.exit(main())
