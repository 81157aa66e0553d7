"""Watches the GL calls for what the specification leaves undefined and llvmpipe forgives."""

import subprocess
from importlib import import_module

import numpy as np

from renderlist.gl.api import GL
from renderlist.gl.device import Device

_SUFFIXES = {GL.GL_VERTEX_SHADER: "vert", GL.GL_FRAGMENT_SHADER: "frag", GL.GL_COMPUTE_SHADER: "comp"}
_DRAW = GL.GL_DRAW_FRAMEBUFFER


def integer(name):
    return int(GL.glGetIntegerv(name))


def attached(point):
    return int(GL.glGetFramebufferAttachmentParameteriv(_DRAW, point, GL.GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME))


def has_attachment(point):
    return bool(GL.glGetFramebufferAttachmentParameteriv(_DRAW, point, GL.GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE))


class Strict:
    """Checks each draw call, and fills each new or recycled target with `garbage`, as a GPU's memory would be."""

    def __init__(self, monkeypatch):
        self.garbage = 0
        #: Each shader that ran, as a file suffix and its source.
        self.shaders = set()
        later = import_module("OpenGL.raw.GL.VERSION.GL_4_3")
        for module, name in ((GL, "glDrawElements"), (GL, "glDrawArrays"), (later, "glMultiDrawElementsIndirect")):
            monkeypatch.setattr(module, name, self._after(self._check_draw, getattr(module, name)))
        monkeypatch.setattr(GL, "glDispatchCompute", self._after(self._note_program, GL.glDispatchCompute))
        new_target = Device._new_target
        monkeypatch.setattr(Device, "_new_target", lambda *given: self._fill_with_garbage(new_target(*given)))

    def validate(self, folder):
        """Compile every shader that ran with Khronos's reference compiler."""
        for number, (suffix, source) in enumerate(self.shaders):
            (folder / f"{number}.{suffix}").write_bytes(source)
        done = subprocess.run(["glslangValidator", "--quiet", *folder.iterdir()], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout

    @staticmethod
    def _after(check, function):
        def call(*arguments):
            check()
            return function(*arguments)

        return call

    def _fill_with_garbage(self, target):
        target.edit()
        data = np.full((target.height, target.width, 4), self.garbage, np.uint8)
        GL.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, 0, 0, *data.shape[1::-1], GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, data)
        return target

    def _note_program(self):
        program = integer(GL.GL_CURRENT_PROGRAM)
        self.shaders.update(
            (_SUFFIXES[int(GL.glGetShaderiv(shader, GL.GL_SHADER_TYPE))], GL.glGetShaderSource(shader))
            for shader in GL.glGetAttachedShaders(program)
        )
        return program

    def _check_draw(self):
        program = self._note_program()
        assert integer(GL.GL_VERTEX_ARRAY_BINDING), "no vertex array is bound"
        assert GL.glCheckFramebufferStatus(_DRAW) == GL.GL_FRAMEBUFFER_COMPLETE
        assert has_attachment(GL.GL_DEPTH_ATTACHMENT) or not GL.glIsEnabled(GL.GL_DEPTH_TEST), "no depth to test"
        GL.glGetVertexAttribiv(0, GL.GL_VERTEX_ATTRIB_ARRAY_ENABLED, (is_mesh := np.zeros(1, np.int32)).ctypes.data)
        assert has_attachment(GL.GL_DEPTH_ATTACHMENT) or not is_mesh, "a mesh's edges would depend on the target's past"
        points = [GL.GL_COLOR_ATTACHMENT0 + index for index in range(4)]
        written = {attached(point) for point in points if has_attachment(point)}
        active, unit = integer(GL.GL_ACTIVE_TEXTURE), np.zeros(1, np.int32)
        for index in range(GL.glGetProgramiv(program, GL.GL_ACTIVE_UNIFORMS)):
            name, _, kind = GL.glGetActiveUniform(program, index)
            if kind == GL.GL_SAMPLER_2D:
                GL.glGetUniformiv(program, GL.glGetUniformLocation(program, name), unit)
                assert unit[0] < 16, "OpenGL 3.3 promises 16 texture units"
                GL.glActiveTexture(GL.GL_TEXTURE0 + int(unit[0]))
                _check_texture(name, written)
        GL.glActiveTexture(active)


def _check_texture(name, written):
    texture, sampler, smaller = integer(GL.GL_TEXTURE_BINDING_2D), integer(GL.GL_SAMPLER_BINDING), np.zeros(1, np.int32)
    assert texture and sampler, f"{name} has nothing to read"
    assert texture not in written, f"{name} reads what is being drawn"
    GL.glGetSamplerParameteriv(sampler, GL.GL_TEXTURE_MIN_FILTER, smaller)
    last = 0 if smaller[0] in (GL.GL_NEAREST, GL.GL_LINEAR) else max(_size(0)).bit_length() - 1
    assert min(_size(last)), f"{name} lacks level {last}"


def _size(level):
    sides = GL.GL_TEXTURE_WIDTH, GL.GL_TEXTURE_HEIGHT
    return [int(GL.glGetTexLevelParameteriv(GL.GL_TEXTURE_2D, level, side)) for side in sides]
