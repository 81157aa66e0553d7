"""Drawing with no display."""

from __future__ import annotations

from renderlist import RenderList
from renderlist.gl import Renderer, headless_context


class Headless:
    """Where a stage's frames go while it has no window. The context is shared, and frees the renderer's objects."""

    def __init__(self, render_list: RenderList) -> None:
        self.renderer = Renderer(render_list)

    def use(self, render_list: RenderList) -> None:
        self.renderer = Renderer(render_list)

    def present(self) -> None:
        """There is nowhere to show the frame."""


def describe_gl() -> tuple[str, str]:
    """The version and the renderer that headless stages draw with."""
    context = headless_context()
    return context.version, context.renderer
