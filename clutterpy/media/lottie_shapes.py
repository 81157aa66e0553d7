"""Measures the outlines in a Lottie animation, and refuses those on which rlottie would hang.

A fill or a stroke paints all the shapes before it in its group as one outline, and rlottie counts an outline's points
in 16 bits. The measures here are the most that any key frame gives. Lengths are in the units of the enclosing group.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

#: In one outline, with control points.
MAX_POINTS = 32_000
#: Of a dashed line, once it is scaled. rlottie measures it to a hundredth of a pixel, at each frame.
MAX_DASHED_LENGTH = 10_000_000
_POINTS_A_DASH = 4
_PAINTS = "fl", "gf", "st", "gs"


class _Outline(NamedTuple):
    points: float
    length: float
    #: The length of the longest line in it that is dashed.
    dashed: float


def check_outlines(layers: list[dict[str, Any]]) -> None:
    for layer in layers:
        for mask in layer.get("masksProperties") or ():
            _check_points(points_of({"ty": "sh", "ks": mask.get("pt")}))
        if _measure(layer.get("shapes") or []).dashed * _scale(layer.get("ks", {})) > MAX_DASHED_LENGTH:
            raise ValueError(f"a dashed line is scaled to a length of more than {MAX_DASHED_LENGTH:,}")


def points_of(shape: dict[str, Any]) -> float:
    match shape["ty"]:
        case "sh":
            return 3 * len(next(_paths(shape), {}).get("v", ())) + 2
        case "sr":
            return 6 * _most(shape.get("pt")) + 2
        case "rc":
            return 18 if _most(shape.get("r")) else 6
    return 14 if shape["ty"] == "el" else 0


def _measure(shapes: list[dict[str, Any]]) -> _Outline:
    points = length = dashed = 0.0
    scale = 1.0
    for shape in shapes:
        if (kind := shape["ty"]) == "gr":
            inner = _measure(shape.get("it") or [])
            points, length, dashed = points + inner.points, length + inner.length, max(dashed, inner.dashed)
        elif kind == "tr":
            scale = _scale(shape)
        elif kind == "rp":
            copies = max(_most(shape.get("c")), 1)
            steps = copies - 1 + _most(shape.get("o"))
            growth = math.exp(min(math.log(max(_scale(shape.get("tr", {})), 1)) * steps, 100))
            points, length, dashed = points * copies, length * copies * growth, dashed * growth
        elif kind in _PAINTS:
            period = _dash_period(shape) if kind in ("st", "gs") else math.inf
            dashed = dashed if period == math.inf else max(dashed, length)
            _check_points(points + _POINTS_A_DASH * length / period)
        else:
            points, length = points + points_of(shape), length + _length(shape)
    return _Outline(points, length * scale, dashed * scale)


def _check_points(count: float) -> None:
    if count > MAX_POINTS:
        raise ValueError(f"one fill, stroke or mask has more than {MAX_POINTS:,} points, with four for each dash")


def _length(shape: dict[str, Any]) -> float:
    match shape["ty"]:
        case "sh":
            return max(map(_path_length, _paths(shape)), default=0.0)
        case "sr":
            return 2 * _most(shape.get("pt")) * (_most(shape.get("or")) + _most(shape.get("ir")))
    return 4 * _most(shape.get("s")) if shape["ty"] in ("rc", "el") else 0.0


def _path_length(path: dict[str, Any]) -> float:
    """A curve is no longer than the lines through its control points."""
    corners, handles = path.get("v", []), (*path.get("i", ()), *path.get("o", ()))
    sides = (math.dist(corners[index - 1][:2], corner[:2]) for index, corner in enumerate(corners))
    return sum(sides) + 2 * sum(math.hypot(*each) for each in handles)


def _paths(shape: dict[str, Any]) -> Iterator[dict[str, Any]]:
    held = (shape.get("ks") or {}).get("k")
    for each in held if isinstance(held, list) else [held]:
        if isinstance(each, dict):
            for path in (each,) if "v" in each else (each.get("s"), each.get("e")):
                yield from path if isinstance(path, list) else [path] if path else ()


def _dash_period(stroke: dict[str, Any]) -> float:
    """The least distance from one dash to the next, on average; infinite if it has none."""
    lengths = [[*values_of(each.get("v"))] or [0] for each in (stroke.get("d") or [])[:-1]]  # the last is the offset
    if min(map(min, lengths), default=0) < 0:
        raise ValueError("a dash has a negative length")
    # A pattern that grows from nothing is first drawn a little way on.
    period = sum(map(min, lengths)) or sum(map(max, lengths)) / 100
    return period / math.ceil(len(lengths) / 2) if period else math.inf


def _scale(transform: dict[str, Any]) -> float:
    return _most(transform["s"]) / 100 if "s" in transform else 1.0


def _most(animated: Any) -> float:
    return max(map(abs, values_of(animated)), default=0.0)


def key_frames(animated: dict[str, Any]) -> list[dict[str, Any]]:
    frames = animated["k"]
    return frames if isinstance(frames, list) and any(isinstance(each, dict) for each in frames) else []


def values_of(animated: Any, keys: str = "kse") -> Iterator[float]:
    """The numbers that a property takes, at rest or at its key frames."""
    if isinstance(animated, dict):
        animated = [animated[key] for key in keys if key in animated]
    if isinstance(animated, list):
        for each in animated:
            yield from values_of(each, keys)
    elif isinstance(animated, int | float):
        yield animated
