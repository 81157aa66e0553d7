"""The SVG of one entry of a render list: a box, a path or a line, with a colour, a gradient or a picture in it."""

from __future__ import annotations

import base64
import io
import math
from typing import Any

import numpy as np

from renderlist import Clip, Color, Combine, Matrix, TextureFilter, TextureWrap, VertexBuffer
from renderlist.base import geometry as geo
from renderlist.base.color import WHITE
from renderlist.base.geometry import Array, Box
from renderlist.resources.material import LayerState
from renderlist.resources.texture import Pixels
from renderlist.resources.trace import Trace
from renderlist.scene.reading import Primitive

from .markup import Definitions, box_data, number, paint, path_data, tag, transform
from .scope import inverse, scale_of

# A texture is embedded once for each part and tint in which it is shown. Past this, one picture of them all is smaller.
_MAX_VARIANTS = 64
# A texture keeps at least so many texels for each device pixel.
_DETAIL = 2
# Levels by which a gradient's stops may miss its ramp.
_RAMP_ERROR = 1.5
_SPREADS = {TextureWrap.REPEAT: "repeat", TextureWrap.MIRROR: "reflect"}
_COMPUTED_KINDS = {"#define KIND 0": False, "#define KIND 1": True}
Stops = list[tuple[float, Array]]


class Primitives:
    def __init__(self, definitions: Definitions, scale: float) -> None:
        self._definitions, self._scale = definitions, scale
        self._images: dict[Pixels, dict[object, str]] = {}
        self._stops: dict[object, str] = {}

    def markup(self, entry: Primitive) -> str | None:
        """None if it has no vector form. Its clips and its blend mode are left to the caller."""
        matrix, material, shape = entry.matrix, entry.material, entry.shape
        if matrix is None or isinstance(shape, VertexBuffer) or material.backdrop or material.depth_test:
            return None
        if len(material.layers) > 1 or any(each.combine is not Combine.MODULATE for each in material.layers):
            return None
        if not (entry.color.alpha or material.fragment_program) or not scale_of(matrix):
            return ""
        box = entry.box if shape or entry.blur or any(entry.radii) else self._snapped(entry.box, matrix)
        role = "stroke" if isinstance(shape, Trace) else "fill"
        if not (material.layers or material.fragment_program):
            return self._shape(entry, box, matrix, paint(role, entry.color))
        if not geo.box_area(box):
            return ""
        (x0, y0, x1, y1), (u0, v0, u1, v1) = box, entry.tex_coords
        across, down = (u1 - u0) / (x1 - x0), (v1 - v0) / (y1 - y0)
        to_uv = Matrix(across, 0.0, 0.0, down, u0 - across * x0, v0 - down * y0)
        if gradient := self._gradient(entry, to_uv):
            return self._shape(entry, box, matrix, {role: gradient})
        if material.fragment_program or entry.blur or isinstance(shape, Trace):
            return None
        return self._image(entry, box, matrix, Matrix(*material.layers[0].transform) @ to_uv)

    def clip(self, clip: Clip, matrix: Matrix, outer: str | None) -> str:
        """A `clip-path` for the stage's coordinates, which also cuts to `outer`."""
        if clip.outline is not None:
            rule = "evenodd" if clip.outline.even_odd else None
            shape = tag("path", d=path_data(clip.outline), clip_rule=rule, transform=transform(matrix))
        else:
            box = clip.box[0], clip.box[1], clip.box[2], clip.box[3]
            shape = _box(box if any(clip.radii) else self._snapped(box, matrix), clip.radii, 0.0, matrix, {})
        return self._definitions.url("clipPath", shape, clip_path=outer)

    def _snapped(self, box: Box, matrix: Matrix) -> Box:
        """An upright box covers whole device pixels, so neighbours have no seam between them."""
        if (matrix.b or matrix.c) and (matrix.a or matrix.d):
            return box
        edges = geo.snap(np.multiply(geo.map_box(matrix[:6], box), self._scale)) / self._scale
        return geo.map_box(inverse(matrix)[:6], edges.tolist())

    def _shape(self, entry: Primitive, box: Box, matrix: Matrix, look: dict[str, Any]) -> str:
        if isinstance(shape := entry.shape, Trace):
            lines = np.split(np.column_stack((shape.x, shape.y)), shape.starts[1:])
            # Each starts with a line of no length, so that a lone point is a dot.
            data = "".join("M" + " ".join(map(number, (*line[0], *line.ravel().tolist()))) for line in lines)
            pen: dict[str, Any] = {"stroke_width": shape.width, "stroke_linejoin": "round", "stroke_linecap": "round"}
            return tag("path", d=data, fill="none", **look, **pen, transform=transform(matrix))
        if shape is not None and not isinstance(shape, VertexBuffer):
            rule = "evenodd" if shape.even_odd else None
            return tag("path", d=path_data(shape), fill_rule=rule, clip_rule=rule, **look, transform=transform(matrix))
        if entry.blur:
            (x0, y0, x1, y1), reach = box, 3 * entry.blur
            region = {"x": x0 - reach, "y": y0 - reach, "width": x1 - x0 + 2 * reach, "height": y1 - y0 + 2 * reach}
            space = {"filterUnits": "userSpaceOnUse", "color_interpolation_filters": "sRGB"}
            blur = tag("feGaussianBlur", stdDeviation=entry.blur)
            look = look | {"filter": self._definitions.url("filter", blur, **region, **space)}
        return _box(box, entry.radii, entry.border, matrix, look)

    def _gradient(self, entry: Primitive, to_uv: Matrix) -> str | None:
        material, spread = entry.material, None
        if material.fragment_program:
            uniforms, radial = (
                dict(material.uniforms),
                _COMPUTED_KINDS.get(material.fragment_program.partition("\n")[0]),
            )
            if radial is None or "gradient_changes" not in uniforms:
                return None
            stops = _stop_tags(_computed_stops(uniforms), entry.color)
            place = Matrix(*_values(uniforms["gradient_map"], 6)[0]) @ to_uv
        else:
            layer = material.layers[0]
            if not (layer.pixels.fixed and layer.pixels.height == 1 and layer.filter is TextureFilter.LINEAR):
                return None
            if (key := (layer.pixels, entry.color)) not in self._stops:
                self._stops[key] = _stop_tags(_ramp_stops(layer), entry.color)
            stops, radial, spread = self._stops[key], layer.radial, _SPREADS.get(layer.wrap)
            place = Matrix(*layer.transform) @ to_uv
        if not radial:
            place = Matrix(place.a, -place.c, place.c, place.a, place.tx, 0.0)
        if not scale_of(place):
            return None
        name, ends = ("radialGradient", {"cx": 0, "cy": 0, "r": 1}) if radial else ("linearGradient", {"x2": 1})
        units = {"gradientUnits": "userSpaceOnUse", "gradientTransform": transform(inverse(place))}
        return self._definitions.url(name, stops, **ends, **units, spreadMethod=spread)

    def _image(self, entry: Primitive, box: Box, matrix: Matrix, to_uv: Matrix) -> str | None:
        layer, shown = entry.material.layers[0], geo.map_box(to_uv[:6], box)
        pixels = layer.pixels
        if pixels.data is None or layer.radial or not scale_of(to_uv) or min(shown) < -1e-6 or max(shown) > 1 + 1e-6:
            return None
        place = matrix @ inverse(to_uv)
        texel = max(math.hypot(place.a, place.b) / pixels.width, math.hypot(place.c, place.d) / pixels.height)
        if pixels.fixed and layer.filter is not TextureFilter.NEAREST:
            pixels = pixels.level(max(math.floor(-math.log2(_DETAIL * texel * self._scale)), 0))
        # What is cropped away stays out of the file.
        exact = np.multiply(shown, (pixels.width, pixels.height) * 2)
        x0, y0, x1, y1 = part = tuple(map(int, (*np.floor(exact[:2] + 1e-3), *np.ceil(exact[2:] - 1e-3))))
        variants, key = self._images.setdefault(layer.pixels, {}), (pixels, part, entry.color[:3], layer.filter)
        if key not in variants:
            if len(variants) == _MAX_VARIANTS or x0 == x1 or y0 == y1:
                return None
            assert pixels.data is not None
            data = _straight(pixels.data[y0:y1, x0:x1], entry.color.with_alpha(255))
            # Browsers read the style, and resvg the attribute.
            sharp = {"image_rendering": "optimizeSpeed", "style": "image-rendering:pixelated"}
            more = sharp if layer.filter is TextureFilter.NEAREST else {}
            variants[key] = self._definitions.add("image", width=x1 - x0, height=y1 - y0, **png(data), **more)
        place @= Matrix(1 / pixels.width, 0.0, 0.0, 1 / pixels.height, x0 / pixels.width, y0 / pixels.height)
        opacity = entry.color.alpha / 255 if entry.color.alpha < 255 else None
        image = tag("use", **{"xlink:href": variants[key]}, transform=transform(place), opacity=opacity)
        is_whole = np.allclose(exact, part, 0, 1e-3) and not (to_uv.b or to_uv.c)
        if is_whole and entry.shape is None and not (entry.border or any(entry.radii)):
            return image
        return tag("g", image, clip_path=self._definitions.url("clipPath", self._shape(entry, box, matrix, {})))


def png(pixels: Array) -> dict[str, str]:
    """The attribute that embeds RGBA pixels with straight alpha."""
    from PIL import Image

    Image.fromarray(pixels if pixels[..., 3].min() < 255 else pixels[..., :3]).save(file := io.BytesIO(), "PNG")
    return {"xlink:href": f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"}


def _box(box: Box, radii: tuple[float, ...], border: float, matrix: Matrix, look: dict[str, Any]) -> str:
    x0, y0, x1, y1 = box
    if border and 2 * border < min(x1 - x0, y1 - y0):
        hole = box_data((x0 + border, y0 + border, x1 - border, y1 - border), (max(r - border, 0) for r in radii))
        rules = {"fill_rule": "evenodd", "clip_rule": "evenodd"}
        return tag("path", d=box_data(box, radii) + hole, **rules, **look, transform=transform(matrix))
    if len(set(radii)) > 1:
        return tag("path", d=box_data(box, radii), **look, transform=transform(matrix))
    size = {"x": x0 or None, "y": y0 or None, "width": x1 - x0, "height": y1 - y0, "rx": radii[0] or None}
    return tag("rect", **size, **look, transform=transform(matrix))


def _straight(premultiplied: Array, tint: Color = WHITE) -> Array:
    alpha = premultiplied[..., 3:].astype(np.float32)
    colors = premultiplied[..., :3] * np.array(tint[:3], np.float32) / np.maximum(alpha, 1e-3)
    return np.asarray(np.concatenate((colors, alpha), -1).round().clip(0, 255), np.uint8)


def _values(uniform: Any, width: int) -> Array:
    return np.reshape(uniform, (-1, width))


def _ramp_stops(layer: LayerState) -> Stops:
    assert layer.pixels.data is not None
    row = layer.pixels.data[0].astype(float)
    return _fewest((np.arange(len(row)) + 0.5) / len(row), row)


def _computed_stops(uniforms: dict[str, Any]) -> Stops:
    """A computed gradient is its first colour and a list of changes, each with a middle and a width."""
    color, stops = _values(uniforms["gradient_ends"], 4)[0] * 255, []
    changes, places = _values(uniforms["gradient_changes"], 4) * 255, _values(uniforms["gradient_places"], 2)
    for change, (middle, width) in zip(changes, places, strict=True):
        if change.any():
            steps = np.linspace(0, 1, 33 if width else 2)
            stops += _fewest(middle + (steps - 0.5) * width, color + steps[:, None] * change)
            color = color + change
    return stops or [(0.0, color)]


def _fewest(offsets: Array, colors: Array) -> Stops:
    """Stops with straight alpha that SVG, which mixes colour and alpha apart, takes through premultiplied `colors`."""
    straight = _straight(colors).astype(float)
    # A colour with no alpha takes that of its nearest neighbour with some.
    if len(seen := np.flatnonzero(colors[:, 3] >= 0.5)):
        straight[:, :3] = straight[seen[seen.searchsorted(np.arange(len(colors))).clip(0, len(seen) - 1)], :3]
    kept, pending = {0, len(colors) - 1}, [(0, len(colors) - 1)]
    while pending:
        first, last = pending.pop()
        mixed = np.linspace(straight[first], straight[last], last - first + 1)
        mixed[:, :3] *= mixed[:, 3:] / 255
        errors = np.abs(mixed - colors[first : last + 1]).max(1)[1:-1]
        if errors.max(initial=0) > _RAMP_ERROR:
            kept.add(worst := first + 1 + int(errors.argmax()))
            pending += (first, worst), (worst, last)
    return [(float(offsets[index]), straight[index]) for index in sorted(kept)]


def _stop_tags(stops: Stops, tint: Color) -> str:
    tags = []
    for offset, channels in stops:
        color = Color(*(channels * tint / 255).round().astype(int).tolist())
        opacity = round(color.alpha / 255, 4) if color.alpha < 255 else None
        tags.append(tag("stop", offset=offset, stop_color=str(color.with_alpha(255)), stop_opacity=opacity))
    return "".join(tags)
