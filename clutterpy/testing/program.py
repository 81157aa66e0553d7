"""Tests of a whole program, which take the place of its main loop."""

from __future__ import annotations

import inspect
import os
import runpy
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import wraps
from pathlib import Path
from types import FrameType

from renderlist import InvalidValueError
from renderlist.base.checks import within
from renderlist.base.help import describe_attributes

from .. import app
from ..images import wait_for_images
from ..stage import Stage
from .driver import MAX_WAIT, Driver
from .environment import CheckError, reproducible


@describe_attributes
class ProgramDriver(Driver):
    """The driver that `with_program` gives a test. It acts on one of the program's windows."""

    def __init__(self, stage: Stage, windows: list[ProgramDriver], threads: set[threading.Thread]) -> None:
        super().__init__(stage)
        self.windows = windows
        """The drivers of all the stages that the program has shown, in the order in which it showed them."""
        self._earlier_threads = threads

    def wait(self, seconds: float, *, draw: bool = False) -> None:
        """Give the program's threads up to that much real time to end, then move the clock of each window on."""
        deadline = time.monotonic() + within(seconds, "seconds", 0, MAX_WAIT)
        for thread in working_threads(self._earlier_threads):
            thread.join(max(deadline - time.monotonic(), 0))
        for each in [each for each in self.windows if not each.stage.is_destroyed]:
            wait_for_images(each.stage)
            each.stage.advance(0)
            Driver.wait(each, seconds, draw=draw)


def with_program(
    path: str | os.PathLike[str], *arguments: str
) -> Callable[[Callable[..., object]], Callable[..., None]]:
    """Decorate a test so that it drives a whole program: a Python file, which is run with no display.

    The test is called when the program calls `run`, and takes the place of its main loop.

    The test's first parameter gets a `ProgramDriver`, and the others are fixtures. Afterwards the program goes on as
    if its windows had been closed. `arguments` are its command line.
    """

    def decorate(test: Callable[..., object]) -> Callable[..., None]:
        signature = inspect.signature(test)
        if not signature.parameters:
            raise InvalidValueError(f"{test.__name__} needs a first parameter, for the driver")

        @wraps(test)
        def run(*fixtures: object, **named: object) -> None:
            __tracebackhide__ = True
            with reproducible():
                _drive(Path(path), arguments, lambda driver: test(driver, *fixtures, **named))

        vars(run)["__signature__"] = signature.replace(parameters=list(signature.parameters.values())[1:])
        return run

    return decorate


def working_threads(earlier: set[threading.Thread]) -> list[threading.Thread]:
    """Those that the program has started, and that will end: no daemon, and none of the toolkit's."""
    threads = (each for each in threading.enumerate() if each not in earlier)
    return [each for each in threads if not each.daemon and not each.name.startswith("clutterpy")]


def own_frames(callers: Iterable[FrameType]) -> Iterator[FrameType]:
    """A test's frames, innermost first, without those of a program that it drives, which sees none of its errors."""
    is_program = False
    for frame in callers:
        if frame.f_globals is globals() and frame.f_code.co_name in ("stand_in", "_drive"):
            is_program = frame.f_code.co_name == "stand_in"
        if not is_program:
            yield frame


def check_program(path: Path) -> None:
    if not path.is_file():
        raise InvalidValueError(f"cannot run {path}: there is no such file")


def run_as_main(path: Path, arguments: Sequence[str]) -> None:
    """As `python path arguments` would."""
    with ExitStack() as undo:
        replace(undo, sys, "argv", [str(path), *arguments])
        replace(undo, sys, "path", [str(path.resolve().parent), *sys.path])
        try:
            runpy.run_path(str(path), run_name="__main__")
        except SystemExit as ending:
            if ending.code not in (0, None):
                raise


def replace(undo: ExitStack, owner: object, name: str, value: object) -> None:
    """Set an attribute until `undo` is closed."""
    if name in vars(owner):
        undo.callback(setattr, owner, name, vars(owner)[name])
    else:
        undo.callback(delattr, owner, name)
    setattr(owner, name, value)


def _drive(path: Path, arguments: Sequence[str], test: Callable[[ProgramDriver], object]) -> None:
    __tracebackhide__ = True
    check_program(path)
    windows: list[ProgramDriver] = []
    outcomes: list[BaseException | None] = []
    threads = set(threading.enumerate())

    def show(stage: Stage, **options: object) -> None:
        if not any(each.stage is stage for each in windows):
            windows.append(ProgramDriver(stage, windows, threads))

    def stand_in(*stages: Stage) -> None:
        __tracebackhide__ = True
        if not outcomes:
            outcomes.append(None)
            try:
                for stage in stages:
                    show(stage)
                    wait_for_images(stage)
                test(windows[0])
            except BaseException as error:  # the program must not catch it
                outcomes[0] = None if isinstance(error, SystemExit) and not error.code else error

    with ExitStack() as undo:
        replace(undo, Stage, "show", show)
        replace(undo, app, "stand_in", stand_in)
        try:
            run_as_main(path, arguments)
        finally:
            for each in windows:
                each.stage.destroy()
            if outcomes and outcomes[0] is not None:
                raise outcomes[0]
    if not outcomes:
        raise CheckError(f"{path} ended without calling run or run_async")
