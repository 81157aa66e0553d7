"""64-bit hashes of resources by their content, which are the same in every run and on every machine.

Objects are read field by field, so a new field is covered without a word here. One that is at its default is left
out, so that adding it does not outdate the digests that are stored beside goldens.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from hashlib import blake2b
from typing import Any

import numpy as np

from ..base.geometry import Array
from .filter import Surface
from .outline import Outline
from .raster import Raster
from .texture import Texture, pixels_of

#: Numbers count to this fraction of one, which hides the last digits of another machine's sines.
_STEPS = 2.0**16
# Steps begin at an odd fraction, so that no round number lies between two of them.
_OFFSET = 0.4137
#: Attributes that only keep what can be worked out from the others, or that tell of the past.
_DERIVED = frozenset(("__weakref__", "_bounds", "_edges", "_levels", "_outline", "_writes", "opaque", "version"))
_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)


def steps(values: Any) -> Array:
    """Numbers as whole steps, in uint64."""
    return np.asarray(np.floor(np.asarray(values, float) * _STEPS + _OFFSET), "<f8").view("<u8")


def mixed(seed: Any, rows: Iterable[Any]) -> Array:
    """A hash for each column of `rows`, which are uint64 arrays of one length. The mixer is SplitMix64's."""
    result = np.array(seed, np.uint64, ndmin=1)
    for row in rows:
        result = (result ^ row) + np.uint64(0x9E3779B97F4A7C15)
        result = (result ^ result >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        result = (result ^ result >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        result ^= result >> np.uint64(31)
    return result


def hashed(*parts: bytes | memoryview) -> int:
    digest = blake2b(digest_size=8)
    for part in parts:
        digest.update(part)
    return int.from_bytes(digest.digest(), "little")


class Fingerprints:
    """Call it with a value. `stand_in` gets each object of an unknown class, and returns it or what to hash for it."""

    def __init__(self, stand_in: Callable[[object], object]) -> None:
        self._stand_in = stand_in
        # Each object is kept, so that its id stays its own.
        self._known: dict[int, tuple[object, int]] = {}

    def __call__(self, value: object) -> int:
        if isinstance(value, Enum):
            value = value.value
        if value is None or isinstance(value, str):
            return hashed(ascii(value).encode())
        if isinstance(value, bytes):
            return hashed(b"bytes", value)
        if isinstance(value, int | float | np.number | np.bool_):
            return hashed(b"number", steps(value).tobytes())
        if id(value) not in self._known:
            self._known[id(value)] = value, 0  # for an object that holds itself
            self._known[id(value)] = value, self._composite(value)
        return self._known[id(value)][1]

    def _composite(self, value: Any) -> int:
        if isinstance(value, np.ndarray):
            data = value if value.dtype == np.uint8 else steps(value)
            return hashed(repr(value.shape).encode(), np.ascontiguousarray(data).ravel().data)
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            defaults, fields = value._field_defaults, value._asdict()  # type: ignore[attr-defined]
            return self._fields({k: v for k, v in fields.items() if k not in defaults or self(v) != self(defaults[k])})
        if isinstance(value, tuple | list):
            return _joined(map(self, value))
        if isinstance(value, Mapping | set | frozenset):
            return _joined(sorted(map(self, value.items() if isinstance(value, Mapping) else value)))
        if isinstance(value, Texture | Raster):
            return self(pixels_of(value) if isinstance(value, Texture) else value.source)
        if (other := self._stand_in(value)) is not value:
            return self(other)
        names = {name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ())}
        names = (names | getattr(value, "__dict__", {}).keys()) - _DERIVED
        fields = {name: getattr(value, name, None) for name in names}
        if type(value) is Outline:  # whatever holds one also holds its bounds, so its place does not count here
            fields["_points"] = value._points - value.bounds[:2]
        return self._fields({name: each for name, each in fields.items() if each is not None and each is not False})

    def _fields(self, fields: dict[str, Any]) -> int:
        return self({name: code_of(each) if name.endswith("_program") else each for name, each in fields.items()})


def code_of(program: Any) -> Any:
    """GLSL without its comments and its spacing."""
    return " ".join(re.findall(r"\w+|\S", _COMMENT.sub(" ", program))) if isinstance(program, str) else program


class Rehearsal:
    """A `FilterContext` that draws nothing, and notes what it was asked to draw. So any filter can be hashed."""

    def __init__(self, scale: float, matrix: Array) -> None:
        self.scale, self.matrix = scale, matrix
        self.surfaces = [Surface(1024, 1024)]
        self.calls: list[object] = []
        self.has_mesh = False

    def run(self, program: str, *sources: Surface, **settings: Any) -> Surface:
        first = sources[0] if sources else self.surfaces[0]
        settings = {name: each for name, each in settings.items() if each is not None}
        numbers = [self.surfaces.index(each) if each in self.surfaces else each for each in sources]
        self.calls.append((code_of(program), numbers, settings))
        self.has_mesh |= "mesh" in settings
        self.surfaces.append(Surface(*settings.get("size", (first.width, first.height))))
        return self.surfaces[-1]


def _joined(hashes: Iterable[int]) -> int:
    return hashed(np.fromiter(hashes, "<u8").tobytes())
