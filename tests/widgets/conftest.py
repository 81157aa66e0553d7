import pytest

import clutterpy as cp
from clutterpy import testing
from clutterpy.widgets import Column
from clutterpy.widgets.style.styler import Styler


@pytest.fixture
def show(cp_stage):
    """Puts widgets on the stage, one below the other, and returns the first."""

    def show(*widgets, **properties):
        cp_stage.add_child(Column(*widgets, x=10, y=10, align="start", **properties))
        return widgets[0]

    return show


@pytest.fixture
def variable(cp_stage):
    def variable(name):
        return next(each for each in cp_stage.walk() if hasattr(each, "variable")).variable(name)

    return variable


@pytest.fixture
def restyles(cp_stage):
    """Counts the actors whose style a call looks up."""

    def restyles(change):
        styler = Styler.of(cp_stage)
        before = styler.visits
        change()
        return styler.visits - before

    return restyles


@pytest.fixture
def scene(cp_environment):
    """Makes white stages, each with a driver, and destroys them afterwards."""
    made = []

    def make(width, height, *children, **properties):
        made.append(cp.Stage(width, height, children=list(children), **{"background_color": "white", **properties}))
        made[-1].update()
        return made[-1], testing.Driver(made[-1])

    yield make
    for stage in made:
        if not stage.is_destroyed:
            stage.destroy()
