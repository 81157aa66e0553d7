"""Converts the elements of an SVG to actors.

Each element is built on the page, and its group then moves it into its own box. Whatever has no form as an actor
raises a `ValueError` that names it, and that element alone is rasterised.
"""

from __future__ import annotations

from xml.etree.ElementTree import Element

from renderlist import Color, FillRule, Matrix, Path

from ..actor import Actor
from ..images.svg import Document
from ..images.svg_style import Style, declared, href, inherit, inline_sheets, name_of
from .elements import figure, group, has_markers
from .expansion import LimitError, check_expansion
from .geometry import SHAPES, path_of, unit_box
from .labels import label
from .raster import Excerpt, Rasterized
from .scope import URL, Scope, fraction, scale_of

MAX_RASTERIZED = 2000
_GROUPS = frozenset(("g", "a", "switch", "svg"))
_DRAWN = SHAPES | _GROUPS | {"use", "text", "image"}
#: What is left out even by resvg.
_BEYOND = {
    **dict.fromkeys(("animate", "animateColor", "animateMotion", "animateTransform", "set"), "an animation"),
    **dict.fromkeys(("meshgradient", "hatch", "solidcolor", "font"), "a kind of paint or font that browsers lack too"),
    "script": "a script",
    "flowRoot": "flowed text",
}


class Builder:
    """`page` holds the actors. `sources` has the element of each, and the two lists say what became of the rest."""

    def __init__(self, document: Document, color: Color) -> None:
        self._document, root = document, document.root
        self._ids = {each.attrib["id"]: each for each in reversed(list(root.iter())) if "id" in each.attrib}
        check_expansion(root, self._ids)
        if inline_sheets(root):  # a sheet may name clips and masks too
            check_expansion(root, self._ids)
        self._paths: dict[str, Path] = {}
        self._rasters = self._uses = 0
        self.sources: dict[Actor, Element] = {}
        self.rasterized: list[str] = []
        self.omitted = [_note(each, _BEYOND[name_of(each)]) for each in root.iter() if name_of(each) in _BEYOND]
        self.page = self._build(root, Scope(Matrix(), {"color": str(color)}, document.size)) or group([])

    def _build(self, element: Element, outer: Scope) -> Actor | None:
        name, own = name_of(element), declared(element)
        if name == "foreignObject":
            self.omitted.append(_note(element, "content that is not SVG"))
        if name not in _DRAWN or not _passes(own):
            return None
        if own.get("vector-effect", "none") != "none":
            self.omitted.append(_note(element, "its vector-effect"))
        marks = len(self.rasterized), len(self.sources)
        try:
            actor = self._convert(element, name, own, outer)
        except ValueError as cause:
            del self.rasterized[marks[0] :]
            while len(self.sources) > marks[1]:
                self.sources.popitem()[0].destroy()
            actor = self._rasterize(element, outer, str(cause))
        if actor is not None:
            if own.get("display") == "none":
                actor.visible = False
            # What `use` shows is a copy, and an id must find one actor.
            if "id" in own and not self._uses:
                actor.id = own["id"]
            self.sources[actor] = element
        return actor

    def _convert(self, element: Element, name: str, own: Style, outer: Scope) -> Actor | None:
        for effect in ("filter", "mask"):
            if own.get(effect, "none") != "none":
                raise ValueError(f"a {effect}")
        if own.get("mix-blend-mode", "normal") != "normal":
            raise ValueError("a blend mode")
        scope, path = outer.enter(element), None
        if not scale_of(scope.matrix):
            return None
        if name == "image":
            raise ValueError("a picture")
        if name in SHAPES:
            if has_markers(scope):
                raise ValueError("markers")
            if (path := self._path(name, own, scope)).current_point is None:
                return None
            actor: Actor = figure(path, scope, self._ids)
            actor.visible = scope.style.get("visibility", "visible") == "visible"
        elif name == "text":
            actor = label(element, scope, self._ids)
        elif name == "use":
            scope = scope.under(Matrix(tx=scope.length(own, "x"), ty=scope.length(own, "y")))
            actor = self._use(element, own, scope)
        elif name == "svg":
            actor = self._viewport(element, own, scope)
        else:
            actor = self._children(element, scope)
        if (match := URL.match(own.get("clip-path", ""))) and match[1] in self._ids:
            actor = self._clip(actor, self._ids[match[1]], scope, path)
        elif own.get("clip-path", "none") != "none" and not match:
            self.omitted.append(_note(element, "a clip-path that is not an element of the file"))
        if (opacity := fraction(own, "opacity")) < 1:
            actor.opacity = opacity
        return actor

    def _path(self, name: str, own: Style, scope: Scope) -> Path:
        if name != "path":
            return path_of(name, own, scope)
        if (data := own.get("d", "")) not in self._paths:
            self._paths[data] = path_of(name, own, scope)
        return self._paths[data]

    def _children(self, element: Element, scope: Scope) -> Actor:
        children = list(element)
        if name_of(element) == "switch":
            children = [each for each in children if name_of(each) in _DRAWN and _passes(each.attrib)][:1]
        return group([actor for child in children if (actor := self._build(child, scope)) is not None])

    def _use(self, element: Element, own: Style, scope: Scope) -> Actor:
        target = self._ids.get(href(element)[1:]) if href(element).startswith("#") else None
        if target is None:
            self.omitted.append(_note(element, f"{href(element)[:60]!r} is not in the file"))
            return group([])
        self._uses += 1
        try:
            if name_of(target) not in ("symbol", "svg"):
                actor = self._build(target, scope)
                return group([] if actor is None else [actor])
            size = {name: own[name] for name in ("width", "height") if name in own}
            inner = declared(target)
            if any(inner.get(name, "none") != "none" for name in ("filter", "mask", "clip-path", "opacity")):
                raise ValueError("a symbol with effects of its own")
            return self._viewport(target, {**inner, **size}, scope._replace(style=inherit(scope.style, inner)))
        finally:
            self._uses -= 1

    def _viewport(self, element: Element, own: Style, scope: Scope) -> Actor:
        if element is self._document.root:
            return self._children(element, scope.view(element, *self._document.size))
        scope = scope.under(Matrix(tx=scope.length(own, "x"), ty=scope.length(own, "y")))
        width, height = scope.length(own, "width", "100%"), scope.length(own, "height", "100%")
        actor = self._children(element, scope.view(element, width, height))
        if own.get("overflow") in ("visible", "auto"):
            return actor
        return _clipped(actor, Path().rectangle(0, 0, width, height).transformed(scope.matrix))

    def _clip(self, actor: Actor, clip: Element, scope: Scope, path: Path | None) -> Actor:
        own = declared(clip)
        scope = scope._replace(style={}).enter(clip)
        if own.get("clipPathUnits") == "objectBoundingBox":
            if path is None:
                raise ValueError("a clip in fractions of a group")
            scope = scope.under(unit_box(path))
        parts = [each for each in clip if name_of(each) in _DRAWN and declared(each).get("display") != "none"]
        if len(parts) != 1 or any("clip-path" in declared(each) for each in (clip, *parts)):
            raise ValueError("a clip of several shapes")
        part, scope = parts[0], scope.enter(parts[0])
        if name_of(part) == "use" and (target := self._ids.get(href(part)[1:])) is not None:
            shift = Matrix(tx=scope.length(part.attrib, "x"), ty=scope.length(part.attrib, "y"))
            part, scope = target, scope.under(shift).enter(target)
        if name_of(part) not in SHAPES:
            raise ValueError("a clip that is not a shape")
        outline = self._path(name_of(part), declared(part), scope).transformed(scope.matrix)
        outline.fill_rule = FillRule.EVEN_ODD if scope.style.get("clip-rule") == "evenodd" else FillRule.NON_ZERO
        return _clipped(actor, outline)

    def _rasterize(self, element: Element, scope: Scope, cause: str) -> Actor | None:
        self._rasters += 1
        if self._rasters > MAX_RASTERIZED:
            raise LimitError(f"more than {MAX_RASTERIZED:,} of its elements would be rasterised; show it as an Image")
        shown, size = Element(element.tag, element.attrib), self._document.size
        shown.text = element.text
        shown.extend(element)
        shown.set("style", f"{element.get('style', '')};display:inline".lstrip(";"))
        if element is self._document.root:
            shown.attrib |= {"width": repr(size[0]), "height": repr(size[1]), "x": "0", "y": "0"}
            shown.attrib.pop("xmlns", None)
        excerpt = Excerpt(shown, scope, self._ids, self._document)
        box = excerpt.bounds(size)
        if box is None and name_of(element) == "image":
            self.omitted.append(_note(element, f"nothing shows of the picture {href(element)[:60]!r}"))
            return None
        self.rasterized.append(_note(element, cause))
        return Rasterized(excerpt, box or (0.0, 0.0, *size))


def _clipped(actor: Actor, outline: Path) -> Actor:
    """`outline` is on the page."""
    if actor.clip is not None or actor.rotation_z:
        actor = group([actor])
    actor.clip = outline.transformed(Matrix(tx=-actor.x, ty=-actor.y))
    return actor


def _passes(own: Style) -> bool:
    """Whether its conditions hold. As for resvg, the language is English."""
    languages = [each.strip().partition("-")[0] for each in own.get("systemLanguage", "en").split(",")]
    return "requiredExtensions" not in own and "en" in languages


def _note(element: Element, cause: str) -> str:
    name = f" id={element.attrib['id']!r}" if "id" in element.attrib else ""
    return f"<{name_of(element)}{name}>: {cause}"
