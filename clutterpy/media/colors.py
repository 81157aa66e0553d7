"""From a decoded frame to the planes that the renderer converts, with the frame's colour matrix, range and rotation."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np

from renderlist.base.geometry import Array
from renderlist.resources.planes import Planes

from .ffmpeg import av

_BT601, _BT709, _BT2020 = (0.299, 0.114), (0.2126, 0.0722), (0.2627, 0.0593)
#: The shares of red and blue in luma, by the numbers that ITU-T H.273 gives to matrices.
_SHARES = {1: _BT709, 4: (0.30, 0.11), 5: _BT601, 6: _BT601, 7: (0.212, 0.087), 9: _BT2020, 10: _BT2020}
_FROM_GBR = (0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0)
#: The layouts that are uploaded as they are. Others, such as those of 10 bits, become one of these first.
_DIRECT = {f"yuv{kind}{sampling}p" for kind in ("", "j", "a") for sampling in (420, 422, 444)}


class Converter:
    """For the frames of one video. Its first frame says how they are turned."""

    def __init__(self, first: av.VideoFrame) -> None:
        self._turn = _turn_of(first)
        self._reformatter = av.video.reformatter.VideoReformatter()

    @property
    def is_on_its_side(self) -> bool:
        return not self._turn[0]

    def planes(self, frame: av.VideoFrame) -> Planes:
        layout = frame.format
        has_alpha = layout.has_palette or any(each.is_alpha for each in layout.components)
        if layout.is_rgb or layout.has_palette or len(layout.components) < 3:
            frame = self._reformatter.reformat(frame, format="gbrap" if has_alpha else "gbrp", threads=1)
            return Planes(tuple(map(_samples, frame.planes)), _FROM_GBR, self._turn)
        # A file that does not name its matrix gets the one that is usual at its size.
        shares = _SHARES.get(frame.colorspace, _BT709 if frame.width >= 1280 or frame.height > 576 else _BT601)
        is_jpeg = layout.name.startswith("yuvj")
        colors = _matrix(*shares, is_jpeg or frame.color_range == av.video.reformatter.ColorRange.JPEG)
        across, down = 4 / layout.chroma_width(4), 4 / layout.chroma_height(4)
        if layout.name not in _DIRECT:
            across, down = (2, 2) if down > 1 else (2, 1) if across > 1 else (1, 1)
            sampling = 420 if down > 1 else 422 if across > 1 else 444
            frame = self._reformatter.reformat(frame, format=f"yuv{'a' * has_alpha}{sampling}p", threads=1)
        samples = tuple(map(_samples, frame.planes))
        rows, columns = samples[1].shape
        # But for JPEG's, a sample of chroma lies on the left one of its two columns of luma, and not between them.
        shift = 0.25 / columns if across > 1 and not is_jpeg else 0.0
        chroma = frame.width / (across * columns), frame.height / (down * rows), shift, 0.0
        return Planes(samples, colors, self._turn, chroma)


def _samples(plane: av.video.plane.VideoPlane) -> Array:
    rows = np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)
    return np.ascontiguousarray(rows[:: 1 if plane.line_size > 0 else -1, : plane.width])


@cache
def _matrix(red: float, blue: float, is_full_range: bool) -> tuple[float, ...]:
    green = 1 - red - blue
    from_blue, from_red = 2 * (1 - blue), 2 * (1 - red)
    rows = np.array([(1, 0, from_red), (1, -from_blue * blue / green, -from_red * red / green), (1, from_blue, 0)])
    rows = rows if is_full_range else rows * (255 / 219, 255 / 224, 255 / 224)
    zero = np.array((0 if is_full_range else 16, 128, 128)) / 255
    return tuple(np.column_stack((rows, -rows @ zero)).ravel().tolist())


def _turn_of(frame: av.VideoFrame) -> tuple[float, ...]:
    """The quarter turn or mirroring that is nearest to the frame's display matrix."""
    # `frame.side_data` would tie the frame into a reference cycle.
    extras: Any = av.sidedata.sidedata.SideDataContainer
    if (data := extras(frame).get("DISPLAYMATRIX")) is None:
        return 1.0, 0.0, 0.0, 1.0
    a, b, _, c, d = np.frombuffer(bytes(data), np.int32)[:5].tolist()
    if abs(a) >= abs(b):
        return -1.0 if a < 0 else 1.0, 0.0, 0.0, -1.0 if d < 0 else 1.0
    return 0.0, -1.0 if b < 0 else 1.0, -1.0 if c < 0 else 1.0, 0.0
