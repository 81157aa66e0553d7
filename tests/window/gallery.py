"""Compares each page of the gallery in a window with a headless one: `python -m tests.window.gallery`."""

import sys

import numpy as np

import clutterpy as cp
from clutterpy import widgets as w
from tests.conftest import ROOT


def pages(stage):
    (tabs,) = (actor for actor in stage.walk() if isinstance(actor, w.Tabs))
    stage.scale_factor = 1
    for index in range(len(tabs.pages)):
        tabs.index = index
        cp.wait_for_images(stage)
        stage.update()
        stage.dispatch(cp.LeaveEvent(0, 0))  # the real pointer may be over the window
        stage.advance(1)
        yield index, stage.snapshot()


def main():
    sys.path.insert(0, str(ROOT / "demos"))
    from gallery import build

    with build() as headless, build() as stage:
        expected = dict(pages(headless))
        stage.show()
        for name, picture in pages(stage):
            wrong = np.any(picture != expected[name], axis=2).sum()
            print(f"Page {name + 1}: {wrong} pixels differ")
            assert not wrong
        stage.call_later(0.5, stage.hide)
        cp.run(stage)


if __name__ == "__main__":
    main()
