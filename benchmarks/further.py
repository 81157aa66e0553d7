"""Measurements that have no peer: Python's share of each scene, growth with size, picks, and some everyday tasks.

Each runs headless, in a process of its own. Times are medians, in milliseconds unless they say otherwise.
"""

import argparse
import gc
import os
import statistics
import subprocess
import sys
import time

import harness
import scenes

SHARES = [*list(scenes.SCENES)[1:], "one_change:100000"]
TASKS = ["growth:10000", "growth:100000", "growth:1000000", "pick:100000", "fade", "type", "resize", "start"]


def median_ms(step, frames=30):
    from OpenGL import GL

    times = []
    for frame in range(frames + harness.WARM_UP):
        start = time.perf_counter()
        step(frame)
        GL.glFinish()
        times.append(time.perf_counter() - start)
    return f"{1000 * statistics.median(times[harness.WARM_UP :]):.2f}"


def built(spec):
    """The benchmark's driver on a headless stage, its scene, and the seconds and megabytes up to the first frame."""
    from clutterpy_driver import Clutterpy

    scene = scenes.make(spec)
    gc.collect()
    gc.freeze()
    driver = Clutterpy(None, window=False)
    driver.present()
    start, memory = time.perf_counter(), harness.peak_rss_mb()
    driver.build(scene)
    driver.present()
    return driver, scene, time.perf_counter() - start, harness.peak_rss_mb() - memory


def frame_ms(driver, scene):
    steps = [scene.step() for _ in range(30 + harness.WARM_UP)]
    return median_ms(lambda frame: (driver.apply(steps[frame]), driver.present()))


def share(spec):
    return frame_ms(*built(spec)[:2])


def growth(size):
    driver, scene, seconds, megabytes = built(f"pan_world:{size}")
    return f"build {seconds:.2f} s, {megabytes:.0f} MB more, pan {frame_ms(driver, scene)}"


def pick(size):
    driver, scene, _, _ = built(f"one_change:{size}")
    frame, times = frame_ms(driver, scene), []
    for index in range(30):
        driver.apply(scene.step())
        driver.present()
        start = time.perf_counter()
        driver.stage.actor_at(41 * index, 23 * index)
        times.append(time.perf_counter() - start)
    return f"pick {1000 * statistics.median(times):.2f}, frame {frame}"


def fade(_):
    import clutterpy as cp

    stage = cp.Stage(scenes.WIDTH, scenes.HEIGHT)
    for index in range(1000):
        parts = [cp.Actor(x=8 * i, y=6 * i, width=14, height=14, background_color=(90 * i, 99, 200)) for i in range(3)]
        stage.add_child(group := cp.Actor(x=index % 40 * 32, y=index // 40 * 28, children=parts))
        with group.easing(10, "linear"):
            group.opacity = 0
    return median_ms(lambda frame: (stage.advance(1 / 60), stage.update()))


def type_(_):
    import clutterpy as cp
    from clutterpy.widgets import TextArea

    text = "\n".join(f"{line}: " + " ".join(scenes.ScrollList.WORDS[line % 9 :]) for line in range(5000))
    area = TextArea(text=text, width=scenes.WIDTH, height=scenes.HEIGHT)
    stage = cp.Stage(scenes.WIDTH, scenes.HEIGHT, children=[area])
    stage.dispatch(cp.PressEvent(200, 300))
    stage.dispatch(cp.ReleaseEvent(200, 300))
    result = median_ms(lambda frame: (stage.dispatch(cp.TextEvent("x")), stage.update()))
    assert len(area.text) > len(text)
    return result


def resize(_):
    import clutterpy as cp
    from clutterpy.widgets import Button

    stage = cp.Stage(scenes.WIDTH, scenes.HEIGHT, layout=cp.FlowLayout(spacing=4))
    for index in range(2000):
        stage.add_child(Button(f"Item {index}"))
    return median_ms(lambda frame: (setattr(stage, "width", scenes.WIDTH - 13 * frame), stage.update()))


def start(_):
    began = time.perf_counter()
    import clutterpy as cp

    imported = time.perf_counter()
    cp.Stage(children=[cp.Text("Hello")]).snapshot()
    return f"import {1000 * (imported - began):.0f}, first snapshot {1000 * (time.perf_counter() - imported):.0f} more"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[f"share:{spec}" for spec in SHARES] + TASKS)
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    for name in options.names:
        task, _, argument = name.partition(":")
        if options.here:
            measure = {"share": share, "growth": growth, "pick": pick, "fade": fade, "type": type_, "resize": resize}
            print(f"{name:26}{(measure | {'start': start})[task](argument)}", flush=True)
            os._exit(0)  # tearing down a large scene takes longer than the run
        # Mesa's no-op driver accepts every call and draws nothing, which leaves Python's share.
        environment = os.environ | ({"GALLIUM_NOOP": "1"} if task == "share" else {})
        subprocess.run([sys.executable, __file__, "--here", name], env=environment, check=True)


if __name__ == "__main__":
    main()
