"""Drawing with no display."""

from __future__ import annotations

from renderlist import Color, RenderList
from renderlist.base.geometry import Array
from renderlist.gl import Renderer, headless_context


class Headless:
    """Where a stage's frames go while it has no window. The context is shared, and frees the renderer's objects."""

    def __init__(self, render_list: RenderList) -> None:
        self.renderer = Renderer(render_list)

    def use(self, render_list: RenderList) -> None:
        self.renderer = Renderer(render_list)

    def present(self) -> None:
        """There is nowhere to show the frame."""


def picture_of(render_list: RenderList, beside: Renderer, scale: float, background: Color) -> Array:
    """The pixels of a list, drawn once. Another program's context, as an overlay has, is left alone."""
    context = beside.context if type(beside) is Renderer else None
    return Renderer(render_list, context, scale=scale, background=background).snapshot()


def describe_gl() -> tuple[str, str]:
    """The version and the renderer that headless stages draw with."""
    context = headless_context()
    return context.version, context.renderer
