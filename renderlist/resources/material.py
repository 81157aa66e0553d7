"""Materials: a mutable facade over the immutable `Look` that an entry keeps.

Colour is no part of a look. It is a column of the entry, so it never splits a batch.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..choice import Choice
from ..color import WHITE, Color, ColorLike
from ..errors import InvalidValueError, numbers
from ..geometry import IDENTITY
from .filter import Filter
from .program import Uniforms, checked_source, frozen_uniforms
from .texture import Pixels, Texture

MAX_LAYERS = 4


class Blend(Choice):
    """How a primitive combines with what is behind it."""

    OVER = "over"
    ADD = "add"
    MULTIPLY = "multiply"
    SCREEN = "screen"
    ERASE = "erase"


class Combine(Choice):
    """How a texture layer combines with the colour so far."""

    MODULATE = "modulate"
    REPLACE = "replace"
    ADD = "add"
    OVER = "over"
    MASK = "mask"


class TextureFilter(Choice):
    """How a texture is sampled. MIPMAP is LINEAR on a smaller copy when drawn at half size or less."""

    NEAREST = "nearest"
    LINEAR = "linear"
    MIPMAP = "mipmap"


class Wrap(Choice):
    """What a texture shows outside coordinates 0 to 1."""

    CLAMP = "clamp"
    REPEAT = "repeat"
    MIRROR = "mirror"


class LayerState(NamedTuple):
    pixels: Pixels
    combine: Combine = Combine.MODULATE
    filter: TextureFilter = TextureFilter.MIPMAP
    wrap: Wrap = Wrap.CLAMP
    transform: tuple[float, ...] = IDENTITY
    radial: bool = False


class Look(NamedTuple):
    """All of a material but its colour."""

    layers: tuple[LayerState, ...] = ()
    blend: Blend = Blend.OVER
    vertex_program: str | None = None
    fragment_program: str | None = None
    uniforms: Uniforms = ()
    backdrop: tuple[Filter, ...] = ()
    depth_test: bool = False


PLAIN = Look()


@dataclass(slots=True)
class Layer:
    """One texture of a material.

    `transform` is an affine (a, b, c, d, tx, ty) on texture coordinates. With `radial`, the layer is read
    at the distance of the transformed coordinates from (0, 0). A one-row texture then makes a gradient.
    """

    texture: Texture
    combine: Combine | str = Combine.MODULATE
    filter: TextureFilter | str = TextureFilter.MIPMAP
    wrap: Wrap | str = Wrap.CLAMP
    transform: tuple[float, ...] = IDENTITY
    radial: bool = False

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "texture" and not isinstance(value, Texture):
            raise InvalidValueError(f"a layer's texture must be a Texture, not {value!r}")
        if name == "transform":
            value = numbers(value, 6, "a layer's transform")
        elif kind := {"combine": Combine, "filter": TextureFilter, "wrap": Wrap}.get(name):
            value = kind(value)
        object.__setattr__(self, name, value)

    def _state(self) -> LayerState:
        return LayerState._make(
            (self.texture._pixels, self.combine, self.filter, self.wrap, self.transform, self.radial)
        )


class Material:
    """How primitives are filled. Recording takes a snapshot, so later changes leave entries as they were.

    `vertex_program` defines `vec3 vertex(vec3 position)`, on local coordinates. `fragment_program` defines
    `vec4 fragment(vec4 color, vec2 uv)`; it gets the premultiplied result of the layers, and may read the
    samplers `layer0`, `layer1`, ... With `backdrop` filters, the material shows what lies behind, filtered.
    """

    __slots__ = ("_blend", "_color", "backdrop", "fragment_program", "layers", "uniforms", "vertex_program")

    def __init__(
        self,
        color: ColorLike = WHITE,
        layers: Iterable[Layer | Texture] = (),
        *,
        blend: Blend | str = Blend.OVER,
        vertex_program: str | None = None,
        fragment_program: str | None = None,
        uniforms: Mapping[str, Any] | None = None,
        backdrop: Iterable[Filter] = (),
    ) -> None:
        self.color = color
        self.layers = [layer if isinstance(layer, Layer) else Layer(layer) for layer in layers]
        self.blend = blend
        self.vertex_program = vertex_program
        self.fragment_program = fragment_program
        self.uniforms = dict(uniforms or {})
        self.backdrop = tuple(backdrop)
        self._look()

    @property
    def color(self) -> Color:
        return self._color

    @color.setter
    def color(self, value: ColorLike) -> None:
        self._color = Color.parse(value)

    @property
    def blend(self) -> Blend:
        return self._blend

    @blend.setter
    def blend(self, value: Blend | str) -> None:
        self._blend = Blend(value)

    def copy(self) -> Material:
        """An independent material. It shares pixels until either side writes to them."""
        return Material._of(self._color, self._look())

    @staticmethod
    def _of(color: Color, look: Look) -> Material:
        layers = [Layer(Texture._of(state.pixels), *state[1:]) for state in look.layers]
        return Material(
            color,
            layers,
            blend=look.blend,
            vertex_program=look.vertex_program,
            fragment_program=look.fragment_program,
            uniforms=dict(look.uniforms),
            backdrop=look.backdrop,
        )

    def _look(self) -> Look:
        if len(self.layers) > MAX_LAYERS:
            raise InvalidValueError(f"a material has at most {MAX_LAYERS} layers, not {len(self.layers)}")
        if self.backdrop and (self.layers or self.vertex_program or self.fragment_program):
            raise InvalidValueError("a material with a backdrop can have no layers and no programs")
        return Look(
            tuple([layer._state() for layer in self.layers]),
            self._blend,
            checked_source(self.vertex_program, "vertex_program"),
            checked_source(self.fragment_program, "fragment_program"),
            frozen_uniforms(self.uniforms) if self.uniforms else (),
            tuple(self.backdrop),
        )
