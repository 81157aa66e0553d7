"""Users' GLSL, and the uniforms that go with it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from ..base.color import Color
from ..base.errors import InvalidValueError

Uniforms: TypeAlias = tuple[tuple[str, tuple[float, ...]], ...]


def checked_source(source: str | None, what: str) -> str | None:
    if source is not None and not isinstance(source, str):
        raise InvalidValueError(f"{what} must be GLSL source in a string, not {source!r}")
    return source


def frozen_uniforms(uniforms: Mapping[str, Any]) -> Uniforms:
    """Each value as a flat tuple; matrices go row by row. The program's declaration gives the type."""
    return tuple((name, _flat(name, value)) for name, value in sorted(uniforms.items()))


def _flat(name: str, value: Any) -> tuple[float, ...]:
    if isinstance(value, Color | str):
        return Color.parse(value).premultiplied
    try:
        flat = np.asarray(value, float).ravel()
    except (TypeError, ValueError):
        flat = np.empty(0)
    if len(flat) == 0 or not np.isfinite(flat).all():
        raise InvalidValueError(f"uniform {name!r} must be a colour or finite numbers, not {value!r}")
    return tuple(flat.tolist())
