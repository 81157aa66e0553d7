"""Clutter's transform members. Its anchor, gravities and separate centres become one pivot and a translation."""

from __future__ import annotations

from typing import Any

from renderlist import Matrix

from ..core.transform import pose
from . import values
from .members import notes, sets
from .model import BuildContext, Definition, Member, Sets
from .values import gravity, number, pixels

Vector = tuple[float, float, float]
_VERTEX = values.fields("x", "y", "z")
#: From the outermost transform to the innermost: its properties, its gravity and its centre.
_TRANSFORMS = (
    (("scale_x", "scale_y"), "scale-gravity", "scale-center"),
    (("rotation_z",), "rotation-center-z-gravity", "rotation-center-z"),
    (("rotation_y",), "", "rotation-center-y"),
    (("rotation_x",), "", "rotation-center-x"),
)
_OLDER = {"anchor-gravity", "anchor-x", "anchor-y", "scale-center-x", "scale-center-y"}
_OLDER |= {name for _, *names in _TRANSFORMS for name in names}


def _rotation(context: BuildContext, definition: Definition, value: Any) -> None:
    """A list such as [{"z-axis": [45, [10, 10]]}], or [{"z-axis": 45}]. A centre omits its own axis."""
    for each in values.sequence(value):
        for name, turn in values.record(each, (), ("x-axis", "y-axis", "z-axis")).items():
            if isinstance(turn, list):
                if len(turn) != 2:
                    raise values.expected("[angle, [two coordinates of the centre]]", turn)
                turn, centre = turn[0], list(values.point(turn[1]))
                centre.insert("xyz".index(name[0]), 0.0)
                definition.notes[f"rotation-center-{name[0]}"] = tuple(centre)
            setattr(definition.object, f"rotation_{name[0]}", number(turn))


MEMBERS: dict[str, Member] = {
    **sets(scale_x=number, scale_y=number, translation_x=pixels, translation_y=pixels, translation_z=pixels),
    **{f"rotation-angle-{axis}": Sets(f"rotation_{axis}", number) for axis in "xyz"},
    "pivot-point": Sets("pivot", values.fields("x", "y", each=number)),
    "pivot-point-z": Sets("pivot_z", pixels),
    "z-position": Sets("z", pixels),
    "depth": Sets("z", pixels),
    "rotation": _rotation,
    **notes(anchor_x=pixels, anchor_y=pixels, anchor_gravity=gravity, scale_z=number),
    **notes(scale_center_x=pixels, scale_center_y=pixels, scale_gravity=gravity, rotation_center_z_gravity=gravity),
    # Clutter reads no matrix from a file: it loads these members, and leaves them unset.
    **notes(transform=values.same, child_transform=values.same),
    **notes(rotation_center_x=_VERTEX, rotation_center_y=_VERTEX, rotation_center_z=_VERTEX),
}


def fold_centres(definition: Definition) -> None:
    """Move the pivot to the centre of one transform, and add a translation that makes up for the other centres."""
    given, actor = definition.notes, definition.object
    if _OLDER.isdisjoint(given):
        return
    width, height, own = actor.width, actor.height, actor._node.values
    if given.keys() & {"scale-center-x", "scale-center-y"}:
        given["scale-center"] = given.get("scale-center-x", 0.0), given.get("scale-center-y", 0.0), 0.0
    anchor_share = given.get("anchor-gravity", (0.0, 0.0))
    anchor_offset = (
        (0.0, 0.0) if "anchor-gravity" in given else (given.get("anchor-x", 0.0), given.get("anchor-y", 0.0))
    )

    def point(share: tuple[float, float], offset: tuple[float, ...]) -> Vector:
        return share[0] * width + offset[0], share[1] * height + offset[1], offset[2]

    # Each centre is a share of the size, which follows later changes of size, plus pixels.
    centres = [
        (given[by_gravity], (0.0, 0.0, 0.0)) if by_gravity in given else ((0.0, 0.0), given.get(by_point, (0.0,) * 3))
        for _, by_gravity, by_point in _TRANSFORMS
    ]
    turns = [Matrix.scaling(actor.scale_x, actor.scale_y)]
    turns += [Matrix.rotation(getattr(actor, f"rotation_{axis}"), axis) for axis in "zyx"]
    pivot = point(actor.pivot, (0.0, 0.0, actor.pivot_z))
    wanted = Matrix.translation(actor.translation_x, actor.translation_y, actor.translation_z + actor.z)
    wanted @= Matrix.translation(*pivot)
    for turn, centre in zip(turns, centres, strict=True):
        x, y, z = point(*centre)
        wanted = wanted @ Matrix.translation(x, y, z) @ turn @ Matrix.translation(-x, -y, -z)
    x, y, _ = point(anchor_share, (*anchor_offset, 0.0))
    wanted @= Matrix.translation(-x - pivot[0], -y - pivot[1], -pivot[2])

    def rank(index: int) -> tuple[bool, bool, bool]:
        names, *members = _TRANSFORMS[index]
        turned = any(name in own and own[name] != getattr(type(actor), name).default for name in names)
        return not given.get("animated", set()).isdisjoint(names), turned, not given.keys().isdisjoint(members)

    share, offset = centres[max(range(4), key=rank)]
    actor.pivot = [
        actor.pivot[i] + anchor_share[i] + share[i] + ((anchor_offset[i] + offset[i]) / size if size > 1e-6 else 0.0)
        for i, size in enumerate((width, height))
    ]
    actor.pivot_z += offset[2]
    present = pose(own, 0.0, 0.0, width, height)
    actor.translation_x += wanted.tx - present.tx
    actor.translation_y += wanted.ty - present.ty
    if abs(wanted.tz - present.tz) > 1e-9:
        actor.translation_z += wanted.tz - present.tz
