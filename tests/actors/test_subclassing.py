import copy
from typing import Generic, TypeVar

import pytest

import clutterpy as cp

T = TypeVar("T")


def test_a_subclass_can_be_generic():
    class Holder(cp.Actor, Generic[T]):
        pass

    assert Holder[int](x=3).x == 3


def test_a_class_attribute_cannot_hide_a_property():
    with pytest.raises(cp.UsageError, match=r"Card\.background_color hides a property"):

        class Card(cp.Actor):
            background_color = "red"


@pytest.mark.parametrize("use", [lambda actor: actor.opacity, lambda actor: setattr(actor, "x", 1)])
def test_a_property_used_before_the_base_class_is_made_says_so(use):
    class Hasty(cp.Actor):
        def __init__(self):
            use(self)

    with pytest.raises(cp.Error, match=r"Hasty\.__init__ must call super"):
        Hasty()


def test_a_copy_that_would_be_the_same_actor_is_refused():
    with pytest.raises(cp.UsageError, match="cannot be copied"):
        copy.copy(cp.Actor())
