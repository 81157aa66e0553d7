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
        self.width, self.height = width, height


@describe_attributes
class FilterContext(Protocol):
    """What a filter is told, and how it draws."""

    scale: float
    """Device pixels to one local unit."""
    matrix: Array
    """The 3x3 homography from local coordinates to the pixels of the first source."""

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
        `textures` gives a `Texture` or a `Layer` to each further `sampler2D` that the program declares.
        """


class Filter(ABC):
    """An image operation. Instances must be immutable and hashable; equal ones give equal pictures."""

    __slots__ = ()

    @property
    def outset(self) -> float:
        """How far, in local units, a pixel of the source can affect the result."""
        return 0.0

    @abstractmethod
    def apply(self, context: FilterContext, source: Surface) -> Surface:
        """The filtered picture, of the size of `source`. That has room for the outset."""


class CropInvariantFilter(Filter):
    """A filter that gives exactly the same pixels however its source was cropped, given room for its outset.

    Sampling at computed positions rounds differently on a surface of another size, so most filters are not.
    A layer with only such filters can be reused with a larger crop than it would get now.
    """

    __slots__ = ()
