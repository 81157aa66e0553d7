"""The paths of SVG's shapes, in user units."""

from __future__ import annotations

import numpy as np

from renderlist import Matrix, Path

from ..images.svg_style import Style
from .scope import Scope, numbers

SHAPES = frozenset(("path", "rect", "circle", "ellipse", "line", "polyline", "polygon"))


def path_of(name: str, own: Style, scope: Scope) -> Path:
    """It is empty if the shape has no size."""
    if name == "path":
        return Path.from_svg(own.get("d", ""))
    # A polygon may cross itself, and only transformed SVG data is filled exactly where it does.
    path = Path.from_svg("")
    if name in ("polyline", "polygon"):
        values = numbers(own.get("points", ""))
        points = np.reshape(values[: len(values) // 2 * 2], (-1, 2))
        return path if len(points) < 2 else path.polygon(points) if name == "polygon" else path.polyline(points)
    if name == "line":
        x1, y1, x2, y2 = (scope.length(own, each) for each in ("x1", "y1", "x2", "y2"))
        return path.move_to(x1, y1).line_to(x2, y2)
    rx, ry = (scope.length(own, "r"),) * 2 if name == "circle" else _radii(own, scope)
    if name != "rect":
        return Path().ellipse(scope.length(own, "cx"), scope.length(own, "cy"), rx, ry) if min(rx, ry) > 0 else path
    x, y, width, height = (scope.length(own, each) for each in ("x", "y", "width", "height"))
    if min(width, height) <= 0:
        return path
    rx, ry, right, bottom = min(rx, width / 2), min(ry, height / 2), x + width, y + height
    if min(rx, ry) <= 0:
        return Path().polygon([(x, y), (right, y), (right, bottom), (x, bottom)])
    # Dashes start after the top left corner.
    path = Path().move_to(x + rx, y)
    centres = (right - rx, y + ry), (right - rx, bottom - ry), (x + rx, bottom - ry), (x + rx, y + ry)
    for corner, centre in enumerate(centres):
        path.arc(*centre, (rx, ry), 90 * corner - 90, 90 * corner)
    return path.close()


def unit_box(path: Path) -> Matrix:
    """From fractions of a path's bounds to its coordinates."""
    x0, y0, x1, y1 = path.bounds
    return Matrix(x1 - x0, 0.0, 0.0, y1 - y0, x0, y0)


def _radii(own: Style, scope: Scope) -> tuple[float, float]:
    """One that is left out is the same as the other."""
    given = [scope.length(own, name) for name in ("rx", "ry") if own.get(name, "auto") != "auto"]
    given = [each for each in given if each >= 0] or [0.0]
    return given[0], given[-1]
