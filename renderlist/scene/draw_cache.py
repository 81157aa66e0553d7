"""The retained half of the draw cache: which shading group and which passes each material belongs to.

    pass  ->  shading group (a `Pipeline` and a texture)  ->  call (an entry's row)

An entry refers to a `MaterialKey`. What sorting needs from a key is computed once, here, and kept in columns.
So updating, hiding, restoring or removing a call of any kind is a write to one row, with no list to
search. The final choice of pass waits for the frame, since opacity, transform and clip all bear on it.
"""

from __future__ import annotations

import numpy as np

from ..base.geometry import IDENTITY, Array, which
from ..base.table import Pool, column_of
from ..resources.material import (
    PLAIN,
    Blend,
    Combine,
    Keys,
    LayerState,
    MaterialKey,
    TextureFilter,
    TextureWrap,
    with_pass,
)
from ..resources.texture import Pixels

# The traits of a material, as bits. The first three end a sublist.
VERTEX_PROGRAM, DEPTH_TEST, BACKDROP, FRAGMENT_PROGRAM, OWN_PIPELINE, IMAGE, WARPED, ODD_SAMPLING = (
    1 << bit for bit in range(8)
)
BARRIERS = VERTEX_PROGRAM | DEPTH_TEST | BACKDROP
PROGRAMS = VERTEX_PROGRAM | FRAGMENT_PROGRAM
WRAPS = tuple(TextureWrap)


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


class Materials(Pool[MaterialKey]):
    """Interned material keys. Handle 0 is the plain material, and so is pipeline 0."""

    #: The part that needs its own GL state. A single modulating layer needs none: the entry carries its image.
    pipeline = column_of(np.intp)
    image = column_of(np.intp, -1)
    #: Every image that the material reads, for damage from streaming textures.
    images_read = column_of(np.int32, (-1, -1, -1, -1))
    opaque = column_of(bool)
    trait = column_of(np.uint8)
    nearest = column_of(bool)
    mipmap = column_of(bool)
    wrap = column_of(np.uint8)
    transform = column_of(float, IDENTITY)
    radial = column_of(bool)
    #: It is a glyph, which the next text may well show again.
    lingers = column_of(bool)

    def __init__(self) -> None:
        super().__init__()
        self.images = Images()
        self.pipelines = Pool[MaterialKey]()
        #: For each material that has techniques: their keys, and the keys and material of each of their passes.
        self.techniques: dict[int, list[tuple[Keys, list[tuple[Keys, int]]]]] = {}
        #: The materials whose colour depends on what is behind them, and how far round a pixel each looks.
        self.readers: dict[int, float] = {}
        self._traits = -1, 0
        self._image_handles: dict[Pixels, int] = {}
        plain = self.intern(PLAIN)
        self.users[plain] = 1

    def image_handle(self, pixels: Pixels) -> int:
        """The material that shows a picture with default settings. This common case avoids making and hashing a key."""
        return self._image_handles.get(pixels) or self.intern(MaterialKey((LayerState(pixels),)))

    def image_key(self, pixels: Pixels) -> MaterialKey:
        handle = self._image_handles.get(pixels)
        return self.items[handle] if handle else MaterialKey((LayerState(pixels),))

    def traits(self) -> int:
        """The traits of all materials together. A frame skips the steps for those that no material has."""
        if self._traits[0] != self.version:
            self._traits = self.version, int(np.bitwise_or.reduce(self.trait[: self.size]))
        return self._traits[1]

    def reading(self, rewritten: list[int]) -> Array:
        """Which materials read these streaming images. Whether they are opaque is brought up to date."""
        reads = (self.images_read[:, :, None] == rewritten).any((0, 2))
        for handle in which(reads[: self.size]).tolist():
            self.opaque[handle] = _is_opaque(self.items[handle])
        return np.asarray(reads)

    def sweep_sparingly(self) -> int:
        """`sweep`, unless only glyphs are unused, and fewer than are used. Returns how many are kept."""
        unused = which((self.users == 0) & (self.serial != 0))
        if np.count_nonzero(self.lingers[unused]) == len(unused) <= np.count_nonzero(self.lingers) // 2:
            return len(unused)
        self.sweep()
        return 0

    def sweep(self) -> None:
        version = self.version
        super().sweep()
        if version != self.version:
            super().sweep()  # again, for the passes of the materials just dropped
            self.images.sweep()
            self.pipelines.sweep()

    def _added(self, handle: int, item: MaterialKey) -> None:
        layers = item.layers
        if layers and item == MaterialKey((LayerState(layers[0].pixels),)):
            return self._added_image(handle, layers[0].pixels)
        for index, layer in enumerate(layers):
            image = self.images_read[index, handle] = self.images.intern(layer.pixels)
            self.images.users[image] += 1
        trait = VERTEX_PROGRAM * bool(item.vertex_program) | FRAGMENT_PROGRAM * bool(item.fragment_program)
        trait |= DEPTH_TEST * item.depth_test | BACKDROP * bool(item.backdrop)
        if item.backdrop or item.blend not in (Blend.OVER, Blend.ERASE):
            self.readers[handle] = sum(each.outset for each in item.backdrop)
        state = item._replace(backdrop=(), techniques=()) if item.backdrop or item.techniques else item
        if len(layers) == 1 and layers[0].combine is Combine.MODULATE and not trait & PROGRAMS:
            layer, state = layers[0], MaterialKey((), *state[1:])
            trait |= IMAGE
            self.image[handle] = image
            if layer.radial or layer.transform != IDENTITY:
                trait |= WARPED
                self.radial[handle], self.transform[:, handle] = layer.radial, layer.transform
            elif layer.filter is TextureFilter.MIPMAP:
                self.mipmap[handle] = layer.pixels.fixed
            if layer.radial or layer.filter is TextureFilter.NEAREST or layer.wrap is not TextureWrap.CLAMP:
                trait |= ODD_SAMPLING
                self.nearest[handle], self.wrap[handle] = layer.filter is TextureFilter.NEAREST, WRAPS.index(layer.wrap)
        pipeline = self.pipeline[handle] = self.pipelines.intern(state)
        self.pipelines.users[pipeline] += 1
        self.trait[handle], self.opaque[handle] = trait | OWN_PIPELINE * bool(pipeline), _is_opaque(item)
        if item.techniques:
            self.techniques[handle] = [
                (technique.keys, [(each.keys, self.intern(with_pass(item, each))) for each in technique.passes])
                for technique in item.techniques
            ]
            self._count_passes(self.techniques[handle], 1)

    def _added_image(self, handle: int, pixels: Pixels) -> None:
        """What `_added` comes to for a picture with default settings, as each of a new size's glyphs is."""
        image = self.image[handle] = self.images_read[0, handle] = self.images.intern(pixels)
        self.images.users[image] += 1
        self.pipelines.users[0] += 1
        self.trait[handle], self.opaque[handle], self.mipmap[handle] = IMAGE, pixels.opaque, pixels.fixed
        self._image_handles[pixels] = handle

    def _count_passes(self, techniques: list[tuple[Keys, list[tuple[Keys, int]]]], change: int) -> None:
        self.count(np.array([material for _, passes in techniques for _, material in passes]), change)

    def _dropped(self, handle: int) -> None:
        if self.image[handle] >= 0:
            self._image_handles.pop(self.images.items[int(self.image[handle])], None)
        self.pipelines.users[self.pipeline[handle]] -= 1
        for image in self.images_read[:, handle].tolist():
            if image >= 0:
                self.images.users[image] -= 1
        if handle in self.readers:
            del self.readers[handle]
        if handle in self.techniques:
            self._count_passes(self.techniques.pop(handle), -1)


def _is_opaque(key: MaterialKey) -> bool:
    is_special = key.vertex_program or key.fragment_program or key.depth_test or key.backdrop
    return key.blend is Blend.OVER and not is_special and all(layer.pixels.opaque for layer in key.layers)
