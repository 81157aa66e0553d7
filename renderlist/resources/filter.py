"""Filters: image operations on an offscreen layer, or on what lies behind an entry."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, Protocol

from ..base.geometry import Array
from ..base.help import describe_attributes
from .vertex_buffer import VertexBuffer


@describe_attributes
class Surface:
    """A picture that lives on the GPU. Its memory is recycled once nothing refers to it."""

    __slots__ = ("__weakref__", "height", "width")

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        """The width in device pixels."""
        self.height = height
        """The height in device pixels."""


@describe_attributes
class FilterContext(Protocol):
    """What `Filter.apply` is given to draw with."""

    scale: float
    """The number of device pixels to one local unit."""
    matrix: Array
    """The 3x3 array that takes local points (x, y, 1) to the source's pixels, in homogeneous coordinates."""

    def run(
        self,
        program: str,
        *sources: Surface,
        uniforms: Mapping[str, Any] | None = None,
        size: tuple[int, int] | None = None,
        mesh: VertexBuffer | None = None,
        textures: Mapping[str, Any] | None = None,
    ) -> Surface:
        """Draw a new surface of `size` (default: that of the first source) and return it.

        `program` defines `vec4 fragment(vec2 uv)`, which returns a premultiplied colour, and reads the
        samplers `source0`, `source1`, ... uv runs from (0, 0) at the top left to (1, 1). With a `mesh`,
        its triangles are blended in order instead of filling the surface: positions are in pixels (a third
        coordinate is the homogeneous w), uv comes from its texture coordinates, and its colours multiply.
        `textures` gives a `Texture`, or a `Layer` for its filter and wrap, to each of up to eight further samplers
        that the program declares. Writing to one of those textures does not make the filter run again.
        """


class Filter(ABC):
    """The base class of image operations, such as a blur, for `Marker.filters` and `Material.backdrop`.

    Instances must be immutable and hashable, and equal ones must give equal pictures.
    """

    __slots__ = ()

    @property
    def outset(self) -> float:
        """How far, in local units, a pixel of the source can affect the result."""
        return 0.0

    @abstractmethod
    def apply(self, context: FilterContext, source: Surface) -> Surface:
        """Return the filtered picture, at the size of `source`. The source already has room for the `outset`."""


class CropInvariantFilter(Filter):
    """A filter that gives exactly the same pixels however its source was cropped, given room for its outset.

    Sampling at computed positions rounds differently on a surface of another size, so most filters are not.
    A layer with only such filters can be reused with a larger crop than it would get now.
    """

    __slots__ = ()
