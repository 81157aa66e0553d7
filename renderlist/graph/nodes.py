"""The built-in nodes. Each takes its main setting first, then its children, then keywords."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, MutableMapping
from typing import Any, ClassVar, TypeAlias, Unpack

from ..base.checks import numbers
from ..base.color import Color, ColorLike
from ..base.errors import InvalidValueError
from ..base.help import describe_attributes
from ..plan.selection import Sort
from ..resources.material import PASSES, SHADED_BLENDS, Blend, Keys, filter_key
from ..resources.program import frozen_uniforms
from ..scene.labels import LayerRule, layer_names
from .node import Node, NodeKeywords, kind_of
from .resources import Attachment, Camera, RenderTarget
from .view import WHOLE, Debug, RenderView
from .watched import Check, WatchedDict

_Checks: TypeAlias = Mapping[str, Check]


def _checks(**more: Check) -> _Checks:
    return {**Node._checks, **more}


def _optional(convert: Callable[[Any], Any]) -> Check:
    return lambda value, name: None if value is None else convert(value)


def _rect(value: Any, name: str) -> tuple[float, ...]:
    x, y, width, height = rect = numbers(value, 4, name)
    if min(rect) < 0 or max(x + width, y + height) > 1 + 1e-9:
        raise InvalidValueError(f"{name} is (x, y, width, height) in fractions, and lies within 0 to 1, not {value!r}")
    return rect


def _channels(value: Any, name: str) -> str | None:
    if value is not None and (not isinstance(value, str) or set(value) - set("rgba")):
        raise InvalidValueError(f"{name} names the channels that are written, such as 'rgb', not {value!r}")
    return value


def _parameter(value: Any, name: str) -> Any:
    if name.startswith("rl_"):
        raise InvalidValueError(f"names that start with rl_ are the renderer's own: {name!r}")
    if isinstance(value, RenderTarget):
        return value[value.attachments[0]]
    if isinstance(value, Attachment):
        return value
    flat = frozen_uniforms({name: value})[0][1]
    return flat[0] if len(flat) == 1 else flat


@describe_attributes
class Viewport(Node):
    """Makes the nodes below draw into a part of the surface."""

    fields = ("rect",)
    _checks: ClassVar[_Checks] = _checks(rect=_rect)

    def __init__(
        self, rect: tuple[float, float, float, float] = WHOLE, *children: Node, **common: Unpack[NodeKeywords]
    ) -> None:
        super().__init__(*children, **common)
        self.rect = rect
        """The part to draw into: x, y, width and height, in fractions of the viewport above."""

    def configure(self, view: RenderView) -> RenderView:
        (left, top, across, down), (x, y, width, height) = view.viewport, self.rect
        return view._replace(viewport=(left + x * across, top + y * down, width * across, height * down))


@describe_attributes
class ClearBuffers(Node):
    """Makes each leaf below fill its viewport with a colour first. As a leaf with siblings, it only clears.

    The depth buffer needs no clearing.
    """

    fields = ("color",)
    _checks: ClassVar[_Checks] = _checks(color=_optional(Color.parse))

    def __init__(self, *children: Node, color: ColorLike | None = None, **common: Unpack[NodeKeywords]) -> None:
        super().__init__(*children, **common)
        self.color = color
        """The colour to fill with. None means the background colour or, on a render target, transparent."""

    def configure(self, view: RenderView) -> RenderView:
        return view.replace(clears=True, clear_color=self.color)

    def _among_siblings(self, view: RenderView) -> RenderView:
        return view._replace(draws=False)


class NoDraw(Node):
    """Makes the leaves below draw nothing. They still clear their viewports."""

    def configure(self, view: RenderView) -> RenderView:
        return view._replace(draws=False)


@describe_attributes
class CameraSelector(Node):
    """Makes the nodes below look at the stage through a `Camera`."""

    fields = ("camera",)
    _checks: ClassVar[_Checks] = _checks(camera=kind_of(Camera, True))

    def __init__(self, camera: Camera | None = None, *children: Node, **common: Unpack[NodeKeywords]) -> None:
        super().__init__(*children, **common)
        self.camera = camera
        """The camera to look through. It must be set before the graph is drawn."""

    def configure(self, view: RenderView) -> RenderView:
        if (camera := self.camera) is None:
            raise InvalidValueError("it has no camera")
        return view._replace(camera=(camera.x, camera.y, camera.zoom, camera.rotation))


@describe_attributes
class LayerFilter(Node):
    """Makes the nodes below draw only some actors or markers, chosen by the names in their `layers`.

    Where filters are nested, all of them apply.
    """

    fields = ("layers", "exclude")
    _checks: ClassVar[_Checks] = _checks(layers=layer_names, exclude=layer_names)

    def __init__(
        self,
        layers: str | Iterable[str] = (),
        *children: Node,
        exclude: str | Iterable[str] = (),
        **common: Unpack[NodeKeywords],
    ) -> None:
        super().__init__(*children, **common)
        self.layers = layers
        """Only what has one of these names is drawn. If there are none, everything is."""
        self.exclude = exclude
        """What has any of these names is not drawn."""

    def configure(self, view: RenderView) -> RenderView:
        return view._replace(layers=(*view.layers, LayerRule(frozenset(self.layers), frozenset(self.exclude))))


@describe_attributes
class RenderTargetSelector(Node):
    """Makes the nodes below draw into a `RenderTarget`. Viewports below it are fractions of the target."""

    fields = ("target",)
    _checks: ClassVar[_Checks] = _checks(target=kind_of(RenderTarget, True))

    def __init__(self, target: RenderTarget | None = None, *children: Node, **common: Unpack[NodeKeywords]) -> None:
        super().__init__(*children, **common)
        self.target = target
        """The target to draw into. It must be set before the graph is drawn."""

    def configure(self, view: RenderView) -> RenderView:
        if self.target is None:
            raise InvalidValueError("it has no target")
        # A target without a size lies over the surface, so the viewport so far holds on it too.
        return view._replace(target=self.target, viewport=WHOLE if self.target.size else view.viewport)


@describe_attributes
class RenderSurfaceSelector(Node):
    """Makes the nodes below draw on the renderer's own surface, such as a window, and not on a target.

    A stage's surface is named by the stage's `id`, so several windows can share one graph.
    """

    fields = ("name",)
    _checks: ClassVar[_Checks] = _checks(name=kind_of(str, True))

    def __init__(self, name: str | None = None, *children: Node, **common: Unpack[NodeKeywords]) -> None:
        super().__init__(*children, **common)
        self.name = name
        """Only a surface with this name is drawn on. None means any surface."""

    def configure(self, view: RenderView) -> RenderView:
        return view._replace(target=None, surface_name=view.surface_name if self.name is None else self.name)


def _view_blend(value: Blend | str) -> Blend:
    if (blend := Blend(value)) in SHADED_BLENDS:
        names = ", ".join(each.value for each in Blend if each not in SHADED_BLENDS)
        raise InvalidValueError(f"a whole view cannot have the blend {blend.value!r}; choose from {names}")
    return blend


@describe_attributes
class RenderStateSet(Node):
    """Overrides how the nodes below blend and write pixels. None leaves a setting as it is above."""

    fields = ("blend", "color_mask", "depth_test")
    _checks: ClassVar[_Checks] = _checks(
        blend=_optional(_view_blend), color_mask=_channels, depth_test=kind_of(bool, True)
    )

    def __init__(
        self,
        *children: Node,
        blend: Blend | str | None = None,
        color_mask: str | None = None,
        depth_test: bool | None = None,
        **common: Unpack[NodeKeywords],
    ) -> None:
        super().__init__(*children, **common)
        self.blend = blend
        """The blend mode to use in place of every material's own."""
        self.color_mask = color_mask
        """The channels that are written, such as "rg"."""
        self.depth_test = depth_test
        """Whether `Painter.depth_test` is obeyed."""

    def configure(self, view: RenderView) -> RenderView:
        states = {name: getattr(self, name) for name in RenderStateSet.fields}
        return view.replace(**{name: value for name, value in states.items() if value is not None})


class _Filter(Node):
    _checks: ClassVar[_Checks] = _checks(
        keys=lambda value, name: WatchedDict(value, name, filter_key),
        parameters=lambda value, name: WatchedDict(value, name, _parameter),
    )
    keys: MutableMapping[str, Any]
    """The names and values that a material's technique or pass must have to be chosen."""
    parameters: MutableMapping[str, Any]
    """Uniforms, by name, for the programs that declare them. They win over a material's own."""

    def _with_parameters(self, view: RenderView) -> RenderView:
        own = {name: (value,) if isinstance(value, float) else value for name, value in self.parameters.items()}
        return view._replace(parameters=tuple((dict(view.parameters) | own).items()))


@describe_attributes
class TechniqueFilter(_Filter):
    """Draws each material by its first `Technique` that has all of `keys`, or as usual if it has none."""

    fields = ("keys", "parameters")

    def __init__(
        self,
        keys: Mapping[str, Any] | None = None,
        *children: Node,
        parameters: Mapping[str, Any] | None = None,
        **common: Unpack[NodeKeywords],
    ) -> None:
        super().__init__(*children, **common)
        self.keys, self.parameters = keys, parameters  # type: ignore[assignment]

    def configure(self, view: RenderView) -> RenderView:
        view = self._with_parameters(view)
        return view._replace(technique_keys=_joined(view.technique_keys, self.keys)) if self.keys else view


@describe_attributes
class RenderPassFilter(_Filter):
    """Makes the nodes below draw one pass: a built-in one, or a `RenderPass` of the materials.

    Any `keys`, and any `name` that is not built in, choose among the passes of materials. What has no such pass is not
    drawn.
    """

    fields = ("name", "keys", "parameters")
    _checks: ClassVar[_Checks] = {**_Filter._checks, "name": kind_of(str, True)}

    def __init__(
        self,
        name: str | None = None,
        *children: Node,
        keys: Mapping[str, Any] | None = None,
        parameters: Mapping[str, Any] | None = None,
        **common: Unpack[NodeKeywords],
    ) -> None:
        super().__init__(*children, **common)
        self.name = name
        """The pass to draw, or None to choose by `keys` alone. The built-in passes are "prepass", "opaque",
        "translucent", and "painter" for everything in paint order.
        """
        self.keys = keys  # type: ignore[assignment]
        self.parameters = parameters  # type: ignore[assignment]

    def configure(self, view: RenderView) -> RenderView:
        view, keys = self._with_parameters(view), dict(self.keys)
        if self.name in PASSES:
            view = view._replace(render_pass=self.name)
        elif self.name is not None:
            keys["pass"] = self.name
        return view._replace(pass_keys=_joined(view.pass_keys, keys)) if keys else view


def _joined(above: Keys | None, keys: Mapping[str, Any]) -> Keys:
    return frozenset((dict(above or ()) | dict(keys)).items())


@describe_attributes
class SortPolicy(Node):
    """Sets the order in which the nodes below draw their entries."""

    fields = ("sort",)
    _checks: ClassVar[_Checks] = _checks(sort=lambda value, name: Sort(value))

    def __init__(self, sort: Sort | str = Sort.STATE, *children: Node, **common: Unpack[NodeKeywords]) -> None:
        super().__init__(*children, **common)
        self.sort = sort
        """The order to draw in."""

    def configure(self, view: RenderView) -> RenderView:
        return view.replace(sort=self.sort)


@describe_attributes
class ForEachSublist(Node):
    """Runs all its leaves on one sublist before it goes on to the next.

    A sublist is a run of entries that can be drawn together; a clip mask or a backdrop filter, for example, starts a
    new one. The leaves may differ in their built-in pass, their states and their parameters. A clear above happens
    once.
    """

    fields = ("adaptive",)
    _checks: ClassVar[_Checks] = _checks(adaptive=kind_of(bool))

    def __init__(self, *children: Node, adaptive: bool = False, **common: Unpack[NodeKeywords]) -> None:
        super().__init__(*children, **common)
        self.adaptive = adaptive
        """Whether a sublist whose opaque entries hide little is drawn in paint order, in its translucent pass."""

    def configure(self, view: RenderView) -> RenderView:
        return view._replace(loop=view.loop or view.path, adaptive=self.adaptive)


@describe_attributes
class DebugView(Node):
    """Makes the nodes below show how they are drawn."""

    fields = ("kind",)
    _checks: ClassVar[_Checks] = _checks(kind=lambda value, name: Debug(value))

    def __init__(self, kind: Debug | str, *children: Node, **common: Unpack[NodeKeywords]) -> None:
        super().__init__(*children, **common)
        self.kind = kind
        """What to show, such as the overdraw or the draw calls."""

    def configure(self, view: RenderView) -> RenderView:
        return view.replace(debug=self.kind)
