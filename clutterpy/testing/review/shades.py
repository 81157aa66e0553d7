"""Telling which changes of colour are one: a theme mixes its hover and selection colours from its accent."""

from __future__ import annotations

import re
from collections.abc import Iterable

COLOR = re.compile(r"#[0-9a-f]{6}(?:[0-9a-f]{2})?\b")
# A theme has far fewer colours. Changes beyond these stand for themselves.
_MAX_ORIGINS, _MAX_COMPARED = 64, 2000
# In levels: the least change that has a direction, and how far apart the channels of a grey or a surface may be.
_MIN_STEP, _GREY = 4, 32

#: An old colour and a new one.
Pair = tuple[str, str]


def pairs_in(old: str, new: str) -> list[Pair]:
    """The colours that differ, if nothing else does. The values may be gradients or shadows."""
    if COLOR.split(old) != COLOR.split(new):
        return []
    return [(a, b) for a, b in zip(COLOR.findall(old), COLOR.findall(new), strict=True) if a != b]


def origins_of(pairs: Iterable[Pair]) -> dict[Pair, Pair]:
    """For each change, the greatest of which it is a shade, or else itself."""
    found = {pair: pair for pair in pairs}
    origins: list[Pair] = []
    for pair in sorted(found, key=lambda each: (-max(map(abs, _steps(each))), len(each[0]), each))[:_MAX_COMPARED]:
        found[pair] = next((origin for origin in origins if _is_shade(pair, origin)), pair)
        if found[pair] == pair and len(origins) < _MAX_ORIGINS:
            origins.append(pair)
    return found


def _is_shade(pair: Pair, origin: Pair) -> bool:
    """Whether both colours are those of `origin` mixed with one grey in one proportion, at any one opacity."""
    steps, whole = _steps(pair), _steps(origin)
    is_grey = all(_spread(_channels(each)) <= _GREY for each in origin)
    if is_grey or pair[0][7:] != pair[1][7:] or max(map(abs, steps)) < _MIN_STEP:
        return False
    share = sum(a * b for a, b in zip(steps, whole, strict=True)) / sum(each * each for each in whole)
    if share <= 0 or any(abs(a - share * b) > 1.5 for a, b in zip(steps, whole, strict=True)):
        return False
    rest = [a - share * b for a, b in zip(_channels(pair[0]), _channels(origin[0]), strict=True)]
    return _spread(rest) <= (1 - share) * _GREY + 2 + 255 / max(map(abs, whole))


def _channels(color: str) -> list[int]:
    return list(bytes.fromhex(color[1:7]))


def _steps(pair: Pair) -> list[int]:
    return [b - a for a, b in zip(*map(_channels, pair), strict=True)]


def _spread(channels: list[int] | list[float]) -> float:
    return max(channels) - min(channels)
