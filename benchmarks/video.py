"""Times a frame of 1080p video at 30 frames a second: `python benchmarks/video.py`.

Times are medians of the main thread's CPU time for each frame of the video. `Python` leaves out the calls into OpenGL,
in which a software renderer does a GPU's work. It exits with 1 if that is 3 ms or more.
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

import av
import numpy as np

import clutterpy as cp
from renderlist.gl.api import GL

WIDTH, HEIGHT, FPS, LIMIT_MS = 1920, 1080, 30, 3.0
#: The calls that move or draw pixels, or wait for that.
PIXEL_CALLS = (
    "glTexSubImage2D",
    "glDrawArrays",
    "glDrawElements",
    "glBlitFramebuffer",
    "glClear",
    "glFlush",
    "glGenerateMipmap",
)
SCENES = {
    "at its own size": {},
    "at two thirds": {"width": 1280},
    "at a fifth, rounded": {"width": 384, "corner_radius": 12},
}


def make_film(path):
    noise = np.random.default_rng(1).integers(16, 236, (HEIGHT // 8 * 3 // 2 + 1, WIDTH // 8), np.uint8)
    planes = noise.repeat(8, 0).repeat(8, 1)[: HEIGHT * 3 // 2]
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", FPS, {"preset": "ultrafast"}, width=WIDTH, height=HEIGHT)
        for index in range(FPS):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.roll(planes, 4 * index, 1), "yuv420p")))
        container.mux(stream.encode(None))


def time_calls(spent):
    def timed(function):
        def call(*arguments):
            start = time.thread_time()
            function(*arguments)
            spent[0] += time.thread_time() - start

        return call

    for name in PIXEL_CALLS:
        setattr(GL, name, timed(getattr(GL, name)))


def measure(path, properties, frames, spent):
    video = cp.Video(path, loop=True, **properties)
    with cp.Stage(WIDTH, HEIGHT, children=[video]) as stage:
        rows = []
        for _ in range(frames):
            spent[0], start, everything = 0.0, time.thread_time(), time.process_time()
            for _ in range(60 // FPS):
                stage.advance(1 / 60)
                stage.update()
            whole = time.thread_time() - start
            rows.append((whole - spent[0], whole, time.process_time() - everything))
        return [1000 * statistics.median(column) for column in zip(*rows, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=90)
    frames, spent, worst = parser.parse_args().frames, [0.0], 0.0
    cp.Stage(1, 1).update()  # OpenGL's functions are bound once there is a context
    time_calls(spent)
    print(f"{'ms a frame':<22}{'Python':>8}{'main thread':>13}{'all threads':>13}")
    with tempfile.TemporaryDirectory() as folder:
        make_film(path := Path(folder, "film.mp4"))
        for name, properties in SCENES.items():
            python, thread, process = measure(path, properties, frames, spent)
            print(f"{name:<22}{python:8.2f}{thread:13.2f}{process:13.1f}", flush=True)
            worst = max(worst, python)
    return worst >= LIMIT_MS


if __name__ == "__main__":
    sys.exit(main())
