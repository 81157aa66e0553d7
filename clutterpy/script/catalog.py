"""The types that a file can name, and the classes that stand for them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from renderlist import InvalidValueError

from ..actor import Actor
from ..actors import Clone
from ..core.added_names import shared_name
from ..effects import BlurEffect, BrightnessContrastEffect, ColorizeEffect, DesaturateEffect, Effect, PageTurnEffect
from ..input import Action, ClickAction, DragAction, DropAction, PanAction
from ..layout import Constraint
from ..stage import Stage
from . import content, motion, placement, posing, values
from .members import SetsFile, notes, refers, refused, sets
from .model import BuildContext, Definition, Kind, Member, Sets, Step
from .placement import META
from .values import boolean, choice, color, number, pixels

MAX_STAGE_SIDE = 16384

_REPLACEMENTS = {
    "ClutterBehaviourPath": "a PathTransition",
    "ClutterBehaviourEllipse": "a PathTransition",
    "ClutterBehaviourBSpline": "a PathTransition",
    "ClutterBehaviour": "a ClutterPropertyTransition, or actor.easing()",
    "ClutterAlpha": "the 'progress-mode' of a transition",
    "ClutterAnimation": "a ClutterPropertyTransition, or actor.easing()",
    "ClutterListModel": "a Python list",
    "ClutterLabel": "ClutterText",
    "ClutterCloneTexture": "ClutterClone",
    "ClutterTableLayout": "ClutterGridLayout",
    "ClutterCairoTexture": "an actor with its own paint method",
    "ClutterCanvas": "an actor with its own paint method",
    "ClutterSwipeAction": "SwipeAction",
    "ClutterZoomAction": "PinchAction",
    "ClutterRotateAction": "PinchAction",
    "ClutterScore": "a ClutterTransitionGroup",
}


def replacement(name: str) -> str | None:
    """The error message for a Clutter type that is not supported, or None for any other name."""
    modern = _REPLACEMENTS.get(name) or (
        _REPLACEMENTS["ClutterBehaviour"] if name.startswith("ClutterBehaviour") else ""
    )
    return f"{name} is not supported; use {modern}" if modern else None


def _children(context: BuildContext, definition: Definition, value: Any) -> None:
    children = context.find_all(value, Actor)

    def add() -> None:
        for child in children:
            definition.object.add_child(child.object)

    context.later(Step.TREE, add)
    context.later(Step.LAYOUT, placement.adapt, definition, children)


def _adds(name: str, cls: type, step: Step | None = None) -> Member:
    def apply(context: BuildContext, definition: Definition, value: Any) -> None:
        actor, more = definition.object, [each.object for each in context.find_all(value, cls)]
        context.later(step, lambda: setattr(actor, name, (*getattr(actor, name), *more)))

    return apply


def _mask(context: BuildContext, definition: Definition, value: Any) -> None:
    if values.names_file(value):
        definition.object.mask = context.folder / value
    else:
        refers("mask", object, Step.LINKS)(context, definition, value)


def _finish_actor(context: BuildContext, definition: Definition) -> None:
    actor, given = definition.object, definition.notes
    actor.id = given.get("name") if definition.id is None else definition.id
    if not given.get("show-on-set-parent", True) and "visible" not in definition.members:
        actor.visible = False
    if not given.get("has-border", True):
        actor.border_width = 0
    if not given.get("color-set", True):
        actor.background_color = "transparent"
    if "offscreen-redirect" not in definition.members:
        actor.offscreen_redirect = "never"
    if isinstance(actor, Stage) and not given.get("use-alpha") and actor.background_color.alpha < 255:
        actor.background_color = (*actor.background_color[:3], 255)
    context.later(Step.POSE, posing.fold_centres, definition)


def _stage_side(value: Any) -> float:
    if not 1 <= pixels(value) <= MAX_STAGE_SIDE:
        raise values.expected(f"a size from 1 to {MAX_STAGE_SIDE}", value)
    return pixels(value)


def _stage_size(context: BuildContext, definition: Definition, value: Any) -> None:
    definition.object.width, definition.object.height = values.fields("width", "height", each=_stage_side)(value)


def _level(value: Any) -> float:
    """Clutter writes brightness and contrast as colours, in which 127 changes nothing."""
    return number(value) if type(value) in (int, float) else min(sum(color(value)[:3]) / 3 / 127 - 1, 1.0)


_SCALING = choice(linear="linear", nearest="nearest", trilinear="mipmap")
_REDIRECT = choice(never="never", automatic_for_opacity="auto", always="always", auto="auto")
_ACTOR = Kind(
    Actor,
    {
        **placement.ACTOR_MEMBERS,
        **posing.MEMBERS,
        **sets(visible=boolean, reactive=boolean, opacity=values.opacity, background_color=color),
        **sets(clip=values.rectangle, clip_to_allocation=boolean, offscreen_redirect=_REDIRECT),
        **notes(name=values.string, show_on_set_parent=boolean),
        # These concern a ClutterContent, which a file has no way to fill.
        **notes(content_gravity=values.same, content_repeat=values.same),
        **notes(minification_filter=_SCALING, magnification_filter=_SCALING),
        "clip-rect": Sets("clip", values.rectangle),
        "mask": _mask,
        "children": _children,
        "constraints": _adds("constraints", Constraint, Step.LINKS),
        "actions": _adds("actions", Action),
        "effects": _adds("effects", Effect),
        "effect": _adds("effects", Effect),
        "behaviours": refused(str(replacement("ClutterBehaviour"))),
        "type-func": refused("a file cannot name a function to run; pass the class as types={name: class}"),
    },
    {
        "destroy": "destroyed",
        "actor-added": "child_added",
        "actor-removed": "child_removed",
        "captured-event": "captured",
        "button-press-event": "pressed",
        "button-release-event": "released",
        "motion-event": "pointer_moved",
        "enter-event": "entered",
        "leave-event": "left",
        "scroll-event": "scrolled",
        "key-press-event": "key_pressed",
        "key-release-event": "key_released",
        "key-focus-in": "focus_gained",
        "key-focus-out": "focus_lost",
    },
    finish=_finish_actor,
)


def _actor(cls: type, members: dict[str, Member], **more: Any) -> Kind:
    return replace(_ACTOR, cls=cls, members={**_ACTOR.members, **members}, **more)


def _with_content(kind: Kind) -> Kind:
    def finish(context: BuildContext, definition: Definition) -> None:
        for step in filter(None, (kind.finish, _finish_actor)):
            step(context, definition)

    return _actor(
        kind.cls, dict(kind.members), make=kind.make, finish=finish, signals={**_ACTOR.signals, **kind.signals}
    )


_COLOR: dict[str, Member] = {"color": Sets("background_color", color)}
_STAGE: dict[str, Member] = {
    **_COLOR,
    **sets(title=values.string, width=_stage_side, height=_stage_side),
    **notes(user_resizable=boolean, use_alpha=boolean, is_default=boolean, visible=boolean, accept_focus=boolean),
    **notes(no_clear_hint=boolean, offscreen=boolean, use_fog=boolean, cursor_visible=boolean),
    "size": _stage_size,
    "icon": SetsFile("icon"),
    "key-focus": refers("key_focus", Actor, Step.LINKS),
}
_CLICK = {"long-press-duration": Sets("long_press_time", lambda value: 0.5 if value == -1 else values.seconds(value))}
_THRESHOLD = Sets("threshold", lambda value: max(pixels(value), 0.0))
_AXIS = Sets("axis", choice(axis_none="both", x_axis="x", y_axis="y", axis_auto="both"))
_PAN: dict[str, Member] = {"pan-axis": _AXIS, "interpolate": Sets("momentum", boolean)}

KINDS: dict[str, Kind] = {
    "ClutterActor": _ACTOR,
    "ClutterGroup": _ACTOR,
    "ClutterBox": _actor(Actor, _COLOR | notes(color_set=boolean)),
    "ClutterRectangle": _actor(
        Actor,
        _COLOR | sets(border_width=pixels, border_color=color) | notes(has_border=boolean),
        make=lambda: Actor(background_color="white"),
    ),
    "ClutterStage": _actor(
        Stage, _STAGE, make=lambda: Stage(800, 600), signals={**_ACTOR.signals, "delete-event": "close_requested"}
    ),
    "ClutterClone": _actor(Clone, {"source": refers("source", Actor, Step.LINKS)}),
    **{name: _with_content(kind) for name, kind in content.KINDS.items()},
    **placement.KINDS,
    **motion.KINDS,
    "ClutterClickAction": Kind(
        ClickAction, META | _CLICK | notes(long_press_threshold=number), {"long-press": "long_pressed"}
    ),
    "ClutterTapAction": Kind(ClickAction, META, {"tap": "clicked"}),
    "ClutterDragAction": Kind(
        DragAction,
        {
            **META,
            "x-drag-threshold": _THRESHOLD,
            "y-drag-threshold": _THRESHOLD,
            "drag-axis": _AXIS,
            "drag-area": Sets("area", values.rectangle),
            "drag-handle": refers("handle", Actor),
        },
        {"drag-begin": "began", "drag-motion": "moved", "drag-end": "ended"},
    ),
    "ClutterDropAction": Kind(DropAction, META, {"over-in": "entered", "over-out": "left", "drop": "dropped"}),
    "ClutterPanAction": Kind(
        PanAction,
        META | _PAN | notes(deceleration=number, acceleration_factor=number),
        {"pan": "panned", "pan-stopped": "stopped", "gesture-begin": "began", "gesture-end": "ended"},
        make=lambda: PanAction(momentum=False, confined=False),
    ),
    # Clutter's blur averages three pixels each way; this is the Gaussian of the same spread.
    "ClutterBlurEffect": Kind(BlurEffect, META, make=lambda: BlurEffect(0.8)),
    "ClutterColorizeEffect": Kind(ColorizeEffect, META | {"tint": Sets("color", color)}),
    "ClutterDesaturateEffect": Kind(DesaturateEffect, META | {"factor": Sets("amount", number)}),
    "ClutterBrightnessContrastEffect": Kind(BrightnessContrastEffect, META | sets(brightness=_level, contrast=_level)),
    "ClutterPageTurnEffect": Kind(
        PageTurnEffect,
        META
        | sets(period=number, angle=number, radius=pixels)
        | {"x-tiles": Sets("columns", values.integer), "y-tiles": Sets("rows", values.integer)},
    ),
}


def kind_of_class(cls: type) -> Kind:
    """A user's class inherits the members of its nearest Clutter type. Its own properties override those members."""
    if not isinstance(cls, type):
        raise InvalidValueError(f"types must map names to classes, not to {cls!r}")
    bases = {Constraint: Kind(Constraint, placement.CONSTRAINT), Effect: Kind(Effect, META), Action: Kind(Action, META)}
    bases |= {kind.cls: kind for kind in reversed(KINDS.values())}
    base = next((bases[each] for each in cls.__mro__ if each in bases), Kind(object))
    if base.build is not None:
        base = Kind(object)
    own = {name.replace("_", "-") for name in dir(cls) if not hasattr(base.cls, name) or shared_name(cls, name)}
    members = {name: member for name, member in base.members.items() if name not in own}
    return replace(base, cls=cls, members=members, make=None, is_users=True)
