import gc
import math
import os
import weakref
from collections import Counter

import numpy as np
import pytest

import clutterpy as cp
from clutterpy.widgets import Button, Observable

#: CLUTTERPY_FULL=1 gives 50 rounds of 1,000, which takes several minutes.
ROUNDS, BUTTONS = (50, 1000) if os.environ.get("CLUTTERPY_FULL") else (6, 50)


def live_objects():
    """Those of the toolkit, but for the text caches, which are bounded and take thousands of texts to fill."""
    modules = Counter(str(type(each).__module__) for each in gc.get_objects())
    ours = [name for name in modules if name.startswith(("clutterpy", "renderlist"))]
    return sum(modules[name] for name in ours if not name.startswith("clutterpy.text"))


@pytest.mark.parametrize("ending", ["destroy", "remove"])
@pytest.mark.slow
def test_rounds_of_buttons_leave_nothing_behind(ending, cp_stage, cp_driver):
    shared, levels = Observable(True), []

    def play(turn):
        made = []
        for index in range(BUTTONS):
            button = Button(f"{turn}.{index}", x=index % 10 * 60, y=index // 10 * 4, enabled=shared)
            button.add_child(
                picture := cp.Image(np.full((12, 12, 4), (turn, index % 256, index // 256, 255), np.uint8))
            )
            button.clicked.connect(lambda button=button: button.toggle_class("primary", True))
            cp_stage.add_child(button)
            cp.PropertyTransition(button, "translation_x", 5, repeat=math.inf).start()
            made += [weakref.ref(each) for each in (button, picture, button.children[0])]
        cp_driver.click(button)
        cp_driver.wait(0.03, draw=True)
        assert len(cp_stage.animations) >= BUTTONS and cp_stage.stats.entries > 4 * BUTTONS
        busy = cp_stage.stats
        for button in cp_stage.children:
            button.destroy() if ending == "destroy" else cp_stage.remove_child(button)
        cp_driver.wait(0.03, draw=True)
        return made, busy

    for turn in range(ROUNDS):
        made, busy = play(turn)
        gc.collect()
        cp_stage.queue_redraw()
        cp_stage.update()
        assert not any(each() for each in made)
        stats = cp_stage.stats
        assert (stats.entries, cp_stage.timers, cp_stage.animations, len(shared._followers)) == (0, [], [], 0)
        levels.append((busy.gl_objects, busy.atlas_images, stats.gl_objects, stats.atlas_images, live_objects()))
    early, late = np.max(levels[: ROUNDS // 2], axis=0), np.max(levels[ROUNDS // 2 :], axis=0)
    # A digit that is new at some quarter-pixel position adds a glyph; nothing else may grow.
    assert (late - early <= (0, 40, 0, 40, 40)).all(), levels
