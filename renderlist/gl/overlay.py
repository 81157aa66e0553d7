"""A renderer inside another program's GL context."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from operator import index

from ..base.checks import numbers
from ..base.color import TRANSPARENT, ColorLike
from ..base.errors import InvalidValueError
from ..base.geometry import Array, PixelBox
from ..base.help import describe_attributes
from ..base.options import RenderOptions
from ..graph import Node
from ..graph.resources import Attachment
from ..plan.commands import Mode
from ..scene.render_list import RenderList
from .api import GL
from .guest import GuestContext, guest_context, integers
from .renderer import Renderer
from .state import Stenciling

# A frame has its top row first, and the host's targets their bottom row.
_FLIP = """
uniform ivec2 corner;
vec4 fragment(vec2 uv) {
    return texelFetch(source0, ivec2(int(gl_FragCoord.x) - corner.x, corner.y - int(gl_FragCoord.y)), 0);
}
"""


@describe_attributes
class Overlay(Renderer):
    """A renderer that draws inside another program, the host, in whichever OpenGL context is current.

    It leaves that context's state as it found it. Only what changed is drawn again, in a texture of its own, and `draw`
    lays that texture over the host's picture.
    """

    context: GuestContext
    """The host's context, in which the overlay was last used."""

    def __init__(
        self,
        render_list: RenderList,
        *,
        scale: float = 1.0,
        background: ColorLike = TRANSPARENT,
        options: RenderOptions | None = None,
        frame_graph: Node | None = None,
        surface_name: str | None = None,
    ) -> None:
        with self._borrowed():
            super().__init__(
                render_list,
                self.context,
                scale=scale,
                background=background,
                options=options,
                frame_graph=frame_graph,
                surface_name=surface_name,
            )

    @property
    def viewport(self) -> tuple[int, int, int, int]:
        """The host's current viewport in pixels: x and y from the bottom left, then width and height."""
        guest = guest_context()
        x, y, width, height = guest.host_viewport if guest._depth else integers(GL.GL_VIEWPORT)
        return x, y, width, height

    @contextmanager
    def _borrowed(self) -> Iterator[None]:
        """Put the host's state aside once for several calls. The host must not call GL within this."""
        self.context = guest_context()
        with self.context.borrowed():
            yield

    def draw(
        self,
        *,
        framebuffer: int | None = None,
        texture: int | None = None,
        viewport: Sequence[int] | None = None,
        blend: bool = True,
    ) -> None:
        """Draw a frame with `render`, and lay it over the host's picture with `composite`."""
        with self._borrowed():
            self.render()
            self.composite(framebuffer=framebuffer, texture=texture, viewport=viewport, blend=blend)

    def composite(
        self,
        *,
        framebuffer: int | None = None,
        texture: int | None = None,
        viewport: Sequence[int] | None = None,
        blend: bool = True,
    ) -> None:
        """Lay the last frame over the host's bound framebuffer, or over another `framebuffer` or a 2D `texture`.

        Those two are given by their OpenGL names, which are integers. The frame goes pixel for pixel into the top left
        of `viewport`. That is by default the host's viewport for the bound framebuffer, and otherwise the frame's size
        at the origin. If `blend` is false, the frame replaces what was there, with premultiplied alpha.
        """
        if framebuffer is not None and texture is not None:
            raise InvalidValueError("give a framebuffer or a texture, but not both")
        with self._borrowed():
            surface, guest = self._frame(), self.context
            if viewport is None:
                is_bound = framebuffer is None and texture is None
                viewport = guest.host_viewport if is_bound else (0, 0, surface.width, surface.height)
            x, y, width, height = map(round, numbers(viewport, 4, "viewport"))
            top, width, height = y + height, min(width, surface.width), min(height, surface.height)
            if width <= 0 or height <= 0:
                return
            device, state = self._device, self._device.state
            device.programs.for_filter(_FLIP).set("corner", (x, top - 1))
            device.bind(0, device.target(surface))
            with self._drawing_into(framebuffer, texture):
                state.set("glViewport", x, top - height, width, height)
                state.scissor(None)
                state.stencil(Stenciling.OFF)
                state.mode(Mode.BLEND if blend else Mode.REPLACE)
                state.set("glBindVertexArray", device.quads)
                GL.glDrawArrays(GL.GL_TRIANGLE_STRIP, 0, 4)
            self.stats.pixels_presented += width * height

    def render(self, *, draft: bool = False) -> bool:
        with self._borrowed():
            return super().render(draft=draft)

    def read(self, attachment: Attachment | None = None) -> Array:
        with self._borrowed():
            return super().read(attachment)

    def present(self, box: PixelBox | None = None) -> None:
        with self._borrowed():
            super().present(box)

    @contextmanager
    def _drawing_into(self, framebuffer: int | None, texture: int | None) -> Iterator[None]:
        state, guest, role = self._device.state, self.context, GL.GL_DRAW_FRAMEBUFFER
        if texture is None:
            name = guest.host_framebuffer if framebuffer is None else _name(framebuffer, "framebuffer")
            if name and not GL.glIsFramebuffer(name):
                raise InvalidValueError(f"the current GL context has no framebuffer {name}")
            state.framebuffer(role, name)
            _check_complete(f"the framebuffer {name}")
            yield
            return
        if not GL.glIsTexture(name := _name(texture, "texture")):
            raise InvalidValueError(f"the current GL context has no texture {name}")
        state.framebuffer(role, guest.spare_framebuffer)
        try:
            GL.glFramebufferTexture2D(role, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, name, 0)
        except GL.GLError as error:
            raise InvalidValueError(f"the texture {name} is not a GL_TEXTURE_2D") from error
        try:
            _check_complete(f"the texture {name}")
            yield
        finally:  # or the host could not free it
            GL.glFramebufferTexture2D(role, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, 0, 0)

    def _can_compute(self) -> bool:
        """The GPU table binds buffers and images that are not put back."""
        return False


def _name(value: int, what: str) -> int:
    try:
        return index(value)
    except TypeError:
        raise InvalidValueError(f"{what} must be a GL name, such as `.glo` or `.id`, not {value!r}") from None


def _check_complete(what: str) -> None:
    if (status := GL.glCheckFramebufferStatus(GL.GL_DRAW_FRAMEBUFFER)) != GL.GL_FRAMEBUFFER_COMPLETE:
        raise InvalidValueError(f"{what} cannot be drawn into: its status is {status:#06x}")
