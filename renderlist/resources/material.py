"""Materials: a mutable facade over the immutable `MaterialKey` that an entry keeps.

Colour is no part of the key. It is a column of the entry, so it never splits a batch.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from typing import Any, NamedTuple, Self, TypeAlias

from ..base.checks import numbers
from ..base.choice import Choice
from ..base.color import WHITE, Color, ColorLike
from ..base.errors import InvalidValueError
from ..base.fields import EqualByFields, HashedByFields
from ..base.geometry import IDENTITY
from ..base.help import describe_attributes
from .filter import Filter
from .program import Uniforms, checked_source, frozen_uniforms
from .texture import Pixels, Texture, texture_from

MAX_LAYERS = 4
#: The passes that every material has.
PASSES = ("prepass", "opaque", "translucent", "painter")


class Blend(Choice):
    """How a picture combines with what is behind it. All but ADD and ERASE are the blend modes of CSS."""

    OVER = "over"
    """The picture covers what is behind it, as far as it is opaque. The name "normal" means the same."""
    ADD = "add"
    """The colours are added, as light is."""
    MULTIPLY = "multiply"
    """The colours are multiplied, which darkens. White changes nothing."""
    SCREEN = "screen"
    """The inverses of the colours are multiplied, which lightens. Black changes nothing."""
    ERASE = "erase"
    """What is behind becomes transparent, as far as the picture is opaque."""
    OVERLAY = "overlay"
    """Multiplies where what is behind is dark, and screens where it is light."""
    DARKEN = "darken"
    """Each channel takes the darker of the two values."""
    LIGHTEN = "lighten"
    """Each channel takes the lighter of the two values."""
    COLOR_DODGE = "color-dodge"
    """Brightens what is behind, the more so the lighter the picture is."""
    COLOR_BURN = "color-burn"
    """Darkens what is behind, the more so the darker the picture is."""
    HARD_LIGHT = "hard-light"
    """Multiplies where the picture is dark, and screens where it is light."""
    SOFT_LIGHT = "soft-light"
    """Gently darkens where the picture is dark, and lightens where it is light."""
    DIFFERENCE = "difference"
    """Each channel takes the difference of the two values. White inverts what is behind."""
    EXCLUSION = "exclusion"
    """Works like DIFFERENCE, with less contrast."""

    @classmethod
    def _missing_(cls, value: object) -> Self:
        return super()._missing_("over" if value == "normal" else value)


#: The modes that GL's own blending cannot express. A shader works them out from a copy of what is behind.
SHADED_BLENDS = frozenset(Blend) - {Blend.OVER, Blend.ADD, Blend.MULTIPLY, Blend.SCREEN, Blend.ERASE, Blend.EXCLUSION}


class Combine(Choice):
    """How a material's texture layer combines with the result of the material's colour and earlier layers."""

    MODULATE = "modulate"
    """The texture is multiplied by the colour so far, which tints it."""
    REPLACE = "replace"
    """The texture takes the place of the colour so far."""
    ADD = "add"
    """The texture is added to the colour so far."""
    OVER = "over"
    """The texture is laid over the colour so far."""
    MASK = "mask"
    """The colour so far is kept as far as the texture is opaque."""


class TextureFilter(Choice):
    """How a texture is read when it is drawn larger or smaller than it is."""

    NEAREST = "nearest"
    """The nearest pixel is taken, which keeps pixel art sharp."""
    LINEAR = "linear"
    """The four nearest pixels are mixed."""
    MIPMAP = "mipmap"
    """Works like LINEAR, but reads a smaller copy at half size or less, so that fine detail does not shimmer."""


class TextureWrap(Choice):
    """What a texture shows outside coordinates 0 to 1."""

    CLAMP = "clamp"
    """The pixels at the edge are stretched outwards."""
    REPEAT = "repeat"
    """The texture repeats like tiles."""
    MIRROR = "mirror"
    """The texture repeats, with every other copy flipped."""


#: Names with values, by which a frame graph chooses techniques and passes.
Keys: TypeAlias = frozenset[tuple[str, str | float]]


def filter_key(value: Any, name: str) -> str | float:
    if not isinstance(value, str | int | float) or (isinstance(value, float) and not math.isfinite(value)):
        raise InvalidValueError(f"the filter key {name!r} must be a string or a number, not {value!r}")
    return value


def _keys(keys: Mapping[str, Any] | None) -> Keys:
    if keys is not None and not isinstance(keys, Mapping):
        raise InvalidValueError(f"keys must be a mapping of names to values, not {keys!r}")
    return frozenset((name, filter_key(value, name)) for name, value in (keys or {}).items())


@describe_attributes
@dataclass(frozen=True, slots=True, init=False, eq=False, repr=False)
class RenderPass(HashedByFields):
    """One way to draw a material, for the views of a frame graph that ask for its `name` or its `keys`.

    What is not given is the material's own. The program also gets those of the material's uniforms that it declares.
    On a target with several attachments it returns the first, and assigns `output1` to `output3`.
    """

    keys: Keys
    """The (name, value) pairs by which a `RenderPassFilter` chooses this pass. Its name is under "pass"."""
    fragment_program: str | None
    """The GLSL that colours each pixel in this pass, or None for the material's own."""
    blend: Blend | None
    """The blend mode of this pass, or None for the material's own."""
    uniforms: Uniforms
    """The (name, value) pairs of this pass's uniforms. They win over the material's."""

    def __init__(
        self,
        name: str | None = None,
        fragment_program: str | None = None,
        *,
        blend: Blend | str | None = None,
        uniforms: Mapping[str, Any] | None = None,
        keys: Mapping[str, Any] | None = None,
    ) -> None:
        if name in PASSES:
            raise InvalidValueError(f"{name!r} is a pass that every material has; choose another name")
        keep = object.__setattr__
        keep(self, "keys", _keys(keys) | _keys(None if name is None else {"pass": name}))
        keep(self, "fragment_program", checked_source(fragment_program, "fragment_program"))
        keep(self, "blend", None if blend is None else Blend(blend))
        keep(self, "uniforms", frozen_uniforms(uniforms or {}))


@describe_attributes
@dataclass(frozen=True, slots=True, init=False, eq=False, repr=False)
class Technique(HashedByFields):
    """A set of passes for a material, which a frame graph's `TechniqueFilter` can choose by its keys."""

    passes: tuple[RenderPass, ...]
    """The passes among which a `RenderPassFilter` chooses."""
    keys: Keys
    """The technique's (name, value) pairs. It is chosen if they include all that the filter asks for."""

    def __init__(self, *passes: RenderPass, keys: Mapping[str, Any] | None = None) -> None:
        if not passes or not all(isinstance(each, RenderPass) for each in passes):
            raise InvalidValueError(f"a technique is one or more RenderPass objects, not {passes!r}")
        object.__setattr__(self, "passes", passes)
        object.__setattr__(self, "keys", _keys(keys))


class LayerState(NamedTuple):
    pixels: Pixels
    combine: Combine = Combine.MODULATE
    filter: TextureFilter = TextureFilter.MIPMAP
    wrap: TextureWrap = TextureWrap.CLAMP
    transform: tuple[float, ...] = IDENTITY
    radial: bool = False


class MaterialKey(NamedTuple):
    """All of a material but its colour."""

    layers: tuple[LayerState, ...] = ()
    blend: Blend = Blend.OVER
    vertex_program: str | None = None
    fragment_program: str | None = None
    uniforms: Uniforms = ()
    backdrop: tuple[Filter, ...] = ()
    depth_test: bool = False
    techniques: tuple[Technique, ...] = ()


PLAIN = MaterialKey()


@describe_attributes
@dataclass(slots=True, eq=False, repr=False)
class Layer(EqualByFields):
    """One texture of a `Material`, with the settings by which it is read."""

    texture: Texture
    """The picture that the layer shows."""
    combine: Combine | str = Combine.MODULATE
    """How the layer combines with the material's colour and earlier layers."""
    _: KW_ONLY
    filter: TextureFilter | str = TextureFilter.MIPMAP
    """How the texture is read when it is drawn larger or smaller than it is."""
    wrap: TextureWrap | str = TextureWrap.CLAMP
    """What the layer shows outside texture coordinates 0 to 1."""
    transform: tuple[float, ...] = IDENTITY
    """The 2D transform (a, b, c, d, tx, ty), as in `Matrix`, that is applied to the texture coordinates."""
    radial: bool = False
    """Whether the texture is read at the transformed point's distance from (0, 0). One row then makes rings."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "texture" and not isinstance(value, Texture):
            raise InvalidValueError(f"a layer's texture must be a Texture, not {value!r}")
        if name == "transform":
            value = numbers(value, 6, "a layer's transform")
        elif kind := {"combine": Combine, "filter": TextureFilter, "wrap": TextureWrap}.get(name):
            value = kind(value)
        object.__setattr__(self, name, value)

    @classmethod
    def _of(cls, state: LayerState) -> Layer:
        settings = state._asdict()
        return cls(texture_from(settings.pop("pixels")), **settings)

    def _state(self) -> LayerState:
        return LayerState._make(
            (self.texture._pixels, self.combine, self.filter, self.wrap, self.transform, self.radial)
        )


def state_of(picture: Texture | Layer) -> LayerState:
    """The present state of a layer, or of a texture with the default settings."""
    return (picture if isinstance(picture, Layer) else Layer(picture))._state()


@describe_attributes
class Material:
    """Says how primitives are filled: with a colour, up to four texture layers, a blend mode and GLSL programs.

    Recording takes a snapshot, so later changes leave what was recorded as it was.
    """

    __slots__ = (
        "_blend",
        "_color",
        "backdrop",
        "fragment_program",
        "layers",
        "techniques",
        "uniforms",
        "vertex_program",
    )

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
        techniques: Iterable[Technique] = (),
    ) -> None:
        self.color = color
        self.layers = [layer if isinstance(layer, Layer) else Layer(layer) for layer in layers]
        """The textures that are combined with the colour, in order. There can be up to four."""
        self.blend = blend
        self.vertex_program = vertex_program
        """GLSL that defines `vec3 vertex(vec3 position)` to move points in local coordinates, or None."""
        self.fragment_program = fragment_program
        """GLSL that defines `vec4 fragment(vec4 color, vec2 uv)` to colour each pixel, or None. It gets the
        premultiplied result of the layers, and may read the samplers `layer0`, `layer1` and so on.
        """
        self.uniforms = dict(uniforms or {})
        """The values of the programs' uniforms, by name."""
        self.backdrop = tuple(backdrop)
        """Filters through which the material shows what lies behind it. It can then have no layers or programs."""
        self.techniques = tuple(techniques)
        """Further ways to draw the material, which are used only by a frame graph that asks for them."""
        freeze(self)  # for its checks

    @property
    def color(self) -> Color:
        """The colour that the layers are combined with. Without layers, it is the colour of the fill."""
        return self._color

    @color.setter
    def color(self, value: ColorLike) -> None:
        self._color = Color.parse(value)

    @property
    def blend(self) -> Blend:
        """How each primitive combines with what is behind it."""
        return self._blend

    @blend.setter
    def blend(self, value: Blend | str) -> None:
        self._blend = Blend(value)

    def copy(self) -> Material:
        """Return an independent copy. Its textures share their pixels until either side writes to them."""
        return material_from(*freeze(self))


def freeze(material: Material) -> tuple[Color, MaterialKey]:
    """Check a material, and return its present state in immutable form."""
    layers, backdrop, techniques = material.layers, material.backdrop, material.techniques
    if len(layers) > MAX_LAYERS:
        raise InvalidValueError(f"a material has at most {MAX_LAYERS} layers, not {len(layers)}")
    if backdrop and (layers or material.vertex_program or material.fragment_program or techniques):
        raise InvalidValueError("a material with a backdrop can have no layers and no programs")
    if techniques and not all(isinstance(each, Technique) for each in techniques):
        raise InvalidValueError(f"a material's techniques must be Technique objects, not {techniques!r}")
    return material._color, MaterialKey(
        tuple([layer._state() for layer in layers]),
        material._blend,
        checked_source(material.vertex_program, "vertex_program"),
        checked_source(material.fragment_program, "fragment_program"),
        frozen_uniforms(material.uniforms) if material.uniforms else (),
        tuple(backdrop),
        False,
        tuple(techniques),
    )


def material_from(color: Color, key: MaterialKey) -> Material:
    """The reverse of `freeze`."""
    return Material(
        color,
        [Layer._of(state) for state in key.layers],
        blend=key.blend,
        vertex_program=key.vertex_program,
        fragment_program=key.fragment_program,
        uniforms=dict(key.uniforms),
        backdrop=key.backdrop,
        techniques=key.techniques,
    )


def with_pass(key: MaterialKey, render_pass: RenderPass) -> MaterialKey:
    """The material `key` as one of its passes draws it."""
    program = render_pass.fragment_program or key.fragment_program
    declared = _words(program, key.vertex_program)
    shared = {name: value for name, value in key.uniforms if name in declared}
    uniforms = tuple(sorted((shared | dict(render_pass.uniforms)).items()))
    return key._replace(
        blend=render_pass.blend or key.blend, fragment_program=program, uniforms=uniforms, techniques=()
    )


@lru_cache(256)
def _words(*programs: str | None) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", " ".join(filter(None, programs))))
