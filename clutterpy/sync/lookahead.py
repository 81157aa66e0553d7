"""Shapes the labels that layout is about to measure, together, when it asks for the first of them."""

from __future__ import annotations

from ..core.flags import Dirty
from ..core.node import Host, Instance
from ..text.blocks import Block, Content, lines_of
from ..text.labelled import Labelled

# Fewer labels are measured sooner one by one, and more might not stay in the cache until they are asked for.
_FEWEST, _MOST = 4, 1024


class Lookahead:
    """It goes through the host's dirty actors, and looks at each once in a frame."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self.start_over()

    def start_over(self, recorded: list[Instance] | None = None) -> None:
        """While dirty actors are being `recorded`, they are no longer the host's. Plain leaves are measured then."""
        self._recorded, self._passed = recorded, 0

    def line_of(self, content: Content) -> Block | None:
        """The content as one line, or None if it must be laid out on its own."""
        dirty, contents = self._recorded or self._host.dirty, [content]
        while self._passed < len(dirty) and len(contents) < _MOST:
            instance, self._passed = dirty[self._passed], self._passed + 1
            label = instance.node.owner
            if instance.dirty & Dirty.GEOMETRY and isinstance(label, Labelled) and (other := label._to_measure()):
                contents.append(other)
        return lines_of(contents)[0] if len(contents) > _FEWEST else None
