"""An actor that shows a picture."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias, Unpack

from renderlist import Color, Painter, Texture, TextureFilter
from renderlist.base.checks import numbers, within
from renderlist.base.color import TRANSPARENT, WHITE, ColorLike
from renderlist.base.geometry import Array
from renderlist.resources.path import corner_radii
from renderlist.toolkit import pixels_of, texture_from

from ..actor import Actor
from ..core.checks import anything, color, converted, flag
from ..core.flags import Dirty, Feature
from ..core.observable import Bindable, Observable
from ..core.properties import DerivedProperty, Property, with_defaults
from ..core.signals import SignalSlot, report
from ..effects.box import paint_border
from ..layout.engine import allocation
from . import placing
from .cache import texture_of
from .decoding import ImageError, failure
from .loading import Load, Loader
from .placing import Fit

_RESHAPE = Dirty.PAINT | Dirty.GEOMETRY
_NOW = Load.NOW  # looking up a member of an enum is slow
# With none of these set, a texture is one plain rectangle.
_STYLED = frozenset(("fit", "slices", "tint", "filter", "border_width", "padding"))


if TYPE_CHECKING:
    from PIL.Image import Image as PillowImage

    ImageSource: TypeAlias = (
        str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO | PillowImage | Array | Texture | None
    )
else:
    ImageSource = object


def _slices(value: float | Sequence[float] | None, name: str) -> tuple[float, ...] | None:
    if value is None:
        return None
    return tuple(within(each, name) for each in numbers(value if isinstance(value, Iterable) else [value] * 4, 4, name))


def _placeholder(value: ColorLike | Texture, name: str) -> Color | Texture:
    return value if isinstance(value, Texture) else color(value, name)


def _content(source: Any, load: Load, decode_size: int | None) -> Texture | Loader | None:
    if source is None or isinstance(source, Texture):
        return source
    if isinstance(source, bytes | bytearray | memoryview):
        return Loader(bytes(source), load, decode_size)
    if isinstance(source, str | os.PathLike):
        return Loader(source, load, decode_size)
    if hasattr(source, "read") and not isinstance(source, io.TextIOBase):
        return Loader(source.read() or b"", load, decode_size)
    pillow = sys.modules.get("PIL.Image")
    if pillow is not None and isinstance(source, pillow.Image):
        # Its owner may close or change it, so no other thread gets to see it.
        return Loader(source, Load.NOW, decode_size)
    return texture_of(source)


class _Source(DerivedProperty["ImageSource", "ImageSource"]):
    """Stored as a `Texture`, or as the `Loader` of what must be decoded."""

    def read(self, instance: Any) -> Any:
        content = instance._node.values.get("source")
        return content.given if type(content) is Loader else content

    def __set__(self, instance: Any, value: Bindable[ImageSource]) -> None:
        instance._node.check_usable()
        self.store(instance._node, value)

    def store(self, state: Any, value: Any) -> None:
        image: Image = state.owner
        old, new = image._loader, _content(value, image.load, image.decode_size)
        state.values["source"] = new
        if old is not None:
            old.close()
        if type(new) is Loader:
            image._attach_loader(new)
        state.changed(self)
        state.emit(self.signal_name, image.source)


class Image(Actor):
    """Shows a file (by its path or its bytes), a Pillow image, a uint8 array or a `Texture`.

    The natural size is the picture's; with one side set, the other keeps the proportions. `load` says when files
    are decoded, and `decode_size` reduces them to at most so many pixels a side. Both hold for later sources too.
    """

    __slots__ = ()

    source = _Source(anything, None, _RESHAPE)
    """The picture: a path, a file's bytes, a binary file, a Pillow image, a uint8 array, a `Texture`, or None."""
    fit = Property(converted(Fit), Fit.FILL, _RESHAPE)
    """How the picture is sized to the actor's box."""
    gravity = Property[tuple[float, ...], str | Sequence[float]](placing.checked_gravity, (0.5, 0.5), Dirty.PAINT)
    """Where the picture sits in a box that it does not fill exactly: a name such as "top-left", or two fractions."""
    slices = Property(_slices, None, _RESHAPE)
    """The top, right, bottom and left margins of the picture that keep their size while the rest stretches.

    They are in the picture's pixels, and one number stands for all four. With None, `fit` sizes the picture.
    """
    tint = Property(color, WHITE, Dirty.PAINT)
    """The colour that the picture is multiplied by. White leaves it as it is."""
    filter = Property(converted(TextureFilter), TextureFilter.MIPMAP, Dirty.PAINT)
    """How the picture is sampled when it is scaled: "nearest" keeps hard pixels, and the others are smooth."""
    placeholder = Property[Color | Texture, ColorLike | Texture](_placeholder, TRANSPARENT, Dirty.PAINT)
    """The colour or texture that is shown while there is no picture, as during a load or after an error."""
    playing = Property(flag, True, on_change=lambda image: image._loader and image._loader.play())
    """Whether an animated picture, such as a GIF, moves on from frame to frame."""

    loaded = SignalSlot[[]]()
    """Emitted when a picture that was decoded on another thread is ready. `load` says which are."""
    failed = SignalSlot[[ImageError]]()
    """Emitted with the error when a load on another thread fails. With no handler, the error is logged."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._class_features |= Feature.PAINTS_BORDER

    def __init__(
        self,
        source: Bindable[ImageSource] = None,
        *,
        load: Load | str = Load.NOW,
        decode_size: int | None = None,
        **properties: Unpack[ImageProperties],
    ) -> None:
        if type(source) is Texture and load is _NOW and decode_size is None:
            if type(self) is Image and "children" not in properties:
                # As `Actor` would, but with no further copy of the keywords.
                if observed := self._start_with(properties):
                    self._bind_all(observed)
            else:
                super().__init__(**with_defaults(properties))
            self._node.values["source"] = source
            return
        bound = source if isinstance(source, Observable) else None
        load, decode_size = Load(load), None if decode_size is None else round(within(decode_size, "decode_size", 1))
        content, frame = _content(None if bound else source, load, decode_size), properties.pop("frame", 0)
        super().__init__(**with_defaults(properties))
        self._node.values["source"] = content
        if load is not Load.NOW or decode_size is not None:
            self._node.values.update(load=load, decode_size=decode_size)
        if type(content) is Loader:
            self._attach_loader(content)
        if bound:
            self.bind("source", bound)
        if frame:
            self.frame = frame

    @property
    def load(self) -> Load:
        """When a source is decoded: at once, in the background, or when the image comes into view."""
        return Load(self._node.values.get("load", Load.NOW))

    @property
    def decode_size(self) -> int | None:
        """The most pixels a side to which a decoded picture is reduced; or None for its full size."""
        return self._node.values.get("decode_size")

    @property
    def texture(self) -> Texture | None:
        """The texture that is shown now; or None while there is no picture."""
        loader = self._loader
        if loader is None:
            return self._node.values.get("source")
        # Other images share the frame, so a write must go to a copy.
        return None if loader.picture is None else texture_from(pixels_of(loader.picture.frame(loader.frame)))

    @property
    def error(self) -> ImageError | None:
        """Why the source could not be loaded on another thread; or None if that has not happened."""
        return None if self._loader is None else self._loader.error

    @property
    def frame_count(self) -> int:
        """How many frames the picture has: 1 for a still one, and 0 while there is none."""
        loader = self._loader
        return len(loader.picture.frames) if loader and loader.picture else int(self.texture is not None)

    @property
    def frame(self) -> int:
        """The index of the frame that an animated picture shows. Setting it starts the count of repeats again."""
        return 0 if self._loader is None else self._loader.frame

    @frame.setter
    def frame(self, index: int) -> None:
        self._node.check_usable()
        index = int(within(index, "frame", 0, max(self.frame_count - 1, 0)))
        if self._loader is not None:
            self._loader.seek(index)

    def stage_changed(self) -> None:
        if type(content := self._node.values.get("source")) is Loader:
            content.resume()

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        return placing.proportional_size(
            self.fit if self.slices is None else Fit.NONE, self._natural_size(), width, height
        )

    def minimum_content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        return 0.0, 0.0

    def _sole_texture(self) -> Texture | None:
        content = self._node.values.get("source")
        plain = type(content) is Texture and type(self).paint is Image.paint and not placing.is_huge(content)
        return content if plain else None

    def paint(self, painter: Painter) -> None:
        values, (_, _, width, height) = self._node.values, allocation(self._node)
        content = values.get("source")
        if type(content) is Texture and _STYLED.isdisjoint(values) and not placing.is_huge(content):
            painter.rectangle(0.0, 0.0, width, height, content, corner_radius=values.get("corner_radius", 0))
            return
        if type(content) is Loader and self._node.host is None:
            content.follow_clones()
        box = self.content_box
        with painter.saved():
            if box.x1 or box.y1:
                painter.translate(box.x1, box.y1)
            # Inside padding, corners keep their centres.
            inset = min(box.x1, box.y1, width - box.x2, height - box.y2)
            radii = tuple(max(each - inset, 0.0) for each in corner_radii(self.corner_radius, width, height))
            style = placing.Style(self.tint, self.filter, radii if any(radii) else 0)
            picture = content.picture if type(content) is Loader else None
            if (texture := picture.frames[0] if picture and picture.drawing else self.texture) is None:
                painter.rectangle(0.0, 0.0, box.width, box.height, self.placeholder, corner_radius=radii)
            elif box.width and box.height:
                self._paint_picture(painter, texture, style, box.width, box.height)
        waits = texture is None and type(content) is Loader and content.load is Load.VISIBLE and not content.error
        # An image whose size comes from its picture has none yet, but must still be noticed.
        if waits and painter.in_view(0.0, 0.0, width or 1.0, height or 1.0):
            values["source"].start()
        paint_border(painter, values, width, height)

    @property
    def _loader(self) -> Loader | None:
        content = self._node.values.get("source")
        return content if type(content) is Loader else None

    def _attach_loader(self, loader: Loader) -> None:
        self._node.features |= Feature.WATCHES_STAGE
        loader.attach(self)

    def _natural_size(self) -> tuple[float, float]:
        content = self._node.values.get("source")
        if type(content) is Loader and content.size is not None:
            return content.size
        texture = content if isinstance(content, Texture) else self.placeholder
        return (float(texture.width), float(texture.height)) if isinstance(texture, Texture) else (0.0, 0.0)

    def _paint_picture(
        self, painter: Painter, texture: Texture, style: placing.Style, width: float, height: float
    ) -> None:
        natural, loader, slices = self._natural_size(), self._loader, self.slices
        across, down = natural if slices else placing.fitted(self.fit, natural, width, height)
        if loader and loader.picture and loader.picture.drawing:
            scale = painter.pixel_scale(0.0, 0.0, width, height)
            if scale is None:
                return
            try:
                texture = loader.picture.drawing.texture(scale * max(across / natural[0], down / natural[1]))
            except ValueError as error:  # it was drawn at its natural size, and that picture can stand in
                report(failure(loader.given, error))
        if slices:
            placing.paint_slices(painter, texture, style, natural, slices, width, height)
        else:
            picture = (width - across) * self.gravity[0], (height - down) * self.gravity[1], across, down
            paint = placing.paint_repeated if self.fit is Fit.TILE else placing.paint_fitted
            paint(painter, texture, style, picture, width, height)


# Only an image with a loader needs to hear of stages, and `_attach_loader` says so.
Image._class_features = Feature.PAINTS | Feature.PAINTS_BORDER


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..actor import ActorKeywords

    class ImageProperties(ActorKeywords, total=False):
        fit: Bindable[Fit | str]
        gravity: Bindable[str | Sequence[float]]
        slices: Bindable[float | Sequence[float] | None]
        tint: Bindable[ColorLike]
        filter: Bindable[TextureFilter | str]
        placeholder: Bindable[ColorLike | Texture]
        playing: Bindable[bool]
        frame: int

    class ImageKeywords(ImageProperties, total=False):
        load: Load | str
        decode_size: int | None
else:
    ImageProperties = dict
