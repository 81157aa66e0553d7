"""Compares a new recording with the last one, so that unchanged entries cause no damage.

This suits an edit to one line of a long text. The marker's block is still replaced whole, which is cheap, but only
added and removed entries are resolved and redrawn. Comparing is wasted if all is new, so a recording must ask for it.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ..base.geometry import NOWHERE, Array, column, grow, spans, which
from .clips import ClipStack
from .entries import DEAD, EDGE, MATERIAL, SPACE, STAGED_WIDTH, TEX_COORDS, Entries
from .nodes import Edits
from .recording import Recording
from .resolve import resolve_entries
from .scene import Scene
from .values import read_transform

# With more edits than this waiting, little of the frame would be spared.
_MAX_WAITING = 64
_STAGED = ("box", "color", "tex_coords", "radii", "edge", "kind", "material", "shape", "space")
_FEW = 16
# The weights of a hash of the box, the colour and the edge. Any will do that rarely give two entries the same sum.
_WEIGHTS = (np.sqrt([2, 3, 5, 7, 11, 13, 17, 19, *(0,) * 8, 23, 29]) * (1, 1e4, 1, 1e4, *(1,) * 14))[:, None]


def try_revise(recording: Recording) -> bool:
    """End a recording by comparing it with the last one. Returns False if it must be committed as usual."""
    if not recording.scene.revising or recording.marker._row < 0:
        return False
    recording.marker._generation += 1
    ended = True  # an exception ends it too
    try:
        if ended := is_comparable(recording):
            if _is_unchanged(recording):
                recording.scene.entries_kept += len(recording)
            else:
                revise(recording)
    finally:
        if ended:
            recording.abandon()
    return ended


def is_comparable(recording: Recording) -> bool:
    """Whether the tables hold the marker's last recording, resolved, and this one differs only in its entries."""
    scene, row = recording.scene, recording.marker._row
    nodes, entries, edits = scene.nodes, scene.entries, scene.edits
    return bool(
        row < nodes.size
        and nodes.count[row]
        and recording.data
        and not entries.properties
        and (nodes.self_overlapping[row], nodes.scale[row]) == (recording.primitives > 1, recording.scale)
        and len(edits.paints) + len(edits.touched_entries) <= _MAX_WAITING
        and all(paint[0] != row for paint in edits.paints.rows())
        and not any(row in entries.marker[rows] for rows in edits.touched_entries)
        and _has_same_spaces(recording)
    )


def _is_unchanged(recording: Recording) -> bool:
    """Whether a comparable recording of a few plain entries is the last one again. It asks no more than a glance."""
    scene, row, count = recording.scene, recording.marker._row, len(recording)
    nodes, entries = scene.nodes, scene.entries
    if count > _FEW or recording.spaces or count != nodes.count[row]:
        return False
    if nodes.split[row] != (count if recording.split is None else recording.split):
        return False
    at = slice(first := nodes.first.item(row), first + count)
    new = _as_stored(np.frombuffer(recording.data).reshape(-1, STAGED_WIDTH))
    return not (np.count_nonzero(np.concatenate(_staged(entries, at)) != new) or np.count_nonzero(entries.hidden[at]))


def revise(recording: Recording) -> None:
    """Put a comparable recording in place at once, in the spaces of the last one."""
    scene, marker = recording.scene, np.array([recording.marker._row])
    old = scene.entries.of(marker)
    anchor, bounds = scene.entries.anchor[old], scene.entries.bounds.take(old, 1)
    try:
        _replace(recording, anchor, bounds)
    except BaseException:  # after Ctrl-C the block is half written, so none of it may count as drawn
        scene.add_damage(anchor, bounds)
        scene.touch(scene.entries.of(marker))
        raise


def _replace(recording: Recording, anchor: Array, bounds: Array) -> None:
    """`anchor` and `bounds` are those of the old entries."""
    scene, row = recording.scene, recording.marker._row
    nodes, entries, edits = scene.nodes, scene.entries, Edits()
    edits.entries = recording.data
    spaces = np.frombuffer(recording.data).reshape(-1, STAGED_WIDTH)[:, SPACE]
    for ours, theirs in zip((recording.spaces or {}).values(), nodes.helpers.get(row, ()), strict=True):
        spaces[spaces == ours] = theirs

    old, before = _block(scene, row)
    entries.release(old, DEAD)
    if old[-1] + 1 == entries.size and len(recording) > len(old):  # the last block can grow where it is
        entries.resize(entries.size + len(recording) - len(old))
        nodes.count[row] = len(recording)
    split = len(recording) if recording.split is None else recording.split
    entries.store(
        np.array([row]), np.array([[0, len(recording), split, recording.primitives > 1, recording.scale]]).T, edits
    )
    new, after = _block(scene, row)
    source, kept = _matches(before, after)

    entries.anchor[new] = anchor[source]
    entries.set_bounds(new[kept], bounds.take(source[kept], 1))
    gone = np.ones(len(old), bool)
    gone[source[kept]] = False
    scene.add_damage(anchor[gone], bounds.compress(gone, 1))
    scene.edits.touched_entries.append(new[~kept])
    if entries.journal:
        entries.journal.note(new)
    scene.markers_recorded += 1
    scene.entries_kept += int(np.count_nonzero(kept))


def comparable_ones(scene: Scene, markers: Array, paints: Array) -> Array | None:
    """Which of many recordings `revise_many` can take. None if they are too few to be worth it."""
    nodes, entries, edits = scene.nodes, scene.entries, scene.edits
    if not scene.revising or entries.properties:
        return None
    # The bounds of a marker that moves are damage anyway, and the others' entries are out of date.
    at, busy = np.minimum(markers, nodes.size - 1), np.zeros(len(nodes.markers), bool)
    if nodes.helpers:
        busy[list(nodes.helpers)] = True
    for waiting in (edits.paints, edits.transforms):
        if waiting.data:
            busy[np.frombuffer(waiting.data)[:: waiting.width + 1].astype(np.intp)] = True
    for rows in edits.touched_entries:
        busy[entries.marker[rows]] = True
    able: Array = (at == markers) & ~(busy[markers] | busy[nodes.parent[at]])
    if 2 * np.count_nonzero(able) < len(markers):
        return None
    count = nodes.count[at]
    able &= (count * paints[1] > 0) & (nodes.split[at] == count)
    able &= (nodes.self_overlapping[at] == paints[3]) & (nodes.scale[at] == paints[4])
    return able if 2 * np.count_nonzero(able) >= len(markers) else None


def revise_many(scene: Scene, markers: Array, paints: Array, staged: Array) -> None:
    """Put many comparable recordings in place at once.

    An entry is kept if it equals the one at its index in the last recording. A label with a new text so damages its
    changed glyphs, and not its background or its bounds.
    """
    nodes, entries, edits = scene.nodes, scene.entries, scene.edits
    source, count = paints[:2].astype(np.intp)
    first, old_count = nodes.first[markers], nodes.count[markers]
    old, old_starts, starts = spans(first, old_count), old_count.cumsum() - old_count, count.cumsum() - count
    # For each old entry, the staged one at its index.
    after = old + (source - first).repeat(old_count)
    has_peer = after < (source + count).repeat(old_count)
    columns, material = staged.T, entries.material[old]
    alike = which(has_peer & (material == columns[MATERIAL].take(after, mode="clip")))
    alike = alike[entries.box[0].take(old[alike]) == columns[0][after[alike]]]
    kept = alike[_are_equal(entries, old[alike], staged[after[alike]])]

    # One box for each marker holds all that differs. Hundreds of boxes cost the frame less than thousands.
    anchor, was = nodes.anchor[markers], entries.bounds.take(old, 1)
    entries.release(old, DEAD)
    new = entries.store_rows(markers, paints, staged)
    anchors, now = resolve_entries(nodes, entries, new)
    grow(scene.anchors.extent, anchors, now)
    was[:, kept] = now[:, kept + (starts - old_starts).repeat(old_count)[kept]] = column(NOWHERE)
    was, now = _hulls(was, old_starts), _hulls(now, starts)
    scene.add_damage(anchor, np.concatenate((np.minimum(was[:2], now[:2]), np.maximum(was[2:], now[2:]))))
    edits.touched_entries.append(new[:0])  # so that the update measures the anchors again
    scene.entries_updated += len(new) - len(kept)
    scene.markers_recorded += len(markers)
    scene.entries_kept += len(kept)


def _hulls(boxes: Array, starts: Array) -> Array:
    """The bounds of the groups of boxes that begin at `starts`. No group is empty."""
    return np.concatenate((np.minimum.reduceat(boxes[:2], starts, 1), np.maximum.reduceat(boxes[2:], starts, 1)))


def _are_equal(entries: Entries, rows: Array, staged: Array) -> Array:
    """Whether each of these rows shows, and holds what is staged for it."""
    old = np.vstack([getattr(entries, name).take(rows, -1) for name in _STAGED])
    return np.asarray((old == _as_stored(staged)).all(0) & ~entries.hidden[rows])


def _as_stored(staged: Array) -> Array:
    """A column for each staged entry, rounded as the table would round it."""
    new = staged.T.copy()
    new[TEX_COORDS.start : EDGE.stop] = new[TEX_COORDS.start : EDGE.stop].astype(np.float32)
    return new


def _has_same_spaces(recording: Recording) -> bool:
    nodes, row, spaces = recording.scene.nodes, recording.marker._row, recording.spaces or {}
    helpers = nodes.helpers.get(row, [])
    if len(helpers) != len(spaces):
        return False
    theirs: dict[Any, int] = {None: row} | dict(zip(spaces, helpers, strict=True))
    for key, helper in zip(spaces, helpers, strict=True):
        modelview, below, clip = (key.modelview, key.parent, key.clip) if type(key) is ClipStack else (*key, None)
        stack = nodes.clip_stacks.get(helper)
        was = read_transform(nodes, helper), nodes.clip_parent[helper], stack and stack.clip
        if was != (modelview, theirs[below], clip):
            return False
    return True


def _block(scene: Scene, row: int) -> tuple[Array, Array]:
    """A marker's rows, and a column for each with all that decides its pixels."""
    nodes, entries = scene.nodes, scene.entries
    first = nodes.first.item(row)
    at = slice(first, first + nodes.count.item(row))
    rows = np.arange(at.start, at.stop)
    return rows, np.concatenate(
        (*_staged(entries, at), entries.hidden[None, at], rows[None] < first + nodes.split[row])
    )


def _staged(entries: Entries, at: slice) -> list[Array]:
    """The parts of some rows, which together are as they were staged."""
    return [getattr(entries, name)[..., at].reshape(-1, at.stop - at.start) for name in _STAGED]


def _matches(before: Array, after: Array) -> tuple[Array, Array]:
    """For each new entry an old one, and whether the two are equal. Those that are keep their order."""
    # Each sum is made in the same order, as a matrix product's might not be.
    old, new = (before[: len(_WEIGHTS)] * _WEIGHTS).sum(0), (after[: len(_WEIGHTS)] * _WEIGHTS).sum(0)
    order = old.argsort()
    source = order.take(old[order].searchsorted(new), mode="clip")
    kept = (before.take(source, 1) == after).all(0)
    kept[1:] &= source[1:] > np.maximum.accumulate(np.where(kept, source, -1))[:-1]
    return source, kept
