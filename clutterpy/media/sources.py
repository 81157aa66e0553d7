"""Where media come from: a path, bytes or a file object. Decoders get their bytes from here, and open nothing."""

from __future__ import annotations

import io
import os
import re
import threading
from typing import IO, Any, TypeAlias

from renderlist import Error, InvalidValueError

MediaSource: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]

#: So many zero bytes in a row end a file. An unfinished download may have gigabytes, all of which FFmpeg would search.
MAX_ZEROS = 64 * 2**20
_URL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+://")


class MediaError(Error, OSError):
    """Raised when a video or an animation cannot be read or written. The message names the file and the cause."""


def is_url(source: object) -> bool:
    return isinstance(source, str) and _URL.match(source) is not None


def name_of(source: Any) -> str:
    if is_url(source):  # a password or a token must not reach a log
        return repr(re.sub(r"(?<=://)[^/]*@|[?#].*", "", source))
    if isinstance(source, bytes | bytearray | memoryview):
        return f"the {len(source):,} bytes"
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return repr(os.fsdecode(path)) if isinstance(path, str | os.PathLike) else f"the {type(source).__name__}"


def failure(name: str, cause: Exception | str) -> MediaError:
    return MediaError(f"cannot play {name}: {getattr(cause, 'strerror', None) or cause}")


class Data:
    """A source's bytes, which several threads may read, each from a place of its own.

    A file object is read from where it stands, and is left open.
    """

    def __init__(self, source: MediaSource) -> None:
        self._lock, self._is_own = threading.Lock(), not hasattr(source, "read")
        self._file = _open(source)
        self._start = self._file.tell()
        self._file.seek(0, os.SEEK_END)
        self.size = self._file.tell() - self._start

    def read(self, place: int, count: int) -> bytes:
        with self._lock:
            self._file.seek(self._start + place)
            return self._file.read(count)

    def close(self) -> None:
        if self._is_own:
            self._file.close()


class Reader:
    """A file object over `Data`. It has no name, so a format is known by its content alone."""

    def __init__(self, data: Data) -> None:
        self._data, self._place, self._zeros = data, 0, 0

    def read(self, count: int) -> bytes:
        chunk = self._data.read(self._place, count) if 0 <= self._place < self._data.size else b""
        self._zeros = 0 if chunk.lstrip(b"\0") else self._zeros + len(chunk)
        if self._zeros > MAX_ZEROS:
            return b""
        self._place += len(chunk)
        return chunk

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._place = offset + (0, self._place, self._data.size)[whence]
        return self._place

    def tell(self) -> int:
        return self._place


def _open(source: Any) -> IO[bytes]:
    if isinstance(source, bytes | bytearray | memoryview):
        return io.BytesIO(source)
    if isinstance(source, str | os.PathLike):
        # Opening a pipe could wait for ever, and a device never ends.
        if os.path.exists(source) and not os.path.isfile(source):
            raise OSError("it is a folder" if os.path.isdir(source) else "it is not a plain file")
        return open(source, "rb")
    if not hasattr(source, "read") or isinstance(source, io.TextIOBase):
        raise InvalidValueError(f"source must be a path, bytes or a binary file object, not {source!r:.80}")
    if not (hasattr(source, "seekable") and source.seekable()):
        raise OSError("it cannot seek; read it first, and pass its bytes")
    file: IO[bytes] = source
    return file
