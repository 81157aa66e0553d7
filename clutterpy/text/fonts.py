"""Finds fonts: the bundled ones, those loaded from files, and the system's, in that order of trust.

A loaded or bundled family hides the system's family of that name, so default text is the same everywhere.
The system's folders are read only when a family or a character is found nowhere else.
"""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Protocol
from weakref import WeakSet

from renderlist import InvalidValueError
from renderlist.base.checks import suggestion

from . import segments

if TYPE_CHECKING:
    from pathlib import Path

_SANS, _MONO = "dejavu sans", "dejavu sans mono"
_BUNDLED = {
    _SANS: ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"),
    _MONO: ("DejaVuSansMono.ttf",),
    "inter": ("Inter.ttf", "Inter-Italic.ttf"),
}
#: At the end of a list of families, it asks for digits of equal width.
TABULAR = ":tnum"
_WEB_FONTS = b"wOFF", b"wOF2"
# The largest collections of CJK fonts come near these. fontTools has its own limit on what a web font unpacks to.
MAX_FONT_BYTES, MAX_FACES = 2**30, 4096
_GENERIC = {
    **dict.fromkeys(("", "sans", "sans-serif", "sans serif", "system-ui"), (_SANS,)),
    **dict.fromkeys(("mono", "monospace"), (_MONO,)),
    "serif": ("dejavu serif", "noto serif", "liberation serif", "times new roman", "times", _SANS),
}
_SLANT, _EMBOLDEN = 0.2, 0.02


class FontWarning(UserWarning):
    """Warns that a font family is not available, and that another is used in its place."""


@cache
def harfbuzz() -> Any:
    import uharfbuzz

    return uharfbuzz


class Face:
    """One face of a font file."""

    #: Whether it is one of the default fonts, whose ASCII is known to shape by pairs of characters. Inter's does not.
    bundled = False

    def __init__(self, blob: Any, index: int) -> None:
        hb = harfbuzz()
        self.hb = face = hb.Face(blob, index)
        self.probe = font = hb.Font(face)
        names = (face.get_name(name, "en") or face.get_name(name) for name in (16, 1))  # typographic, then legacy
        self.families: list[str] = [name for name in names if name]
        #: The name of this face alone, as in "DejaVu Sans Oblique".
        self.full_name: str = face.get_name(4, "en") or face.get_name(4) or ""
        self.weight: float = font.get_style_value(hb.StyleTag.WEIGHT)
        self.stretch: float = font.get_style_value(hb.StyleTag.WIDTH)
        self.italic = bool(font.get_style_value(hb.StyleTag.ITALIC) or font.get_style_value(hb.StyleTag.SLANT_ANGLE))
        self.weights = next(((a.min_value, a.max_value) for a in face.axis_infos if a.tag == "wght"), None)
        self.colored: bool = face.has_color_png or face.has_color_layers or face.has_color_paint

    def covers(self, characters: str) -> bool:
        return all(map(self.probe.get_nominal_glyph, map(ord, characters)))

    def nearest_weight(self, weight: float) -> float:
        return self.weight if self.weights is None else float(min(max(weight, self.weights[0]), self.weights[1]))

    def distance(self, weight: float, italic: bool) -> tuple[float, bool, float]:
        # As in CSS, up to 500 leans to lighter faces, and above it to heavier ones.
        off = self.nearest_weight(weight) - weight
        return (
            abs(self.stretch - 100),
            self.italic != italic,
            abs(off) + (150 if (off > 0) == (weight <= 500) and off else 0),
        )


class Font:
    """A face at a weight and slant, made up where the face lacks them. Metrics are in ems."""

    def __init__(
        self, face: Face, weight: float | None, slanted: bool, emboldened: bool, tabular: bool = False
    ) -> None:
        hb = harfbuzz()
        self.face, self.hb = face, hb.Font(face.hb)
        #: The OpenType features that are turned on beside the usual ones.
        self.features = {"tnum": True} if tabular else {}
        if weight is not None:
            self.hb.set_variations({"wght": weight})
        self.unit: float = 1 / face.hb.upem
        extents = self.hb.get_font_extents("ltr")
        self.ascent: float = (extents.ascender + extents.line_gap / 2) * self.unit
        self.descent: float = (extents.line_gap / 2 - extents.descender) * self.unit
        if slanted:
            self.hb.synthetic_slant = _SLANT
        if emboldened:
            self.hb.synthetic_bold = _EMBOLDEN, _EMBOLDEN, True

    def rule(self, kind: str) -> tuple[float, float]:
        """The top, above the baseline, and the thickness of the `UNDERLINE` or the `STRIKEOUT`."""
        tags, metric = harfbuzz().OTMetricsTag, self.hb.get_metric_position_with_fallback
        return metric(tags[f"{kind}_OFFSET"]) * self.unit, metric(tags[f"{kind}_SIZE"]) * self.unit


_font = lru_cache(maxsize=256)(Font)


class FontStack:
    """The fonts for a list of families, a weight and a slant: `primary`, and a fallback for each cluster."""

    def __init__(self, families: str, weight: float, italic: bool) -> None:
        self._weight, self._italic, self._tabular = weight, italic, families.endswith(TABULAR)
        families = families.removesuffix(TABULAR)
        names = [name.strip().strip("'\"") for name in families.split(",")]
        found = [faces for name in names if (faces := _family(name.casefold()))]
        if not found:
            _warn_missing(families)
        self._faces = [min(faces, key=self._distance) for faces in (*found, _family(_SANS))]
        self.primary = self._font(self._faces[0])

    @cached_property
    def covers_ascii(self) -> bool:
        return self._faces[0].covers("".join(map(chr, range(32, 127))))

    def _distance(self, face: Face) -> tuple[float, bool, float]:
        return face.distance(self._weight, self._italic)

    def _font(self, face: Face) -> Font:
        if face.colored:
            return _font(face, None, False, False)
        weight = face.nearest_weight(self._weight)
        slanted, emboldened = self._italic and not face.italic, self._weight >= 600 > weight
        # The digits of the default fonts are equally wide already.
        return _font(face, weight if face.weights else None, slanted, emboldened, self._tabular and not face.bundled)

    def _candidates(self) -> Iterator[Face]:
        yield from self._faces
        yield from sorted((face for faces in _loaded.values() for face in faces), key=self._distance)
        yield from (*_bundled(_SANS), *_bundled(_MONO))
        if _system_allowed:
            yield from sorted(_system_faces(), key=self._distance)

    def for_cluster(self, cluster: str) -> Font:
        needed = segments.visible(cluster)
        searches: list[Callable[[Face], bool]] = [
            lambda face: face.covers(needed) and (not face.colored or face in self._faces),
            lambda face: face.covers(needed),
            lambda face: face.covers(needed[:1]),
        ]
        if segments.is_emoji(cluster):
            searches.insert(0, lambda face: face.colored and face.covers(needed))
        for search in searches:
            if (face := next(filter(search, self._candidates()), None)) is not None:
                return self._font(face)
        return self.primary


font_stack = lru_cache(maxsize=256)(FontStack)


class Watcher(Protocol):
    def _fonts_changed(self) -> None: ...


#: Told when fonts come or go. `dependent_caches` holds the functions that clear what was derived from fonts.
watchers: WeakSet[Watcher] = WeakSet()
dependent_caches: list[Callable[[], None]] = [font_stack.cache_clear]

_loaded: dict[Path, list[Face]] = {}
_warned: set[str] = set()
_system_allowed = True


def load_font(path: str | os.PathLike[str]) -> str:
    """Make a TrueType, OpenType or WOFF file available, also as a fallback. Returns a `font_family` that shows it."""
    from pathlib import Path

    try:
        file = Path(path).resolve()
        faces = _loaded.get(file) or _faces_of(_blob_of(file))
    except (OSError, TypeError, ValueError) as error:
        raise InvalidValueError(f"cannot load the font {path!s}: {error}") from None
    if not faces:
        raise InvalidValueError(f"cannot load the font {path!s}: it is not a whole TrueType or OpenType file")
    if file not in _loaded:
        _loaded[file] = faces
        _changed()
    return _name_for(faces)


def _name_for(faces: list[Face]) -> str:
    """The family of the first face, or the narrower name that it takes to tell it from its relatives."""
    face = faces[0]
    # A family has one regular face of each legacy name, so that name holds whatever is loaded later.
    is_whole_family = face.weights is not None and face.stretch == 100
    for name in (face.families[0 if is_whole_family else -1], face.full_name):
        if name and min(_family(name.casefold()), key=lambda each: each.distance(400, False)) in faces:
            return name
    return face.families[0]


def _blob_of(file: Path) -> Any:
    if (size := file.stat().st_size) > MAX_FONT_BYTES:
        raise ValueError(f"it has {size:,} bytes; the limit is {MAX_FONT_BYTES:,}")
    with file.open("rb") as stream:
        data = stream.read(size)  # a device has no size, and may have no end
    blob = harfbuzz().Blob(_unpacked(data) if data.startswith(_WEB_FONTS) else data)
    if (count := harfbuzz().Face(blob).count) > MAX_FACES:
        raise ValueError(f"it has {count:,} faces; the limit is {MAX_FACES:,}")
    return blob


def _unpacked(data: bytes) -> bytes:
    import io

    try:
        from fontTools.ttLib import TTFont

        font, plain = TTFont(io.BytesIO(data), recalcBBoxes=False, recalcTimestamp=False), io.BytesIO()
        font.flavor = None
        font.save(plain)
    except ImportError:  # WOFF2 also needs Brotli
        raise ValueError("WOFF needs an extra: pip install 'clutterpy[woff]'") from None
    except Exception as error:  # decoders raise errors of every kind on damaged files
        raise ValueError(f"it is not a whole WOFF file ({error or type(error).__name__})") from None
    return plain.getvalue()


def use_system_fonts(enabled: bool) -> bool:
    """Choose whether the fonts that are installed on the machine are used, and return the earlier setting.

    With False, only bundled and loaded fonts are used, so text is the same on every machine.
    """
    global _system_allowed
    before, _system_allowed = _system_allowed, bool(enabled)
    if before != _system_allowed:
        _changed()
    return before


def font_families() -> list[str]:
    """Return the names of the font families that can be used now."""
    faces = [face for faces in (*map(_bundled, _BUNDLED), *_loaded.values()) for face in faces]
    return sorted({face.families[0] for face in (*faces, *(_system_faces() if _system_allowed else ()))})


def _changed() -> None:
    for clear in dependent_caches:
        clear()
    for watcher in list(watchers):
        watcher._fonts_changed()


def _family(name: str) -> list[Face]:
    if name in _GENERIC:
        return next(filter(None, map(_family, _GENERIC[name])))

    def matching(faces: Any) -> list[Face]:
        return [face for face in faces if name in map(str.casefold, face.families)]

    loaded = [face for faces in _loaded.values() for face in faces]
    own = matching(loaded) + _bundled(name) or [face for face in loaded if name == face.full_name.casefold()]
    return own or (matching(_system_faces()) if _system_allowed else [])


def _warn_missing(family: str) -> None:
    if family not in _warned:
        hint = suggestion(family, font_families())
        _warned.add(family)
        warnings.warn(f"the font family {family!r} is not available, so DejaVu Sans is used{hint}", FontWarning, 2)


def _faces_of(blob: Any) -> list[Face]:
    faces = (Face(blob, index) for index in range(harfbuzz().Face(blob).count))
    return [face for face in faces if face.families and face.hb.glyph_count and _can_draw(face)]


def _can_draw(face: Face) -> bool:
    tables = set(face.hb.table_tags)
    return "cmap" in tables and (face.colored or not tables.isdisjoint(("glyf", "CFF ", "CFF2")))


@cache
def _faces_in(path: str | Path) -> list[Face]:
    return _faces_of(harfbuzz().Blob.from_file_path(path))


@cache
def _bundled_faces(file: str) -> list[Face]:
    path = os.path.join(os.path.dirname(__file__), "data", file)
    if not (os.path.isfile(path) and (faces := _faces_in(path))):
        raise FileNotFoundError(f"clutterpy's own font is missing or damaged: {path}")
    for face in faces:
        face.bundled = file.startswith("DejaVu")
    return faces


def _bundled(name: str) -> list[Face]:
    return [face for file in _BUNDLED.get(name, ()) for face in _bundled_faces(file)]


def _system_folders() -> list[str]:
    environment = os.environ.get
    if sys.platform == "win32":
        return [rf"{environment('WINDIR', 'C:/Windows')}\Fonts", r"~\AppData\Local\Microsoft\Windows\Fonts"]
    if sys.platform == "darwin":
        return ["~/Library/Fonts", "/Library/Fonts", "/System/Library/Fonts"]
    shared = (environment("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    return [f"{root}/fonts" for root in (environment("XDG_DATA_HOME") or "~/.local/share", *shared)] + ["~/.fonts"]


@cache
def _system_faces() -> list[Face]:
    from pathlib import Path

    faces = []
    for folder in _system_folders():
        for path in sorted(Path(os.path.expanduser(folder)).rglob("*")):
            if path.suffix.lower() in (".ttf", ".otf", ".ttc", ".otc"):
                try:
                    faces += _faces_in(path)
                except harfbuzz().HarfBuzzError:
                    continue  # unreadable, or a dangling link
    # Among equals, fall back to a face that suits the default one. Last-resort fonts claim every character.
    usable = [face for face in faces if "lastresort" not in face.families[0].lower().replace(" ", "")]
    return sorted(usable, key=lambda face: "Sans" not in face.families[0])
