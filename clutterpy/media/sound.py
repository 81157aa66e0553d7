"""A video's sound: a thread decodes it into a buffer, from which the device's player reads."""

from __future__ import annotations

import threading
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from fractions import Fraction

import numpy as np

from renderlist.base.geometry import Array

from ..backends.pyglet import audio
from ..core.signals import report
from .decoder import PATIENCE
from .ffmpeg import av
from .sources import MediaError, failure
from .video_file import VideoFile

RATE = 48000
_BYTES_A_SECOND = 4 * RATE
# pyglet takes 0.9 s of sound as it starts.
_ENOUGH, _FULL = _BYTES_A_SECOND, 2 * _BYTES_A_SECOND
#: Samples by which a block may miss its time, as rounded times do, and still follow the last without a gap.
_JITTER = RATE // 50
_SILENCE = np.zeros((RATE // 10, 2), np.int16)


class Sound:
    """One stretch of playing, from `start` at one `speed`. Times go on rising from one lap of a loop to the next."""

    def __init__(self, file: VideoFile, start: float, speed: float, loops: bool) -> None:
        self._start, self._speed = start, speed
        self._changed, self._buffer = threading.Condition(), bytearray()
        #: Bytes of silence that were played for want of sound. So many are dropped when it comes.
        self._owed = 0
        self._is_closed = False
        self._error: MediaError | None = None
        self._speaker: audio.Speaker | None = None
        self._thread = threading.Thread(target=self._run, args=(file, loops), name="clutterpy-sound", daemon=True)
        self._thread.start()

    def play(self, volume: float) -> float | None:
        """Start as soon as enough is decoded. Returns the time in the video that is heard; None if the device fails."""
        if self._is_closed:
            return None
        if self._error is not None:
            raise MediaError(*self._error.args)
        if self._speaker is None:
            if len(self._buffer) < _ENOUGH:
                return self._start
            try:
                self._speaker = audio.Speaker(self._read, RATE, volume)
            except Exception as error:  # each of pyglet's drivers has its own; the picture goes on without it
                report(error)
                self.close()
                return None
        self._speaker.set_volume(volume)
        return self._start + self._speaker.time * self._speed

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()
        speaker, self._speaker = self._speaker, None
        if speaker is not None:
            speaker.close()
        self._thread.join(PATIENCE)

    def _read(self, count: int) -> bytes:
        with self._changed:
            data = bytes(self._buffer[:count])
            del self._buffer[:count]
            self._owed += count - len(data)
            self._changed.notify()
        return data.ljust(count, b"\0")

    def _run(self, file: VideoFile, loops: bool) -> None:
        try:
            with closing(samples(file, self._start, loops)) as blocks:
                for block in blocks if self._speed == 1 else at_speed(blocks, self._speed):
                    with self._changed:
                        self._changed.wait_for(lambda: self._is_closed or len(self._buffer) < _FULL)
                        if self._is_closed:
                            return
                        self._buffer += block.tobytes()[self._owed :]
                        self._owed = max(self._owed - block.nbytes, 0)
        except Exception as error:
            self._error = failure(f"the sound of {file.name}", error)


def samples(file: VideoFile, start: float, loops: bool) -> Generator[Array]:
    """Endless blocks of int16, (n, 2). Each lap is cut or padded to the video's length, so that the two never drift."""
    length = round(file.duration * RATE)
    yield from _lap(file, round(start * RATE) % length, length)
    while True:
        yield from _lap(file, 0, length) if loops else [_SILENCE]


def _lap(file: VideoFile, place: int, length: int) -> Iterator[Array]:
    with file.open() as container:
        stream = next(each for each in container.streams.audio if each.codec_context is not None)
        if place > RATE:
            with suppress(av.FFmpegError):  # it can still be read from its start
                # A decoder needs a moment to settle.
                container.seek(round((file.origin + place / RATE - 0.5) * av.time_base))
        resampler, tolerance = av.AudioResampler("s16", "stereo", RATE), 0
        for frame in (each for decoded in container.decode(stream) for each in resampler.resample(decoded)):
            gap = 0 if frame.time is None else round((frame.time - file.origin) * RATE) - place
            block = frame.to_ndarray().reshape(-1, 2)
            if gap > tolerance:
                yield from _silence(min(gap, length - place))
                place += gap
            elif gap < -tolerance:
                block = block[-gap:]
            if place >= length:
                return
            if len(block := block[: length - place]):
                yield block
                place, tolerance = place + len(block), _JITTER
    yield from _silence(length - place)


def _silence(count: int) -> Iterator[Array]:
    return (_SILENCE[:left] for left in range(count, 0, -len(_SILENCE)))


def at_speed(blocks: Iterable[Array], speed: float) -> Iterator[Array]:
    """The same sound, faster or slower, at the same pitch."""
    graph = av.filter.Graph()
    source = graph.add_abuffer(format="s16", layout="stereo", sample_rate=RATE, time_base=Fraction(1, RATE))
    graph.link_nodes(source, graph.add("atempo", f"{speed:f}"), graph.add("abuffersink")).configure()
    for block in blocks:
        frame = av.AudioFrame.from_ndarray(block.reshape(1, -1), "s16", "stereo")
        frame.sample_rate = RATE
        graph.push(frame)
        with suppress(BlockingIOError):
            while True:
                yield graph.pull().to_ndarray().reshape(-1, 2)
