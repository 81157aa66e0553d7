"""The benchmark's scenes with no window and no peer, for a GPU that has no display.

python benchmarks/headless.py [--scenes NAME[:SIZE] ...] [--flip SWITCH ...]

Each scene runs in a process of its own. `--flip` times it again with that switch of RenderOptions turned the other
way, taking turns with the defaults. The last frame of each must pass the benchmark's picture check.
"""

import argparse
import dataclasses
import gc
import io
import math
import os
import statistics
import subprocess
import sys
import time

from OpenGL import GL
from PIL import Image

import harness
import reference
import scenes
from clutterpy_driver import Clutterpy
from renderlist import RenderOptions
from renderlist.gl import headless_context
from run import DEFAULT_SCENES

SEED = 1


def frame(driver, step):
    """The milliseconds until GL has finished, and how many of them were the wait for that."""
    start = time.perf_counter()
    driver.apply(step)
    driver.present()
    issued = time.perf_counter()
    GL.glFinish()
    end = time.perf_counter()
    return 1000 * (end - start), 1000 * (end - issued)


def check(driver, spec, frames):
    Image.fromarray(driver.stage.snapshot()).save(png := io.BytesIO(), "PNG", compress_level=0)
    wrong = reference.wrong_percent(spec, SEED, frames, png)
    if wrong > reference.allowed_percent(spec):
        sys.exit(f"{spec}: {wrong:.3f}% of the picture is wrong with {driver.stage.options}")


def measure(spec, switches, frames):
    scene, defaults = scenes.make(spec, SEED), RenderOptions()
    gc.collect()
    gc.freeze()
    drivers = [Clutterpy(None, window=False) for _ in range(1 + len(switches))]
    for driver, switch in zip(drivers[1:], switches, strict=True):
        driver.stage.options = dataclasses.replace(defaults, **{switch: not getattr(defaults, switch)})
    for driver in drivers:
        driver.build(scene)
        driver.present()
    samples = {driver: [] for driver in drivers}
    for turn in range(harness.WARM_UP + frames):
        step, first = scene.step(), turn % len(drivers)  # whoever goes first finds the caches cold
        for driver in drivers[first:] + drivers[:first]:
            samples[driver].append(frame(driver, step))
    for driver in drivers:
        check(driver, spec, scene.frame)
    (total, wait), *flipped = (zip(*each[harness.WARM_UP :], strict=True) for each in samples.values())
    figures = [statistics.median(column) for column in (total, wait, *(each for each, _ in flipped))]
    figures.insert(1, sorted(total)[math.ceil(0.95 * len(total)) - 1])  # as the harness takes it
    print(f"| `{spec}` |", " | ".join(f"{figure:.2f}" for figure in figures), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scenes", nargs="+", default=DEFAULT_SCENES[1:], metavar="NAME[:SIZE]")
    parser.add_argument("--flip", nargs="+", default=[], choices=RenderOptions.switches(), metavar="SWITCH")
    parser.add_argument("--frames", type=int, default=100)
    parser.add_argument("--here", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if not 2 <= options.frames < scenes.PERIOD - harness.WARM_UP:  # all_move's animation ends there
        parser.error(f"--frames must be from 2 to {scenes.PERIOD - harness.WARM_UP - 1}")
    if options.here:
        measure(options.here, options.flip, options.frames)
        os._exit(0)  # tearing down a large scene takes longer than the run
    titles = ["Frame", "p95", "Waiting for GL", *(f"`{switch}` flipped" for switch in options.flip)]
    print(f"{headless_context().renderer}; milliseconds\n\n| Scene |", " | ".join(titles), "|")
    print("| --- |" + " ---: |" * len(titles), flush=True)
    runs = [subprocess.run([sys.executable, *sys.argv, "--here", spec]) for spec in options.scenes]
    return any(run.returncode for run in runs)


if __name__ == "__main__":
    sys.exit(main())
