"""The filters behind the effects: immutable values that run GLSL passes over a layer.

A layer's surface is cropped to what is in view, so beyond rounding no filter's result may depend on the surface's
size or origin. Passes work in pixels, or in the actor's space through `context.matrix`.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from renderlist import Color, Filter, FilterContext, Layer, Surface, TextureFilter, TextureWrap, VertexBuffer, toolkit
from renderlist.base.geometry import Array
from renderlist.resources.filter import CropInvariantFilter
from renderlist.resources.program import Uniforms
from renderlist.resources.texture import Pixels

#: The largest standard deviation of a blur, in logical pixels.
MAX_BLUR = 256.0
_MAX_SHRINK = 16  # surfaces are aligned to a grid this fine
# Few sizes of kernel mean few programs to compile while a radius animates.
_KERNEL_PAIRS = (2, 4, 6, 12, 32)

_COPY = "vec4 fragment(vec2 uv) { return texture(source0, uv); }"

_GAUSSIAN = """
uniform vec2 direction;
uniform vec2 taps[PAIRS + 1];  // distance and weight
vec4 fragment(vec2 uv) {
    vec2 texel = 1.0 / vec2(textureSize(source0, 0));
    vec4 sum = texelFetch(source0, ivec2(gl_FragCoord.xy), 0) * taps[0].y;
    for (int i = 1; i <= PAIRS; i++) {
        vec2 away = direction * taps[i].x;
        sum += (textureLod(source0, (gl_FragCoord.xy + away) * texel, 0.0)
              + textureLod(source0, (gl_FragCoord.xy - away) * texel, 0.0)) * taps[i].y;
    }
    return sum;
}
"""

_SHADOW = """
uniform vec4 color;
uniform vec2 offset;
vec4 fragment(vec2 uv) {
    vec4 front = texelFetch(source0, ivec2(gl_FragCoord.xy), 0);
    float shade = texture(source1, (gl_FragCoord.xy - offset) / vec2(textureSize(source0, 0))).a;
    return front + color * shade * (1.0 - front.a);
}
"""

_RECOLOR = """
uniform mat3 weights;
uniform vec3 bias;
vec4 fragment(vec2 uv) {
    vec4 color = texelFetch(source0, ivec2(gl_FragCoord.xy), 0);
    return vec4(clamp(weights * color.rgb + bias * color.a, 0.0, color.a), color.a);
}
"""

_SHADER_HEAD = """
uniform mat3 rl_to_pixels, rl_from_pixels;
uniform vec2 actor_size, rl_reach;
vec4 source(vec2 uv) {
    vec3 at = rl_to_pixels * vec3(uv, 1.0);
    return texture(source0, at.xy / at.z / vec2(textureSize(source0, 0)));
}
vec4 effect(vec2 uv);
vec4 fragment(vec2 uv) {
    vec3 at = rl_from_pixels * vec3(gl_FragCoord.xy, 1.0);
    uv = at.xy / at.z;
    vec4 color = effect(uv);
    // The surface is larger than the picture, and the spare room must stay empty.
    bool spare = any(greaterThan(abs(uv - 0.5), rl_reach)) && texelFetch(source0, ivec2(gl_FragCoord.xy), 0).a == 0.0;
    return spare ? vec4(0.0) : color;
}
#line 1
"""

_MESH = """
uniform vec4 back;
uniform bool mirrored;
vec4 fragment(vec2 uv) {
    vec4 color = texture(source0, uv);
    return gl_FrontFacing != mirrored ? color : back * color.a + color * (1.0 - back.a);
}
"""


@lru_cache(maxsize=64)
def _kernel(deviation: float) -> Array:
    """Distances and weights. One read between two texels stands for both."""
    reach = max(round(3 * deviation), 1)
    pairs = next(count for count in _KERNEL_PAIRS if 2 * count >= reach)
    weights = np.exp(-0.5 * (np.arange(2 * pairs + 1) / deviation) ** 2)
    weights[reach + 1 :] = 0
    weights /= 2 * weights.sum() - weights[0]
    both = weights[1::2] + weights[2::2]
    # Distances that samplers hold exactly give the same sums on a surface of any size.
    distances = np.arange(1, 2 * pairs, 2) + (weights[2::2] / both.clip(1e-30) * 128).round() / 128
    return np.column_stack(((0, *distances), (weights[0], *both)))


def _blurred(context: FilterContext, source: Surface, radius: float) -> Surface:
    """A Gaussian blur. A wide one is done on, and returned as, a smaller surface."""
    deviation, shrink = radius * context.scale, 1
    if deviation < 0.2:
        return source
    while deviation >= 4 * shrink and shrink < _MAX_SHRINK:
        shrink *= 2
        source = context.run(_COPY, source, size=(max(source.width // 2, 1), max(source.height // 2, 1)))
    if shrink > 1:
        # Shrinking and enlarging blur a little by themselves.
        deviation = math.sqrt((deviation / shrink) ** 2 - 0.25)
    taps = _kernel(min(deviation, 2 * _KERNEL_PAIRS[-1] / 3))
    program = _GAUSSIAN.replace("PAIRS", str(len(taps) - 1))
    for direction in (1, 0), (0, 1):
        source = context.run(program, source, uniforms={"direction": direction, "taps": taps})
    return source


def _project(matrix: Array, points: Array) -> Array:
    """Homogeneous pixels (n, 3) of local points (n, 2)."""
    return np.asarray(points @ matrix[:, :2].T + matrix[:, 2])


@dataclass(frozen=True, slots=True)
class Blur(CropInvariantFilter):
    radius: float

    @property
    def outset(self) -> float:
        # Three deviations for the kernel, and one for the blocks of a shrunken surface.
        return 4 * self.radius

    def apply(self, context: FilterContext, source: Surface) -> Surface:
        result, size = _blurred(context, source, self.radius), (source.width, source.height)
        return result if (result.width, result.height) == size else context.run(_COPY, result, size=size)


@dataclass(frozen=True, slots=True)
class Shadow(CropInvariantFilter):
    radius: float
    offset: tuple[float, float]
    color: Color

    @property
    def outset(self) -> float:
        return 4 * self.radius + math.hypot(*self.offset) + 1

    def apply(self, context: FilterContext, source: Surface) -> Surface:
        ends = _project(context.matrix, np.array([(0, 0), self.offset]))
        start, end = ends[:, :2] / ends[:, 2:].clip(1e-6)
        uniforms = {"color": self.color, "offset": ((end - start) * 8).round() / 8}
        return context.run(_SHADOW, source, _blurred(context, source, self.radius), uniforms=uniforms)


@dataclass(frozen=True, slots=True)
class Recolor(CropInvariantFilter):
    """An affine map of red, green and blue: nine weights row by row, then three sums."""

    weights: tuple[float, ...]
    bias: tuple[float, ...] = (0.0, 0.0, 0.0)

    def apply(self, context: FilterContext, source: Surface) -> Surface:
        return context.run(_RECOLOR, source, uniforms={"weights": self.weights, "bias": self.bias})


@dataclass(frozen=True, slots=True)
class Shader(Filter):
    """A user's `effect` function, whose coordinates run from 0 to 1 over an actor of `size`."""

    program: str
    uniforms: Uniforms
    size: tuple[float, float]
    reach: float
    #: The name, picture and sampling of each `sampler2D`.
    textures: tuple[tuple[str, Pixels, TextureFilter, TextureWrap], ...] = ()

    @property
    def outset(self) -> float:
        return self.reach

    def apply(self, context: FilterContext, source: Surface) -> Surface:
        to_pixels = context.matrix * (*self.size, 1.0)
        given = {
            "rl_to_pixels": to_pixels,
            "rl_from_pixels": np.linalg.pinv(to_pixels),
            "rl_reach": 0.5 + self.reach / np.array(self.size),
            "actor_size": self.size,
        }
        textures = {
            name: Layer(toolkit.texture_from(pixels), filter=sampling, wrap=wrap)
            for name, pixels, sampling, wrap in self.textures
        }
        return context.run(_SHADER_HEAD + self.program, source, uniforms=dict(self.uniforms) | given, textures=textures)


@dataclass(frozen=True, slots=True, eq=False)
class Warp(Filter):
    """Triangles, farthest first, that carry the picture from the local points `start` to `end`."""

    start: Array
    end: Array
    light: Array
    triangles: Array
    back: Color
    reach: float

    @property
    def outset(self) -> float:
        return self.reach

    def apply(self, context: FilterContext, source: Surface) -> Surface:
        start, end = _project(context.matrix, self.start), _project(context.matrix, self.end)
        end[:, 2] = end[:, 2].clip(1e-6)
        mesh = VertexBuffer(
            end,
            colors=np.repeat(self.light[:, None] * 255, 3, axis=1),
            tex_coords=start[:, :2] / start[:, 2:].clip(1e-6) / (source.width, source.height),
            indices=self.triangles,
        )
        uniforms = {"back": self.back, "mirrored": np.linalg.det(context.matrix) < 0}
        return context.run(_MESH, source, uniforms=uniforms, mesh=mesh)
