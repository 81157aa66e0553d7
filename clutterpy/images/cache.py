"""Lets images of one file, or of equal bytes or small arrays, share their pixels; and caps what is kept."""

from __future__ import annotations

import os
from collections import OrderedDict
from collections.abc import Hashable
from threading import RLock
from typing import Any, NamedTuple, Protocol
from weakref import WeakSet, WeakValueDictionary

import numpy as np

from renderlist import InvalidValueError, Texture
from renderlist.base.checks import within
from renderlist.resources.texture import Pixels
from renderlist.toolkit import pixels_of, texture_from

from .decoding import Picture, decode, failure

# Hashing a larger array would cost about as much as the copy that it might spare.
_MAX_SHARED_BYTES = 256 * 256 * 4
_arrays: WeakValueDictionary[Hashable, Pixels] = WeakValueDictionary()


def texture_of(array: Any) -> Texture:
    """A texture of its own, whose pixels may be shared until it is written to."""
    if not isinstance(array, np.ndarray):
        raise InvalidValueError(
            "source must be a path, bytes, a binary file, a Pillow image, a uint8 array or a Texture, "
            f"not {type(array).__name__}"
        )
    if array.nbytes > _MAX_SHARED_BYTES or array.dtype != np.uint8:
        return Texture(array)
    key = array.shape, _digest(array.tobytes())
    pixels = _arrays.get(key)
    if pixels is None:
        pixels = _arrays[key] = pixels_of(Texture(array))
    return texture_from(pixels)


class Holder(Protocol):
    """Something that shows a cached picture."""

    def can_release(self) -> bool: ...
    def release(self) -> None: ...


class _Kept(NamedTuple):
    picture: Picture
    holders: WeakSet[Holder]


class ImageCache:
    """The pictures that were decoded from files and bytes.

    Past `limit`, the oldest go: those that no image shows, and those whose images load when visible and are not.
    """

    def __init__(self) -> None:
        self._limit, self._used = 256 * 2**20, 0
        self._kept: OrderedDict[Hashable, _Kept] = OrderedDict()
        self._lock = RLock()

    @property
    def limit(self) -> int:
        """How many bytes of pixels the cache may keep."""
        return self._limit

    @limit.setter
    def limit(self, value: int) -> None:
        self._limit = int(within(value, "limit"))
        self._trim(self._limit)

    @property
    def used(self) -> int:
        """How many bytes of pixels are kept now. Pictures that must stay can take this past the limit."""
        return self._used

    def clear(self) -> None:
        """Drop every picture that no image needs now."""
        self._trim(0)

    def _fetch(self, source: Any, size: int | None) -> tuple[Hashable, Picture]:
        """The picture, and the key to keep it under, if it has one. Any thread may call this."""
        if isinstance(source, bytes):
            key: Hashable = _digest(source), size
        elif isinstance(source, str):
            try:
                status = os.stat(source)
            except (OSError, ValueError) as error:
                raise failure(source, error) from error
            key = source, status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size, size
        else:
            return None, decode(source, size)
        kept = self._kept.get(key)
        return key, decode(source, size) if kept is None else kept.picture

    def _hold(self, key: Hashable, picture: Picture, holder: Holder) -> tuple[Picture, WeakSet[Holder]]:
        """Keep a picture, or the equal one that came first. The holder leaves the set when it is done."""
        with self._lock:
            if key not in self._kept:
                self._kept[key] = _Kept(picture, WeakSet())
                self._used += picture.nbytes
            kept = self._kept[key]
            self._kept.move_to_end(key)
            kept.holders.add(holder)
            return kept

    def _trim(self, limit: int) -> None:
        with self._lock:
            for _ in range(len(self._kept)):
                if self._used <= limit:
                    break
                key, (picture, holders) = next(iter(self._kept.items()))
                if all(holder.can_release() for holder in holders):
                    del self._kept[key]
                    self._used -= picture.nbytes
                    for holder in list(holders):
                        holder.release()
                else:
                    self._kept.move_to_end(key)


image_cache = ImageCache()
"""The decoded pictures that images share. Its `limit` and `used` are in bytes, and `clear()` frees what it can."""


def _digest(data: bytes) -> bytes:
    import hashlib  # it loads OpenSSL: 3.5 MB

    return hashlib.blake2b(data).digest()
