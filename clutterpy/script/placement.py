"""Clutter's layout members, and its oddities: the alignments that it ignores, and its older child properties."""

from __future__ import annotations

from typing import Any

from renderlist import InvalidValueError

from ..actor import Actor
from ..core.layout_state import Rect
from ..core.node import Node
from ..layout import (
    AlignConstraint,
    BindConstraint,
    BinLayout,
    BoxLayout,
    Constraint,
    FixedLayout,
    FlowLayout,
    GridLayout,
    LayoutChild,
    LayoutManager,
    SnapConstraint,
    engine,
)
from ..layout.constraints import follow
from ..layout.placeable import edges
from ..layout.state import state_of
from . import values
from .members import notes, refers, sets
from .model import BuildContext, Definition, Kind, Member, Sets, Step
from .values import boolean, choice, integer, number, pixels

MAX_SPANNED = 20_000

_ALIGN = choice("fill", "start", "center", "end")
_BOX_ALIGN = choice("start", "end", "center")
_BIN_ALIGN = choice(fixed="start", fill="fill", start="start", end="end", center="center")
_ORIENTATION = choice("horizontal", "vertical")
_EDGE = choice("top", "right", "bottom", "left")
_CHILD_MEMBERS: dict[type, dict[str, values.Convert]] = {
    BoxLayout: {"expand": boolean, "x-fill": boolean, "y-fill": boolean, "x-align": _BOX_ALIGN, "y-align": _BOX_ALIGN},
    BinLayout: {"x-align": _BIN_ALIGN, "y-align": _BIN_ALIGN},
    GridLayout: dict.fromkeys(("left-attach", "top-attach", "width", "height"), integer),
}


class _BoxLayout(BoxLayout):
    """In a homogeneous box, Clutter centres a child that expands only across it, and does not round."""

    __slots__ = ()

    def _narrow(self, child: LayoutChild, start: float, size: float) -> tuple[float, float]:
        if self.homogeneous and child.expands(self.orientation.other) and not child.expands(self.orientation):
            natural = min(child.measure(self.orientation).natural, size)
            return start + (size - natural) / 2, natural
        return start, size


class _Unmapped(Constraint):
    """Clutter takes a source's position as it is in the source's own parent, wherever that may be."""

    __slots__ = ()

    def _locate(self, node: Node, source: Node) -> Rect:
        if source is node.parent:
            return super()._locate(node, source)
        follow(node, source)
        return engine.allocation(source)


class _AlignConstraint(_Unmapped, AlignConstraint):
    __slots__ = ()


class _BindConstraint(_Unmapped, BindConstraint):
    __slots__ = ()


class _SnapConstraint(_Unmapped, SnapConstraint):
    __slots__ = ()


class _Bound(Sets):
    """A minimum or natural size. Clutter's width sets both, so one that comes later overrides only its own part."""

    def __call__(self, context: BuildContext, definition: Definition, value: Any) -> None:
        actor, side = definition.object, self.name.partition("_")[2]
        if (size := actor._node.values.get(side)) is not None and actor.stage is not actor:
            setattr(actor, side, None)
            setattr(actor, f"min_{side}", size)
            setattr(actor, f"natural_{side}", size)
        super().__call__(context, definition, value)


def _pair(first: str, second: str, convert: values.Convert) -> Member:
    def apply(context: BuildContext, definition: Definition, value: Any) -> None:
        for name, each in zip((first, second), values.fields(first, second, each=convert)(value), strict=True):
            setattr(definition.object, name, each)

    return apply


def _unsets(*names: str) -> Member:
    def apply(context: BuildContext, definition: Definition, value: Any) -> None:
        for name in () if boolean(value) else names:
            setattr(definition.object, name, None)

    return apply


def _margins(value: Any) -> tuple[float, ...]:
    return edges([pixels(each) for each in (value if isinstance(value, list) else [value])], "it")


def _margin(index: int) -> Member:
    def apply(context: BuildContext, definition: Definition, value: Any) -> None:
        margin = list(definition.object.margin)
        margin[index] = pixels(value)
        definition.object.margin = margin

    return apply


def _child_member(context: BuildContext, definition: Definition, value: Any) -> None:
    """`layout::` members go to the parent's manager, and `child::` ones to the parent."""
    scope, _, name = str(context.place[1]).partition("::")

    def apply() -> None:
        parent = definition.parent
        if parent is None:  # the program will add it somewhere
            return
        host = parent.object.layout if scope == "layout" else parent.object
        known = next((each for cls, each in _CHILD_MEMBERS.items() if isinstance(host, cls)), {})
        if name in known:
            definition.notes[f"layout::{name}"] = known[name](value)
        elif hasattr(host, "set_child_property"):
            host.set_child_property(definition.object, name.replace("-", "_"), value)
        elif scope == "layout" or parent.kind.is_users:
            what = "a fixed layout" if host is None else type(host).__name__
            raise InvalidValueError(f"{what} has no child property {name!r}{values.hint(name, known)}")

    context.later(Step.LINKS, apply)


ACTOR_MEMBERS: dict[str, Member] = {
    **sets(x=pixels, y=pixels, width=values.size, height=values.size, margin=_margins, padding=_margins),
    # To Clutter, false is no change from the default, so the actor still expands with its children.
    **sets(x_expand=lambda value: boolean(value) or None, y_expand=lambda value: boolean(value) or None),
    **sets(x_align=_ALIGN, y_align=_ALIGN),
    **sets(text_direction=choice(default=None, ltr="ltr", rtl="rtl")),
    **sets(request_mode=choice("height-for-width", "width-for-height", content_size=None)),
    "fixed-x": Sets("x", pixels),
    "fixed-y": Sets("y", pixels),
    "position": _pair("x", "y", pixels),
    "size": _pair("width", "height", values.size),
    "fixed-position-set": _unsets("x", "y"),
    "layout-manager": refers("layout", LayoutManager),
    "layout::": _child_member,
    "child::": _child_member,
}
for _name in ("min_width", "min_height", "natural_width", "natural_height"):
    ACTOR_MEMBERS[_name.replace("_", "-")] = _Bound(_name, values.size)
    ACTOR_MEMBERS[_name.replace("_", "-") + "-set"] = _unsets(_name)
for _index, _name in enumerate(("top", "right", "bottom", "left")):
    ACTOR_MEMBERS[f"margin-{_name}"] = _margin(_index)


def adapt(parent: Definition, children: list[Definition]) -> None:
    """Give the children the properties with which today's managers place them as Clutter's would."""
    manager = parent.object.layout
    if isinstance(manager, GridLayout):
        return _attach(manager, children)
    for child in children:
        actor = child.object
        expands = dict(zip("xy", state_of(actor._node).expands, strict=True)) if manager is not None else {}
        if isinstance(manager, BoxLayout):
            _pack(parent.object, child, any(expands.values()))
        elif isinstance(manager, BinLayout):
            _layer(manager, child, expands)
        elif isinstance(manager, FlowLayout) and not manager.homogeneous:
            for axis in (axis for axis in "xy" if not expands[axis]):
                setattr(actor, f"{axis}_align", None)


def _pack(parent: Actor, child: Definition, expands: bool) -> None:
    actor, given = child.object, child.notes
    for axis in "" if expands else "xy":
        own, older = getattr(actor, f"{axis}_align"), given.get(f"layout::{axis}-align")
        older = older or ("center" if given.get("layout::expand") else None)
        setattr(actor, f"{axis}_align", (own or "fill") if given.get(f"layout::{axis}-fill") else older)
    if given.get("layout::expand"):
        index = int(getattr(parent.layout, "orientation", None) == "vertical")
        name = f"{'xy'[index]}_expand"
        # This older kind of expansion is not handed up to the parent.
        setattr(parent, name, state_of(parent._node).expands[index])
        setattr(actor, name, True)


def _layer(manager: BinLayout, child: Definition, expands: dict[str, bool]) -> None:
    actor = child.object
    pinned = any(actor._node.values.get(axis) is not None for axis in "xy")
    for axis in "xy":
        if pinned:  # Clutter pins both coordinates or neither
            setattr(actor, axis, actor._node.values.get(axis) or 0.0)
        if not expands[axis]:
            older, own = child.notes.get(f"layout::{axis}-align"), getattr(actor, f"{axis}_align")
            fills = (older or getattr(manager, f"{axis}_align")) == "fill"
            setattr(actor, f"{axis}_align", (own or "fill") if fills else "start" if pinned else older)


def _attach(manager: GridLayout, children: list[Definition]) -> None:
    """A child with no cell goes after the one before it."""
    column = row = spanned = 0
    for child in children:
        given = child.notes
        if child.object.cell is None:
            column, row = given.get("layout::left-attach", column), given.get("layout::top-attach", row)
            child.object.cell = column, row, given.get("layout::width", 1), given.get("layout::height", 1)
        column, row, columns, rows = child.object.cell
        if (spanned := spanned + columns + rows - 2) > MAX_SPANNED:
            raise InvalidValueError(f"the children span more than {MAX_SPANNED:,} further rows and columns in all")
        column, row = (column, row + rows) if manager.columns == 1 else (column + columns, row)


def _box_easing(context: BuildContext, definition: Definition) -> None:
    if definition.notes.get("use-animations"):
        definition.object.easing_duration = definition.notes.get("easing-duration", 0.5)


def _snap(context: BuildContext, definition: Definition) -> None:
    """The two edges must be parallel, so they are set together."""
    edges = SnapConstraint(None, definition.notes.get("from-edge", "right"), definition.notes.get("to-edge", "right"))
    definition.object._node.values.update(from_edge=edges.from_edge, to_edge=edges.to_edge)


META: dict[str, Member] = notes(name=values.string) | sets(enabled=boolean)
CONSTRAINT = META | {"source": refers("source", Actor)}
_SPACINGS = sets(column_spacing=pixels, row_spacing=pixels)

KINDS = {
    "ClutterFixedLayout": Kind(FixedLayout),
    "ClutterBinLayout": Kind(BinLayout, sets(x_align=_BIN_ALIGN, y_align=_BIN_ALIGN)),
    "ClutterBoxLayout": Kind(
        BoxLayout,
        sets(orientation=_ORIENTATION, spacing=pixels, homogeneous=boolean, easing_mode=values.mode)
        | notes(use_animations=boolean, easing_duration=values.seconds)
        | {
            "pack-start": Sets("reverse", boolean),
            "vertical": Sets("orientation", lambda value: "vertical" if boolean(value) else "horizontal"),
        },
        make=_BoxLayout,
        finish=_box_easing,
    ),
    "ClutterFlowLayout": Kind(
        FlowLayout,
        sets(orientation=_ORIENTATION, homogeneous=boolean, snap_to_grid=boolean)
        | sets(min_column_width=pixels, min_row_height=pixels, max_column_width=values.size, max_row_height=values.size)
        | _SPACINGS,
        make=lambda: FlowLayout(snap_to_grid=True),
    ),
    "ClutterGridLayout": Kind(
        GridLayout,
        sets(column_homogeneous=boolean, row_homogeneous=boolean)
        | {"orientation": Sets("columns", choice(horizontal=None, vertical=1))}
        | _SPACINGS,
    ),
    "ClutterAlignConstraint": Kind(
        AlignConstraint,
        CONSTRAINT | sets(factor=number) | {"align-axis": Sets("axis", choice(x_axis="x", y_axis="y", both="both"))},
        make=lambda: _AlignConstraint(None, "x", 0),
    ),
    "ClutterBindConstraint": Kind(
        BindConstraint,
        CONSTRAINT | sets(offset=pixels, coordinate=choice("x", "y", "width", "height", "position", "size", "all")),
        make=lambda: _BindConstraint(None, "x"),
    ),
    "ClutterSnapConstraint": Kind(
        SnapConstraint,
        CONSTRAINT | sets(offset=pixels) | notes(from_edge=_EDGE, to_edge=_EDGE),
        make=lambda: _SnapConstraint(None, "right", "right"),
        finish=_snap,
    ),
}
