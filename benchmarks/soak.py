"""Churns text, images, effects and transitions for many frames, and checks that resources level off."""

import argparse
import gc
import random
import sys

import numpy as np

import clutterpy as cp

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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=100_000)
    frames, dice, rows = parser.parse_args().frames, random.Random(1), []
    print(f"{'frame':>8}{'RSS MB':>10}{'objects':>10}{'entries':>10}{'GL':>10}{'atlas':>10}")
    with cp.Stage(240, 160) as stage:
        for frame in range(1, frames + 1):
            stage.insert_child(dice.randrange(CARDS), card(dice, frame))
            if len(stage.children) > CARDS:
                dice.choice(stage.children).destroy()
            if frame % 4 == 0:
                dice.choice(stage.children).children[1].text = str(dice.random())[:8]
            stage.advance(1 / 60)
            stage.update()
            if frame % max(frames // 10, 1) == 0:
                gc.collect()
                stats = stage.stats
                rows.append((resident_mb(), len(gc.get_objects()), stats.entries, stats.gl_objects, stats.atlas_images))
                print(f"{frame:8}" + "".join(f"{value:10.0f}" for value in rows[-1]), flush=True)
    # Caches fill during the first half. The counts vary with what happens to be on the stage.
    early, late = np.max(rows[: len(rows) // 2], 0), np.max(rows[len(rows) // 2 :], 0)
    level = (late <= early * (1.05, 1.05, 1.5, 1.5, 1.5)).all()
    print("level" if level else "still growing")
    return not level


if __name__ == "__main__":
    sys.exit(main())
