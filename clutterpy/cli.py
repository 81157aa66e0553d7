"""The `clutterpy` command."""

from __future__ import annotations

import argparse
import math
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, nullcontext, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from renderlist import ContextError, Error, InvalidValueError
from renderlist.base.checks import within
from renderlist.base.writing import write_atomically

from . import backends
from .actor import Actor
from .app import run
from .core.errors import ScriptError
from .images import Image
from .script import Script
from .script.catalog import MAX_STAGE_SIDE
from .stage import Stage
from .testing import compare
from .testing.files import check_output, png
from .testing.film import FILM_SUFFIXES, export_animation

if TYPE_CHECKING:
    from .script.live import LiveScene


class _Version(argparse.Action):
    """Only on request: the lookup searches the installed packages, and other commands work without being among them."""

    def __call__(self, parser: argparse.ArgumentParser, *given: object, **named: object) -> None:
        from importlib.metadata import version

        print("clutterpy", version("clutterpy"))
        parser.exit()


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        return int(options.command(options))
    except (Error, OSError, MemoryError) as error:
        _complain(error)
        return 2
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    description = "Draw ClutterScript scenes, record tests, compare pictures and review failed goldens."
    parser = argparse.ArgumentParser(prog="clutterpy", description=description)
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    render = commands.add_parser("render", help="draw a scene to a picture or a film, with no display")
    _add_scene_options(render)
    render.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT.png", help=f"for a film: {' '.join(FILM_SUFFIXES)}"
    )
    render.add_argument("--seconds", type=float, help="write a film of this length")
    render.add_argument("--fps", type=float, default=25.0, help="a film's frames a second")
    render.add_argument("--scale", type=float, default=1.0, help="device pixels to a logical one")
    render.set_defaults(command=_render)
    view = commands.add_parser("view", help="show a scene in a window; F12 opens the inspector")
    _add_scene_options(view)
    view.add_argument("--watch", action="store_true", help="load the files again whenever they are saved")
    view.set_defaults(command=_view)
    record = commands.add_parser("record", help="run a program, and write what you do in its window as a test")
    record.add_argument("program", type=Path, metavar="APP.py")
    record.add_argument("arguments", nargs="*", metavar="ARGUMENT", help="for the program; put -- before them")
    record.add_argument("-o", "--output", type=Path, metavar="TEST.py", help="a new file; by default test_APP.py")
    record.set_defaults(command=_record)
    diff = commands.add_parser("diff", help="compare two pictures: exit with 0 if they match, and 1 if they differ")
    diff.add_argument("expected", type=Path, metavar="A.png")
    diff.add_argument("actual", type=Path, metavar="B.png")
    diff.add_argument("-o", "--output", type=Path, metavar="DIFF.png", help="write a picture of the differences")
    diff.add_argument("--tolerance", type=int, default=0, metavar="LEVELS", help="by which a channel may differ")
    diff.add_argument("--max-pixels", type=int, default=0, metavar="COUNT", help="how many may differ by more")
    diff.add_argument("--antialiasing", action="store_true", help="forgive edges that are blended differently")
    diff.set_defaults(command=_diff)
    _add_review_commands(commands.add_parser)
    commands.add_parser("doctor", help="check OpenGL and the display").set_defaults(command=_doctor)
    return parser


def _add_scene_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("scene", type=Path, metavar="SCENE")
    command.add_argument(
        "--style", type=Path, action="append", default=[], metavar="FILE", help="a style sheet; may be given again"
    )
    command.add_argument("--theme", choices=("light", "dark", "system"), help="how widgets look")


def _add_review_commands(add: Callable[..., argparse.ArgumentParser]) -> None:
    review = add("review", help="accept or reject the goldens that failed, in the browser")
    review.add_argument("--port", type=int, default=0, help="of 127.0.0.1 (default: any that is free)")
    review.add_argument("--no-browser", action="store_true", help="only print the address")
    review.set_defaults(command=_review)
    accept = add("accept", help="make the pictures that failed the new goldens, without running the tests")
    accept.add_argument("patterns", nargs="*", metavar="PATTERN", help="words of a test's id or a golden's path")
    accept.add_argument("--cause", metavar="TEXT", help="only the groups with this in their title")
    accept.add_argument("--list", action="store_true", help="show the failures by cause, and change nothing")
    accept.add_argument("--reject", action="store_true", help="reject them instead")
    accept.add_argument("--force", action="store_true", help="also those that were rejected, or have changed since")
    accept.set_defaults(command=_accept)
    for command in review, accept:
        command.add_argument("--report", type=Path, metavar="PATH", help="a report's folder, page or zip file")
        command.add_argument("--root", type=Path, metavar="DIR", help="pytest's root folder (default: found from here)")


def _complain(error: Exception) -> None:
    message = "out of memory" if isinstance(error, MemoryError) else str(error)
    print("clutterpy:", *message.splitlines(), file=sys.stderr)


def _scene(options: argparse.Namespace) -> LiveScene:
    from .script.live import LiveScene

    return LiveScene(options.scene, options.style, load=partial(_stage_of, theme=options.theme, styles=options.style))


def _stage_of(path: Path, theme: str | None, styles: list[Path]) -> Stage:
    """The file's stage; if it has none, one that just holds its topmost actors."""
    script = Script.from_file(path)
    roots = [each for each in script.objects if isinstance(each, Actor) and each.parent is None]
    if not roots:
        raise ScriptError(f"{path}: there is no actor to show")
    stage = script.stage or Stage(800, 600, title=path.name, children=roots)
    stage.theme = theme or stage.theme
    if script.stage is None:
        with ExitStack() as sheets:
            for style in styles:
                from .widgets import StyleError, StyleSheet

                # The sheets count towards the size. The scene attaches them for good, and reports their mistakes.
                with suppress(StyleError):
                    sheets.callback(StyleSheet.from_file(style).attach(stage).detach, stage)
            width, height = (math.ceil(max(root.allocation[edge] for root in roots)) for edge in (2, 3))
        stage.width = min(width, MAX_STAGE_SIDE) if width > 0 else stage.width
        stage.height = min(height, MAX_STAGE_SIDE) if height > 0 else stage.height
    return stage


def _check_not_read(output: Path, inputs: Iterable[object], kind: str) -> None:
    paths = (each for each in inputs if isinstance(each, str | Path))
    if output.exists() and any(os.path.exists(each) and output.samefile(each) for each in paths):
        raise InvalidValueError(f"cannot write {output}: it is one of the {kind}")


def _render(options: argparse.Namespace) -> int:
    if options.seconds is None and options.output.suffix.lower() in {*FILM_SUFFIXES} - {".png"}:
        raise InvalidValueError(f"cannot write {options.output}: its name must end in .png, or a film needs --seconds")
    check_output(options.output, *((".png",) if options.seconds is None else FILM_SUFFIXES))
    scale = within(options.scale, "--scale", 0.01, 64)
    with _scene(options).stage as stage:
        images = (actor.source for actor in stage.walk() if isinstance(actor, Image))
        _check_not_read(options.output, [options.scene, *options.style, *images], "files that the scene is made from")
        stage.scale_factor = scale
        if max(stage.width, stage.height) * scale > MAX_STAGE_SIDE:
            raise InvalidValueError(f"at this scale the picture is more than {MAX_STAGE_SIDE} pixels a side")
        if options.seconds is not None:
            export_animation(stage, options.output, options.seconds, fps=options.fps)
            return 0
        pixels = stage.snapshot()
    write_atomically(options.output, png(pixels, always_alpha=True))
    return 0


def _view(options: argparse.Namespace) -> int:
    from .inspector import Inspector

    live = _scene(options)
    Inspector(live.stage)
    with live.watching(report=_complain) if options.watch else nullcontext():
        run(live.stage)
    return 0


def _record(options: argparse.Namespace) -> int:
    from .testing.recording import record

    record(options.program, options.arguments, options.output)
    return 0


def _diff(options: argparse.Namespace) -> int:
    """Exits with 1 if the pictures differ."""
    if (output := options.output) is not None:
        check_output(output, ".png")
    limits = {name: getattr(options, name) for name in ("tolerance", "max_pixels", "antialiasing")}
    result = compare(options.expected, options.actual, **limits)
    if output is not None:
        _check_not_read(output, (options.expected, options.actual), "pictures to compare")
        write_atomically(output, png(result.diff()))
    print(result)
    return 0 if result else 1


def _review(options: argparse.Namespace) -> int:
    from .testing.review.commands import review

    return review(options)


def _accept(options: argparse.Namespace) -> int:
    from .testing.review.commands import accept

    return accept(options)


def _doctor(options: argparse.Namespace) -> int:
    """Exits with 1 if nothing can be drawn at all."""
    print(f"Python: {sys.version.split()[0]} on {sys.platform}")
    try:
        from .backends.headless import describe_gl

        print("OpenGL: {}\nRenderer: {}".format(*describe_gl()))
    except ContextError as error:
        print(f"OpenGL: missing: {error}")
        return 1
    print("Screen readers:", "offered" if find_spec("accesskit") else "need pip install 'clutterpy[accessibility]'")
    print(f"Backend: {backends.default_name()}")
    try:
        with Stage(64, 64) as stage:
            stage.show()
        for screen in Stage.screens():
            rate = f", {screen.refresh_rate:.4g} Hz" if screen.refresh_rate else ""
            print(f"Screen: {screen.name}, {screen.width} x {screen.height}, scale {screen.scale_factor:g}{rate}")
        print("Windows: work")
    except ContextError as error:
        advice = " For a virtual display, install xvfb and use xvfb-run." if sys.platform == "linux" else ""
        print(f"Windows: missing: {error}{advice}")
    return 0
