"""Writes frames to an MP4 or WebM file as they come."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from pathlib import Path

import numpy as np

from renderlist.base.geometry import Array

from .ffmpeg import av
from .sources import MediaError

#: By suffix: the container, its options, the encoder, and its options. Both qualities keep small text legible.
_FORMATS = {
    ".mp4": ("mp4", {"movflags": "+faststart"}, "libx264", {"crf": "18", "preset": "veryfast"}),
    ".webm": ("webm", {}, "libvpx-vp9", {"crf": "24", "b": "0", "cpu-used": "5", "row-mt": "1"}),
}
# The numbers that ITU-T H.273 gives to BT.709's matrix and primaries and to sRGB's curve; FFmpeg's for limited range.
_BT709, _SRGB, _LIMITED = 1, 13, 1
_FLAGS = av.video.reformatter.Interpolation
_EXACT = _FLAGS.BILINEAR | _FLAGS.ACCURATE_RND | _FLAGS.FULL_CHR_H_INP
#: Seconds from one key frame to the next at most, which bounds the cost of a seek.
_KEY_PERIOD = 2


def encode(file: Path, name: Path, frames: Iterable[Array], fps: float, with_alpha: bool) -> None:
    """Write `file`, which is to get `name`. `frames` are RGBA of one size; unless alpha is kept, they go over black."""
    try:
        _encode(file, name.suffix.lower(), frames, fps, with_alpha)
    except av.FFmpegError as error:
        raise MediaError(f"cannot write {name}: {error.strerror}") from None


def _encode(file: Path, suffix: str, frames: Iterable[Array], fps: float, with_alpha: bool) -> None:
    container_name, container_options, codec_name, codec_options = _FORMATS[suffix]
    first = next(rest := iter(frames))
    # Chroma is stored for 2 x 2 pixels, and H.264 allows no half of such a block.
    padding = (0, first.shape[0] % 2), (0, first.shape[1] % 2), (0, 0)
    rate, reformatter = Fraction(fps).limit_denominator(1001), av.video.reformatter.VideoReformatter()
    # A path could be taken for a URL.
    with av.open(f"file:{file}", "w", container_name, container_options=container_options) as container:
        stream = container.add_stream(codec_name, rate, dict(codec_options))
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.width, codec.height = first.shape[1] + padding[1][1], first.shape[0] + padding[0][1]
        codec.pix_fmt, codec.gop_size = "yuva420p" if with_alpha else "yuv420p", max(round(_KEY_PERIOD * fps), 1)
        codec.colorspace = codec.color_primaries = _BT709
        codec.color_trc, codec.color_range = _SRGB, _LIMITED
        for index, pixels in enumerate(chain([first], rest)):
            if not with_alpha and pixels[..., 3].min() < 255:
                pixels = ((pixels * pixels[..., 3:].astype(np.uint16) + 127) // 255).astype(np.uint8)
            if pixels.shape[:2] != (codec.height, codec.width):
                pixels = np.pad(pixels, padding, "edge")
            frame = reformatter.reformat(
                av.VideoFrame.from_ndarray(pixels, "rgba"),
                format=codec.pix_fmt,
                dst_colorspace=_BT709,
                dst_color_range=_LIMITED,
                interpolation=_EXACT,
            )
            frame.pts, frame.time_base = index, 1 / rate
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
