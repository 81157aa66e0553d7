"""An effect written in GLSL."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np

from renderlist import Color, Filter, InvalidValueError, Layer, Texture, TextureFilter, TextureWrap, toolkit
from renderlist.base.checks import finite, suggestion
from renderlist.resources.program import frozen_uniforms

from ..core.checks import between, color, string
from ..core.errors import UnknownPropertyError
from ..core.observable import Bindable
from ..core.properties import Property, properties_of, with_defaults
from .effect import MAX_REACH, Effect, given
from .filters import Shader
from .pictures import texture_for

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .pictures import PictureLike

    #: A number, a flag, a colour, the numbers of a vector, a matrix or an array, or a picture.
    Uniform: TypeAlias = ArrayLike | PictureLike | Layer
else:
    Uniform = object

#: The most samplers that a program may declare.
MAX_TEXTURES = 8


def _uniform(value: Any, name: str) -> Any:
    if isinstance(value, Color | str):
        return color(value, name)
    if isinstance(value, bool):
        return value
    return frozen_uniforms({name: value})[0][1] if np.iterable(value) else finite(value, name)


def _sampler(value: object, name: str) -> Texture | Layer:
    if (picture := value if isinstance(value, Layer) else texture_for(value)) is None:
        raise InvalidValueError(f"{name} is a sampler2D, and takes a picture, a Texture or a Layer, not {value!r}")
    return picture


def _declared(program: str, kind: str = "") -> list[str]:
    """The words in the declarations of uniforms, or of those of one type."""
    code = re.sub(r"//[^\n]*", "", program) if kind else program
    return re.findall(r"\w+", " ".join(re.findall(rf"\buniform\b{kind}([^;]*)", code)))


@cache
def _with_uniforms(names: tuple[str, ...], samplers: frozenset[str]) -> type:
    """Properties belong to classes, so each set of uniforms gets a subclass."""
    members = {name: Property[Any](_sampler if name in samplers else _uniform, 0.0) for name in names}
    return type("ShaderEffect", (ShaderEffect,), {"__slots__": (), "__module__": __name__, **members})


class ShaderEffect(Effect):
    """Runs `program`, which defines `vec4 effect(vec2 uv)` and returns a premultiplied colour.

    uv runs from (0, 0) to (1, 1) over the actor. The program may call `source(uv)` for the picture, and read
    `actor_size`. Each further keyword sets the uniform of that name, and becomes a property that animates.
    A `sampler2D` takes a picture, a `Texture`, or a `Layer` for another filter or wrap.
    """

    __slots__ = ()

    program = Property(string, "")
    """The GLSL source, which defines `vec4 effect(vec2 uv)`."""
    outset = Property(between(0.0, MAX_REACH), 0.0)
    """How many pixels away from each point the program reads the picture. The result may grow by as much."""

    def __new__(cls, program: str = "", outset: Bindable[float] | None = None, **properties: Bindable[Uniform]) -> Self:
        names = tuple(sorted(properties.keys() - cls._properties.keys()))
        if not names or cls is not ShaderEffect:
            return super().__new__(cls)
        declared = _declared(string(program, "program"))
        samplers = frozenset(_declared(program, r"\s+(?:\w+p\s+)?sampler2D\b"))
        if len(samplers.intersection(names)) > MAX_TEXTURES:
            raise InvalidValueError(f"an effect takes at most {MAX_TEXTURES} textures, not {len(samplers)}")
        for name in names:
            if hasattr(cls, name):
                raise InvalidValueError(f"a uniform cannot be named {name!r}, which every effect has as a member")
            if name not in declared:
                known = [*declared, *cls._properties]
                raise UnknownPropertyError(f"the program declares no uniform {name!r}{suggestion(name, known)}")
        effect: Self = object.__new__(_with_uniforms(names, samplers))
        return effect

    def __init__(self, program: str, outset: Bindable[float] | None = None, **properties: Bindable[Uniform]) -> None:
        super().__init__(**with_defaults(properties, program=program, **given(outset=outset)))

    def filters(self, width: float, height: float) -> tuple[Filter, ...]:
        uniforms = {name: getattr(self, name) for name in self._properties.keys() - properties_of(ShaderEffect).keys()}
        pictures = {
            name: uniforms.pop(name) for name in sorted(uniforms) if isinstance(uniforms[name], Texture | Layer)
        }
        layers = {name: each if isinstance(each, Layer) else Layer(each) for name, each in pictures.items()}
        textures = tuple(
            (name, toolkit.pixels_of(each.texture), TextureFilter(each.filter), TextureWrap(each.wrap))
            for name, each in layers.items()
        )
        return (Shader(self.program, frozen_uniforms(uniforms), (width or 1.0, height or 1.0), self.outset, textures),)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...
