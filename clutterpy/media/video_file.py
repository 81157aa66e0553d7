"""A video's file, read with PyAV: what it holds, and its frames in order. Each reading of it has its own container."""

from __future__ import annotations

import errno
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from renderlist import Error
from renderlist.resources.planes import Planes

from .colors import Converter
from .ffmpeg import av
from .sources import Data, MediaSource, Reader, failure, is_url, name_of

if TYPE_CHECKING:
    from av.container import InputContainer

MAX_SIDE = 8192
MAX_PIXELS = 8192 * 4352
MAX_STREAMS = 64
#: Seconds that a server may stay silent.
TIMEOUT = 10.0
#: Seconds. Matroska rounds times to milliseconds, so a frame is due this much before its time.
SLACK = 0.001
#: FFmpeg's formats that hold their own media. The others include playlists, which name further files and URLs.
_FORMATS = "mov,matroska,avi,ogg,mpegts,mpeg,flv,asf,mxf,nut,ivf,yuv4mpegpipe,gif,apng"
_LOCAL = {"protocol_whitelist": "none"}
_REMOTE = {"protocol_whitelist": "http,https,tcp,tls", "tls_verify": "1"}
_DECODING = {"max_pixels": str(MAX_PIXELS)}
# What FFmpeg means by "Resource temporarily unavailable", when it reads MPEG-TS.
_GAP = "a long stretch holds no packets"
# A smaller picture is decoded faster than its threads are woken.
_THREADED_PIXELS = 1280 * 720


class _Damage(OSError):
    """A packet cannot be read or decoded."""


class Frame(NamedTuple):
    """A picture, and the seconds from which and until which it shows."""

    start: float
    end: float
    planes: Planes


class VideoFile:
    """Making one reads up to the first frame. `size` is as shown, and `pixels` the same in the file's own pixels."""

    def __init__(self, source: MediaSource, allow_urls: bool) -> None:
        self.name, self._url = name_of(source), str(source) if is_url(source) else None
        if self._url and not allow_urls:
            raise failure(self.name, "it is a URL, which needs allow_urls=True")
        if self._url and not self._url.startswith(("http://", "https://")):
            raise failure(self.name, "a URL must start with http:// or https://")
        self._data: Data | None = None
        self._container: InputContainer | None = None
        try:
            self._data = None if self._url else Data(source)
            self._survey()
        except BaseException as error:
            self.close()
            if isinstance(error, av.BlockingIOError):
                raise failure(self.name, f"it is damaged: {_GAP}") from None
            if isinstance(error, av.FFmpegError | OSError | ValueError) and not isinstance(error, Error):
                raise failure(self.name, error) from None
            raise

    def open(self) -> InputContainer:
        options = {"format_whitelist": _FORMATS, "max_streams": str(MAX_STREAMS), **(_REMOTE if self._url else _LOCAL)}
        if self._url:
            import ssl

            # FFmpeg knows only where the machine that built it kept its certificates.
            if certificates := ssl.get_default_verify_paths().cafile:
                options["ca_file"] = certificates
        try:
            return av.open(
                self._url if self._data is None else Reader(self._data),
                "r",
                options=dict(_DECODING),
                container_options=options,
                metadata_errors="replace",
                timeout=TIMEOUT if self._url else None,
            )
        except av.ExitError:
            raise OSError(f"the server did not answer in {TIMEOUT:g} s") from None
        except (av.InvalidDataError, av.EOFError, av.ArgumentError):
            causes = f"it is damaged, is a playlist, has over {MAX_STREAMS} streams, or is in no known video format"
            raise OSError(causes) from None
        except av.FFmpegError as error:
            if self._url and error.errno == errno.EIO:
                raise OSError("its host is unknown, its certificate is not trusted, or the connection broke") from None
            raise

    def rest(self) -> None:
        """Free the decoder. The next call of `frames` makes another."""
        container, self._container = self._container, None
        if container is not None:
            container.close()

    def close(self) -> None:
        self.rest()
        if self._data is not None:
            self._data.close()

    def frames(self, start: float, is_late: Callable[[float], bool]) -> Iterator[Frame]:
        """The frames from the one that shows at `start`. From a time that `is_late`, it skips to the next key frame."""
        shown, since = None, start
        for time, frame in self._decoded_from(start, is_late):
            if time >= self.duration - SLACK and shown is not None:
                break
            if shown is not None and time > since + SLACK:
                yield Frame(since, time, self._converter.planes(shown))
                since = time
            shown = frame
        if shown is None:
            raise OSError(f"it has no picture at {start:.4g} s")
        yield Frame(since, self.duration, self._converter.planes(shown))

    def _survey(self) -> None:
        container, stream = self._start()
        self.has_sound = any(each.codec_context is not None for each in container.streams.audio)
        self._period = 1 / float(stream.guessed_rate or stream.average_rate or 25)
        self.origin, self.duration = 0.0, 0.0
        if (first := next(self._decoded(lambda time: False), None)) is None:
            raise OSError("it has no picture")
        self.origin, frame = first
        _check_size(frame.width, frame.height)
        self._converter = Converter(frame)
        self.first = self._converter.planes(frame)
        shape = float(stream.sample_aspect_ratio or 1)
        self.size = frame.width * (shape if 0.1 <= shape <= 10 else 1.0), float(frame.height)
        self.pixels = frame.width, frame.height
        if self._converter.is_on_its_side:
            self.size, self.pixels = self.size[::-1], self.pixels[::-1]
        self.duration = max(self._end(container, stream) - self.origin, 0.01)

    def _end(self, container: InputContainer, stream: av.VideoStream) -> float:
        if not container.duration or container.duration < 0:
            if self._url:
                raise OSError("it does not say how long it is, as a live stream does not")
            # A recording that was streamed to its file has no length in its head.
            with self.open() as scanned:
                return max(map(self._end_of, scanned.demux()), default=0.0)
        # The durations of Matroska and FLV count from time zero, and the others' from their start.
        start = 0 if container.format.name.startswith(("matroska", "flv")) else container.start_time or 0
        end = (start + container.duration) / av.time_base
        own = float(((stream.start_time or 0) + (stream.duration or 0)) * (stream.time_base or 0))
        # Sound comes in blocks, so it often lasts a little longer. A loop must not stall for that.
        return own if 0 < end - own < 0.1 else end

    def _end_of(self, packet: av.Packet[Any]) -> float:
        if (ticks := packet.dts if packet.pts is None else packet.pts) is None:
            return 0.0
        base = float(packet.time_base or 0)
        return ticks * base + ((packet.duration or 0) * base or self._period)

    def _start(self) -> tuple[InputContainer, av.VideoStream]:
        """Open the file afresh, and set its decoder up."""
        self.rest()
        container = self._container = self.open()
        streams = [each for each in container.streams.video if not each.disposition & each.disposition.attached_pic]
        if not streams:
            raise OSError("it holds no video")
        stream, codec = streams[0], streams[0].codec_context
        if codec is None:
            raise OSError("there is no decoder for its video")
        _check_size(codec.width, codec.height)
        # Only libvpx reads the alpha that WebM keeps beside the picture.
        has_alpha = codec.name in ("vp8", "vp9") and "ALPHA_MODE" in map(str.upper, stream.metadata)
        codec.options = dict(_DECODING)
        codec.thread_type, codec.thread_count = "AUTO", int(codec.width * codec.height < _THREADED_PIXELS)
        self._index, self._alpha_codec = stream.index, has_alpha and {"vp8": "libvpx", "vp9": "libvpx-vp9"}[codec.name]
        return container, stream

    def _decoded_from(self, start: float, is_late: Callable[[float], bool]) -> Iterator[tuple[float, av.VideoFrame]]:
        """Frames from a key frame at or before `start`. A seek in a file with no index may land after that."""
        container = self._container or self._start()[0]
        stream, back = container.streams[self._index], 0.0
        while True:
            try:
                container.seek(round((self.origin + start + SLACK - back) / (stream.time_base or 1)), stream=stream)
            except av.FFmpegError:
                break
            with suppress(_Damage):  # it may have landed inside a packet
                first = next(frames := self._decoded(is_late), None)
                if first is not None and first[0] <= start + SLACK:
                    return chain([first], frames)
            if back >= start:
                break
            back = back * 4 or 1.0
        self._start()
        return self._decoded(is_late)

    def _decoded(self, is_late: Callable[[float], bool]) -> Iterator[tuple[float, av.VideoFrame]]:
        assert self._container is not None
        codec = self._container.streams[self._index].codec_context
        if self._alpha_codec:
            codec = av.CodecContext.create(self._alpha_codec, "r")
            codec.options = dict(_DECODING)
        assert isinstance(codec, av.VideoCodecContext)
        time, reached, is_skipping = -self._period, -math.inf, False
        try:
            for packet in self._container.demux():
                end = self._end_of(packet) - self.origin
                reached = max(reached, end) if packet.size else reached
                if packet.stream.index != self._index:
                    continue
                is_skipping = bool(packet.size) and not packet.is_keyframe and (is_skipping or is_late(end))
                for frame in () if is_skipping else codec.decode(packet):
                    time = time + self._period if frame.pts is None else frame.time - self.origin
                    yield time, frame
        except av.FFmpegError as error:
            if self._url and not isinstance(error, av.InvalidDataError):
                raise OSError(f"the connection was lost: {error.strerror}") from None
            cause = _GAP if isinstance(error, av.BlockingIOError) else error.strerror
            raise _Damage(f"it is damaged near {max(reached, 0):.1f} s: {cause}") from None
        if -math.inf < reached < self.duration - 1 - self._period:
            raise OSError(f"it is cut short: it should last {self.duration:.4g} s")


def _check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise OSError(f"it is {width}x{height}, and the limits are {MAX_SIDE} a side and {MAX_PIXELS:,} pixels")
