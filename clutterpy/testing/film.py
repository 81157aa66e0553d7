"""Pictures of a stage over time."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from time import monotonic
from typing import Any

import numpy as np

from renderlist import InvalidValueError
from renderlist.base.checks import within
from renderlist.base.geometry import Array
from renderlist.base.writing import replacing

from ..media.playable import filming
from ..stage import Stage
from .driver import MAX_WAIT
from .environment import loaded_snapshot, play
from .files import check_output
from .notebook import as_picture

#: Pillow holds every frame of a GIF, APNG or WebP in memory.
MAX_PIXELS = 2**29
_GAP, _GAP_COLOR = 4, (128, 128, 128, 255)
# Pillow's name, the step of a frame's duration in milliseconds, and the options.
_PICTURES: dict[str, tuple[str, int, dict[str, Any]]] = {
    ".gif": ("GIF", 10, {"disposal": 1}),
    ".png": ("PNG", 1, {}),
    ".apng": ("PNG", 1, {}),
    ".webp": ("WEBP", 1, {"lossless": True}),
}
_VIDEOS = ".mp4", ".webm"
FILM_SUFFIXES = *_PICTURES, *_VIDEOS
_QUIET_SECONDS = 2.0


def filmstrip(stage: Stage, times: Iterable[float], *, columns: int | None = None) -> Array:
    """One picture of the stage at each of `times`, in seconds from now, in rows. The clock moves on to the last."""
    moments = [within(each, "each of times", 0, MAX_WAIT) for each in times]
    if not moments or moments != sorted(moments):
        raise InvalidValueError(f"times must be one or more, in rising order, not {moments}")
    across = len(moments) if columns is None else min(int(within(columns, "columns", 1)), len(moments))
    _check_size(stage, len(moments))
    start = stage.time
    with filming(stage):
        frames = [_frame_at(stage, start + each) for each in moments]
    height, width = np.max([each.shape[:2] for each in frames], axis=0) + _GAP
    sheet = np.full((math.ceil(len(frames) / across) * height - _GAP, across * width - _GAP, 4), _GAP_COLOR, np.uint8)
    for index, frame in enumerate(frames):
        sheet[index // across * height :, index % across * width :][: frame.shape[0], : frame.shape[1]] = frame
    return as_picture(sheet, stage.scale_factor)


def export_animation(
    stage: Stage,
    path: str | os.PathLike[str],
    seconds: float,
    *,
    fps: float = 25,
    progress: Callable[[int, int], object] | None = None,
) -> None:
    """Write the next `seconds` of the stage as MP4 or WebM, or as a looping GIF, APNG or WebP, as the suffix says.

    `progress(done, total)` is called after each frame. Without it, a long export reports to standard error.
    MP4 and WebM need the extra `video`, and are written as they go, so they may be of any length.
    """
    path = Path(path)
    check_output(path, *FILM_SUFFIXES)
    suffix = path.suffix.lower()
    is_video = suffix in _VIDEOS
    # Browsers slow down a GIF whose frames last less than 20 ms.
    fps = within(fps, f"fps of a {suffix[1:].upper()} file", 0.1, 50 if suffix == ".gif" else 240)
    total = max(round(within(seconds, "seconds", 0, math.inf if is_video else MAX_WAIT) * fps), 1)
    frames = _frames(stage, path, total, fps, progress or _console(path))
    if not is_video:
        _check_size(stage, total)
    with filming(stage), replacing(path) as file:
        if is_video:
            from ..media.encoder import encode

            encode(file, path, frames, fps, suffix == ".webm" and stage.background_color.alpha < 255)
        else:
            _write_pictures(file, suffix, list(frames), fps)


def _frames(stage: Stage, path: Path, total: int, fps: float, tell: Callable[[int, int], object]) -> Iterator[Array]:
    start, shape = stage.time, None
    for index in range(total):
        frame = _frame_at(stage, start + index / fps)
        if not frame.size:
            raise InvalidValueError(f"cannot write {path}: the stage has no pixels")
        if frame.shape != (shape := shape or frame.shape):
            raise InvalidValueError(f"cannot write {path}: the stage changed its size after {index / fps:g} s")
        tell(index + 1, total)
        yield frame
    play(stage, start + total / fps - stage.time)


def _write_pictures(file: Path, suffix: str, frames: list[Array], fps: float) -> None:
    from PIL import Image

    from .palette import CLEAR, indexed

    name, step, options = _PICTURES[suffix]
    # Rounding the times, and not the durations, keeps the whole as long as it should be.
    durations = (np.diff(np.round(np.arange(len(frames) + 1) * 1000 / fps / step)).astype(int) * step).tolist()
    if name == "WEBP" and frames[0][..., 3].min() == 0:
        # libwebp crops frames to what is not clear, and drops the file's alpha if that is opaque. Key frames keep it.
        options = {**options, "kmax": 1}
    if name == "GIF" and any(each[..., 3].min() < 128 for each in frames):
        # Each frame must then be cleared away. Otherwise only what changes is stored.
        options = {"transparency": CLEAR, "disposal": 2, "optimize": False}
    first, *others = indexed(frames) if name == "GIF" else map(Image.fromarray, frames)
    duration = durations if others else durations[0]
    first.save(file, name, save_all=True, append_images=others, duration=duration, loop=0, **options)


def _frame_at(stage: Stage, time: float) -> Array:
    play(stage, time - stage.time)
    return loaded_snapshot(stage)


def _check_size(stage: Stage, count: int) -> None:
    if count * stage.width * stage.height * stage.scale_factor**2 > MAX_PIXELS:
        raise InvalidValueError(f"{count:,} frames of this stage are more than {MAX_PIXELS:,} pixels")


def _console(path: Path) -> Callable[[int, int], None]:
    began = told = monotonic()

    def tell(done: int, total: int) -> None:
        nonlocal told
        if monotonic() - told >= _QUIET_SECONDS or (done == total and told != began):
            told = monotonic()
            print(f"{path.name}: frame {done} of {total}{', now encoding' if done == total else ''}", file=sys.stderr)

    return tell
