"""What makes a test's picture the same on every run, and the error of a failed check."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from renderlist import Error
from renderlist.base.geometry import Array

from ..actors import EditableText, use_system_fonts
from ..core.signals import collect_errors
from ..images import wait_for_images
from ..stage import Stage

FRAME = 1 / 60


class CheckError(Error, AssertionError):
    """Raised when a scene is not as a test expects. The message names the cause."""


@contextmanager
def reproducible() -> Iterator[None]:
    """Within the block, no system font is used and no caret blinks. What a handler raised is raised at its end."""
    fonts, blinks = use_system_fonts(False), EditableText.caret_blinks
    EditableText.caret_blinks = False
    try:
        with collect_errors() as errors:
            yield
    finally:
        use_system_fonts(fonts)
        EditableText.caret_blinks = blinks
    if errors:
        raise errors[0]


def loaded_snapshot(stage: Stage) -> Array:
    wait_for_images(stage)
    return stage.snapshot()


def play(stage: Stage, seconds: float, draw: bool = False) -> None:
    """Move the clock on a frame at a time. Layout runs in between, as in a window, because it can start transitions."""
    end = stage.time + seconds
    while not stage.is_destroyed:
        if draw:
            stage.update()
        else:
            len(stage.render_list)
        if (left := end - stage.time) <= 1e-9:
            return
        stage.advance(left if left < FRAME + 1e-9 else FRAME)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
