import pytest

import clutterpy as cp


@pytest.fixture
def show(cp_stage):
    """Fills a stage of 400 by 300 with an actor, and returns the actor."""
    cp_stage.width, cp_stage.height, cp_stage.layout = 400, 300, cp.BinLayout(x_align="fill", y_align="fill")

    def show(actor):
        cp_stage.add_child(actor)
        cp_stage.snapshot()
        return actor

    return show
