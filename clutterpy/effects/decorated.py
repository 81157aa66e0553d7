"""The part of `Actor` that concerns how it looks: background, border, shadow, clip, opacity and effects."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from renderlist import Blend, Clip, InvalidValueError, Painter, Path, Redirect, Texture
from renderlist.base.checks import numbers, within
from renderlist.base.color import TRANSPARENT
from renderlist.base.lazy import lazy_type

from ..core.checks import color, converted, corners, flag, fraction, length, number, point
from ..core.flags import Dirty
from ..core.node import Node
from ..core.properties import DerivedProperty, Property, PropertyObject, State
from .box import BLACK, paint_face, paint_underlay

# Most programs use none of these, so the checks import them when they are first given one.
if TYPE_CHECKING:
    from ..core.forward import Actor
    from .effect import Effect
    from .gradients import Gradient
    from .pictures import PictureLike
else:
    Effect = lazy_type("clutterpy.Effect")


def _clip(value: Sequence[float] | Path | Clip | None, name: str) -> tuple[float, ...] | Clip | None:
    if value is None or isinstance(value, Clip):
        return value
    if isinstance(value, Path):
        return Clip.path(value)
    box = numbers(value, 4, name)
    if min(box[2:]) < 0:
        raise InvalidValueError(f"{name} is x, y, width, height, with no negative size, not {value!r}")
    return box


def _gradient(value: Gradient | None, name: str) -> Gradient | None:
    if value is None:
        return None
    from .gradients import Gradient

    if isinstance(value, Gradient):
        return value
    raise InvalidValueError(
        f"{name} must be a LinearGradient, a RadialGradient, a ConicGradient or None, not {value!r}"
    )


def _effects(value: Iterable[Effect], name: str) -> tuple[Effect, ...]:
    from .effect import Effect

    effects = tuple(value) if isinstance(value, Iterable) else None
    if effects is None or not all(isinstance(each, Effect) for each in effects):
        raise InvalidValueError(f"{name} must be a list of Effect objects, not {value!r}")
    return effects


def _blur(value: float, name: str) -> float:
    from .effect import blur_radius

    return blur_radius(value, name)


def _perspective(value: float | None, name: str) -> float | None:
    return None if value is None else within(value, name, 1.0, 1e9)


def _mask(value: Actor | Gradient | PictureLike | None, name: str) -> Actor | Gradient | Texture | None:
    from .gradients import Gradient
    from .pictures import coverage_for

    if value is None or isinstance(value, Gradient):
        return value
    if isinstance(value, Decorated):
        value._node.check_usable()
        return value
    if (texture := coverage_for(value)) is None:
        raise InvalidValueError(f"{name} must be a gradient, a picture, an actor or None, not {value!r}")
    return texture


class _Mask(DerivedProperty["Actor | Gradient | Texture | None", "Actor | Gradient | PictureLike | None"]):
    """Refuses a cycle, and reads as None once the actor that was the mask is destroyed."""

    def read(self, instance: Decorated) -> Actor | Gradient | Texture | None:
        mask: Actor | Gradient | Texture | None = instance._node.values.get(self.name)
        return None if isinstance(mask, Decorated) and mask._node.dead else mask

    def store(self, state: State, value: Actor | Gradient | Texture | None) -> None:
        node: Node = state.owner._node
        old, new = _node_of(node.values.get(self.name)), _node_of(value)
        if new is not None and node.is_shown_by(new):
            raise InvalidValueError(f"{value!r} cannot be the mask of {node.owner!r}: that would make a cycle")
        node.set_mask(old, new)
        super().store(state, value)


def _node_of(mask: object) -> Node | None:
    return mask._node if isinstance(mask, Decorated) else None


def _mask_given(actor: Decorated) -> None:
    """A constructor does not call `store`."""
    actor._node.set_mask(None, _node_of(actor.mask))


def _join_effects(actor: Decorated) -> None:
    for effect in actor.effects:
        effect._hosts.add(actor._node)


#: Without these, a background is one rectangle of one colour at most.
DECORATIONS = frozenset(("background_gradient", "border_width", "shadow_color", "backdrop_blur"))
#: The properties that have `paint_background` paint something.
BACKGROUND = DECORATIONS | {"background_color"}


class Decorated(PropertyObject):
    __slots__ = ()
    _node: Node

    background_color = Property(color, TRANSPARENT, Dirty.PAINT)
    """The colour that fills the actor's box, under its content and its children."""
    corner_radius = Property[float | tuple[float, ...], float | Sequence[float]](corners, 0.0, Dirty.PAINT | Dirty.CLIP)
    """The radius of the box's corners in pixels: one for all, or four, clockwise from the top left."""
    background_gradient = Property(_gradient, None, Dirty.PAINT)
    """A gradient that is painted across the box, over `background_color`; or None for no gradient."""
    border_width = Property(length, 0.0, Dirty.PAINT)
    """The width of the border in pixels. The border lies inside the box, and takes no room in the layout."""
    border_color = Property(color, BLACK, Dirty.PAINT)
    """The colour of the border, which shows once `border_width` is above 0."""
    shadow_color = Property(color, TRANSPARENT, Dirty.PAINT)
    """The colour of the shadow that the actor's box casts. There is no shadow while it is transparent."""
    shadow_blur = Property(length, 0.0, Dirty.PAINT)
    """How soft the shadow's edge is: the standard deviation of its blur, in pixels."""
    shadow_offset = Property(point, (0.0, 0.0), Dirty.PAINT)
    """How far the shadow is moved to the right and down, in pixels."""
    shadow_spread = Property(number, 0.0, Dirty.PAINT)
    """How many pixels the shadow reaches past the box on each side, before it is blurred."""
    backdrop_blur = Property(_blur, 0.0, Dirty.PAINT)
    """How much the scene behind the box is blurred, as by frosted glass: a standard deviation in pixels."""
    opacity = Property(fraction, 1.0, Dirty.OPACITY)
    """How opaque the actor and its children are, from 0 for invisible to 1."""
    clip = Property(_clip, None, Dirty.CLIP)
    """The area outside which the actor and its children are not drawn; or None for no such area.

    It is (x, y, width, height), a `Path` or a `Clip`, in the actor's coordinates, and overrides `clip_to_allocation`.
    """
    clip_to_allocation = Property(flag, False, Dirty.CLIP)
    """Whether the actor's content and children are cut off at the edge of its box, round corners included."""
    offscreen_redirect = Property(converted(Redirect), Redirect.AUTO, Dirty.COMPOSITE)
    """When the actor and its children are first drawn into one picture, so that they fade as a whole.

    "auto" does so while the actor is faded and its parts may overlap. "always" also keeps the blend modes and backdrop
    blurs inside it from seeing what is behind it.
    """
    effects = Property["tuple[Effect, ...]", "Iterable[Effect]"](_effects, (), Dirty.COMPOSITE, on_change=_join_effects)
    """The effects that change the picture of the actor and its children. Each works on the result of the last."""
    blend = Property(converted(Blend), Blend.OVER, Dirty.COMPOSITE)
    """The blend mode, such as "multiply", by which the actor and its children combine with what is behind them."""
    mask = _Mask(_mask, None, Dirty.COMPOSITE, on_change=_mask_given)
    """A gradient, a picture or an actor that decides where this actor shows; or None for everywhere.

    The actor and its children show as far as the mask is opaque. A picture with no transparency counts by its
    brightness.
    """
    perspective = Property(_perspective, None, Dirty.COMPOSITE)
    """How many pixels in front of the actor's centre the eye is, when it or its children are turned in depth.

    A smaller distance gives a stronger effect. With None, the perspective is an ancestor's or the stage's.
    """
    backface_visible = Property(flag, True, Dirty.COMPOSITE)
    """Whether the actor and its children are drawn while it is turned so that it is seen from behind."""

    def add_effect(self, effect: Effect) -> None:
        """Apply `effect` after the actor's other effects."""
        self.effects = (*self.effects, effect)

    def remove_effect(self, effect: Effect) -> None:
        """Take `effect` out of the actor's effects. It is an error if it is not among them."""
        if effect not in self.effects:
            raise InvalidValueError(f"{effect!r} is not an effect of {self!r}")
        self.effects = tuple(each for each in self.effects if each is not effect)


def paint_background(painter: Painter, values: dict[str, Any], width: float, height: float, border: bool) -> None:
    """Paint what lies under an actor's own content, with or without its border."""
    if not DECORATIONS.isdisjoint(values):
        if "shadow_color" in values or "backdrop_blur" in values:
            paint_underlay(painter, values, width, height)
        paint_face(painter, values, width, height, border)
    elif (fill := values.get("background_color", TRANSPARENT))[3]:
        painter.rectangle(0.0, 0.0, width, height, fill, corner_radius=values.get("corner_radius", 0))


def clip_of(values: dict[str, Any], width: float, height: float) -> Clip | None:
    clip = values.get("clip")
    if clip is not None:
        return clip if isinstance(clip, Clip) else Clip.rectangle(*clip)
    if values.get("clip_to_allocation"):
        return Clip.rectangle(0.0, 0.0, width, height, values.get("corner_radius", 0))
    return None


# Written by `python -m tests.keywords` from the declarations above.
if TYPE_CHECKING:
    from typing import TypedDict

    from renderlist.base.color import ColorLike

    from ..core.observable import Bindable

    class DecoratedKeywords(TypedDict, total=False):
        background_color: Bindable[ColorLike]
        corner_radius: Bindable[float | Sequence[float]]
        background_gradient: Bindable[Gradient | None]
        border_width: Bindable[float]
        border_color: Bindable[ColorLike]
        shadow_color: Bindable[ColorLike]
        shadow_blur: Bindable[float]
        shadow_offset: Bindable[Sequence[float]]
        shadow_spread: Bindable[float]
        backdrop_blur: Bindable[float]
        opacity: Bindable[float]
        clip: Bindable[Sequence[float] | Path | Clip | None]
        clip_to_allocation: Bindable[bool]
        offscreen_redirect: Bindable[Redirect | str]
        effects: Bindable[Iterable[Effect]]
        blend: Bindable[Blend | str]
        mask: Bindable[Actor | Gradient | PictureLike | None]
        perspective: Bindable[float | None]
        backface_visible: Bindable[bool]
