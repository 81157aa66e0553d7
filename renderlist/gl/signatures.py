"""The C types of the OpenGL functions that the renderer calls. One that is missing here works too, but slowly."""

from __future__ import annotations

from ctypes import c_bool, c_char_p, c_double, c_float, c_int, c_ssize_t, c_uint, c_void_p
from typing import Any, ClassVar

import numpy as np


class Data(c_void_p):
    """A pointer argument: an array, an address, an offset into a buffer, or None."""

    #: What the array is converted to, if anything.
    dtype: ClassVar[type | None] = None
    #: Keeps a converted array alive during the call.
    array: object

    @classmethod
    def from_param(cls, value: Any) -> Any:
        if isinstance(value, np.ndarray | list | tuple):
            array = np.ascontiguousarray(value, cls.dtype)
            pointer = cls(array.ctypes.data)
            pointer.array = array
            return pointer
        return c_void_p.from_param(value)


class Floats(Data):
    dtype = np.float32


class Ints(Data):
    dtype = np.int32


class Names(Data):
    dtype = np.uint32


#: The kinds of object that `glGen...` makes and `glDelete...` deletes.
OBJECTS = "Buffers", "Framebuffers", "Renderbuffers", "Samplers", "Textures", "VertexArrays"

_QUESTIONS = "glIsEnabled", "glIsFramebuffer", "glIsProgram", "glIsTexture", "glIsVertexArray"

#: The types of the arguments. An enum or the name of an object is a `c_uint`.
ARGUMENTS: dict[str, tuple[Any, ...]] = {
    **{f"gl{verb}{kind}": (c_int, Names) for verb in ("Gen", "Delete") for kind in OBJECTS},
    **{f"glUniform{width}f": (c_int, *[c_float] * width) for width in (1, 2, 3, 4)},
    **{f"glUniform{width}i": (c_int, *[c_int] * width) for width in (1, 2, 3, 4)},
    **{f"glUniform{width}fv": (c_int, c_int, Floats) for width in (1, 2, 3, 4)},
    **{f"glUniform{width}iv": (c_int, c_int, Ints) for width in (1, 2, 3, 4)},
    **{f"glUniformMatrix{side}fv": (c_int, c_int, c_bool, Floats) for side in (2, 3, 4)},
    **dict.fromkeys(_QUESTIONS, (c_uint,)),
    "glActiveTexture": (c_uint,),
    "glAttachShader": (c_uint, c_uint),
    "glBindBuffer": (c_uint, c_uint),
    "glBindBufferBase": (c_uint, c_uint, c_uint),
    "glBindFramebuffer": (c_uint, c_uint),
    "glBindImageTexture": (c_uint, c_uint, c_int, c_bool, c_int, c_uint, c_uint),
    "glBindRenderbuffer": (c_uint, c_uint),
    "glBindSampler": (c_uint, c_uint),
    "glBindTexture": (c_uint, c_uint),
    "glBindVertexArray": (c_uint,),
    "glBlendEquation": (c_uint,),
    "glBlendEquationSeparate": (c_uint, c_uint),
    "glBlendFunc": (c_uint, c_uint),
    "glBlendFuncSeparate": (c_uint,) * 4,
    "glBlitFramebuffer": (*[c_int] * 8, c_uint, c_uint),
    "glBufferData": (c_uint, c_ssize_t, Data, c_uint),
    "glBufferSubData": (c_uint, c_ssize_t, c_ssize_t, Data),
    "glCheckFramebufferStatus": (c_uint,),
    "glClear": (c_uint,),
    "glClearColor": (c_float,) * 4,
    "glClearDepth": (c_double,),
    "glClearDepthf": (c_float,),
    "glClearStencil": (c_int,),
    "glClearTexSubImage": (c_uint, *[c_int] * 7, c_uint, c_uint, c_char_p),
    "glClipControl": (c_uint, c_uint),
    "glColorMask": (c_bool,) * 4,
    "glCompileShader": (c_uint,),
    "glCreateProgram": (),
    "glCreateShader": (c_uint,),
    "glDeleteProgram": (c_uint,),
    "glDeleteShader": (c_uint,),
    "glDepthFunc": (c_uint,),
    "glDepthMask": (c_bool,),
    "glDepthRange": (c_double, c_double),
    "glDepthRangef": (c_float, c_float),
    "glDisable": (c_uint,),
    "glDispatchCompute": (c_uint,) * 3,
    "glDrawArrays": (c_uint, c_int, c_int),
    "glDrawBuffers": (c_int, Names),
    "glDrawElements": (c_uint, c_int, c_uint, c_void_p),
    "glEnable": (c_uint,),
    "glEnableVertexAttribArray": (c_uint,),
    "glFinish": (),
    "glFlush": (),
    "glFramebufferRenderbuffer": (c_uint,) * 4,
    "glFramebufferTexture2D": (c_uint, c_uint, c_uint, c_uint, c_int),
    "glGenerateMipmap": (c_uint,),
    "glGetActiveUniform": (c_uint, c_uint, c_int, *[c_void_p] * 4),
    "glGetError": (),
    "glGetFloatv": (c_uint, c_void_p),
    "glGetIntegerv": (c_uint, c_void_p),
    "glGetProgramInfoLog": (c_uint, c_int, c_void_p, c_void_p),
    "glGetProgramiv": (c_uint, c_uint, c_void_p),
    "glGetShaderInfoLog": (c_uint, c_int, c_void_p, c_void_p),
    "glGetShaderiv": (c_uint, c_uint, c_void_p),
    "glGetString": (c_uint,),
    "glGetUniformLocation": (c_uint, c_char_p),
    "glGetVertexAttribiv": (c_uint, c_uint, c_void_p),
    "glLinkProgram": (c_uint,),
    "glMemoryBarrier": (c_uint,),
    "glPixelStorei": (c_uint, c_int),
    "glPolygonMode": (c_uint, c_uint),
    "glReadPixels": (*[c_int] * 4, c_uint, c_uint, Data),
    "glRenderbufferStorage": (c_uint, c_uint, c_int, c_int),
    "glSamplerParameteri": (c_uint, c_uint, c_int),
    "glScissor": (c_int,) * 4,
    "glShaderSource": (c_uint, c_int, c_void_p, c_void_p),
    "glStencilFunc": (c_uint, c_int, c_uint),
    "glStencilFuncSeparate": (c_uint, c_uint, c_int, c_uint),
    "glStencilMaskSeparate": (c_uint, c_uint),
    "glStencilOp": (c_uint,) * 3,
    "glStencilOpSeparate": (c_uint,) * 4,
    "glTexImage2D": (c_uint, *[c_int] * 5, c_uint, c_uint, Data),
    "glTexParameteri": (c_uint, c_uint, c_int),
    "glTexSubImage2D": (c_uint, *[c_int] * 5, c_uint, c_uint, Data),
    "glUseProgram": (c_uint,),
    "glVertexAttribDivisor": (c_uint, c_uint),
    "glVertexAttribPointer": (c_uint, c_int, c_uint, c_bool, c_int, c_void_p),
    "glViewport": (c_int,) * 4,
}

#: The type of the result, where there is one.
RESULTS: dict[str, Any] = {
    **dict.fromkeys(_QUESTIONS, c_bool),
    "glCheckFramebufferStatus": c_uint,
    "glCreateProgram": c_uint,
    "glCreateShader": c_uint,
    "glGetError": c_uint,
    "glGetString": c_char_p,
    "glGetUniformLocation": c_int,
}
