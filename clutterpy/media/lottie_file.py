"""Reads a Lottie animation, and checks it before rlottie sees it.

rlottie trusts its input: it follows cycles, makes any number of copies, and opens any path that an image names. So it
is given only JSON that was written here, with its cost bounded and its images embedded.
"""

from __future__ import annotations

import base64
import gzip
import io
import json
import os
import zipfile
import zlib
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from renderlist import Error

from .lottie_shapes import check_outlines, key_frames, points_of, values_of
from .sources import Data, MediaSource, failure, is_url, name_of

MAX_BYTES = 32 * 2**20
#: Commas bound the time and memory that parsing takes, and are counted far sooner.
MAX_COMMAS = 2_000_000
MAX_SIDE = 16384
#: Layers and shapes, counted once for each use and each copy. A detailed shape counts as several.
MAX_ITEMS = 100_000
_POINTS_AN_ITEM = 30
MAX_DEPTH = 64
MAX_IMAGE_PIXELS = 2**26
#: Of a coordinate, a size or any other value that can be animated.
MAX_VALUE = 100_000
_PRECOMPOSITION, _TEXT, _AUDIO = 0, 5, 6
# rlottie reads in one pass, and passes over what comes before these keys or depends on them.
_FIRST_KEYS = "ty", "ddd", "v", "fr", "ip", "op", "w", "h", "assets"
_SHAPES_LEFT_OUT = {
    "mm": "merged paths",
    "op": "offset paths",
    "pb": "pucker and bloat",
    "tw": "twists",
    "zz": "zigzags",
}


class LottieFile:
    """`json` is for rlottie, and `omitted` names what that will leave out."""

    json: str
    size: tuple[float, float]
    #: Frames a second.
    rate: float
    duration: float
    markers: dict[str, float]

    def __init__(self, source: MediaSource | Mapping[str, Any]) -> None:
        if isinstance(source, str) and source.lstrip("\ufeff \t\r\n").startswith("{") and '"' in source:
            source = source.encode()
        self.name = name_of(source)
        self.omitted: set[str] = set()
        self._assets: dict[str, dict[str, Any]] = {}
        self._image_pixels, self._items = 0, 0.0
        try:
            text, read_image = _read(source)
            if text.count(b",") > MAX_COMMAS:
                raise ValueError(f"its JSON has more than {MAX_COMMAS:,} values")
            self._check(json.loads(text, object_hook=_tidied, parse_float=_number), read_image)
        except Error:
            raise
        except (json.JSONDecodeError, UnicodeDecodeError) as error:
            raise failure(self.name, f"it is not JSON: {error}") from None
        except RecursionError:
            raise failure(self.name, f"it is nested more than {MAX_DEPTH} deep") from None
        except (OSError, ValueError, OverflowError, EOFError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
            raise failure(self.name, error) from None
        except (LookupError, TypeError, AttributeError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else "a value is of the wrong type"
            raise failure(self.name, f"it is not a Lottie animation: {cause}") from None

    def _check(self, root: dict[str, Any], read_image: Callable[[str], bytes]) -> None:
        layers, first = root["layers"], root["ip"]
        self.size, self.rate = (float(root["w"]), float(root["h"])), float(root["fr"])
        if not 1 <= min(self.size) <= max(self.size) <= MAX_SIDE:
            raise ValueError("it is {:g}x{:g}, and its sides must be from 1 to {}".format(*self.size, MAX_SIDE))
        if not (0 < self.rate <= 1000 and 1 <= root["op"] - first < 2**31):
            raise ValueError("it must have at least one frame, and at most 1000 a second")
        self.duration = max((root["op"] - first) / self.rate, 0.01)
        self.markers = {str(each["cm"]): (each["tm"] - first) / self.rate for each in root.get("markers") or ()}
        self._assets = {each["id"]: each for each in root.get("assets") or ()}
        self._count_layers(layers, 0)
        check_outlines(layers)
        for asset in self._assets.values():
            check_outlines(asset.get("layers", []))
            if "p" in asset:
                asset.update(p=self._embedded(asset, read_image), u="", e=1)
        self.json = json.dumps(_ordered({"v": "5.0.0", **root, "assets": [*self._assets.values()]}), allow_nan=False)

    def _count(self, items: float, depth: int) -> None:
        self._items += items
        if depth > MAX_DEPTH:
            raise ValueError(f"it is nested more than {MAX_DEPTH} deep, or a part of it holds itself")
        if self._items > MAX_ITEMS:
            raise ValueError(f"with all its copies, it has more than {MAX_ITEMS:,} layers and shapes")

    def _count_layers(self, layers: list[dict[str, Any]], depth: int) -> None:
        parents = {each.get("ind"): each.get("parent") for each in layers}
        for layer in layers:
            parent, steps = layer.get("parent"), 0
            while parent is not None and steps <= MAX_DEPTH:
                parent, steps = parents.get(parent), steps + 1
            self._count(1, max(depth, steps))
            self._note(layer)
            if layer["ty"] == _PRECOMPOSITION:
                self._count_layers(self._assets.get(layer.get("refId", ""), {}).get("layers", []), depth + 1)
            self._count_shapes(layer.get("shapes") or [], 1, depth)

    def _count_shapes(self, shapes: list[dict[str, Any]], copies: float, depth: int) -> None:
        # A repeater copies all that comes before it.
        for shape in reversed(shapes):
            kind = shape["ty"]
            if kind in ("gf", "gs") and not (shape["g"]["p"] and shape["g"]["k"]):
                raise ValueError("a gradient has no colours")
            if kind == "sr" and min(values_of(shape["pt"]), default=0) < 0:
                raise ValueError("a star has a negative number of points")
            if kind == "rp":
                copies *= max([1, *values_of(shape.get("c"))])
            self._count(copies * max(points_of(shape) / _POINTS_AN_ITEM, 1), depth)
            if kind in _SHAPES_LEFT_OUT:
                self.omitted.add(_SHAPES_LEFT_OUT[kind])
            self._note_expressions(shape)
            self._count_shapes(shape.get("it") or [], copies, depth + 1)

    def _note(self, layer: dict[str, Any]) -> None:
        found = {
            "text": layer["ty"] == _TEXT,
            "sound": layer["ty"] == _AUDIO,
            "effects": layer.get("ef") or layer.get("sy"),
            "blend modes": layer.get("bm"),
        }
        self.omitted.update(name for name, is_used in found.items() if is_used)
        self._note_expressions(layer.get("ks", {}))

    def _note_expressions(self, holder: dict[str, Any]) -> None:
        if any(isinstance(each, dict) and isinstance(each.get("x"), str) for each in holder.values()):
            self.omitted.add("expressions")

    def _embedded(self, asset: dict[str, Any], read_image: Callable[[str], bytes]) -> str:
        """An image as a PNG that Pillow wrote, since rlottie reads few formats."""
        from PIL import Image, UnidentifiedImageError

        if asset["p"].startswith("data:audio"):
            return ""
        is_inside = asset["p"].startswith("data:")
        try:
            data = (
                base64.b64decode(asset["p"].partition(",")[2])
                if is_inside
                else read_image(asset.get("u", "") + asset["p"])
            )
            with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP", "GIF")) as image:
                self._image_pixels += image.width * image.height
                if self._image_pixels > MAX_IMAGE_PIXELS:
                    raise ValueError(f"the images have more than {MAX_IMAGE_PIXELS:,} pixels in all")
                image.convert("RGBA").save(png := io.BytesIO(), "PNG", compress_level=0)
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            cause = "it is in no known format" if isinstance(error, UnidentifiedImageError) else error
            name = asset["id"] if is_inside else asset["p"]
            raise ValueError(
                f"its image {name!r} cannot be read: {getattr(error, 'strerror', None) or cause}"
            ) from None
        return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"


def _number(text: str) -> float:
    """rlottie refuses 4.0 where it expects 4."""
    return int(number) if (number := float(text)).is_integer() else number


def _tidied(members: dict[str, Any]) -> dict[str, Any]:
    """Called for each object as it is read, inner ones first."""
    if "p" in members and "k" in members:  # a gradient, and how many colours it has
        lengths = [len(each["s"]) for each in key_frames(members["k"]) if "s" in each]
        if not 0 < 4 * members["p"] <= min(lengths or [len(members["k"]["k"])]):
            raise ValueError("a gradient has fewer colours than it says")
    elif isinstance(members.get("k"), list | dict | int | float):
        if not all(abs(each) <= MAX_VALUE for each in values_of(members["k"], "sevio")):
            raise ValueError(f"a property has a value beyond {MAX_VALUE:,}")
        frames = key_frames(members)
        if frames and "s" not in frames[0]:
            raise ValueError("a key frame has no value")
        # rlottie drops a key frame that neither eases nor holds, and cannot do with none.
        for frame in frames[:-1] or frames:
            if "i" not in frame or "o" not in frame:
                frame["h"] = 1
    return _ordered(members)


def _ordered(members: dict[str, Any]) -> dict[str, Any]:
    if members.get("s") is True:  # a position that is split into x and y
        return {"s": True} | members
    if "ty" not in members and "layers" not in members:
        return members
    return {key: members[key] for key in _FIRST_KEYS if key in members} | members


def _bounded(data: bytes) -> bytes:
    if len(data) > MAX_BYTES:
        raise ValueError(f"it has more than {MAX_BYTES // 2**20} MiB")
    return data


def _read(source: MediaSource | Mapping[str, Any]) -> tuple[bytes, Callable[[str], bytes]]:
    """The JSON, and what reads an image by the name that it has there."""
    if isinstance(source, Mapping):
        return _bounded(json.dumps(dict(source)).encode()), partial(_read_beside, None)
    if is_url(source):
        raise ValueError("it is a URL; download it first, and pass its bytes")
    with closing(Data(source)) as file:
        data = _bounded(file.read(0, MAX_BYTES + 1))
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        names = [
            each for each in archive.namelist() if each.startswith(("animations/", "a/")) and each.endswith(".json")
        ]
        if not names:
            raise ValueError("it is an archive with no animation")
        return _read_member(archive, names[0]), partial(_read_packed, archive)
    if data.startswith(b"\x1f\x8b"):
        data = _bounded(gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1))
    return data, partial(_read_beside, Path(source).resolve().parent if isinstance(source, str | os.PathLike) else None)


def _read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        return _bounded(member.read(MAX_BYTES + 1))


def _read_packed(archive: zipfile.ZipFile, name: str) -> bytes:
    for folder in ("images", "i"):
        if (member := f"{folder}/{name.rpartition('/')[2]}") in archive.NameToInfo:
            return _read_member(archive, member)
    raise ValueError("it is not in the archive")


def _read_beside(folder: Path | None, name: str) -> bytes:
    if folder is None or is_url(name) or not (path := (folder / name).resolve()).is_relative_to(folder):
        raise ValueError("an image must be embedded, or lie in or below the folder of an animation that has a path")
    with closing(Data(path)) as file:
        return _bounded(file.read(0, MAX_BYTES + 1))
