"""Paints an actor's box: shadow, backdrop, background and border, from the values that were set on it."""

from __future__ import annotations

from typing import Any

from renderlist import Color, Material, Painter
from renderlist.base.color import TRANSPARENT
from renderlist.resources.path import corner_radii

BLACK = Color(0, 0, 0)
#: All that is read here. Boxes of one size that agree in these have the same entries.
BOX_PROPERTIES = (
    *("background_color", "background_gradient", "corner_radius", "border_width", "border_color", "backdrop_blur"),
    *("shadow_color", "shadow_blur", "shadow_offset", "shadow_spread"),
)

# Keeps a shadow from showing through the box that casts it. uv is in logical pixels from the box's centre.
_HOLLOW = """
uniform vec2 half_size;
uniform vec4 radii;
vec4 fragment(vec4 color, vec2 uv) {
    vec2 pair = uv.y < 0.0 ? radii.xy : radii.wz;
    float radius = uv.x < 0.0 ? pair.x : pair.y;
    vec2 past = abs(uv) - half_size + radius;
    float outside = length(max(past, 0.0)) + min(max(past.x, past.y), 0.0) - radius;
    return color * clamp(outside / length(dFdx(uv)) + 0.5, 0.0, 1.0);
}
"""


def paint_underlay(painter: Painter, values: dict[str, Any], width: float, height: float) -> None:
    """The blurred backdrop and the shadow."""
    radii = corner_radii(values.get("corner_radius", 0), width, height)
    fill, gradient = values.get("background_color", TRANSPARENT), values.get("background_gradient")
    if blur := values.get("backdrop_blur"):
        from .filters import Blur

        painter.rectangle(0.0, 0.0, width, height, Material(backdrop=[Blur(blur)]), corner_radius=radii)
    if values.get("shadow_color", TRANSPARENT).alpha:
        covered = fill.alpha == 255 or (gradient is not None and gradient._opaque)
        _paint_shadow(painter, values, width, height, radii, covered)


def paint_face(painter: Painter, values: dict[str, Any], width: float, height: float, with_border: bool) -> None:
    """The background and the border."""
    radii = corner_radii(values.get("corner_radius", 0), width, height)
    fill, gradient = values.get("background_color", TRANSPARENT), values.get("background_gradient")
    inset = 0.0
    if any(radii) and values.get("border_color", BLACK).alpha == 255:
        # Two antialiased edges in one place would leave a fringe of background round the border.
        inset = min(values.get("border_width", 0.0), width, height) / 2
    box, inner = (inset, inset, width - 2 * inset, height - 2 * inset), [max(each - inset, 0.0) for each in radii]
    if fill.alpha and not (gradient is not None and gradient._opaque):
        painter.rectangle(*box, fill, corner_radius=inner)
    if gradient is not None and inset and gradient._is_computed:
        # An edge must stay at its fraction of the whole box.
        u, v = inset / width, inset / height
        painter.rectangle(*box, gradient.material(width, height), corner_radius=inner, tex_coords=(u, v, 1 - u, 1 - v))
    elif gradient is not None:
        painter.rectangle(*box, gradient.material(width, height), corner_radius=inner)
    if with_border:
        paint_border(painter, values, width, height)


def paint_border(painter: Painter, values: dict[str, Any], width: float, height: float) -> None:
    border, color = values.get("border_width"), values.get("border_color", BLACK)
    if border and color.alpha:
        painter.rectangle(0.0, 0.0, width, height, color, corner_radius=values.get("corner_radius", 0), border=border)


def _paint_shadow(
    painter: Painter, values: dict[str, Any], width: float, height: float, radii: tuple[float, ...], covered: bool
) -> None:
    (x, y), spread = values.get("shadow_offset", (0.0, 0.0)), values.get("shadow_spread", 0.0)
    x, y, across, down = x - spread, y - spread, width + 2 * spread, height + 2 * spread
    if min(across, down, width, height) <= 0:
        return
    source = values["shadow_color"]
    if not covered:
        uniforms = {"half_size": (width / 2, height / 2), "radii": radii}
        source = Material(source, fragment_program=_HOLLOW, uniforms=uniforms)
    painter.rectangle(
        x,
        y,
        across,
        down,
        source,
        corner_radius=[max(each + spread, 0.0) if each else 0.0 for each in radii],
        tex_coords=(x - width / 2, y - height / 2, x + across - width / 2, y + down - height / 2),
        blur=values.get("shadow_blur", 0.0),
    )
