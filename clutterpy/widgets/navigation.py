"""Moving the focus with the arrow keys, to the control that lies that way."""

from __future__ import annotations

from functools import partial

import numpy as np

from renderlist import UsageError
from renderlist.base.geometry import Array

from ..actor import Actor
from ..core.events import KeyPressEvent
from ..core.node import host_of
from ..input.dispatcher import Dispatcher
from ..stage import Stage
from .widget import Widget

#: For each key, the axis and the sign of the way that it points.
_WAYS = {"left": (0, -1), "right": (0, 1), "up": (1, -1), "down": (1, 1)}
# Rounding in the transforms must not decide between controls that line up.
_DECIMALS = 6


def serve(stage: Stage) -> None:
    stage.key_unhandled.connect(partial(_follow_arrow, stage))


def _follow_arrow(stage: Stage, event: KeyPressEvent) -> None:
    if not isinstance(stage.key_focus, Widget) or not event.matches(*_WAYS):
        return
    keyboard = host_of(stage).service(Dispatcher).focus
    try:
        nodes, boxes = keyboard.targets()
    except UsageError:  # the key was sent from within layout, where the render list cannot be read
        nodes = keyboard.tab_order()
        boxes = np.array([_bounds(node.owner) for node in nodes]).reshape(-1, 4).T
    if (focus := stage.key_focus) is None:  # laying out can remove it
        return
    axis, sign = _WAYS[event.key]
    here = _edges(_bounds(focus), axis, sign)
    index = _choose(
        here, _edges(boxes, axis, sign), keep_to_row=not axis, by_high=bool(axis and focus.is_right_to_left)
    )
    if index is not None:
        event.stop()
        stage.key_focus = nodes[index].owner


def _bounds(actor: Actor) -> Array:
    corners = np.array(actor.stage_vertices())
    return np.concatenate((corners.min(0), corners.max(0)))


def _edges(boxes: Array, axis: int, sign: int) -> Array:
    """From x0, y0, x1, y1 to the near and far edges along the way, and the low and high ones across it."""
    near, far = (boxes[axis], boxes[axis + 2]) if sign > 0 else (-boxes[axis + 2], -boxes[axis])
    return np.array([near, far, boxes[1 - axis], boxes[3 - axis]]).round(_DECIMALS)


def _choose(here: Array, others: Array, *, keep_to_row: bool, by_high: bool) -> int | None:
    """The index of the box to go to. Of those that are equally good, the first."""
    (near, far, low, high), (own_near, own_far, own_low, own_high) = others, here
    ahead = (near >= (own_near + own_far) / 2) & (far > own_far)
    if keep_to_row and (abreast := ahead & (low < own_high) & (own_low < high)).any():
        ahead = abreast
    if not ahead.any():
        return None
    aside = np.maximum(low - own_high, own_low - high).clip(0.0)
    nearest = np.where(ahead, (near - own_far).clip(0.0) + aside, np.inf).argmin()
    # Controls in one row differ in height, so the one that lines up best wins, and not the tallest.
    middle = (near[nearest] + far[nearest]) / 2
    row = np.flatnonzero(ahead & (near <= middle) & (middle <= far))
    offset = abs(high - own_high if by_high else low - own_low)
    return int(row[np.lexsort((offset[row], aside[row]))[0]])
