import numpy as np
import pytest

import clutterpy as cp


@pytest.mark.parametrize("kind", [np.float16, np.float32, np.int8])
def test_narrow_numpy_numbers_are_taken_without_a_warning(kind):
    assert cp.Actor(x=kind(3)).x == 3


def test_a_colour_can_be_made_from_a_string():
    assert cp.Color("red") == cp.Color("#f00") == (255, 0, 0, 255)
    for arguments in (("red", 0), (255,), ("rde",)):
        with pytest.raises(cp.InvalidValueError, match="colour"):
            cp.Color(*arguments)


def test_a_wrong_kind_of_object_is_named():
    with pytest.raises(cp.InvalidValueError, match="source must be an Actor, not 5"):
        cp.Clone(5)


def test_one_child_must_be_in_a_list():
    with pytest.raises(cp.InvalidValueError, match="a list of actors"):
        cp.Actor(children=cp.Actor())


def test_a_subclass_that_forgets_to_initialise_is_told(stage):
    class Forgetful(cp.Actor):
        def __init__(self):
            pass

    with pytest.raises(cp.UsageError, match=r"Forgetful.__init__ must call super"):
        stage.add_child(Forgetful())
