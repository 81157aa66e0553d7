"""An actor that shows an SVG file as a tree of actors."""

from __future__ import annotations

import io
import os
import warnings
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, BinaryIO, Unpack

from renderlist import Color, InvalidValueError
from renderlist.base.checks import finite, suggestion
from renderlist.base.color import ColorLike

from ..actor import Actor
from ..core.flags import Dirty
from ..core.properties import Property, with_defaults
from ..images.decoding import failure
from ..images.placing import Fit, checked_gravity, fitted, proportional_size, untiled_fit
from ..images.svg import Document
from ..images.svg_limits import MAX_BYTES, Limits
from ..images.svg_style import extra, name_of
from ..layout.child import LayoutChild, Orientation
from ..layout.manager import LayoutManager
from .builder import Builder
from .elements import Group, topmost
from .expansion import MAX_DEPTH, MAX_ELEMENTS, LimitError

_WARNED_NOTES = 5


class DrawingWarning(UserWarning):
    """Warns that an SVG file has something that is not drawn. `Drawing.omitted` lists it."""


def _refit(drawing: Drawing) -> None:
    if isinstance(drawing.layout, _Fitting):
        drawing.layout.queue_relayout()


class _Page(Group):
    __slots__ = ()


class _Fitting(LayoutManager):
    """Scales the page to the drawing's box. Other children stand at their own x and y."""

    __slots__ = ()
    mirrors = False

    def measure(
        self, children: Sequence[LayoutChild], orientation: Orientation, across: float | None
    ) -> tuple[float, float]:
        return 0.0, 0.0

    def arrange(self, children: Sequence[LayoutChild], width: float, height: float) -> None:
        for child in children:
            if isinstance(page := child.actor, _Page) and isinstance(drawing := page.parent, Drawing):
                natural = drawing.natural_size
                across, down = fitted(drawing.fit, natural, width, height)
                page.scale_x, page.scale_y = across / natural[0], down / natural[1]
                child.place((width - across) * drawing.gravity[0], (height - down) * drawing.gravity[1], *natural)


class Drawing(Actor):
    """An SVG file (by its path, its text or its bytes, or open in binary mode) as actors, which are sharp at any scale.

    Shapes become `Shape` actors and text becomes `Text`, each with its element's `id`. `color` is the file's
    `currentColor`. The natural size is the file's; with one side set, the other keeps the proportions.
    """

    __slots__ = ("_document", "_notes", "_page", "_sources")

    fit = Property(untiled_fit, Fit.CONTAIN, Dirty.GEOMETRY, on_change=_refit)
    """How the drawing is sized to the actor's box. Every `Fit` but "tile" is allowed."""
    gravity = Property[tuple[float, ...], str | Sequence[float]](
        checked_gravity, (0.5, 0.5), Dirty.GEOMETRY, on_change=_refit
    )
    """Where the drawing sits in a box that it does not fill exactly: a name such as "top-left", or two fractions."""

    def __init__(
        self,
        source: str | os.PathLike[str] | bytes | BinaryIO,
        *,
        color: ColorLike = "black",
        **properties: Unpack[DrawingProperties],
    ) -> None:
        given, current = _given(source), Color.parse(color)
        try:
            with io.BytesIO(given) if isinstance(given, bytes) else open(given, "rb") as file:
                folder = None if isinstance(given, bytes) else os.path.dirname(given)
                self._document = Document(file, folder, limits=Limits(MAX_ELEMENTS, MAX_DEPTH))
            with extra():
                import cssselect2  # noqa: F401
                import resvg_py  # noqa: F401
                import svgelements  # noqa: F401
            built = Builder(self._document, current)
        except (OSError, ValueError, LimitError) as error:
            raise failure(given, error) from error
        self._sources, self._notes = built.sources, (tuple(built.rasterized), tuple(built.omitted))
        width, height = self._document.size
        self._page = _Page(width=width, height=height, clip_to_allocation=True, children=[built.page])
        keywords = with_defaults(properties, layout=_Fitting(), clip_to_allocation=True)
        keywords["children"] = [self._page, *keywords.get("children", ())]
        super().__init__(**keywords)
        if notes := built.omitted:
            more = f"; and {len(notes) - _WARNED_NOTES:,} more" if len(notes) > _WARNED_NOTES else ""
            name = "the SVG" if isinstance(given, bytes) else repr(given)
            warnings.warn(f"left out of {name}: {'; '.join(notes[:_WARNED_NOTES])}{more}", DrawingWarning, 2)

    @property
    def natural_size(self) -> tuple[float, float]:
        """The width and height that the file gives itself, in pixels."""
        return self._document.size

    @property
    def page(self) -> Actor:
        """The actor that holds the elements. Its coordinates are those of the drawing at its natural size."""
        return self._page

    @property
    def rasterized(self) -> tuple[str, ...]:
        """The elements that are shown as pictures, each with the reason. They cannot be restyled."""
        return self._notes[0]

    @property
    def omitted(self) -> tuple[str, ...]:
        """The parts of the file that are not shown, such as scripts. A `DrawingWarning` names them too."""
        return self._notes[1]

    def __getitem__(self, id: str) -> Actor:
        """The actor of the element with that `id`. Unlike `find`, it raises an error if there is none."""
        if (actor := self._page.find(id)) is not None:
            return actor
        if any(each.get("id") == id for each in self._document.root.iter()):
            raise InvalidValueError(
                f"the element {id!r} is not an actor: it draws nothing, or is in a rasterised group"
            )
        names = [each.id for each in self._page.walk() if each.id]
        raise InvalidValueError(f"the drawing has no element {id!r}{suggestion(str(id), names)}")

    def select(self, selector: str) -> list[Actor]:
        """Return the actors of the elements that a CSS selector such as ".room" matches, in paint order."""
        import cssselect2

        try:
            found = cssselect2.ElementWrapper.from_xml_root(self._document.root).query_all(selector)
            matches = {each.etree_element for each in found}
        except cssselect2.SelectorError:
            raise InvalidValueError(f"{selector!r} is not a CSS selector") from None
        return [actor for actor in self._page.walk() if self._sources.get(actor) in matches]

    def attributes(self, element: Actor) -> Mapping[str, str]:
        """Return the attributes that an actor's element has in the file, with the text of its `title` as "title"."""
        if (source := self._sources.get(element)) is None:
            raise InvalidValueError(f"{element!r} is not an element of {self!r}")
        title = next((each for each in source if name_of(each) == "title"), None)
        return MappingProxyType(source.attrib | ({} if title is None else {"title": "".join(title.itertext()).strip()}))

    def element_at(self, x: float, y: float) -> Actor | None:
        """Return the topmost shape, text or picture that is painted at a point of this actor, or None."""
        point = self._page.from_stage(*self.to_stage(finite(x, "x"), finite(y, "y")))
        width, height = self.natural_size
        if point is None or not (0 <= point[0] < width and 0 <= point[1] < height):
            return None
        found = topmost(self._page, *point)
        while found is not None and found not in self._sources:
            found = found.parent
        return found

    def content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        return proportional_size(self.fit, self.natural_size, width, height)

    def minimum_content_size(self, width: float | None, height: float | None) -> tuple[float, float]:
        return 0.0, 0.0


def _given(source: object) -> str | bytes:
    """An absolute path, or the file's bytes."""
    if isinstance(source, str) and (text := source.lstrip("\ufeff \t\r\n")).startswith("<"):
        # The encoding that its first line may name is no longer that of the text.
        return (text.partition("?>")[2] if text.startswith("<?xml ") else text).encode()
    if isinstance(source, str | os.PathLike):
        return os.path.abspath(os.fsdecode(source))
    if hasattr(source, "read") and not isinstance(source, io.TextIOBase):
        return source.read(MAX_BYTES + 1) or b""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    raise InvalidValueError(f"source must be a path, SVG text, bytes or a binary file, not {type(source).__name__}")


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from ..actor import ActorKeywords
    from ..core.observable import Bindable

    class DrawingProperties(ActorKeywords, total=False):
        fit: Bindable[Fit | str]
        gravity: Bindable[str | Sequence[float]]

    class DrawingKeywords(DrawingProperties, total=False):
        color: ColorLike
else:
    DrawingProperties = dict
