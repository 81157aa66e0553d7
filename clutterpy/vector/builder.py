"""Converts the elements of an SVG to actors.

Each element is built on the page, and its group then moves it into its own box. Whatever has no form as an actor
raises a `ValueError` that names it, and that element alone is rasterised.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from xml.etree.ElementTree import Element

from renderlist import Blend, Color, FillRule, Matrix, Path

from ..actor import Actor
from ..effects.shader import ShaderEffect
from ..images.svg import Document
from ..images.svg_style import URL, Style, declared, href, inherit, inline_sheets, name_of
from .elements import Group, figure, group, has_markers, is_white, silhouette
from .expansion import LimitError, check_expansion
from .geometry import SHAPES, path_of, unit_box
from .labels import Label, label
from .omissions import note, omissions, skipped_rules
from .raster import Excerpt, Rasterized
from .scope import Scope, fraction, scale_of
from .shadows import underlay_of

MAX_RASTERIZED = 2000
MAX_RASTERIZED_BYTES = 64 * 2**20
_UNDERLAY = "clutterpy-underlay"
_BLENDS = {each.value: each for each in Blend if each not in (Blend.OVER, Blend.ERASE)} | {"plus-lighter": Blend.ADD}
_REGION = {"x": "-10%", "y": "-10%", "width": "120%", "height": "120%"}
_LUMINANCE = "vec4 effect(vec2 uv) { return vec4(dot(source(uv).rgb, vec3(0.2126, 0.7152, 0.0722))); }"
_GROUPS = frozenset(("g", "a", "switch", "svg"))
_DRAWN = SHAPES | _GROUPS | {"use", "text", "image"}


class Builder:
    """`page` holds the actors. `sources` has the element of each, and the two lists say what became of the rest."""

    def __init__(self, document: Document, color: Color) -> None:
        self._document, root = document, document.root
        self._ids = {each.attrib["id"]: each for each in reversed(list(root.iter())) if "id" in each.attrib}
        check_expansion(root, self._ids)
        self.omitted = list(skipped_rules(root))
        if inline_sheets(root):  # a sheet may name clips and masks too
            check_expansion(root, self._ids)
        self._paths: dict[str, Path] = {}
        self._rasters = self._raster_bytes = self._copying = 0
        self.sources: dict[Actor, Element] = {}
        self.rasterized: list[str] = []
        self.omitted += omissions(root, self._ids, document.folder)
        self._open: set[Element] = set()
        self._sealed: list[Actor] = []
        self._has_blends = False
        self._root_style = inherit({"color": str(color)}, declared(root))
        self.page = self._build(root, Scope(Matrix(), {"color": str(color)}, document.size)) or group([])
        # In SVG, a blend mode sees nothing behind the drawing, or behind a group that is faded, clipped or masked.
        for actor in (self.page, *self._sealed) if self._has_blends else ():
            if not actor.is_destroyed and any(
                each.blend is not Blend.OVER for each in actor.walk() if each is not actor
            ):
                actor.offscreen_redirect = "always"

    def _build(self, element: Element, outer: Scope) -> Actor | None:
        name, own = name_of(element), declared(element)
        if name not in _DRAWN or not _passes(own):
            return None
        marks = len(self.rasterized), len(self.sources)
        try:
            actor = self._convert(element, name, own, outer)
        except ValueError as cause:
            del self.rasterized[marks[0] :]
            while len(self.sources) > marks[1]:
                self.sources.popitem()[0].destroy()
            if (actor := self._rasterize(element, outer, str(cause))) is not None:
                self._name(actor, element)
        if actor is not None:
            if own.get("display") == "none":
                actor.visible = False
            if (blend := own.get("mix-blend-mode", "normal")) in _BLENDS:
                actor.blend, self._has_blends = _BLENDS[blend], True
            elif blend != "normal":
                self.omitted.append(note(element, f"the blend mode {blend[:20]!r}"))
        return actor

    def _name(self, actor: Actor, element: Element) -> None:
        # What `use` or a mask shows is a copy, and an id must find one actor.
        if "id" in element.attrib and not self._copying:
            actor.id = element.attrib["id"]
        self.sources[actor] = element

    def _convert(self, element: Element, name: str, own: Style, outer: Scope) -> Actor | None:
        scope, underlay = outer.enter(element), None
        if own.get("filter", "none") != "none":
            effect = self._named(own["filter"], "filter") if URL.fullmatch(own["filter"]) else None
            if effect is None or (underlay := underlay_of(effect)) is None:
                raise ValueError("a filter")
        if not scale_of(scope.matrix):
            return None
        path = self._path(name, own, scope) if name in SHAPES else None
        if name == "use":
            scope = scope.under(Matrix(tx=scope.length(own, "x"), ty=scope.length(own, "y")))
        if (actor := self._content(element, name, own, scope, path)) is None:
            return None
        # A shape stays what its id finds, even in a group with its shadow, so that it can be restyled.
        named = None if underlay is not None and isinstance(actor, Group) else actor
        if underlay is not None:
            actor = group([self._underlay(element, outer, underlay), actor])
        self._name(named or actor, element)
        if (clip := self._named(own.get("clip-path", ""), "clipPath")) is not None:
            actor = self._clip(actor, clip, scope, path)
        if (mask := self._named(own.get("mask", ""), "mask")) is not None:
            actor = self._mask(actor, mask, scope, path)
        if (opacity := fraction(own, "opacity")) < 1:
            actor.opacity = opacity
        if name in _GROUPS and (
            opacity < 1 or own.get("isolation") == "isolate" or clip is not None or mask is not None
        ):
            self._sealed.append(actor)
        return actor

    def _content(self, element: Element, name: str, own: Style, scope: Scope, path: Path | None) -> Actor | None:
        if name == "image":
            raise ValueError("a picture")
        if path is not None:
            if has_markers(scope):
                raise ValueError("markers")
            if path.current_point is None:
                return None
            actor: Actor = figure(path, scope, self._ids)
        elif name == "text":
            # Hidden as a whole, it keeps its colours, so that it can be shown.
            is_whole = not any("visibility" in declared(each) for each in element.iterfind(".//*"))
            shown = scope._replace(style={**scope.style, "visibility": "visible"}) if is_whole else scope
            actor = label(element, shown, self._ids)
            if not is_whole:
                return actor
        else:
            return self._container(element, name, own, scope)
        if scope.style.get("visibility", "visible") != "visible":
            actor.visible = False
        return actor

    def _container(self, element: Element, name: str, own: Style, scope: Scope) -> Actor:
        if name == "use":
            return self._use(element, own, scope)
        return self._viewport(element, own, scope) if name == "svg" else self._children(element, scope)

    def _named(self, value: str, kind: str) -> Element | None:
        found = self._ids.get(match[1]) if (match := URL.match(value)) else None
        return found if found is not None and name_of(found) == kind else None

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
            return group([])
        self._copying += 1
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
            self._copying -= 1

    def _viewport(self, element: Element, own: Style, scope: Scope) -> Actor:
        if element is self._document.root:
            return self._children(element, scope.view(element, *self._document.size))
        scope = scope.under(Matrix(tx=scope.length(own, "x"), ty=scope.length(own, "y")))
        width, height = scope.length(own, "width", "100%"), scope.length(own, "height", "100%")
        actor = self._children(element, scope.view(element, width, height))
        if own.get("overflow") in ("visible", "auto"):
            return actor
        return _clipped(actor, Path().rectangle(0, 0, width, height).transformed(scope.matrix))

    def _clip(self, actor: Actor, clip: Element, user: Scope, path: Path | None) -> Actor:
        own, scope = declared(clip), user._replace(style={}).enter(clip)
        scope = _in_units(own.get("clipPathUnits"), scope, path)
        parts = [each for each in clip if name_of(each) in _DRAWN and declared(each).get("display") != "none"]
        outlines = [self._outline(part, scope) for part in parts]
        if len(outlines) == 1:
            actor = _clipped(actor, outlines[0])
        else:
            actor = _masked(actor, group([silhouette(each) for each in outlines]))
        if (outer := self._named(own.get("clip-path", ""), "clipPath")) is not None:
            with self._inside(clip):
                return self._clip(actor, outer, user, path)
        return actor

    def _outline(self, part: Element, scope: Scope) -> Path:
        """One shape of a clip, on the page."""
        scope, is_clipped = scope.enter(part), "clip-path" in declared(part)
        if name_of(part) == "use" and (target := self._ids.get(href(part)[1:])) is not None:
            shift = Matrix(tx=scope.length(part.attrib, "x"), ty=scope.length(part.attrib, "y"))
            part, scope = target, scope.under(shift).enter(target)
        if name_of(part) not in SHAPES or is_clipped or "clip-path" in declared(part):
            raise ValueError("a clip that is not made of plain shapes")
        outline = self._path(name_of(part), declared(part), scope).transformed(scope.matrix)
        outline.fill_rule = FillRule.EVEN_ODD if scope.style.get("clip-rule") == "evenodd" else FillRule.NON_ZERO
        return outline

    def _mask(self, actor: Actor, mask: Element, user: Scope, path: Path | None) -> Actor:
        own = declared(mask)
        if "mask" in own:
            raise ValueError("a mask with a mask")
        scope = user._replace(style=inherit(self._root_style, own))
        with self._inside(mask):
            content = self._children(mask, _in_units(own.get("maskContentUnits"), scope, path))
        # The default region of a group's mask is a tenth larger than its shapes all round, and is taken to cut nothing.
        if (
            (units := own.get("maskUnits", "objectBoundingBox")) == "userSpaceOnUse"
            or path
            or _REGION.keys() & own.keys()
        ):
            scope = _in_units(units, scope, path)
            scope = scope if units == "userSpaceOnUse" else scope._replace(viewport=(1.0, 1.0))
            x, y, width, height = (scope.length(own, *each) for each in _REGION.items())
            content = _clipped(content, Path().rectangle(x, y, width, height).transformed(scope.matrix))
        if own.get("mask-type") != "alpha" and not all(map(is_white, content.walk())):
            content.effects = [ShaderEffect(_LUMINANCE)]
        return _masked(actor, content)

    @contextmanager
    def _inside(self, element: Element) -> Iterator[None]:
        """What a clip or a mask holds is a copy, and may not refer to it again."""
        if element in self._open:
            raise ValueError(f"a {name_of(element)} that refers to itself")
        self._open.add(element)
        self._copying += 1
        try:
            yield
        finally:
            self._open.remove(element)
            self._copying -= 1

    def _underlay(self, element: Element, scope: Scope, effect: Element) -> Actor:
        effect.set("id", _UNDERLAY)
        plain = f"filter:url(#{_UNDERLAY});opacity:1;clip-path:none;mask:none"
        excerpt = self._excerpt(element, scope, plain, ChainMap({_UNDERLAY: effect}, self._ids))
        self.rasterized.append(note(element, "its shadow"))
        return Rasterized(excerpt, excerpt.bounds() or (0.0, 0.0, 1.0, 1.0), Path())

    def _rasterize(self, element: Element, scope: Scope, cause: str) -> Actor | None:
        excerpt, outline = self._excerpt(element, scope, "", self._ids), None
        if (box := excerpt.bounds()) is None and name_of(element) == "image":
            if not any(each.endswith(f"{href(element)[:60]!r} is not a local file") for each in self.omitted):
                self.omitted.append(note(element, f"nothing shows of the picture {href(element)[:60]!r}"))
            return None
        self.rasterized.append(note(element, cause))
        # A hatched room is picked between its lines too.
        if name_of(element) in SHAPES and cause.endswith("as its fill"):
            inner = scope.enter(element)
            outline = self._path(name_of(element), declared(element), inner).transformed(inner.matrix)
        return Rasterized(excerpt, box or (0.0, 0.0, *self._document.size), outline)

    def _excerpt(self, element: Element, scope: Scope, style: str, ids: Mapping[str, Element]) -> Excerpt:
        self._rasters += 1
        if self._rasters > MAX_RASTERIZED:
            raise LimitError(f"more than {MAX_RASTERIZED:,} of its elements would be rasterised; show it as an Image")
        shown, size = Element(element.tag, element.attrib), self._document.size
        shown.text = element.text
        shown.extend(element)
        # The actor hides and blends itself.
        shown.set(
            "style", ";".join(filter(None, (element.get("style"), "display:inline;mix-blend-mode:normal", style)))
        )
        if element is self._document.root:
            shown.attrib |= {"width": repr(size[0]), "height": repr(size[1]), "x": "0", "y": "0"}
            shown.attrib.pop("xmlns", None)
        excerpt = Excerpt(shown, scope, ids, self._document)
        self._raster_bytes += excerpt.size
        if self._raster_bytes > MAX_RASTERIZED_BYTES:
            raise LimitError(
                f"its rasterised elements, each with what it uses, have more than {MAX_RASTERIZED_BYTES:,} bytes"
            )
        return excerpt


def _in_units(units: str | None, scope: Scope, path: Path | None) -> Scope:
    if units != "objectBoundingBox":
        return scope
    if path is None:
        raise ValueError("a clip or a mask in fractions of a group")
    return scope.under(unit_box(path))


def _clipped(actor: Actor, outline: Path) -> Actor:
    """`outline` is on the page."""
    if actor.clip is not None or isinstance(actor, Label):
        actor = group([actor])
    actor.clip = outline.transformed(Matrix(tx=-actor.x, ty=-actor.y))
    return actor


def _masked(actor: Actor, mask: Actor) -> Actor:
    """`mask` is on the page."""
    if actor.mask is not None or isinstance(actor, Label):
        actor = group([actor])
    mask.x, mask.y = mask.x - actor.x, mask.y - actor.y
    actor.mask = mask
    actor.destroyed.connect(mask.destroy)
    return actor


def _passes(own: Style) -> bool:
    """Whether its conditions hold. As for resvg, the language is English."""
    languages = [each.strip().partition("-")[0] for each in own.get("systemLanguage", "en").split(",")]
    return "requiredExtensions" not in own and "en" in languages
