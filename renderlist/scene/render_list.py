"""The render list: a retained tree of markers, and the entries recorded in them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..base.checks import finite, within
from ..base.errors import InvalidValueError
from ..base.help import describe_attributes
from ..base.options import RenderOptions
from ..base.table import Column
from .marker import Entry, Marker, markers_by_row
from .picking import nodes_at
from .scene import Scene


@describe_attributes
class RenderList:
    """Everything that is drawn on a stage: a tree of markers, and the primitives, or entries, recorded in them.

    A `Painter` records into it, and a `renderlist.gl.Renderer` draws it. It is kept from frame to frame.
    """

    def __init__(self, width: float, height: float, *, on_scrap: Callable[[Marker], None] | None = None) -> None:
        self._scene = Scene()
        self._root = Marker(self._scene)
        #: While `on_scrap` is being called, for each marker: its device scale, then its box that is in view.
        self._exposures: dict[Marker, list[float]] = {}
        self.on_scrap = on_scrap
        """A function that is called during a frame with each marker that must be recorded again, or None. That happens
        when the marker's images left a full atlas, or it put off work, as with `Painter.in_view`. With None, nothing is
        dropped or put off.
        """
        #: An `on_scrap`, and what does its work for many markers at once.
        self._on_scraps: tuple[object, Callable[[list[Marker]], object]] | None = None
        self.resize(width, height)

    @property
    def root(self) -> Marker:
        """The marker that all others descend from."""
        return self._root

    @property
    def width(self) -> float:
        """The width of the stage, in logical pixels."""
        return self._width

    @property
    def height(self) -> float:
        """The height of the stage, in logical pixels."""
        return self._height

    @property
    def changed(self) -> bool:
        """Whether anything was edited since the last frame."""
        return self._scene.pending

    def resize(self, width: float, height: float) -> None:
        """Set the size of the stage, in logical pixels."""
        self._width, self._height = within(width, "width"), within(height, "height")
        self._scene.resize(self._width, self._height)

    def install_property(self, name: str, kind: type[int | float | bool], default: Any = None) -> None:
        """Give every entry a further value. `Painter.properties` sets it, and `entry[name]` reads it."""
        entries = self._scene.entries
        if kind not in (int, float, bool):
            raise InvalidValueError(f"an entry property is an int, a float or a bool, not {kind!r}")
        if name in entries.properties:
            raise InvalidValueError(f"the entry property {name!r} is already installed")
        default = kind() if default is None else default
        if not np.can_cast(np.asarray(default).dtype, kind, "safe"):
            raise InvalidValueError(f"the default of {name!r} must be {kind.__name__}, not {default!r}")
        entries.install(name, Column(kind, default))

    def markers_at(self, x: float, y: float) -> Iterator[tuple[Marker, float, float]]:
        """Yield the visible markers whose `hit_box` holds a point of the stage that their clips let through.

        The topmost comes first, and each has the point's x and y in its own coordinates. Do not edit the list while
        iterating.
        """
        self._scene.update()
        markers = markers_by_row(self._scene)
        for row, local_x, local_y in nodes_at(self._scene, finite(x, "x"), finite(y, "y")):
            if (marker := markers[row]) is not None:
                yield marker, local_x, local_y

    def __len__(self) -> int:
        """Return the number of entries, including hidden ones."""
        self._scene.update()
        return self._scene.entries.live

    def __iter__(self) -> Iterator[Entry]:
        """Iterate over the entries in paint order."""
        scene = self._scene
        scene.update()
        entries, markers = scene.entries, markers_by_row(scene)
        rows = np.flatnonzero(entries.kind[: entries.size])
        rows = rows[np.argsort(scene.order.keys(entries, rows))]
        pairs = zip(entries.marker[rows].tolist(), entries.serial[rows].tolist(), strict=True)
        return iter([Entry(marker, serial) for row, serial in pairs if (marker := markers[row])])


def scene_of(render_list: RenderList) -> Scene:
    """The tables behind a list, for the code that plans, draws or explains it."""
    return render_list._scene


def seal(render_list: RenderList) -> RenderList:
    """Bring a framebuffer's list up to date for good. It must be drawn with the option `anchors` off.

    Its texture outlives renderers, so a frame, which may be cut short, must find nothing in it left to update.
    """
    scene = render_list._scene
    scene.set_options(RenderOptions(anchors=False))
    scene.update()
    scene.entries.materials.images.streaming.clear()  # it is drawn once, so later writes damage nothing
    return render_list


def on_scraps(render_list: RenderList, callback: Callable[[list[Marker]], object]) -> None:
    """Have `callback` told at once of all the markers that the list's present `on_scrap` would hear of in turn."""
    render_list._on_scraps = render_list.on_scrap, callback


def request_recordings(render_list: RenderList, exposures: dict[Marker, list[float]]) -> None:
    """Have the owners record these markers again, given the device scale and the box in view of each."""
    assert render_list.on_scrap
    render_list._exposures = exposures
    try:
        if render_list._on_scraps and render_list._on_scraps[0] is render_list.on_scrap:
            render_list._on_scraps[1](list(exposures))
            return
        for marker in exposures:
            if not marker.removed:
                render_list.on_scrap(marker)
    finally:
        render_list._exposures = {}


def finish_sketches(render_list: RenderList, markers: list[Marker]) -> None:
    """Have the owners record these markers again, exactly."""
    drafts = render_list._scene.drafts
    allowed, drafts.allowed = drafts.allowed, False
    try:
        for marker in markers:
            if render_list.on_scrap and not marker.removed:
                render_list.on_scrap(marker)
    finally:
        drafts.allowed = allowed
