from typing import Generic, TypeVar

import clutterpy as cp

T = TypeVar("T")


def test_a_subclass_can_be_generic():
    class Holder(cp.Actor, Generic[T]):
        pass

    assert Holder[int](x=3).x == 3
