"""Runs a demo in a window, or draws one frame of it to a file."""

import argparse
from pathlib import Path

from PIL import Image

import clutterpy as cp


def launch(build, run=cp.run):
    parser = argparse.ArgumentParser()
    parser.add_argument("--png", type=Path, metavar="FILE", help="write a picture instead of opening a window")
    parser.add_argument("--scale", type=float, help="device pixels to a logical one")
    parser.add_argument("--time", type=float, default=1.0, help="the moment of the picture, in seconds")
    options = parser.parse_args()
    with build() as stage:
        if options.scale:
            stage.scale_factor = options.scale
        if options.png is None:
            run(stage)
            return
        stage.snapshot()
        cp.wait_for_images(stage)
        stage.advance(options.time)
        Image.fromarray(stage.snapshot()).save(options.png)
        print(options.png.resolve())
