"""Drawing with no display."""

from __future__ import annotations

from renderlist import RenderList
from renderlist.gl import Renderer, headless_context


class Headless:
    def __init__(self, render_list: RenderList) -> None:
        self.renderer = Renderer(render_list)

    def present(self) -> None:
        """There is nowhere to show the frame."""

    def close(self) -> None:
        """The context is shared, and takes back the renderer's objects by itself."""


def describe_gl() -> tuple[str, str]:
    """The version and the renderer that headless stages draw with."""
    context = headless_context()
    return context.version, context.renderer
