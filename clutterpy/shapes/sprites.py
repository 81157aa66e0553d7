"""One actor for very many sprites or markers, which are rows of numpy arrays."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np

from renderlist import Color, InvalidValueError, Material, Painter, Texture
from renderlist.base.checks import finite, suggestion
from renderlist.base.geometry import Array
from renderlist.base.lazy import lazy_type
from renderlist.resources.vertex_buffer import rows_of
from renderlist.scene.turning import MAX_TURNED

from ..actor import Actor
from ..core.checks import flag, fraction
from ..core.errors import UnknownPropertyError
from ..core.flags import Dirty
from ..core.properties import Accessor, Property, with_defaults

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
else:
    ArrayLike = lazy_type("numpy.typing.ArrayLike")

MAX_SPRITES = 2_000_000
_COLUMNS = ("positions", "sizes", "colors", "textures", "texture_index", "rotations")
_LIGHT = Material(blend="add")


def _numbers(value: Any, name: str) -> Array:
    try:
        array = np.array(value, float)
    except (TypeError, ValueError) as error:
        raise InvalidValueError(f"{name} must be numbers: {error}") from None
    if not (np.isfinite(array) & (array >= 0)).all():
        raise InvalidValueError(f"{name} must be finite, and not negative")
    return array


def _positions(value: Any) -> Array:
    positions = rows_of(value, (2,), "positions")
    if len(positions) > MAX_SPRITES:
        raise InvalidValueError(f"one actor draws at most {MAX_SPRITES:,} sprites, not {len(positions):,}")
    return positions


def _sizes(value: Any) -> Array | None:
    """One row for all, or one for each; one column for squares, or two."""
    if value is None:
        return None
    sizes = _numbers(value, "sizes")
    sizes = sizes[None] if isinstance(value, tuple) and sizes.shape == (2,) else sizes
    if sizes.ndim > 2 or (sizes.ndim == 2 and sizes.shape[1] not in (1, 2)):
        raise InvalidValueError(f"sizes must be a number, a tuple of 2, or of shape (n,) or (n, 2), not {sizes.shape}")
    return sizes if sizes.ndim == 2 else sizes.reshape(-1, 1)


def _colors(value: Any) -> Array:
    if isinstance(value, str):
        value = Color.parse(value)
    elif isinstance(value, list | tuple) and any(isinstance(each, str) for each in value):
        value = [Color.parse(each) for each in value]
    colors = np.atleast_2d(_numbers(value, "colors"))
    if colors.ndim != 2 or colors.shape[1] not in (3, 4) or colors.max(initial=0) > 255:
        raise InvalidValueError("colors must be a colour, or numbers from 0 to 255 of shape (n, 3) or (n, 4)")
    return colors.round().astype(np.uint8)


def checked_textures(value: Any) -> tuple[Texture, ...]:
    if isinstance(value, np.ndarray) or not isinstance(value, Iterable):
        raise InvalidValueError("textures must be a list of Texture objects or uint8 arrays")
    return tuple(each if isinstance(each, Texture) else Texture(each) for each in value)


def _texture_index(value: Any) -> Array:
    index = _numbers(value, "texture_index")
    if index.ndim > 1 or (index % 1).any() or index.max(initial=0) > 2**31:
        raise InvalidValueError("texture_index must be a whole number, or whole numbers of shape (n,)")
    return index.reshape(-1).astype(np.intp)


def _rotations(value: Any) -> Array | None:
    if value is None:
        return None
    try:
        degrees = np.array(value, float)
    except (TypeError, ValueError) as error:
        raise InvalidValueError(f"rotations must be numbers: {error}") from None
    if degrees.ndim > 1 or not np.isfinite(degrees).all():
        raise InvalidValueError("rotations must be a finite number, or finite numbers of shape (n,)")
    return degrees.reshape(-1)


_CHECKS: dict[str, Any] = dict(
    zip(_COLUMNS, (_positions, _sizes, _colors, checked_textures, _texture_index, _rotations), strict=True)
)


class Columns(TypedDict, total=False):
    positions: ArrayLike
    sizes: ArrayLike | None
    colors: ArrayLike
    textures: Iterable[Texture | Array]
    texture_index: ArrayLike
    rotations: ArrayLike | None


def _column(name: str, doc: str) -> Any:
    return property(lambda self: self._columns[name], lambda self, value: self.update(**{name: value}), doc=doc)


class Sprites(Actor):
    """Draws a rectangle or a picture at each of `positions`, in their order, with no Python work for each.

    Arrays are copied, and read back as read-only. One value stands for all sprites. Only sprites are picked.
    """

    __slots__ = ("_boxes", "_columns")

    positions: Accessor[Array, ArrayLike] = _column(
        "positions", "The x and y of each sprite's centre, of shape (n, 2)."
    )
    sizes: Accessor[Array | None, ArrayLike | None] = _column(
        "sizes",
        "The sizes in pixels: a number or (width, height) for all, or an array of shape (n,) or (n, 2). "
        "With None, a sprite has its texture's size, or else is 4 pixels wide.",
    )
    colors: Accessor[Array, ArrayLike] = _column(
        "colors", "One colour for all, or an array of shape (n, 3) or (n, 4) from 0 to 255. They multiply the textures."
    )
    textures: Accessor[tuple[Texture, ...], Iterable[Texture | Array]] = _column(
        "textures", "The pictures that the sprites can show. With none, each is a plain colour."
    )
    texture_index: Accessor[Array, ArrayLike] = _column(
        "texture_index", "Which of `textures` is shown: one index for all, or one for each sprite."
    )
    rotations: Accessor[Array | None, ArrayLike | None] = _column(
        "rotations", "How far each sprite is turned clockwise, in degrees: one number, or shape (n,). None turns none."
    )
    roundness = Property(fraction, 0.0, Dirty.PAINT)
    """How round each sprite's corners are, from 0 for square to 1 for a circle."""
    additive = Property(flag, False, Dirty.PAINT)
    """Whether each sprite adds its light to what is behind it, so that those that overlap glow."""

    def __init__(
        self,
        positions: ArrayLike = (),
        *,
        sizes: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        textures: Iterable[Texture | Array] = (),
        texture_index: ArrayLike = 0,
        rotations: ArrayLike | None = None,
        **properties: Unpack[SpritesProperties],
    ) -> None:
        textures = checked_textures(textures)
        colors = ("white" if textures else "black") if colors is None else colors
        self._columns: dict[str, Any] = {}
        self._store(dict(zip(_COLUMNS, (positions, sizes, colors, textures, texture_index, rotations), strict=True)))
        super().__init__(**with_defaults(properties))

    @property
    def count(self) -> int:
        """How many sprites there are."""
        return len(self._boxes)

    def update(self, **columns: Unpack[Columns]) -> None:
        """Set several of the arrays at once. This is the way to change the number of sprites."""
        self._node.check_usable()
        self._store(dict(columns))
        self.queue_redraw()
        self.queue_relayout()

    def sprite_at(self, x: float, y: float) -> int | None:
        """Return the index of the topmost sprite at a point in this actor's coordinates, or None if there is none."""
        x, y = finite(x, "x") - self.padding[3], finite(y, "y") - self.padding[0]
        left, top, width, height = self._bounds()
        near = np.flatnonzero((left <= x) & (x < left + width))
        near = near[(top[near] <= y) & (y < top[near] + height[near])]
        half = self._boxes[near, 2:] / 2
        away = self._boxes[near, :2] + half - (x, y)
        if (degrees := self._columns["rotations"]) is not None:
            turned = (away @ (1, 1j)) * np.exp(-1j * np.radians(np.broadcast_to(degrees, self.count)[near]))
            away = np.column_stack((turned.real, turned.imag))
        radius = half.min(1, keepdims=True) * self.roundness
        past = (np.abs(away) - half + radius).clip(0)
        hits = near[np.hypot(*past.T) <= radius[:, 0] + 1e-9]
        return int(hits[-1]) if len(hits) else None

    def sprites_in(self, x: float, y: float, width: float, height: float) -> Array:
        """Return the indices of the sprites whose centres lie in a rectangle, in this actor's coordinates."""
        corner = np.array([finite(x, "x") - self.padding[3], finite(y, "y") - self.padding[0]])
        low, high = np.sort([corner, np.add(corner, (finite(width, "width"), finite(height, "height")))], axis=0)
        return np.flatnonzero(((low <= self.positions) & (self.positions <= high)).all(1))

    def contains(self, x: float, y: float) -> bool:
        return self.sprite_at(x, y) is not None

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        left, top, across, down = self._bounds()
        return float((left + across).max(initial=0)), float((top + down).max(initial=0))

    def paint(self, painter: Painter) -> None:
        if count := self.count:
            degrees = self._columns["rotations"]
            painter.rectangles(
                np.add(self._boxes, (self.padding[3], self.padding[0], 0, 0)) if any(self.padding) else self._boxes,
                _LIGHT if self.additive else None,
                colors=np.broadcast_to(self.colors, (count, self.colors.shape[1])),
                corner_radius=self.roundness and np.minimum(*self._boxes.T[2:]) * (self.roundness / 2),
                textures=self.textures,
                texture_index=np.broadcast_to(self.texture_index, count),
                rotations=None if degrees is None else np.broadcast_to(degrees, count),
            )

    def _bounds(self) -> Array:
        """x, y, width and height (4, n) of the upright box round each sprite."""
        if (degrees := self._columns["rotations"]) is None:
            return self._boxes.T
        size, angles = self._boxes.T[2:], np.radians(degrees)
        turned = size * np.abs(np.cos(angles)) + size[::-1] * np.abs(np.sin(angles))
        return np.vstack((self._boxes.T[:2] + (size - turned) / 2, turned))

    def _store(self, given: dict[str, Any]) -> None:
        for name in given.keys() - _CHECKS.keys():
            raise UnknownPropertyError(f"Sprites has no array {name!r}{suggestion(name, _COLUMNS)}")
        columns = self._columns | {name: _CHECKS[name](value) for name, value in given.items()}
        positions, sizes, _, textures, index, degrees = (columns[name] for name in _COLUMNS)
        if degrees is not None and len(positions) > MAX_TURNED:
            raise InvalidValueError(f"one actor rotates at most {MAX_TURNED:,} sprites, not {len(positions):,}")
        for name, array in columns.items():
            if isinstance(array, np.ndarray):
                array.flags.writeable = False
                if len(array) not in (1, len(positions)):
                    raise InvalidValueError(
                        f"{name} has {len(array)} rows for {len(positions)} positions; update() sets both at once"
                    )
        if textures and index.max(initial=0) >= len(textures):
            raise InvalidValueError(f"texture_index reaches {index.max()}, but there are {len(textures)} textures")
        if sizes is None:
            sizes = np.array([(each.width, each.height) for each in textures])[index] if textures else 4.0
        boxes = np.empty((len(positions), 4), order="F")
        boxes[:, :2], boxes[:, 2:] = positions - sizes / 2, sizes
        self._columns, self._boxes = columns, boxes


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..actor import ActorKeywords
    from ..core.observable import Bindable

    class SpritesProperties(ActorKeywords, total=False):
        roundness: Bindable[float]
        additive: Bindable[bool]

    class SpritesKeywords(SpritesProperties, total=False):
        sizes: ArrayLike | None
        colors: ArrayLike | None
        textures: Iterable[Texture | Array]
        texture_index: ArrayLike
        rotations: ArrayLike | None
else:
    SpritesProperties = dict
