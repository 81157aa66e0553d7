"""The `clutterpy` command."""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from renderlist import ContextError, Error

from .app import run
from .errors import ScriptError
from .script import Script
from .stage import Stage


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="clutterpy", description="Draw ClutterScript scenes.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    render = commands.add_parser("render", help="draw a scene to a PNG file, with no display")
    render.add_argument("scene", type=Path, metavar="SCENE")
    render.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.png")
    render.add_argument("--scale", type=float, default=1.0, help="device pixels to a logical one")
    render.set_defaults(command=_render)
    view = commands.add_parser("view", help="show a scene in a window")
    view.add_argument("scene", type=Path, metavar="SCENE")
    view.set_defaults(command=_view)
    commands.add_parser("doctor", help="check OpenGL and the display").set_defaults(command=_doctor)
    options = parser.parse_args(arguments)
    try:
        return int(options.command(options))
    except (Error, OSError) as error:
        print(f"clutterpy: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _stage_of(path: Path) -> Stage:
    for each in Script.from_file(path).values():
        if isinstance(each, Stage):
            return each
    raise ScriptError(f"{path}: there is no ClutterStage to show")


def _render(options: argparse.Namespace) -> int:
    from PIL import Image

    with _stage_of(options.scene) as stage:
        stage.scale_factor = options.scale
        image = Image.fromarray(stage.snapshot())
    # A failure must leave an older file whole.
    with tempfile.TemporaryDirectory(dir=options.output.parent) as folder:
        image.save(Path(folder, "new.png"))
        os.replace(Path(folder, "new.png"), options.output)
    return 0


def _view(options: argparse.Namespace) -> int:
    run(_stage_of(options.scene))
    return 0


def _doctor(options: argparse.Namespace) -> int:
    """Exits with 1 if nothing can be drawn at all."""
    print(f"Python: {sys.version.split()[0]}")
    try:
        from .backends.headless import describe_gl

        print("OpenGL: {}\nRenderer: {}".format(*describe_gl()))
    except ContextError as error:
        print(f"OpenGL: missing: {error}")
        return 1
    try:
        with Stage(64, 64) as stage:
            stage.show()
        print("Windows: work")
    except ContextError as error:
        print(f"Windows: missing: {error} For a virtual display, install xvfb and use xvfb-run.")
    return 0
