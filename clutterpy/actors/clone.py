"""An actor that shows another."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from ..actor import Actor
from ..core.checks import instance_of, optional
from ..core.properties import with_defaults
from ..layout.sizes import natural_size
from ..sync import tree_edits as tree


class Clone(Actor):
    """Shows `source` and its children, live, scaled to the clone's size. That is by default the source's natural one.

    The source's clip and effects apply; its position, transform, opacity and visibility do not. It may be
    hidden, on no stage, or a clone itself. A pick finds the clone, never the source's children.
    """

    __slots__ = ()

    def __init__(self, source: Actor | None = None, **properties: Unpack[CloneKeywords]) -> None:
        super().__init__(**with_defaults(properties, source=source))

    @property
    def source(self) -> Actor | None:
        """The actor that it shows.

        This becomes None when that is destroyed, and one that would make a cycle is refused.
        """
        return None if self._node.source is None else self._node.source.owner

    @source.setter
    def source(self, source: Actor | None) -> None:
        self._node.check_usable()
        source = optional(instance_of(Actor))(source, "source")
        tree.set_source(self._node, None if source is None else source._node)

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        return (0.0, 0.0) if self._node.source is None else natural_size(self._node.source)


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..actor import ActorKeywords

    class CloneKeywords(ActorKeywords, total=False):
        pass
else:
    CloneKeywords = dict
