"""The `clutterpy` command."""

from __future__ import annotations

import argparse
import math
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from renderlist import ContextError, Error, InvalidValueError

from .actor import Actor
from .app import run
from .errors import ScriptError
from .script import Script
from .script.catalog import MAX_STAGE_SIDE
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
        print("clutterpy:", *str(error).splitlines(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _stage_of(path: Path) -> Stage:
    """The file's stage; if it has none, one that just holds its topmost actors."""
    script = Script.from_file(path)
    if script.stage is not None:
        return script.stage
    roots = [each for each in script.objects if isinstance(each, Actor) and each.parent is None]
    if not roots:
        raise ScriptError(f"{path}: there is no actor to show")
    width, height = (
        min(max(math.ceil(max(root.allocation[edge] for root in roots)), 0) or default, MAX_STAGE_SIDE)
        for edge, default in ((2, 800), (3, 600))
    )
    return Stage(width, height, title=path.name, children=roots)


def _render(options: argparse.Namespace) -> int:
    from PIL import Image

    if options.output.is_dir() or not options.output.parent.is_dir():
        problem = "it is a folder" if options.output.is_dir() else "its folder does not exist"
        raise InvalidValueError(f"cannot write {options.output}: {problem}")
    if options.output.exists() and options.output.samefile(options.scene):
        raise InvalidValueError(f"cannot write {options.output}: it is the scene")
    with _stage_of(options.scene) as stage:
        stage.scale_factor = options.scale
        if max(stage.width, stage.height) * options.scale > MAX_STAGE_SIDE:
            raise InvalidValueError(f"at this scale the picture is more than {MAX_STAGE_SIDE} pixels a side")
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
