import pytest

import renderlist as rl
from renderlist.gl import Renderer


class Board:
    """A render list on white, with its painter and renderer."""

    def __init__(self, width=100, height=100, on_scrap=None, **settings):
        self.list = rl.RenderList(width, height, on_scrap=on_scrap)
        self.painter = rl.Painter(self.list)
        self.renderer = Renderer(self.list, **{"background": "white", **settings})

    def draw(self):
        return self.renderer.snapshot()

    @property
    def stats(self):
        return self.renderer.stats


@pytest.fixture
def board():
    return Board()


@pytest.fixture
def p(board):
    return board.painter
