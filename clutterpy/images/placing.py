"""Records a texture into a box: fitted, tiled or in nine slices."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from renderlist import Clip, Color, InvalidValueError, Layer, Material, Painter, Texture, TextureFilter, TextureWrap
from renderlist.base.checks import numbers, suggestion, within
from renderlist.base.choice import Choice
from renderlist.resources.texture import Pixels
from renderlist.toolkit import pixels_of

from ..core.checks import converted

# Drivers' limits differ; a picture with a side longer than this is cut into tiles.
_MAX_SIDE = 8192
_TILE = 4096
# Tiles repeat this much of their neighbours, so that filtering and mipmaps see past the cut.
_GUTTER = 32
_MAX_PARTS = 1024
_GRAVITIES = {
    "-".join(filter(None, (row, column))) or "center": (across / 2, down / 2)
    for down, row in enumerate(("top", "", "bottom"))
    for across, column in enumerate(("left", "", "right"))
}

_parts: WeakKeyDictionary[Pixels, dict[tuple[int, ...], Texture]] = WeakKeyDictionary()


class Fit(Choice):
    """How a picture is sized to its actor."""

    FILL = "fill"
    """The picture is stretched over the whole box."""
    CONTAIN = "contain"
    """The picture keeps its proportions, and is as large as fits in the box."""
    COVER = "cover"
    """The picture keeps its proportions, covers the whole box, and is cropped."""
    NONE = "none"
    """The picture keeps its natural size, and is cropped to the box."""
    SCALE_DOWN = "scale-down"
    """The picture keeps its natural size if that fits, and otherwise shrinks to fit."""
    TILE = "tile"
    """The picture keeps its natural size, and is repeated."""


def untiled_fit(value: Fit | str, name: str) -> Fit:
    if (fit := converted(Fit)(value, name)) is Fit.TILE:
        raise InvalidValueError(f"{name} cannot be 'tile' here; only an Image can be tiled")
    return fit


def checked_gravity(value: str | Sequence[float], name: str) -> tuple[float, ...]:
    if not isinstance(value, str):
        return tuple(within(each, name, 0.0, 1.0) for each in numbers(value, 2, name))
    if value not in _GRAVITIES:
        raise InvalidValueError(f"{value!r} is not a valid {name}{suggestion(value, _GRAVITIES)}")
    return _GRAVITIES[value]


class Style(NamedTuple):
    tint: Color
    filter: TextureFilter
    corner_radius: Any

    def source(self, texture: Texture, wrap: TextureWrap = TextureWrap.CLAMP) -> Material:
        return Material(self.tint, [Layer(texture, filter=self.filter, wrap=wrap)])


def fitted(fit: Fit, natural: tuple[float, float], width: float, height: float) -> tuple[float, float]:
    """The size that the whole picture takes in a box."""
    if fit is Fit.FILL:
        return width, height
    ratios = width / natural[0], height / natural[1]
    scale = {Fit.CONTAIN: min(ratios), Fit.COVER: max(ratios), Fit.SCALE_DOWN: min(*ratios, 1.0)}.get(fit, 1.0)
    return natural[0] * scale, natural[1] * scale


def proportional_size(
    fit: Fit, natural: tuple[float, float], width: float | None, height: float | None
) -> tuple[float, float]:
    """The size that a picture asks for, when one side or none is given."""
    across, down = natural
    if not across or fit in (Fit.NONE, Fit.TILE):
        return natural
    scale = width / across if width is not None else height / down if height is not None else 1.0
    scale = min(scale, 1.0) if fit is Fit.SCALE_DOWN else scale
    return across * scale, down * scale


def is_huge(texture: Texture) -> bool:
    pixels = pixels_of(texture)
    return (pixels.width > _MAX_SIDE or pixels.height > _MAX_SIDE) and pixels.fixed


def paint_fitted(
    painter: Painter, texture: Texture, style: Style, picture: tuple[float, ...], width: float, height: float
) -> None:
    """Paint what lies within `width` and `height` of a picture placed at x, y, width, height."""
    x, y, across, down = picture
    x0, y0, x1, y1 = max(x, 0.0), max(y, 0.0), min(x + across, width), min(y + down, height)
    if is_huge(texture):
        scale = painter.pixel_scale(x0, y0, x1 - x0, y1 - y0)
        if scale is None:
            return
        # Seen smaller than this, a mipmap level that fits the driver is sharp enough.
        if max(across, down) * scale > _MAX_SIDE / 2:
            with painter.saved():
                painter.push_clip(Clip.rectangle(x0, y0, x1 - x0, y1 - y0, style.corner_radius))
                _paint_tiles(painter, texture, style, picture)
            return
    shown = (x0 - x) / across, (y0 - y) / down, (x1 - x) / across, (y1 - y) / down
    painter.rectangle(
        x0, y0, x1 - x0, y1 - y0, style.source(texture), corner_radius=style.corner_radius, tex_coords=shown
    )


def paint_repeated(
    painter: Painter, texture: Texture, style: Style, picture: tuple[float, ...], width: float, height: float
) -> None:
    x, y, across, down = picture
    shown = -x / across, -y / down, (width - x) / across, (height - y) / down
    source = style.source(texture, TextureWrap.REPEAT)
    painter.rectangle(0.0, 0.0, width, height, source, corner_radius=style.corner_radius, tex_coords=shown)


def paint_slices(
    painter: Painter,
    texture: Texture,
    style: Style,
    natural: tuple[float, float],
    slices: tuple[float, ...],
    width: float,
    height: float,
) -> None:
    """Keep the corners at their size, and stretch the rest. Corners with no room shrink, in proportion."""
    top, right, bottom, left = slices
    sums = max(left + right, 1e-9), max(top + bottom, 1e-9)
    shrink = min(width / sums[0], height / sums[1], 1.0)
    axes = []
    for first, last, side, own, texels in (
        (left, right, width, natural[0], texture.width),
        (top, bottom, height, natural[1], texture.height),
    ):
        low = min(round(first * texels / own), texels - 1)
        high = max(texels - round(last * texels / own), low)
        # Where the corners meet, the texel between them is what stretches.
        cuts = (0, low), (low, max(high, low + 1)), (high, texels)
        axes.append(list(zip(pairwise((0.0, first * shrink, side - last * shrink, side)), cuts, strict=True)))
    with painter.saved():
        if style.corner_radius:
            painter.push_clip(Clip.rectangle(0.0, 0.0, width, height, style.corner_radius))
        for ((x0, x1), (u0, u1)), ((y0, y1), (v0, v1)) in product(*axes):
            if x0 < x1 and y0 < y1 and u0 < u1 and v0 < v1:
                if pixels_of(texture).fixed:
                    # On its own, a stretched slice takes no colour from its neighbours.
                    painter.rectangle(x0, y0, x1 - x0, y1 - y0, style.source(_part(texture, u0, v0, u1, v1)))
                else:
                    shown = u0 / texture.width, v0 / texture.height, u1 / texture.width, v1 / texture.height
                    painter.rectangle(x0, y0, x1 - x0, y1 - y0, style.source(texture), tex_coords=shown)


def _paint_tiles(painter: Painter, texture: Texture, style: Style, picture: tuple[float, ...]) -> None:
    x, y, across, down = picture[0], picture[1], picture[2] / texture.width, picture[3] / texture.height
    for v0, u0 in product(range(0, texture.height, _TILE), range(0, texture.width, _TILE)):
        u1, v1 = min(u0 + _TILE, texture.width), min(v0 + _TILE, texture.height)
        left, top = max(u0 - _GUTTER, 0), max(v0 - _GUTTER, 0)
        tile = _part(texture, left, top, min(u1 + _GUTTER, texture.width), min(v1 + _GUTTER, texture.height))
        if pixels_of(texture).opaque and style.tint.alpha == 255:
            # Rotated tiles have soft edges, and would show a seam if they only touched.
            u1, v1 = min(u1 + _GUTTER // 2, texture.width), min(v1 + _GUTTER // 2, texture.height)
        shown = (u0 - left) / tile.width, (v0 - top) / tile.height, (u1 - left) / tile.width, (v1 - top) / tile.height
        box = x + u0 * across, y + v0 * down, (u1 - u0) * across, (v1 - v0) * down
        painter.rectangle(*box, style.source(tile), tex_coords=shown)


def _part(texture: Texture, x0: int, y0: int, x1: int, y1: int) -> Texture:
    parts, data = _parts.setdefault(pixels_of(texture), {}), pixels_of(texture).data
    assert data is not None
    if (x0, y0, x1, y1) not in parts:
        if len(parts) >= _MAX_PARTS:
            parts.clear()
        parts[x0, y0, x1, y1] = Texture(data[y0:y1, x0:x1], premultiplied=True)
    return parts[x0, y0, x1, y1]
