"""What a change to a user's own property puts out of date."""

from enum import IntFlag

from .node import Dirty


class Affects(IntFlag):
    """What must be done again when a `Property` of an actor changes. Combine them with `|`."""

    #: `paint` is called.
    PAINT = Dirty.PAINT
    #: `content_size` is asked.
    LAYOUT = Dirty.GEOMETRY
