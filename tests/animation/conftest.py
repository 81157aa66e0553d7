import pytest

import clutterpy as cp
from clutterpy.core.signals import collect_errors


@pytest.fixture(autouse=True)
def errors():
    """What callbacks have raised. A test that expects some takes them out."""
    with collect_errors() as errors:
        yield errors
    assert not errors


@pytest.fixture
def box(stage):
    stage.add_child(box := cp.Actor(id="box", width=20, height=10, background_color="red"))
    return box
