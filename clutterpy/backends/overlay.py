"""Drawing in a GL context that belongs to another program."""

from __future__ import annotations

from renderlist import RenderList
from renderlist.gl import Overlay


class Guest:
    """Where a stage's frames go while it is an overlay."""

    def __init__(self, render_list: RenderList) -> None:
        self.renderer = Overlay(render_list)

    def use(self, render_list: RenderList) -> None:
        self.renderer = Overlay(render_list)

    def present(self) -> None:
        """The host says when and where."""
