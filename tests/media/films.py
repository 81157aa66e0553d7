"""Makes small videos."""

import io
from fractions import Fraction

import av
import numpy as np

#: The luma of one frame is this much above that of the one before.
STEP = 3


def film(frames, container="mp4", codec="libx264", *, fps=10, times=None, sound=None, setup=None, muxing=None):
    """The bytes of a video of `av.VideoFrame`s. `times` are in milliseconds, and `sound` is mono float32 at 48 kHz."""
    file = io.BytesIO()
    with av.open(file, "w", container, container_options=muxing) as output:
        options = {"libx264": {"qp": "1", "g": "10", "bf": "2"}, "libvpx-vp9": {"lossless": "1", "cpu-used": "8"}}
        stream = output.add_stream(codec, fps, options.get(codec, {"qmin": "1", "qmax": "1"}))
        stream.width, stream.height, stream.pix_fmt = frames[0].width, frames[0].height, frames[0].format.name
        stream.codec_context.thread_count = 1
        if times:
            stream.codec_context.time_base = Fraction(1, 1000)
        if setup:
            setup(stream)
        if sound is not None:
            track = output.add_stream("aac", 48000, layout="mono")
            block = av.AudioFrame.from_ndarray(sound[None], "fltp", "mono")
            block.sample_rate, block.pts = 48000, 0
            output.mux([*track.encode(block), *track.encode(None)])
        for index, frame in enumerate(frames):
            frame.pts, frame.time_base = (times[index], Fraction(1, 1000)) if times else (index, Fraction(1, fps))
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
    return file.getvalue()


def flat(luma, blue=128, red=128, size=(32, 16)):
    frame = av.VideoFrame(*size, "yuv420p")
    for plane, value in zip(frame.planes, (luma, blue, red), strict=True):
        plane.update(bytes([value]) * plane.buffer_size)
    return frame


def counting(count=20, *kind, **options):
    """Each frame is a grey that tells its number."""
    return film([flat(16 + STEP * index) for index in range(count)], *kind, **options)


def shown(stage):
    """The number of the frame that is in the stage's top left corner."""
    return round(int(stage.snapshot()[4, 4, 1]) * 219 / 255 / STEP)


def from_rgb(pixels, layout="yuv420p"):
    pixels = np.ascontiguousarray(pixels, np.uint8)
    return av.VideoFrame.from_ndarray(pixels, "rgba" if pixels.shape[2] == 4 else "rgb24").reformat(format=layout)
