"""Times the three presets and the GPU table, and the planning of four views with and without threads.

python benchmarks/gpu_table.py [--sizes 10000 100000 1000000] [--seconds 1.5]

It prints the tables of docs/frame-graphs.md. Entries are opaque 6x6 rectangles at random places, drawn headless at
1280x720. A time is the median of at least five frames, each ended by glFinish.
"""

import argparse
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
from OpenGL import GL

import renderlist as rl
from renderlist import graph
from renderlist.gl import Renderer, headless_context
from renderlist.plan.records import Textures

WIDTH, HEIGHT, SIDE = 1280, 720, 6
IN_VIEW = 5000
WAYS = {
    "three-pass": (graph.three_pass, False),
    "two-pass": (graph.two_pass, False),
    "painter": (graph.painter, False),
    "three-pass, table on": (graph.three_pass, True),
}


def scene(entries, spread):
    """A list whose entries cover `spread` times the view each way, and a marker with one more entry."""
    random = np.random.default_rng(0)
    corners = (random.random((entries, 2)) - 0.5) * spread * (WIDTH, HEIGHT)
    render_list = rl.RenderList(WIDTH, HEIGHT)
    painter = rl.Painter(render_list)
    with painter.marker():
        boxes = np.hstack((corners, np.full((entries, 2), SIDE)))
        painter.rectangles(boxes, colors=random.integers(0, 256, (entries, 3)))
    with painter.marker() as marker:
        painter.rectangle(0, 0, 20, 20, "white")
    return render_list, marker


def median_ms(work, seconds):
    times, began = [], time.perf_counter()
    while len(times) < 5 or time.perf_counter() - began < seconds:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def frame_ms(render_list, marker, preset, table, pans, seconds):
    """The time of a frame, and a picture by which to check that every way draws the same."""
    camera, turns = graph.Camera(0, 0), count()
    options, frame_graph = rl.RenderOptions(gpu_draws=table), graph.CameraSelector(camera, preset())
    renderer = Renderer(render_list, background="black", options=options, frame_graph=frame_graph)

    def frame():
        if pans:
            camera.x = next(turns) % 20 + 0.5
        else:
            marker.place(next(turns) % 20, 0)
        renderer.render()
        GL.glFinish()

    for _ in range(5):
        renderer.render()
    frame()
    result = median_ms(frame, seconds)
    assert bool(renderer.stats.table_draws) == table, "the table was not in use"
    camera.x = 0
    marker.place(0, 0)
    return result, renderer.snapshot()


def planning_ms(render_list, seconds):
    """The time to plan four views one after another, and on four threads."""
    corners = [(x, y) for x in (0, 0.5) for y in (0, 0.5)]
    cameras = [graph.Camera((x - 0.25) * WIDTH, (y - 0.25) * HEIGHT) for x, y in corners]
    views = [
        graph.Viewport((*corner, 0.5, 0.5), graph.CameraSelector(camera, graph.three_pass()))
        for corner, camera in zip(corners, cameras, strict=True)
    ]
    renderer = Renderer(render_list, options=rl.RenderOptions(gpu_draws=False), frame_graph=graph.Node(*views))
    renderer.render()
    steps = [placed for placed in renderer._plans.steps if placed.planner]

    # With no images, the views share nothing that planning writes to.
    def plan(placed):
        placed.planner.focus(placed.camera, placed.region, placed.options)
        textures = Textures(renderer._residency, True, 4096, rl.Stats())
        return placed.planner.plan(placed.planner.view_job(textures.stats), placed.passes, textures)

    with ThreadPoolExecutor(4) as pool:
        return [median_ms(lambda run=run: list(run(plan, steps)), seconds) for run in (map, pool.map)]


def row(*cells):
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else cell for cell in cells), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--seconds", type=float, default=1.5, help="for each figure")
    arguments = parser.parse_args()
    print(f"{headless_context().renderer}; milliseconds\n")
    row("Frame", "Entries", *WAYS)
    row("---", *["---:"] * (1 + len(WAYS)))
    for name, spreads, pans in (
        ("Pan, all in view", False, True),
        (f"Pan, {IN_VIEW:,} in view", True, True),
        (f"One entry moves, {IN_VIEW:,} in view", True, False),
    ):
        for entries in arguments.sizes:
            made = scene(entries, (entries / IN_VIEW) ** 0.5 if spreads else 1)
            times, pictures = zip(
                *(frame_ms(*made, *way, pans, arguments.seconds) for way in WAYS.values()), strict=True
            )
            assert all(np.array_equal(picture, pictures[0]) for picture in pictures), "the pictures differ"
            row(name, f"{entries:,}", *times)
    print()
    row("Entries in four views", "In turn", "On four threads")
    row(*["---:"] * 3)
    for entries in [100, *arguments.sizes]:
        row(f"{entries:,}", *planning_ms(scene(entries, 1)[0], arguments.seconds))


if __name__ == "__main__":
    main()
