"""The retained half of the draw cache: which shading group and which passes each look belongs to.

    pass  ->  shading group (a `Pipeline` and a texture)  ->  call (an entry's row)

An entry refers to a look, and all that sorting needs from a look is worked out once, here, into columns.
So updating, hiding, restoring or removing a call of any kind is a write to one row, with no list to
search. The final choice of pass waits for the frame, since opacity, transform and clip all bear on it.
"""

from __future__ import annotations

import numpy as np

from ..geometry import IDENTITY
from ..resources.material import PLAIN, Blend, Combine, Look, TextureFilter, Wrap
from ..resources.texture import Pixels
from ..table import Pool, column_of

# Looks that end a sublist, as bits
VERTEX_PROGRAM, DEPTH_TEST, BACKDROP = 1, 2, 4
WRAPS = tuple(Wrap)


class Images(Pool[Pixels]):
    extent = column_of(np.int32, (0, 0))
    fixed = column_of(bool)

    def __init__(self) -> None:
        super().__init__()
        #: The version of each streaming image that was last accounted for.
        self.streaming: dict[int, int] = {}

    def _added(self, handle: int, item: Pixels) -> None:
        self.extent[:, handle] = item.width, item.height
        self.fixed[handle] = item.fixed
        if item.streaming:
            self.streaming[handle] = item.version

    def _dropped(self, handle: int) -> None:
        self.streaming.pop(handle, None)


class Looks(Pool[Look]):
    """Interned looks. Handle 0 is the plain look, and so is pipeline 0."""

    #: What needs its own GL state. A single modulating layer does not: its image goes with the entry.
    pipeline = column_of(np.int32)
    image = column_of(np.int32, -1)
    #: Every image that the look reads, for damage from streaming textures.
    images_read = column_of(np.int32, (-1, -1, -1, -1))
    opaque = column_of(bool)
    barrier = column_of(np.uint8)
    nearest = column_of(bool)
    mipmap = column_of(bool)
    wrap = column_of(np.uint8)
    #: Texture coordinates need `transform` or `radial`.
    warped = column_of(bool)
    transform = column_of(float, IDENTITY)
    radial = column_of(bool)

    def __init__(self) -> None:
        super().__init__()
        self.images = Images()
        self.pipelines = Pool[Look]()
        plain = self.intern(PLAIN)
        self.users[plain] = 1

    def barriers(self) -> int:
        """The barrier bits of all looks together."""
        return int(np.bitwise_or.reduce(self.barrier[: self.size]))

    def sweep(self) -> None:
        version = self.version
        super().sweep()
        if version != self.version:
            self.images.sweep()
            self.pipelines.sweep()

    def _added(self, handle: int, item: Look) -> None:
        layers = item.layers
        for index, layer in enumerate(layers):
            image = self.images_read[index, handle] = self.images.intern(layer.pixels)
            self.images.users[image] += 1
        state = item._replace(backdrop=())
        programs = item.fragment_program or item.vertex_program
        if len(layers) == 1 and layers[0].combine is Combine.MODULATE and not programs:
            layer, state = layers[0], state._replace(layers=())
            self.image[handle] = self.images_read[0, handle]
            self.nearest[handle] = layer.filter is TextureFilter.NEAREST
            self.mipmap[handle] = layer.filter is TextureFilter.MIPMAP and layer.pixels.fixed
            self.wrap[handle] = WRAPS.index(layer.wrap)
            if layer.radial or layer.transform != IDENTITY:
                self.warped[handle], self.radial[handle], self.transform[:, handle] = (
                    True,
                    layer.radial,
                    layer.transform,
                )
        pipeline = self.pipeline[handle] = self.pipelines.intern(state)
        self.pipelines.users[pipeline] += 1
        barrier = (
            VERTEX_PROGRAM * bool(item.vertex_program) | DEPTH_TEST * item.depth_test | BACKDROP * bool(item.backdrop)
        )
        self.barrier[handle] = barrier
        solid = all(layer.pixels.opaque for layer in layers)
        self.opaque[handle] = solid and item.blend is Blend.OVER and not item.fragment_program and not barrier

    def _dropped(self, handle: int) -> None:
        self.pipelines.users[self.pipeline[handle]] -= 1
        self.images.count(self.images_read[:, handle], -1)
