"""The `clutterpy` command."""

from __future__ import annotations

import argparse
import math
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from renderlist import ContextError, Error, InvalidValueError

from .actor import Actor
from .app import run
from .errors import ScriptError
from .script import Script
from .script.catalog import MAX_STAGE_SIDE
from .stage import Stage
from .testing import compare
from .testing.files import check_output, png, write_atomically


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="clutterpy", description="Draw ClutterScript scenes, and compare pictures.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    render = commands.add_parser("render", help="draw a scene to a PNG file, with no display")
    render.add_argument("scene", type=Path, metavar="SCENE")
    render.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.png")
    render.add_argument("--scale", type=float, default=1.0, help="device pixels to a logical one")
    render.set_defaults(command=_render)
    view = commands.add_parser("view", help="show a scene in a window; F12 opens the inspector")
    view.add_argument("scene", type=Path, metavar="SCENE")
    view.add_argument("--style", type=Path, action="append", default=[], metavar="FILE", help="a style sheet")
    view.add_argument("--theme", choices=("light", "dark"))
    view.add_argument("--watch", action="store_true", help="load the files again whenever they are saved")
    view.set_defaults(command=_view)
    diff = commands.add_parser("diff", help="compare two pictures: exit with 0 if they match, and 1 if they differ")
    diff.add_argument("expected", type=Path, metavar="A.png")
    diff.add_argument("actual", type=Path, metavar="B.png")
    diff.add_argument("-o", "--output", type=Path, metavar="DIFF.png", help="write a picture of the differences")
    diff.add_argument("--tolerance", type=int, default=0, metavar="LEVELS", help="by which a channel may differ")
    diff.add_argument("--max-pixels", type=int, default=0, metavar="COUNT", help="how many may differ by more")
    diff.add_argument("--antialiasing", action="store_true", help="forgive edges that are blended differently")
    diff.set_defaults(command=_diff)
    commands.add_parser("doctor", help="check OpenGL and the display").set_defaults(command=_doctor)
    options = parser.parse_args(arguments)
    try:
        return int(options.command(options))
    except (Error, OSError, MemoryError) as error:
        _complain(error)
        return 2
    except KeyboardInterrupt:
        return 130


def _complain(error: Exception) -> None:
    message = "out of memory" if isinstance(error, MemoryError) else str(error)
    print("clutterpy:", *message.splitlines(), file=sys.stderr)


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
    check_output(options.output, ".png")
    with _stage_of(options.scene) as stage:
        stage.scale_factor = options.scale
        if max(stage.width, stage.height) * options.scale > MAX_STAGE_SIDE:
            raise InvalidValueError(f"at this scale the picture is more than {MAX_STAGE_SIDE} pixels a side")
        pixels = stage.snapshot()
    write_atomically(options.output, png(pixels, always_alpha=True))
    return 0


def _view(options: argparse.Namespace) -> int:
    from .inspector import Inspector
    from .script.live import LiveScene

    live = LiveScene(options.scene, options.style, load=_stage_of)
    if options.theme:
        live.stage.theme = options.theme
    Inspector(live.stage)
    with live.watching(report=_complain) if options.watch else nullcontext():
        run(live.stage)
    return 0


def _diff(options: argparse.Namespace) -> int:
    """Exits with 1 if the pictures differ."""
    if (output := options.output) is not None:
        check_output(output, ".png")
    limits = {name: getattr(options, name) for name in ("tolerance", "max_pixels", "antialiasing")}
    result = compare(options.expected, options.actual, **limits)
    if output is not None:
        if output.exists() and (output.samefile(options.expected) or output.samefile(options.actual)):
            raise InvalidValueError(f"cannot write {output}: it is one of the pictures to compare")
        write_atomically(output, png(result.diff()))
    print(result)
    return 0 if result else 1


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
