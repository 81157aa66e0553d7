"""The bits that say what about an actor is out of date, and which fast paths it may take.

They are plain integers, because flag enums are slow.
"""

from enum import IntFlag

from renderlist.base.help import describe_attributes


class Dirty:
    """What a change puts out of date."""

    POSE = 1
    OPACITY = 2
    VISIBILITY = 4
    CLIP = 8
    PAINT = 16
    #: Offscreen redirection and effects
    COMPOSITE = 32
    #: Position or size, which go through layout
    GEOMETRY = 64
    NEW = 128
    #: Layers and the static hint
    LABELS = 256

    PLACEMENT = POSE | GEOMETRY
    EVERYTHING = PLACEMENT | OPACITY | VISIBILITY | CLIP | PAINT | COMPOSITE | LABELS


@describe_attributes
class Affects(IntFlag):
    """What must be done again when a `Property` of an actor changes. Combine them with `|`."""

    PAINT = Dirty.PAINT
    """The actor's `paint` method is called again before the next frame."""
    LAYOUT = Dirty.GEOMETRY
    """The actor's `content_size` is asked again, and the actor is laid out anew."""


class Feature:
    """What sets an actor apart from a plain box. `Node.features` holds these."""

    #: It is scaled, rotated, translated or lifted.
    TRANSFORMED = 1
    #: It has a margin or constraints.
    OFFSET = 2
    #: It was given a property that is not among `PLAIN_PROPERTIES`.
    DECORATED = 4
    #: Its parent's manager or padding places it.
    ARRANGED = 8
    #: It has a manager for its own children.
    ARRANGES = 16
    HAS_LAYOUT_STATE = 32
    #: Another actor is constrained to it.
    FOLLOWED = 64
    #: A handler is connected to `notify("x")` or `notify("y")`.
    POSITION_WATCHED = 128
    ALLOCATION_WATCHED = 256
    ANIMATED = 512
    #: A clone on a stage shows it.
    CLONED = 1024
    IS_CLONE = 2048
    #: Its class overrides `paint`.
    PAINTS = 4096
    #: It needs `stage_changed` called.
    WATCHES_STAGE = 8192
    #: It draws its border itself, over its content.
    PAINTS_BORDER = 16384
    #: It has yet to make the actions that its class gives it.
    LACKS_ACTIONS = 32768
    #: Its `stage_changed` does no more than keep its style up to date.
    ONLY_RESTYLES = 65536

    #: Those that follow from the values of properties.
    OF_VALUES = TRANSFORMED | OFFSET | DECORATED
    #: With either, its position in the parent is not simply its x and y.
    DISPLACED = OFFSET | ARRANGED
    #: With either, the layout phase must visit it when its geometry changes.
    SETTLES = ARRANGES | ALLOCATION_WATCHED


class Blocks:
    """For each fast path, the features that rule it out. The test is always `not node.features & Blocks.PATH`."""

    #: Assigning x or y tells only the actor's own marker, and its parent's measure.
    DIRECT_MOVE = (
        Feature.DISPLACED
        | Feature.FOLLOWED
        | Feature.POSITION_WATCHED
        | Feature.ALLOCATION_WATCHED
        | Feature.ANIMATED
        | Feature.CLONED
    )
    #: The marker's transform is written as a translation by x and y.
    DIRECT_PLACEMENT = Feature.DISPLACED | Feature.TRANSFORMED | Feature.ANIMATED
    #: A new actor is recorded as one rectangle, without a painter.
    PLAIN_BOX = Feature.OF_VALUES | Feature.HAS_LAYOUT_STATE | Feature.ANIMATED | Feature.IS_CLONE
    #: Transitions of x and y are computed in arrays.
    BATCHED_TRAVEL = Feature.DISPLACED | Feature.ALLOCATION_WATCHED
    #: A constructor adopts a leaf by setting its links alone.
    DIRECT_LINK = Feature.HAS_LAYOUT_STATE | Feature.IS_CLONE


#: An actor with no other properties is a sized box, at most with a colour or a picture.
PLAIN_PROPERTIES = frozenset(("id", "x", "y", "width", "height", "background_color", "opacity", "reactive", "source"))
#: The properties whose feature goes again when they return to their defaults, with the two.
REVERSIBLE_PROPERTIES: dict[str, tuple[int, object]] = {
    **dict.fromkeys(("scale_x", "scale_y"), (Feature.TRANSFORMED, 1.0)),
    **dict.fromkeys(("rotation_x", "rotation_y", "rotation_z", "z"), (Feature.TRANSFORMED, 0.0)),
    **dict.fromkeys(("translation_x", "translation_y", "translation_z"), (Feature.TRANSFORMED, 0.0)),
    "margin": (Feature.OFFSET, (0.0, 0.0, 0.0, 0.0)),
    "constraints": (Feature.OFFSET, ()),
}
_REVERSIBLE = frozenset(REVERSIBLE_PROPERTIES)


def features_of_values(values: dict[str, object]) -> int:
    if PLAIN_PROPERTIES.issuperset(values):
        return 0
    features = Feature.DECORATED
    if not _REVERSIBLE.isdisjoint(values):
        for name in _REVERSIBLE.intersection(values):
            feature, neutral = REVERSIBLE_PROPERTIES[name]
            if values[name] != neutral:
                features |= feature
    return features
