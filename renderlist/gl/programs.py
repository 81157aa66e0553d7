"""Assembles shader variants from the files in `shaders/`, compiles them, and sets their uniforms."""

from __future__ import annotations

import re
from collections import OrderedDict
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from ..base.checks import suggestion
from ..base.errors import ShaderError
from ..base.geometry import NEAR
from ..plan import commands
from ..plan.commands import FLAGS, Tint
from ..resources.material import MAX_LAYERS, SHADED_BLENDS, Blend, Combine, MaterialKey
from ..resources.program import Uniforms
from .api import GL
from .state import State

# Texture units. A material's layers and a filter's sources take those from 0.
STREAM_UNIT, MASK_UNIT, BEHIND_UNIT = range(MAX_LAYERS, MAX_LAYERS + 3)
# The samplers that users declare take these.
_USER_UNITS = range(8, 16)
STREAM_WIDTH = 1024
_SAMPLERS = {"rl_image": 0, "rl_stream": STREAM_UNIT, "rl_mask": MASK_UNIT, "rl_behind": BEHIND_UNIT}
_SAMPLERS |= {f"{stem}{unit}": unit for stem in ("layer", "source") for unit in range(MAX_LAYERS)}
_MAX_PROGRAMS = 256

_COMBINE = {
    Combine.MODULATE: "color * texel",
    Combine.REPLACE: "texel",
    Combine.ADD: "min(color + texel, 1.0)",
    Combine.OVER: "texel + color * (1.0 - texel.a)",
    Combine.MASK: "color * texel.a",
}


@cache
def _file(name: str) -> str:
    return Path(__file__).with_name("shaders").joinpath(f"{name}.glsl").read_text("ascii")


def _assemble(names: Iterable[str], defines: dict[str, object], user: str | None, version: int = 330) -> str:
    """The user's code comes last and restarts the line count, so the driver's log gives the user's own numbers."""
    head = "".join(f"#define {name} {value}\n" for name, value in defines.items())
    return f"#version {version} core\n{head}{''.join(map(_file, names))}" + (f"#line 1\n{user}\n" if user else "")


def for_es(source: str) -> str:
    """The same program in GLSL ES 3.00. That has no `noperspective`, but only quads ask for it, and their w is 1."""
    precisions = "".join(f"precision highp {kind};\n" for kind in ("float", "int", "sampler2D"))
    return source.replace("#version 330 core\n", f"#version 300 es\n{precisions}#define noperspective\n", 1)


def entry_sources(
    flags: int,
    mesh: bool,
    user_depth: bool,
    layers: tuple[tuple[Combine, bool], ...],
    vertex: str | None,
    fragment: str | None,
    outputs: int = 0,
    tint: Tint = Tint.NONE,
    blend: Blend | None = None,
) -> tuple[str, str]:
    """The vertex and fragment source that draw entries. `blend` is one of `SHADED_BLENDS`."""
    defines: dict[str, object] = {f"RL_{name}": bit for name, bit in FLAGS.items()}
    defines |= {f"RL_HAS_{name}": int(bool(flags & bit)) for name, bit in FLAGS.items()}
    defines |= {f"RL_{name}": getattr(commands, name) for name in ("PIECE_SIZE", "MAX_SHADER_CLIPS")}
    defines |= {
        "RL_STREAM_WIDTH": STREAM_WIDTH,
        "RL_NEAR": NEAR,
        "RL_MESH": int(mesh),
        "RL_USER_DEPTH": int(user_depth),
    }
    defines |= {"RL_VERTEX": int(bool(vertex)), "RL_FRAGMENT": int(bool(fragment)), "RL_LAYERS": len(layers)}
    defines |= {f"RL_TINT_{each.name}": each.value for each in Tint} | {"RL_TINT": tint.value, "RL_OUTPUTS": outputs}
    defines["RL_COMBINE"] = " ".join(
        f"texel = texture(layer{index}, rl_layer_uv({index}, uv, {str(radial).lower()})); color = {_COMBINE[combine]};"
        for index, (combine, radial) in enumerate(layers)
    )
    blending = {"RL_BLEND": f"rl_{blend.name.lower()}"} if blend else {}
    parts = ("common", "coverage", *(("blend",) if blend else ()), "entry.frag")
    return (
        _assemble(("common", "entry.vert"), defines | {"RL_VARYING": "out"}, vertex),
        _assemble(parts, defines | blending | {"RL_VARYING": "in"}, fragment),
    )


def filter_sources(fragment: str, mesh: bool) -> tuple[str, str]:
    """The vertex and fragment source of a pass over a whole surface."""
    defines: dict[str, object] = {"RL_MESH": int(mesh)}
    return _assemble(("filter.vert",), defines, None), _assemble(("filter.frag",), defines, fragment)


def compute_source(name: str, defines: dict[str, object]) -> str:
    return _assemble((name,), defines, None, 430)


class Program:
    """Made from a vertex and a fragment source, or from a compute source."""

    def __init__(self, *sources: str) -> None:
        self.name = int(GL.glCreateProgram())
        self._sources = sources
        try:
            for stage, source in zip(("vertex", "fragment") if sources[1:] else ("compute",), sources, strict=True):
                self._attach(getattr(GL, f"GL_{stage.upper()}_SHADER"), stage, source)
            GL.glLinkProgram(self.name)
            if not GL.glGetProgramiv(self.name, GL.GL_LINK_STATUS):
                raise ShaderError(f"the program did not link:\n{_text(GL.glGetProgramInfoLog(self.name))}")
        except ShaderError:
            self.delete()
            raise
        GL.glUseProgram(self.name)
        self._uniforms: dict[str, tuple[int, int, int]] = {}
        self._values: dict[str, tuple[float, ...] | None] = {}
        #: A driver may shorten an array to the elements that are read, so the size does not tell it from a scalar.
        self._arrays: set[str] = set()
        #: The texture unit of each sampler that the user declared.
        self.samplers: dict[str, int] = {}
        for index in range(GL.glGetProgramiv(self.name, GL.GL_ACTIVE_UNIFORMS)):
            listed, size, kind = GL.glGetActiveUniform(self.name, index)
            name = _text(listed).removesuffix("[0]")
            if size > 1 or name != _text(listed):
                self._arrays.add(name)
            location = GL.glGetUniformLocation(self.name, name)
            if name in _SAMPLERS:
                GL.glUniform1i(location, _SAMPLERS[name])
            elif kind == GL.GL_SAMPLER_2D and size == 1 and len(self.samplers) < len(_USER_UNITS):
                self.samplers[name] = _USER_UNITS[len(self.samplers)]
                GL.glUniform1i(location, self.samplers[name])
            else:
                self._uniforms[name] = location, int(size), int(kind)
        self._users = [name for name in self._uniforms if not name.startswith("rl_")]

    @cached_property
    def _declared(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", "".join(self._sources)))

    def set(self, name: str, values: tuple[float, ...]) -> None:
        """Set a uniform of the program in use. One that the compiler dropped is passed over."""
        if self._values.get(name) == values:
            return
        if name not in self._uniforms:
            if not name.startswith("rl_") and name not in self._declared:
                raise ShaderError(f"the program has no uniform {name!r}{suggestion(name, self._users)}")
            return
        location, size, kind = self._uniforms[name]
        function, width = _setter(name, kind)
        self._values[name] = None
        if size == 1 and len(values) == width and "Matrix" not in function:
            # Scalars need no array, which is most of the cost of the call.
            getattr(GL, function[:-1])(location, *(values if function.endswith("fv") else map(int, values)))
            self._values[name] = values
            return
        if len(values) % width or (name not in self._arrays and len(values) != width):
            raise ShaderError(f"the uniform {name!r} takes {width} numbers, not {len(values)}")
        data = np.array(values, np.float32 if function.endswith("fv") else np.int32)
        row_by_row = (True,) if "Matrix" in function else ()
        getattr(GL, function)(location, min(len(values) // width, size), *row_by_row, data)
        self._values[name] = values

    def set_users(self, uniforms: Uniforms, parameters: Iterable[tuple[str, object]] = ()) -> None:
        """Set the user's uniforms. Those not given are zero, whatever another material left in them.

        A view's `parameters` win, where the program declares them. The caller binds those that are surfaces.
        """
        given, bound = dict(uniforms), []
        for name, value in parameters:
            if not isinstance(value, tuple):
                bound.append(name)
                if name in self._uniforms:
                    raise ShaderError(
                        f"{name!r} is given a picture, so the program must declare it as a sampler2D; "
                        f"it can have {len(_USER_UNITS)} of its own"
                    )
            elif name in self._uniforms:
                given[name] = value
        for name in self.samplers:
            if name not in bound:
                raise ShaderError(
                    f"the sampler {name!r} has no picture; give it a texture in an effect or a filter, "
                    f"or an attachment among a frame graph's parameters"
                )
        for name in self._users:
            _, size, kind = self._uniforms[name]
            given.setdefault(name, (0.0,) * (size * _setter(name, kind)[1]))
        for name, values in given.items():
            self.set(name, values)

    def delete(self) -> None:
        GL.glDeleteProgram(self.name)

    def _attach(self, kind: int, stage: str, source: str) -> None:
        shader = GL.glCreateShader(kind)
        try:
            GL.glShaderSource(shader, source.encode("ascii", "replace").decode())
            GL.glCompileShader(shader)
            if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS):
                log = _text(GL.glGetShaderInfoLog(shader))
                line = re.search(r"\d+[:(](\d+)", log)
                raise ShaderError(f"the {stage} program did not compile{f' at line {line[1]}' if line else ''}:\n{log}")
            GL.glAttachShader(self.name, shader)
        finally:
            GL.glDeleteShader(shader)


@cache
def _setter(name: str, kind: int) -> tuple[str, int]:
    for stem, suffix in (("FLOAT", "fv"), ("INT", "iv"), ("BOOL", "iv")):
        for width in range(1, 5):
            if kind == getattr(GL, f"GL_{stem}_VEC{width}" if width > 1 else f"GL_{stem}"):
                return f"glUniform{width}{suffix}", width
    for side in (2, 3, 4):
        if kind == getattr(GL, f"GL_FLOAT_MAT{side}"):
            return f"glUniformMatrix{side}fv", side * side
    raise ShaderError(
        f"the uniform {name!r} must be a float, int, bool, vector or square matrix; samplers are built in"
    )


def _text(value: bytes | str) -> str:
    return (value.decode(errors="replace") if isinstance(value, bytes) else value).strip()


class Programs:
    """The programs of one context. The least recently used go when there are too many."""

    def __init__(self, state: State, is_es: bool) -> None:
        self._state, self._is_es = state, is_es
        self._programs: OrderedDict[object, Program | ShaderError] = OrderedDict()

    def for_entries(
        self, flags: int, mesh: bool, user_depth: bool, material: MaterialKey, outputs: int = 0, tint: Tint = Tint.NONE
    ) -> Program:
        layers = tuple([(layer.combine, layer.radial) for layer in material.layers])
        blend = material.blend if material.blend in SHADED_BLENDS else None
        key = flags, mesh, user_depth, layers, material.vertex_program, material.fragment_program, outputs, tint, blend
        return self._use(key, self._programs.get(key) or self._compile(*entry_sources(*key)))

    def for_filter(self, fragment: str, mesh: bool = False) -> Program:
        key = fragment, mesh
        return self._use(key, self._programs.get(key) or self._compile(*filter_sources(*key)))

    def for_compute(self, source: str) -> Program:
        return self._use(source, self._programs.get(source) or self._compile(source))

    def _compile(self, *sources: str) -> Program | ShaderError:
        self._state.forget()
        if len(self._programs) >= _MAX_PROGRAMS and isinstance(old := self._programs.popitem(last=False)[1], Program):
            old.delete()
        try:
            return Program(*(map(for_es, sources) if self._is_es else sources))
        except ShaderError as error:
            return ShaderError(*error.args)

    def _use(self, key: object, program: Program | ShaderError) -> Program:
        self._programs[key] = program
        self._programs.move_to_end(key)
        if isinstance(program, ShaderError):
            raise ShaderError(*program.args)
        self._state.set("glUseProgram", program.name)
        return program
